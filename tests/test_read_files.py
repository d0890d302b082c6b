"""Files, folders and standard input, as people have them."""

import csv
import gzip
import io
import json
import os
import sys
import zipfile
from datetime import UTC, datetime
from xml.sax.saxutils import escape

import pandas
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newshive.errors import InputError
from newshive.read import _formats, _sort, read_paths, read_records
from newshive.rows import Layout

ARTICLES = [
    {
        "id": "1",
        "title": "Café staff say “no”, again",
        "text": "One.\nTwo; three.",
        "date": "2024-03-04T09:30:00",
    },
    {"id": "2", "title": "Mayor opens the bridge", "text": 'It cost "€5m".', "date": "2024-03-25T14:05:00"},
]
CLEAN = list(read_records(ARTICLES, Layout(), print))
LINES = "".join(json.dumps(article) + "\n" for article in ARTICLES)


def table(articles=ARTICLES, separator=","):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(articles[0]), delimiter=separator)
    writer.writeheader()
    writer.writerows(articles)
    return text.getvalue()


def parquet():
    file = io.BytesIO()
    pl.DataFrame(ARTICLES).with_columns(pl.col("date").str.to_datetime()).write_parquet(file)
    return file.getvalue()


def workbook(*sheets):
    """The least that is an xlsx file. Numbers are given the style of a date."""
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f'<c s="1"><v>{value}</v></c>'

    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        names = links = ""
        for n, rows in enumerate(sheets, 1):
            data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
            archive.writestr(
                f"xl/worksheets/{n}.xml", f"<worksheet><sheetData>{data}</sheetData></worksheet>"
            )
            names += f'<sheet name="Sheet{n}" sheetId="{n}" r:id="r{n}"/>'
            links += f'<Relationship Id="r{n}" Type="{kinds}/worksheet" Target="worksheets/{n}.xml"/>'
        archive.writestr(
            "_rels/.rels",
            f'<Relationships><Relationship Id="r" Type="{kinds}/officeDocument" Target="xl/workbook.xml"/>'
            "</Relationships>",
        )
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        archive.writestr(
            "xl/workbook.xml",
            f'<workbook xmlns:r="{kinds}"><sheets>{names}</sheets></workbook>',
        )
        archive.writestr(
            "xl/styles.xml",
            '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>',
        )
    return file.getvalue()


def read(*paths, **layout):
    problems = []
    return list(read_paths(paths, Layout(**layout), problems.append, lambda count: None)), problems


def titles(rows):
    return [row.title for row in rows]


def marks(problems):
    return [(problem.line, problem.skipped) for problem in problems]


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    def write(name, content):
        path = tmp_path_factory.mktemp("input") / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


SHEET = [["Headlines"], [""], list(ARTICLES[0]), *(list(article.values()) for article in ARTICLES)]
FORMS = {
    "lines.jsonl": LINES,
    "blank-lines.jsonl": "\n" + LINES.replace("\n", "\r\n\r\n"),
    "powershell.jsonl": LINES.encode("utf-16"),
    "lines.json": LINES,
    "array.json": json.dumps(ARTICLES),
    "array.jsonl": json.dumps(ARTICLES, indent=1),
    "wrapped.json": json.dumps({"status": "ok", "articles": ARTICLES}),
    "indented.json": json.dumps({"title": "A feed", "items": ARTICLES, "next": 10}, indent=2),
    "deeper.json": json.dumps({"response": {"results": ARTICLES}}, indent=2),
    "titled.json": json.dumps({"title": "March", "hits": ARTICLES}),
    "titled-after.json": json.dumps({"hits": ARTICLES, "title": "March"}, indent=2),
    "columns.json": json.dumps({name: [one[name] for one in ARTICLES] for name in ARTICLES[0]}),
    "pandas.json": pandas.DataFrame(ARTICLES).to_json(),
    "pandas-indented.json": pandas.DataFrame(ARTICLES).to_json(indent=2),
    "one-after-another.json": "".join(json.dumps(article, indent=2) for article in ARTICLES),
    "commas.csv": table(),
    "semicolons.CSV": "sep=;\n" + table(separator=";"),
    "tabs.tsv": table(separator="\t"),
    "pipes.txt": table(separator="|"),
    "titled.csv": "Headlines\n\n" + table() + ",,,\n",
    "bom.csv": table().encode("utf-8-sig"),
    "unicode-text.csv": table(separator="\t").encode("utf-16"),
    "frame.parquet": parquet(),
    "book.xlsx": workbook([["Description"], ["Notes on the export"]], SHEET),
}


