"""The hive's agents, relevance and graph, and the method on an archive."""

import io
from collections import Counter
from random import Random

import pytest
from conftest import invented_stream, outcome, write_lines
from lxml import etree

from newshive import Edge, Graph, Hive, InputError, Newshive, Node, StoreError, evaluate
from newshive.hive.membership import memberships
from newshive.swarm.agents import DANCING, FORAGING, OBSERVING, Swarm
from newshive.swarm.reading import candidates, read
from newshive.swarm.roaming import Roaming
from newshive.swarm.space import Space
from newshive.swarm.words import Word

FILLER = "Nothing else happened in the quiet valley during the whole long afternoon of that Tuesday."


def relevance(word, title, *paragraphs):
    return Word(word).relevance(read(title, "\n".join(paragraphs)))


@pytest.mark.parametrize("length", [1, 5, 80])
def test_title_and_lead_pass_alpha_at_any_length(length):
    lead = f"Ebola is back. {FILLER}"
    assert relevance("Ebola", "Ebola returns", lead, *[FILLER] * length) == pytest.approx(0.85)
    assert relevance("Ebola", "Ebola returns", FILLER, *[lead] * length) == pytest.approx(0.65)
    assert relevance("Ebola", "Ebola returns", *[lead] * (length + 1)) == pytest.approx(1)


def test_a_missing_part_leaves_the_denominator():
    assert relevance("Ebola", "Ebola returns") == 1
    assert relevance("Ebola", "", f"Ebola is back. {FILLER}", FILLER) == pytest.approx(0.7)
    assert relevance("Ebola", "", "") == 0


def test_unbroken_text_is_split_into_sentences():
    assert len(read("", " ".join([FILLER] * 4)).rest) == 3


@pytest.mark.parametrize(
    ("word", "title", "expected"),
    [
        ("plane", "Planes grounded", 1),
        ("plane", "Airplane grounded", 0.8),
        ("protest", "Objection raised", 0.6),
        ("plane", "Jets grounded", 0.4),
        ("plane", "Jet and airliner grounded", 0.8),
        ("plane", "Jet and airplane grounded", 1),
        ("Plane", "Airplane grounded", 0),
        ("Hong Kong", "Hong Kong votes", 1),
        ("Hong Kong", "Kong meets Hong", 0),
    ],
)
def test_related_nouns_and_phrases(word, title, expected):
    assert relevance(word, title) == pytest.approx(expected)


def test_candidates_are_names_nouns_and_phrases():
    found = candidates("Planes grounded as storm nears Hong Kong, officials say")
    assert found == ["plane", "storm", "Hong", "Kong", "Hong Kong", "official"]
    assert "地震" in candidates("四川地震")


class Even:
    """A meadow in which every visit has the same relevance."""

    def __init__(self, relevance):
        self.relevance = relevance

    def scout(self, agent):
        agent.take_up(Word("scouted"), None)

    def visit(self, agent, word):
        return self.relevance


def test_an_agent_chooses_its_task_with_the_papers_probabilities():
    swarm = Swarm(Hive(agents=10_000), Random(0))
    assert swarm.turn(Even(0.6)) == (10_000, 0, 0)
    tasks = Counter(agent.task for agent in swarm.agents)
    shares = [tasks[task] / 10_000 for task in (OBSERVING, DANCING, FORAGING)]
    assert shares == pytest.approx([0.4, 0.6 * 0.6, 0.6 * 0.4], abs=0.015)
    assert {agent.turns_left for agent in swarm.agents if agent.task == DANCING} == {3}


def test_observers_adopt_words_in_proportion_to_their_dancers():
    swarm = Swarm(Hive(agents=10_000, bisb=40), Random(0))
    for number, agent in enumerate(swarm.agents[:4000]):
        agent.take_up(Word("rare" if number < 1000 else "common"), None)
        agent.task, agent.turns_left = DANCING, 9
    swarm.turn(Even(0))
    adopted = Counter(agent.word and agent.word.spelling for agent in swarm.agents[4000:])
    assert [adopted[word] / 6000 for word in ("rare", "common")] == pytest.approx([0.1, 0.3], abs=0.02)


