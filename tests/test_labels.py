"""Story words and representative headlines."""

from newshive.labels import Labeller
from newshive.sampling import steady_sample


def test_a_plain_headline_is_preferred_to_a_teaser():
    headlines = [
        "Did train derail on Corvath viaduct?",
        "LIVE-Train derails on Corvath viaduct",
        "Train derails on Corvath viaduct in fog",
    ]
    assert Labeller([]).title(headlines) == headlines[-1]


def test_words_are_whole_phrases_and_not_what_any_headline_says():
    headlines = [
        f"{start} central bank {verb} Tuesday"
        for start in ("Rates: Ostrevia", "Krone: Ostrevia", "Bonds: Ostrevia")
        for verb in ("warns", "reports")
    ]
    _, words = Labeller([]).label([*headlines, "Run on a bank", "Queues at the bank"])
    assert "central bank" in words[0] + words[1]
    assert not {"bank", "central", "warns", "Tuesday"} & set(words)


def test_a_growing_group_keeps_most_of_its_sample():
    before, after = (set(steady_sample(range(start, 5000 + 3 * start), 56)) for start in (1, 40))
    assert len(before & after) >= 0.95 * len(before) > 50
    assert len(steady_sample(range(1, 40_000, 89), 5)) == 5