@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["plain", "gzip"])
@pytest.mark.parametrize("name", FORMS)
def test_every_form_reads_alike_from_a_file_and_from_stdin(write, monkeypatch, name, pack):
    data = pack(FORMS[name] if isinstance(FORMS[name], bytes) else FORMS[name].encode())
    assert read(write(name + (".gz" if pack is gzip.compress else ""), data)) == (CLEAN, [])
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert read("-") == (CLEAN, [])
    assert not sys.stdin.closed


def test_a_legacy_encoding_is_read_and_named_even_if_its_first_accent_comes_late(write):
    text = "id,title\n" + "1,Port strike goes on\n" * 20_000 + "2,Café’s £5 fee\n"
    rows, problems = read(write("excel.csv", text.encode("cp1252")))
    assert rows == read(write("clean.csv", text))[0]
    assert marks(problems) == [(20_002, False)]
    assert "1252" in problems[0].reason


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("examined", [5000, 21014, 21015])  # The last two cut in and after the accent.
def test_an_accent_past_the_examined_part_decides_the_encoding(write, monkeypatch, encoding, examined):
    monkeypatch.setattr(_formats, "_EXAMINED", examined)
    text = "id,title\n" + "1,Port strike starts\n" * 1000 + "2,Café’s £5 fee\n"
    rows, problems = read(write("late.csv", text.encode(encoding)))
    assert rows[-1].title == "Café’s £5 fee"
    assert len(problems) == (encoding == "cp1252")


def test_spreadsheet_dates(write):
    rows, _ = read(
        write("a.xlsx", workbook([["Title", "Date", "Time"], ["A", 45355.5], ["B", 45356, "10:15"]]))
    )
    assert [datetime.fromtimestamp(row.published, UTC).isoformat()[:16] for row in rows] == [
        "2024-03-04T12:00",
        "2024-03-05T10:15",
    ]


def test_files_are_sorted_together_and_undated_rows_stay_behind_their_neighbour(write):
    first = write("a.csv", "title,date\nlead,\nthird,2024-01-03\nafter third,\nfirst,2024-01-01\n")
    second = write("b.csv", "title,date\nsecond,2024-01-02\nalso third,2024-01-03\n")
    assert titles(read(first, second)[0]) == ["lead", "first", "second", "third", "after third", "also third"]


def test_spilling_to_disk_changes_nothing(write, monkeypatch):
    rows = "".join(f"{n},{f'2024-01-{n * 7 % 28 + 1:02}' if n % 5 else ''}\n" for n in range(500))
    path = write("a.csv", "title,date\n" + rows)
    in_memory = read(path)
    monkeypatch.setattr(_sort, "MEMORY", 20_000)
    assert read(path) == in_memory
    counts = []
    assert read_paths([path], Layout(), print, counts.append).total == counts[-1] == 500