def test_a_failed_observation_ends_in_a_random_candidate():
    swarm = Swarm(Hive(agents=1, bisb=0), Random(0))
    assert [swarm.turn(Even(1)) for _ in range(5)] == [(0, 0, 1)] * 4 + [(1, 0, 0)]
    assert swarm.agents[0].word.spelling == "scouted"


def test_a_tie_weighs_the_lesser_relevance_and_goes_when_a_page_changes():
    space, lead = Space(0.8), f"Ebola is back. {FILLER}"
    first, second, third = (space.add(None, "") for _ in range(3))
    space.write(first, "Ebola", lead)
    space.write(second, "Ebola", f"{lead}\n{FILLER}")
    space.write(third, "Ebola", FILLER)
    swarm, roaming = Swarm(Hive(), Random(0)), Roaming(space, Random(0))
    for _ in range(50):
        swarm.turn(roaming)
    assert first.ties == {second: (space.word("Ebola"), pytest.approx(0.85))}
    assert (third.words, third.ties) == ({}, {})
    space.write(second, "Measles", FILLER)
    assert (first.ties, second.words) == ({}, {})


def test_the_three_memberships():
    nodes = tuple(Node(id=name, kind="article", label="", story=None, topic=None) for name in "abcde")
    edges = tuple(Edge(*pair, "hyperlink", 1) for pair in ("ab", "ba", "bc", "ca", "cd"))
    found = memberships(Graph(nodes, edges))
    assert found["clustering"] == pytest.approx([1, 1, 1 / 3, 0, 0])
    assert found["degree"] == pytest.approx([2 / 3, 2 / 3, 1, 1 / 3, 0])
    assert found["eigenvector"] == pytest.approx([0.8546, 0.8546, 1, 0.4608, 0], abs=1e-3)


def test_each_component_has_its_own_most_central_node():
    nodes = tuple(Node(id=str(at), kind="article", label="", story=None, topic=None) for at in range(405))
    ends = [(0, 403), (403, 2), *((1, leaf) for leaf in range(3, 403))]
    graph = Graph(nodes, tuple(Edge(str(one), str(other), "hyperlink", 1) for one, other in ends))
    # A star's leaves have one over the root of their number.
    assert memberships(graph)["eigenvector"] == pytest.approx([0.5**0.5, 1, 0.5**0.5, *[0.05] * 400, 1, 0])


def test_a_later_article_gets_a_story_in_a_few_turns():
    with Newshive(method="hive") as news:
        news.add(rows := invented_stream(100))
        assert len(news.hive().turns) == 500
        news.add({"title": " ".join(reversed(rows[-1]["title"].split()[1:]))})
        assert len(news.hive().turns) == 510
        assert news.articles()[-1].story


@pytest.mark.parametrize("communities", ["louvain", "leiden"])
def test_the_same_seed_gives_the_same_stories(communities):
    def result(seed):
        with Newshive(method=Hive(seed=seed, communities=communities)) as news:
            news.add(invented_stream(400))
            return outcome(news), news.hive()

    assert result(1) == result(1) != result(2)


def test_a_community_is_both_story_and_topic(sample):
    with Newshive(method="hive") as news:
        news.add(sample)
        assert all(article.story[1:] == article.topic[1:] for article in news.articles())
        reprints = [article for article in news.articles() if article.reprint_of]
        assert reprints
        assert all(article.story == news.article(article.reprint_of).story for article in reprints)
        view = news.hive()
    assert {edge.kind for edge in view.edges} == {"relevance", "shared word"}
    assert {turn.foraging + turn.dancing + turn.observing for turn in view.turns} == {50}
    assert view.dances


