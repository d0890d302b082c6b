"""Defaults from a TOML file and the environment. The commands' own options are the only list of settings."""

import os
import tomllib
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import click

from newshive.errors import InputError

FILE = Path("newshive.toml")
_SHARED = ("db", "bursts-per-day", "delay", "host", "port")
"""These mean the same to every command, and may stand at the top of the file."""

Table = dict[str, Any]


def defaults(program: click.Group, named: Path | None) -> Table:
    """Click's `default_map`."""
    path = named or FILE
    try:
        table = tomllib.loads(path.read_text("utf-8-sig")) if named or path.exists() else {}
    except (OSError, ValueError, RecursionError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"Cannot read the settings in {path}: {reason}.") from None
    return _Reader(program, path, table).read(program, table, ())


class _Reader:
    def __init__(self, program: click.Group, path: Path, top: Table) -> None:
        self._program, self._path, self._top = program, path, top

    def read(self, command: click.Command, table: object, names: tuple[str, ...]) -> Table:
        if not isinstance(table, dict):
            raise InputError(
                f"{self._path}: {names[-1]} is a command. Put its settings under [{'.'.join(names)}]."
            )
        if isinstance(command, click.Group):
            self._check(table, [*command.commands, *(() if names else _SHARED)], names)
            return {
                name: self.read(inner, table.get(name, {}), (*names, name))
                for name, inner in command.commands.items()
            }
        options, found = _options(command), {}
        self._check(table, options, names)
        for key, option in options.items():
            # The demo's invented news must stay out of the real database.
            shared = key in _SHARED and names != ("demo",)
            own = "_".join(("newshive", *names, key)).upper().replace("-", "_")
            variables = [own, f"NEWSHIVE_{key.upper().replace('-', '_')}"][: 1 + shared]
            if variable := next(filter(os.environ.get, variables), None):
                text = os.environ[variable]
                value = _cast(option, key, text.split() if option.multiple else text, variable)
                found[str(option.name)] = value
            elif (value := table.get(key, self._top.get(key) if shared else None)) is not None:
                value = _cast(option, key, value, f"{self._path}: {key}")
                value = self._path.parent / value.expanduser() if isinstance(value, Path) else value
                found.setdefault(str(option.name), value)
        return found

    def _check(self, table: Table, known: Iterable[str], names: tuple[str, ...]) -> None:
        for key in sorted(table.keys() - known):
            where = f" under [{'.'.join(names)}]" if names else ""
            homes = [f"[{name}]" for name, one in self._program.commands.items() if key in _options(one)]
            if homes:
                hint = f"It belongs under {' or '.join(homes)}."
            elif close := get_close_matches(key.lower(), list(known), 1):
                hint = f"Did you mean {close[0]}?"
            else:
                hint = f"Choose from: {', '.join(known)}."
            raise InputError(f"{self._path}: {key} is not a setting{where}. {hint}")


def _options(command: click.Command) -> dict[str, click.Option]:
    """By their long names, of which a flag with an opposite has two."""
    options = (one for one in command.params if isinstance(one, click.Option))
    return {
        name.lstrip("-"): one for one in options for name in (max(one.opts, key=len), *one.secondary_opts)
    }


def _cast(option: click.Option, key: str, value: object, origin: str) -> Any:
    """As if it had been typed."""
    items = value if isinstance(value, list) and option.multiple else [value]
    try:
        if any(isinstance(item, list | dict) for item in items):
            raise click.BadParameter("Give a single value.")
        cast = [option.type.convert(str(item), None, None) for item in items]
    except click.BadParameter as error:
        raise InputError(f"{origin} cannot be used. {error.message}") from None
    if f"--{key}" in option.secondary_opts:
        return not cast[0]
    return cast if option.multiple else cast[0]
