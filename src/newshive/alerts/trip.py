"""Some alerts on their way to one channel, on a thread of their own."""

import threading
import time
from collections import deque
from concurrent.futures import Future

from newshive.alerting import Rule
from newshive.alerts import bundling, messages
from newshive.alerts.bundling import Bundle, Failure, Report


class Trip:
    def __init__(self, url: str, letters: Bundle, digest: Rule | None = None) -> None:
        """`digest` is the rule whose digest they make up."""
        self.began = self.last_heard = time.monotonic()
        self.ended: Future[None] = Future()
        self._unreported = {letter.id: letter for letter in letters}
        self._reports: deque[Report] = deque()
        self._closed, self._fault = False, "too slow"
        # A pool's threads would keep the program from ending while an endpoint stalls.
        threading.Thread(target=self._travel, args=(url, letters, digest), daemon=True).start()

    def news(self) -> list[Report]:
        """What has become known since the last call."""
        reports = [self._reports.popleft() for _ in range(len(self._reports))]
        for report in reports:
            for letter in report.letters:
                del self._unreported[letter.id]
        return reports

    def close(self) -> list[Report]:
        """The last news, in which all that is still unknown has failed. The trip then stops."""
        self._closed = True
        reports = self.news()
        if self._unreported:
            reports.append(Report(list(self._unreported.values()), Failure(self._fault)))
        return reports

    def _travel(self, url: str, letters: Bundle, digest: Rule | None) -> None:
        def words(bundle: Bundle) -> messages.Words:
            return messages.digest_part(digest, bundle, letters) if digest else messages.message(bundle)

        try:
            from newshive.alerts.delivery import Line

            line = Line(url)
            for report in bundling.deliver(
                letters,
                fits=lambda bundle: line.fits(**words(bundle)),
                send=lambda bundle: line.send(**words(bundle)),
                notify=lambda letter, reason: line.send(**messages.refused(letter, reason)),
            ):
                self._reports.append(report)
                self.last_heard = time.monotonic()
                if self._closed:
                    break
        except Exception as fault:  # Its text may quote the address.
            self._fault = f"a fault in Apprise ({type(fault).__name__})"
        self.ended.set_result(None)
