"""The ways to organise a stream, with their settings. A database records the one that it was made with."""

from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Literal

from newshive.errors import InputError


class _Checked:
    __slots__ = ()

    def _require(self, name: str, sound: bool, wanted: str) -> None:
        if not sound:
            raise InputError(f"{option_for(name)} ({name}) cannot be {getattr(self, name)!r}. Give {wanted}.")


@dataclass(frozen=True, slots=True)
class Adaptive:
    """The default: online stories and topics, with no fixed number of either and nothing to set."""

    name: ClassVar[str] = "adaptive"


@dataclass(frozen=True, slots=True, kw_only=True)
class Containers(_Checked):
    """Zimmermann et al., "Discovering Global and Local Bursts in a Stream of News" (SAC 2012).

    >>> Containers(topics=5, stories=2, global_sigma=200, local_sigma=0.5).window
    300
    """

    name: ClassVar[str] = "containers"

    topics: int | Literal["auto"] = "auto"
    """K, the number of topics at any one time."""
    stories: int | Literal["auto"] = 4
    """k, the number of stories in each."""
    global_delta: float = 0.25
    """An article whose cosine to every topic is below this waits in the global container."""
    local_delta: float = 0.3
    """The same for the stories of its topic, and that topic's container."""
    global_sigma: int | float = 100
    """The size at which the global container overflows: a count, or a share of the window."""
    local_sigma: int | float = 30
    """The same for a topic's container: a count, or a share of the topic's articles in the window."""
    window: int = 300
    """W, the number of latest articles that are clustered again with an overflowing container."""
    fuzzifier: float = 1.1
    """m. From about 1.2 up, the centres of sparse text all drift to its mean."""

    def __post_init__(self) -> None:
        # The upper limits keep the working set, which is allocated whole, within an ordinary memory.
        for name, most in (("topics", 100), ("stories", 50)):
            count = getattr(self, name)
            self._require(
                name, count == "auto" or _whole(count, 1, most), f"auto or a count from 1 to {most}"
            )
        for name in ("global_delta", "local_delta"):
            delta = getattr(self, name)
            self._require(name, _real(delta) and 0 <= delta <= 1, "a cosine from 0 to 1")
        for name in ("global_sigma", "local_sigma"):
            sigma = getattr(self, name)
            sound = _whole(sigma, 2, 5000) or (_real(sigma) and 0 < sigma < 1)
            self._require(name, sound, "a count from 2 to 5000, or a share above 0 and below 1")
        self._require("window", _whole(self.window, 2, 10_000), "a count from 2 to 10000")
        sound = _real(self.fuzzifier) and 1 < self.fuzzifier <= 5
        self._require("fuzzifier", sound, "a number above 1 and up to 5, such as 1.1")


@dataclass(frozen=True, slots=True, kw_only=True)
class Hive(_Checked):
    """Sabo and Návrat, "Bee Inspired Detecting and Tracking of Currently Developing News Stories".

    >>> Hive(agents=20, communities="leiden", seed=7).alpha
    0.8
    """

    name: ClassVar[str] = "hive"

    agents: int = 50
    turns: int | Literal["auto"] = "auto"
    """For each call that adds articles. `auto` scales with their number. A crawl takes its own."""
    mdt: int = 4
    """The maximum dancing time, in turns."""
    ot: int = 4
    """The observation time, in turns."""
    bisb: int = 100
    """Bees in source base: the percentage of agents that begin by foraging."""
    alpha: float = 0.8
    """An article is linked to a story word if its relevance is above this."""
    communities: Literal["louvain", "leiden"] = "louvain"
    resolution: float = 1
    """Of modularity. Above 1, communities come out smaller."""
    seed: int = 0

    def __post_init__(self) -> None:
        for name, least, most in (
            *(("agents", 1, 10_000), ("mdt", 1, 1000), ("ot", 1, 1000)),
            *(("bisb", 0, 100), ("seed", 0, 2**32 - 1)),
        ):
            sound = _whole(getattr(self, name), least, most)
            self._require(name, sound, f"a whole number from {least} to {most}")
        self._require("turns", self.turns == "auto" or _whole(self.turns, 1, 10**9), "auto or a count from 1")
        self._require("alpha", _real(self.alpha) and 0 <= self.alpha < 1, "a number from 0 to below 1")
        self._require(
            "resolution",
            _real(self.resolution) and 0 < self.resolution <= 100,
            "a number above 0 and up to 100",
        )
        self._require("communities", self.communities in ("louvain", "leiden"), "louvain or leiden")


def _real(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _whole(value: object, least: int, most: int) -> bool:
    return type(value) is int and least <= value <= most


def option_for(setting: str) -> str:
    return f"--{setting.replace('_', '-')}"


Method = Adaptive | Containers | Hive
METHODS: dict[str, type[Method]] = {method.name: method for method in (Adaptive, Containers, Hive)}


def difference(method: Method, other: Method) -> str:
    """The options that set a method apart from another.

    >>> difference(Hive(agents=20), Hive()), difference(Hive(), Adaptive())
    ('--agents 20', '--method hive')
    """
    if method.name != other.name:
        return f"--method {method.name}"
    own = asdict(method).items()
    return " ".join(f"{option_for(name)} {value}" for name, value in own if value != getattr(other, name))


def method_named(name: str, **settings: Any) -> Method:
    if name not in METHODS:
        raise InputError(f"{name!r} is not a known method. Choose one of: {', '.join(METHODS)}.")
    return METHODS[name](**settings)


def as_method(given: object) -> Method:
    if isinstance(given, Method):
        return given
    if isinstance(given, str):
        return method_named(given)
    raise InputError(f"{given!r} is not a method. Give a name, or settings such as Containers(topics=5).")
