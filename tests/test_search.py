import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newshive import InputError, Newshive

TITLES = [
    "New York doctor has fever",
    "York gets a new doctor",
    "Café owners protest",
    "四川地震造成伤亡",
    "AT&T buys T-Mobile",
    "दिल्ली में भूकंप",
]


@pytest.fixture(scope="module")
def news():
    with Newshive() as news:
        news.add({"title": title} for title in TITLES)
        yield news


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("doctors york", [1, 0]),
        ('"new york"', [0]),
        ("doctor -fever", [1]),
        ("doctor NOT fever", [1]),
        ("fever OR cafe", [2, 0]),
        ("prot*", [2]),
        ("地震", [3]),
        ("震地", []),
        ("at&t t-mobile", [4]),
        ("भूकंप", [5]),
        ("title:doctor", []),
    ],
)
def test_words_phrases_and_any_script(news, words, found):
    assert [article.title for article in news.search(words)] == [TITLES[at] for at in found]


def test_a_search_finds_what_was_added_since_the_last():
    with Newshive() as news:
        for count in (1, 2):
            news.add({"id": count, "text": "The ferry sank"})
            assert len(news.search("ferry")) == count


@settings(max_examples=200)
@given(
    words=st.lists(
        st.sampled_from(["OR", "NOT", "NEAR(", '"', "*", "-", "^", "york", "\0", " ", "\udc80"])
        | st.text(max_size=3)
    ).map("".join)
)
def test_nothing_typed_is_read_as_query_syntax(news, words):
    try:
        found = news.search(words)
    except InputError:
        return
    assert {article.title for article in found} <= set(TITLES)