def test_folders_and_globs_pass_over_what_is_not_news(tmp_path):
    for name in ("b.csv", "a/z.csv", ".hidden.csv", ".git/x.csv", "~$b.xlsx", "notes.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"title\n{name}\n")
    assert titles(read(tmp_path)[0]) == titles(read(tmp_path / "*")[0]) == ["a/z.csv", "b.csv"]
    assert titles(read(tmp_path / "**/*.csv", tmp_path / "b.csv")[0]) == ["a/z.csv", "b.csv"]
    assert titles(read(tmp_path / "*.txt")[0]) == ["notes.txt"]


@pytest.mark.parametrize(
    "first", ['{"title": "New", "date": "2024-02-01"}\n', "title,date\nNew,2024-02-01\n"]
)
def test_stdin_is_handed_on_as_it_arrives(monkeypatch, first):
    reading, writing = os.pipe()
    with os.fdopen(reading) as stdin, os.fdopen(writing, "w") as pipe:
        monkeypatch.setattr(sys, "stdin", stdin)
        rows = read_paths(["-"], Layout(), print, lambda count: None)
        print(first, end="", file=pipe, flush=True)
        assert rows.total is None
        assert next(iter(rows)).title == "New"
        pipe.write(first.splitlines()[-1].replace("New", "Old").replace("2024", "2020"))
        pipe.close()
        assert titles(rows) == ["Old"]


@pytest.mark.parametrize(
    ("name", "content", "layout", "message"),
    [
        ("a.csv", "when,what\n1,2\n", {}, "--title-column.*'when', 'what'"),
        ("a.jsonl", '{"what": "x"}\n', {}, "--title-column.*'what'"),
        ("a.json", '{"articles": [{"what": "x"}]}', {}, "--title-column.*'what'"),
        ("a.csv", table(), {"published": "day"}, "no column 'day'.*--date-column"),
        ("a.jsonl", LINES, {"source": "paper"}, "no column 'paper'.*--source-column"),
        ("a.parquet", parquet(), {"url": "www"}, "--url-column"),
        ("a.csv", table(), {"timezone": "Mars/Olympus"}, "--timezone"),
        ("a.csv", "title,date\nA,03/04/2024\n", {}, r"a.csv:2: .*'03/04/2024'.*--day-first"),
        ("a.csv", "title,date\nA,25/03/2024\nB,03/25/2024\nC,03/04/2024\n", {}, "a.csv:4: "),
        ("a.jsonl.gz", gzip.compress(LINES.encode())[:-9], {}, "cut-off"),
        ("a.json", json.dumps(ARTICLES, indent=1)[:-30], {}, "a.json:12: not valid JSON"),
        ("a.jsonl", "<html>\n", {}, "no article"),
        ("a.parquet", parquet()[:-20], {}, "Parquet"),
        ("a.xlsx", workbook(SHEET)[:-40], {}, "workbook"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.startswith("a.") else "",
)
def test_an_unusable_file_is_refused_before_any_row(write, name, content, layout, message):
    problems = []
    with pytest.raises(InputError, match=message):
        read_paths([write(name, content)], Layout(**layout), problems.append, lambda count: None)
    assert not problems


def test_a_missing_file_and_an_empty_folder_are_refused(tmp_path):
    with pytest.raises(InputError, match="matches no file"):
        read(tmp_path / "gone.csv")
    with pytest.raises(InputError, match="holds no file"):
        read(tmp_path)


@pytest.mark.parametrize(("other", "month"), [("25/12/2024", 4), ("12/25/2024", 3)])
def test_a_later_date_settles_the_order(write, other, month):
    rows, _ = read(write("a.csv", f"title,date\nA,03/04/2024\nB,{other}\n"))
    assert datetime.fromtimestamp(rows[0].published, UTC).month == month


def test_bad_json_lines_are_reported_and_the_rest_load(write):
    lines = [b'{"title": "cut', b'{"id": 7}', b"[1, 2]", b'{"headline": "A", "score": NaN}']
    lines += [
        b'{"body": "B\xff"}',
        b'{"title": "C\\ud83d"}',
        b'{"x":' * 5000,
        b'{"title": "D", "date": "soon"}',
    ]
    rows, problems = read(write("a.jsonl", b"\n".join(lines)))
    assert [row.title or row.text for row in rows] == ["A", "B\ufffd", "C\ufffd", "D"]
    assert marks(problems) == [(1, True), (2, True), (3, True), (5, False), (6, False), (7, True), (8, False)]


@pytest.mark.parametrize("indent", [None, 1])
def test_an_object_that_holds_articles_is_never_lost_in_silence(write, indent):
    def found(**own):
        rows, problems = read(write("a.json", json.dumps({"title": "Own", **own}, indent=indent)))
        return set(titles(rows)), len(problems)

    link, whole = {"title": "Link", "url": "/a"}, {"title": "Whole", "date": "2024-03-04"}
    assert found(date="2024-03-04", items=[link]) == ({"Own"}, 0)
    assert found(url="/own", related=[whole]) == ({"Own"}, 0)
    assert found(date="2024-03-04", items=[whole]) == ({"Own", "Whole"}, 0)
    assert found(description="A feed", items=[whole]) == ({"Whole"}, 1)


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize("wrap", [list, lambda rows: {"title": "All", "response": {"docs": rows}}])
def test_the_limit_on_values_is_each_row_s_own(write, name, wrap):
    rows = [{"title": f"Quake {number}", "text": "a, " * 600} for number in range(2000)]
    assert read(write(name, json.dumps(wrap(rows)))) == (list(read_records(rows, Layout(), print)), [])


def test_rows_of_a_json_document_are_reported_by_line_or_by_number(write):
    articles = [{"title": "A"}, {"id": 1}, None]
    assert marks(read(write("a.json", json.dumps(articles, indent=1)))[1]) == [(5, True), (8, True)]
    assert marks(read(write("a.json", json.dumps(articles)))[1]) == [(2, True), (3, True)]


def test_an_article_is_not_mistaken_for_a_wrapper(write):
    article = {"images": [{"title": "A photo"}], "title": "The article"}
    for indent in (None, 2):
        assert titles(read(write("a.json", json.dumps(article, indent=indent)))[0]) == ["The article"]


@pytest.mark.parametrize("last", ["C", 'C"', '"C, quoted"'])
def test_a_stray_quote_swallows_no_later_row(write, last):
    rows, problems = read(write("a.csv", f'title,date\n"A,2024-01-01\nB,2024-01-02\n{last},2024-01-03\n'))
    assert [row.title.strip('"')[0] for row in rows] == ["A", "B", "C"]
    assert marks(problems) == [(2, False)]


def test_paragraphs_full_of_commas_and_dates_are_one_field(write):
    article = {
        "date": "2024-01-01",
        "text": "One, two, three.\nAt 10:30, on 2 May 2023, four.",
        "url": "/2024/01/01/",
    }
    for fields in (article, dict(reversed(article.items()))):
        rows, problems = read(write("a.csv", table([fields])))
        assert ([row.text for row in rows], problems) == ([article["text"]], [])


def test_two_stray_quotes_that_could_be_meant_are_reported(write):
    _, problems = read(write("a.csv", 'id,title\n1,"A\n2,B\n3,C"\n'))
    assert "lines 2 to 4" in problems[0].reason


def test_unquoted_tables_keep_their_punctuation(write):
    headline = '"We will win," says mayor'
    assert titles(read(write("a.tsv", f"id\ttitle\n1\t{headline}\n"))[0]) == [headline]
    assert titles(read(write("a.csv", "title\nRain, then sun\n"))[0]) == ["Rain, then sun"]


def test_rows_of_the_wrong_width_are_reported_by_their_first_line(write):
    rows, problems = read(write("a.csv", 'id,title,x\n1,"A\na",x\n2,B,b,x\n3,C\n'))
    assert titles(rows) == ["A\na", "C"]
    assert marks(problems) == [(4, True), (5, False)]


@pytest.mark.parametrize(("name", "row"), [("a.csv", "1,%s\n"), ("a.jsonl", '{"text": "%s"}\n')])
def test_long_rows_load_up_to_the_limit(write, name, row):
    header = "id,text\n" * name.endswith(".csv")
    rows, problems = read(write(name, header + "".join(row % ("x" * size) for size in (2**20, 2**24 + 9, 1))))
    assert [len(row.text) for row in rows] == [2**20, 1]
    assert ["16 MB" in problem.reason for problem in problems] == [True]


TEXT = st.text(st.sampled_from('ab ,;"\n\t[{\\é中'), min_size=1).map(lambda text: f"x{text}")


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.fixed_dictionaries({"title": TEXT, "note": TEXT}), min_size=1, max_size=5))
def test_what_a_writer_wrote_is_read_back(write, articles):
    expected = list(read_records(articles, Layout(), print))
    assert read(write("a.csv", table(articles)))[0] == expected
    assert read(write("a.json", json.dumps({"articles": articles}, indent=1))) == (expected, [])


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.sampled_from([name for name in FORMS if name.endswith(("json", "jsonl", "csv"))]), st.data())
def test_a_damaged_file_gives_sound_rows_or_a_refusal(write, name, data):
    content = bytearray(FORMS[name] if isinstance(FORMS[name], bytes) else FORMS[name].encode())
    start = data.draw(st.integers(0, len(content)))
    content[start : start + data.draw(st.integers(0, 30))] = data.draw(st.binary(max_size=4))
    try:
        rows, _ = read(write(name, bytes(content)))
    except InputError as error:
        refusal = str(error)
    else:
        assert all((row.title + row.text).encode() for row in rows)
        return
    assert name in refusal
