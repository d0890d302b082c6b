"""robots.txt, by RFC 9309."""

import re

from protego import Protego

from newshive.moments import DAY

MAX_SIZE = 512 * 2**10
_AGENT_LINE = re.compile(r"^\s*?user[- ]?agent[ \t:]+([\w-]+).*", re.IGNORECASE | re.MULTILINE)


class Robots:
    """The rules of one robots.txt for one crawler."""

    def __init__(self, data: bytes, agent: str) -> None:
        if len(data) > MAX_SIZE:  # Half a line would be another rule.
            data = data[:MAX_SIZE].rpartition(b"\n")[0]
        text = "\n".join(filter(str.strip, data.decode("utf-8-sig", "replace").splitlines()))
        # Protego would let a group for "news" govern "newshive". The RFC matches the whole token.
        text = _AGENT_LINE.sub(
            lambda line: f"user-agent: {'us' if line[1].lower() == agent.lower() else 'them'}", text
        )
        self._rules = Protego.parse(text)
        self.delay = min(self._rules.crawl_delay("us") or 0.0, DAY)  # The file is read again by then.
        self.sitemaps = tuple(self._rules.sitemaps)

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, "us")
