"""The part of the Python API that writes what is stored to files."""

import codecs
import os
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, BinaryIO, Literal, cast, get_args

from newshive.catalogue import consulting
from newshive.errors import InputError, check_choice
from newshive.formats import Format, format_of, write
from newshive.period import When
from newshive.reader import Reader
from newshive.records import Article, Count
from newshive.replacing import replacing
from newshive.store import articles
from newshive.swarming import Membership

PathLike = str | os.PathLike[str]
Exportable = Literal["articles", "stories", "topics", "bursts", "counts", "graph"]


class Exporter(Reader):
    def export(
        self,
        what: Exportable,
        to: PathLike | BinaryIO,
        format: Format | None = None,
        *,
        since: When | None = None,
        until: When | None = None,
        topic: str | None = None,
        source: str | None = None,
        as_of: When | None = None,
        membership: Membership = "degree",
        threshold: float = 0,
    ) -> None:
        """Write all that passes the filters. By default the file's ending gives the format.

        The graph leaves out the articles whose `membership` is below `threshold`.
        """
        path = Path(to).expanduser() if isinstance(to, str | os.PathLike) else None
        format = format or ("graphml" if what == "graph" else format_of(path))
        check_choice(what, get_args(Exportable), "export")
        check_choice(format, get_args(Format), "format")
        if (what == "graph") != (format == "graphml") or (threshold and what != "graph"):
            raise InputError("Only the graph takes a threshold or the format graphml, and it takes no other.")
        if path and self._db.path and path.exists() and path.samefile(self._db.path):
            raise InputError(f"{path} is the database itself. Export to another file.")
        filters: dict[str, Any] = {"since": since, "until": until, "topic": topic, "source": source}
        with consulting(self._db, as_of) as catalogue, ExitStack() as stack:
            out = stack.enter_context(replacing(path)) if path else cast(BinaryIO, to)
            if what == "graph":
                from newshive.hive import graphml, view

                graphml.write(view.graph(catalogue, catalogue.select(**filters)), out, membership, threshold)
                return
            kind: type[Any]
            found: Iterable[Any]
            if what == "articles":
                kind, found = Article, articles.selected(catalogue.view, catalogue.select(**filters))
            elif what == "counts":
                kind, found = Count, catalogue.counts(catalogue.select(**filters))
            else:
                listing = getattr(self, what)(**filters, muted=True, as_of=as_of, limit=None)
                kind = listing.kind
                found = map(catalogue.with_current_ids, listing) if what == "bursts" else listing
            if path and format == "csv":
                out.write(codecs.BOM_UTF8)  # Without it, Excel misreads every accent.
            write(kind, found, format, out)
