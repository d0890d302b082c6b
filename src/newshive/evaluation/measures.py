"""How well found groups agree with true ones. Each function takes both as one name for each article."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from math import comb

Groups = Sequence[Hashable]


@dataclass(frozen=True, slots=True)
class BCubed:
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True, slots=True)
class Scores:
    bcubed: BCubed
    pairwise_f1: float
    ami: float
    purity: float
    found: int
    """How many groups there are, with one for each ungrouped article."""
    true: int
    ungrouped: int


def score(true: Groups, found: Groups) -> Scores:
    """An article whose found group is None counts as a group of its own."""
    apart = [object() if group is None else group for group in found]
    return Scores(
        bcubed(true, apart),
        pairwise_f1(true, apart),
        ami(true, apart),
        purity(true, apart),
        len(set(apart)),
        len(set(true)),
        sum(group is None for group in found),
    )


def bcubed(true: Groups, found: Groups) -> BCubed:
    """Bagga and Baldwin (1998): each article's precision and recall, averaged, and then their harmonic mean.

    >>> bcubed("aabb", [1, 1, 1, 1])
    BCubed(precision=0.5, recall=1.0, f1=0.6666666666666666)
    """
    cells, true_sizes, found_sizes = _cells(true, found).items(), Counter(true), Counter(found)
    precision = sum(count**2 / found_sizes[group] for (_, group), count in cells) / len(true)
    recall = sum(count**2 / true_sizes[group] for (group, _), count in cells) / len(true)
    return BCubed(precision, recall, 2 * precision * recall / (precision + recall))


def pairwise_f1(true: Groups, found: Groups) -> float:
    """Over the pairs of articles that share a group. If neither side has any, they agree."""
    claimed = _pairs(Counter(true).values()) + _pairs(Counter(found).values())
    return 2 * _pairs(_cells(true, found).values()) / claimed if claimed else 1.0


def purity(true: Groups, found: Groups) -> float:
    """The share of articles that are in their found group's largest true group."""
    largest = {group: count for (_, group), count in reversed(_cells(true, found).most_common())}
    return sum(largest.values()) / len(true)


def ami(true: Groups, found: Groups) -> float:
    """Adjusted mutual information (Vinh, Epps and Bailey, 2010): 1 for agreement, about 0 for chance."""
    import warnings

    from sklearn.metrics import adjusted_mutual_info_score

    with warnings.catch_warnings():
        # Many small groups are usual in news, and make scikit-learn suspect a regression target.
        warnings.filterwarnings("ignore", "The number of unique classes")
        return float(adjusted_mutual_info_score(_numbered(true), _numbered(found)))


def _cells(true: Groups, found: Groups) -> Counter[tuple[Hashable, Hashable]]:
    return Counter(zip(true, found, strict=True))


def _pairs(sizes: Iterable[int]) -> int:
    return sum(comb(size, 2) for size in sizes)


def _numbered(groups: Groups) -> list[int]:
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(group, len(numbers)) for group in groups]