def test_it_finds_the_subjects_of_an_archive():
    chance, subjects = Random(0), [[f"{name}{end}" for end in "abcde"] for name in ("Kor", "Vel", "Zun")]
    rows = [
        {"title": " ".join([*chance.sample(subjects[number % 3], 2), f"x{number}"]), "gold": number % 3}
        for number in range(150)
    ]
    scores = evaluate(rows, "gold", method="hive").stories
    assert scores.purity == 1
    assert scores.found <= 3 * scores.true


def test_ids_survive_reopening_and_regrouping(tmp_path, caplog):
    caplog.set_level("INFO", "newshive")
    rows = invented_stream(640)
    with Newshive(tmp_path / "news.db", method="hive") as news:
        news.add(rows[:600])
        before = news.articles()
    with Newshive(tmp_path / "news.db") as news:
        news.add(rows[600:])
        assert sum(article.story == news.article(article.key).story for article in before) > 400
    assert "Another version" not in caplog.text


def test_an_archives_links_become_edges():
    rows = [
        {"title": "Ferry sinks", "url": "https://a.example/1", "links": ["https://a.example/2", 7]},
        {"title": "Captain held", "url": "https://a.example/2", "links": ["https://a.example/3"]},
    ]
    with Newshive(method="hive") as news:
        news.add(rows)
        view = news.hive()
    names = {node.id: node.url for node in view.nodes}
    links = [(names[edge.source], names[edge.target]) for edge in view.edges if edge.kind == "hyperlink"]
    assert links == [(row["url"], row["links"][0]) for row in rows]


def graph_of(news, **options):
    out = io.BytesIO()
    news.export("graph", out, **options)
    return etree.fromstring(out.getvalue())


def test_every_method_exports_graphml(method, sample):
    with Newshive(method=method) as news:
        assert not list(graph_of(news).iter("{*}node"))
        news.add([*sample, {"title": "<b>Tom & \x01Jerry</b>"}])
        root, certain = graph_of(news), graph_of(news, membership="degree", threshold=0.3)
    assert root.tag == "{http://graphml.graphdrawing.org/xmlns}graphml"
    assert {data.get("key") for data in root.iter("{*}data")} <= {
        key.get("id") for key in root.iter("{*}key")
    }
    assert "<b>Tom & \ufffdJerry</b>" in root.itertext()
    counts = []
    for graph in root, certain:
        kinds = {node.get("id"): node.findtext("*[@key='kind']") for node in graph.iter("{*}node")}
        ends = {edge.get(end) for edge in graph.iter("{*}edge") for end in ("source", "target")}
        assert ends
        assert ends <= kinds.keys()
        counts.append(list(kinds.values()).count("article"))
    assert len(sample) + 1 == counts[0] > counts[1]


@pytest.mark.parametrize(
    ("what", "options"),
    [("graph", {"format": "csv"}), ("stories", {"format": "graphml"}), ("graph", {"threshold": 2})],
)
def test_the_graph_has_one_format(sample_news, what, options):
    with pytest.raises(InputError):
        sample_news.export(what, io.BytesIO(), **options)


@pytest.mark.parametrize("setting", [{"agents": 0}, {"alpha": 1}, {"bisb": 101}, {"communities": "k-means"}])
def test_a_bad_setting_is_named(setting):
    with pytest.raises(InputError, match=f"--{next(iter(setting))}"):
        Hive(**setting)


def test_a_crawl_refuses_another_methods_database(sample_news):
    with pytest.raises(StoreError, match="needs the hive"):
        sample_news.crawl("http://127.0.0.1:1/")


def test_the_command_line(cli, sample, tmp_path):
    path = write_lines(tmp_path / "rows.jsonl", sample)
    assert (
        "leading stories"
        in cli("run", path, "--method", "hive", "--agents", 20, "--communities", "leiden").stdout
    )
    assert "hive's graph" in cli("show", "a1").stdout
    assert "<graphml" in cli("export", "graph").stdout
    assert "only --method hive takes --agents" in cli("run", path, "--agents", 3, status=2).stderr
