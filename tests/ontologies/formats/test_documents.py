import csv
import gzip
import io
import json
import random
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from ontologies.errors import FormatError
from ontologies.formats import archives
from ontologies.formats.corpus import Document, Skipped, read_documents
from tests.ontologies.formats.document_files import pdf, word, zipped

FIRST, SECOND = "I slept badly, and felt dizzy all day.", "Café au lait spots <b>on both</b> arms"
OLD_OFFICE = b"\xd0\xcf\x11\xe0"


@pytest.fixture
def read(saved):
    """Uploads are stored without a suffix."""
    return lambda name, content: list(read_documents(saved("upload", content), name=name))


def texts(items):
    return [item.text if isinstance(item, Document) else None for item in items]


def table(*rows, separator=","):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows(rows)
    return stream.getvalue()


def json_lines(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_text_file_is_one_document_as_written(read, encoding):
    content = f"Notes\r\n\r\n{SECOND}\rCafe\u0301\r\n".encode(encoding)

    expected = f"Notes\n\n{SECOND}\nCafe\u0301"
    assert read("a.txt", content) == [Document("a.txt", expected)]
    assert texts(read("a.txt.gz", gzip.compress(content))) == [expected]


def test_markup_in_a_text_file_stays_text(read):
    page = "<html><script>alert(1)</script></html>"

    assert texts(read("a.txt", page)) == [page]


@pytest.mark.parametrize("name", ["page.html", "page"])
def test_html_gives_its_visible_text(read, name):
    page = """<!DOCTYPE html><meta charset="latin1"><style>p {color: red}</style>
        <h1>Case</h1><p>Dry <b>mo</b>uth\n and&nbsp;a rash &lt;5 cm<br>Café<!-- private -->
        <script>document.write("<p>no")</script><div hidden><p>no</div>
        <ul><li>one<li>two</ul><table><tr><td>left<td>right</table><pre>a\nb</pre>"""

    lines = ["Case", "Dry mouth and a rash <5 cm", "Café", "one", "two", "left", "right", "a", "b"]
    assert texts(read(name, page)) == ["\n".join(lines)]


def test_deeply_nested_html_keeps_its_text(read):
    assert texts(read("a.html", "<div>" * 5_000 + "deep" + "</div>" * 5_000 + "end")) == [
        "deep\nend"
    ]


def test_markdown_loses_its_marks_and_addresses(read):
    source = "# Case\n\n**Dry**\nmouth in <name>, [see](http://example.org)\n\n- one\n- two"

    assert texts(read("a.md", source)) == ["Case\nDry mouth in <name>, see\none\ntwo"]


def test_word_gives_paragraphs_tables_and_accepted_changes(read):
    changes = (
        "<w:del><w:r><w:delText>old</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>new</w:t></w:r></w:ins><w:r><w:tab/><w:t>dose</w:t></w:r>"
    )
    content = word(FIRST, "", SECOND, table=[["left", "right"]], xml=changes)

    assert texts(read("a.docx", content)) == [f"{FIRST}\n{SECOND}\nleft\nright\nnew dose"]


def test_a_pdf_reads_as_running_text(read):
    lines = [
        "History",
        "The patient has had short-term memory loss and some",
        "dizziness since May. She also reports a severe head-",
        "ache on most mornings, and again a loss of her short-",
        "term memory. It began after an infection with COVID-",
        "19 last year.",
        "- dry mouth",
        "- nausea",
    ]

    (text,) = texts(read("a.pdf", pdf(lines)))

    assert text.split("\n") == [
        "History",
        "The patient has had short-term memory loss and some dizziness since May. She also reports"
        " a severe headache on most mornings, and again a loss of her short-term memory. It began"
        " after an infection with COVID-19 last year.",
        "- dry mouth",
        "- nausea",
    ]


def test_a_sentence_runs_on_past_page_numbers_and_heads(read):
    line = "and the sentence goes on over the edge of the page"
    pages = [["Annual report", *[line] * 4, str(number)] for number in range(1, 4)]

    assert texts(read("a.pdf", pdf(*pages))) == [" ".join([line] * 12)]


def test_scanned_pages_among_others_are_named(read):
    document, scans = read("a.pdf", pdf([FIRST], None, [], None))

    assert (document.text, scans.name) == (FIRST, "a.pdf, pages 2, 4")


def test_threads_read_pdfs_at_once(saved):
    paths = [saved(f"{number}.pdf", pdf([f"Case {number}"])) for number in range(3)]

    with ThreadPoolExecutor(3) as pool:
        found = list(pool.map(lambda path: texts(read_documents(path)), paths))

    assert found == [["Case 0"], ["Case 1"], ["Case 2"]]


def test_a_slow_pdf_is_stopped_and_the_next_is_read(saved, monkeypatch):
    items = read_documents(saved("b.zip", zipped({"a.pdf": pdf(["a"]), "b.pdf": pdf([FIRST])})))

    with monkeypatch.context() as patch:
        patch.setattr("ontologies.formats.pdf.MAX_SECONDS", 0)
        assert "takes over" in next(items).reason
    assert texts(items) == [FIRST]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.pdf", pdf(None), "scan"),
        ("a.pdf", pdf([FIRST], locked=True), "password"),
        ("a.pdf", pdf([FIRST])[:100], "cut off or damaged"),
        ("a.pdf", "Not found", "not really a .pdf"),
        ("a.docx", word(), "no text"),
        ("a.docx", word(FIRST)[:2_000], "cut off or damaged"),
        ("a.docx", OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("a.doc", OLD_OFFICE + "WordDocument".encode("utf-16-le"), "Save it as .docx"),
        ("a.docx", zipped({"[Content_Types].xml": "", "word/document.xml": "<a>"}), "damaged"),
        ("a.pptx", zipped({"[Content_Types].xml": "", "ppt/a.xml": "<a/>"}), "not read"),
        ("a.html", "<script>1</script>", "no text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_document_is_named_and_the_rest_go_on(read, name, content, reason):
    (alone,) = read(name, content)
    bad, good = read("b.zip", zipped({name: content, "z.txt": FIRST}))

    assert alone.name == name and reason in alone.reason
    assert bad == Skipped(f"b.zip/{name}", alone.reason)
    assert good == Document("b.zip/z.txt", FIRST)


@pytest.mark.parametrize(
    "rows",
    [
        [["drug", "Text"], ["a", FIRST], ["b", ""], ["c", SECOND]],
        [["Export"], [], ["Job description", "pay"], [FIRST, "1"], [SECOND, "2"]],
        [["review", "comments"], ["4", FIRST], ["5", SECOND]],
        [["drug", "experience"], ["Zoloft", FIRST], ["Effexor XR", SECOND]],
        [["note", "story"], ["seen", FIRST], ["", SECOND]],
        [["kind", "selftext"], ["comment", FIRST], ["comment", SECOND]],
        [["text", "description"], [FIRST, FIRST * 9], [SECOND, FIRST * 9]],
        [["id", "body"], ["1", FIRST], ["id", "body"], ["2", SECOND]],
        [["1", FIRST], ["2", SECOND]],
    ],
)
def test_it_finds_the_text_column(read, workbook, rows):
    assert texts(read("a.csv", table(*rows))) == [FIRST, SECOND]
    assert texts(read("a.tsv", table(*rows, separator="\t"))) == [FIRST, SECOND]
    assert texts(read("a.xlsx", workbook(Sheet=rows))) == [FIRST, SECOND]


def test_a_row_is_named_by_its_place_and_its_id_or_title(read):
    rows = table(["title", "text", "id"], ["Night", FIRST, "r7"], ["Skin", SECOND, ""])
    records = json_lines({"title": "Night\nshift", "post": {"body": FIRST}})

    assert [item.name for item in read("a.csv", rows)] == ["a.csv, row 2 (r7)", "a.csv, row 3"]
    assert read("a.jsonl", records) == [Document("a.jsonl, line 1 (Night shift)", FIRST)]


def test_bad_rows_are_named_and_the_rest_go_on(read):
    items = read("a.csv", 'id,text\n1,a,b\n2,Fine\nrest of it\n3,"open\n4,Well\n')

    assert texts(items) == [None, "Fine", None, None, "Well"]
    assert [item.name for item in items if isinstance(item, Skipped)] == [
        f"a.csv, row {number}" for number in (2, 4, 5)
    ]


@pytest.mark.parametrize("start", ["", "7\t"])
def test_a_quote_is_text_in_a_tsv_without_quoting(read, start):
    cells = ['"Never again, he said', '"Burning" feet', FIRST]

    content = "".join(f"{start}{cell}\n" for cell in ["text", *cells]).replace("7", "id", 1)
    assert texts(read("a.tsv", content)) == cells


def test_endless_open_quotes_stop_the_reading(read):
    items = read("a.csv", "id,text\n1,Fine\n" + 'a",b,"c\n' * 5_000)

    assert items[0].text == "Fine" and "too many quotes" in items[-1].reason.lower()


def test_a_cell_holds_a_long_report(read):
    report = "\n".join([FIRST] * 10_000)

    assert texts(read("a.csv", table(["id", "text"], [1, report]))) == [report]


def test_json_lines_go_on_after_a_bad_line(read):
    content = json_lines({"text": FIRST}, {"other": 1}, {"text": None}, {"text": "a\0b\ud800c"})

    items = read("a.jsonl", f'{{"cut\n{content}\n{"[" * 100_000}\n')

    assert texts(items) == [None, FIRST, None, "a b c", None]
    assert items[2].name == "a.jsonl, line 3"


def test_a_json_list_is_read_too(read):
    content = json.dumps([{"n": 1, "story": FIRST}, {"n": 2, "story": SECOND}], indent=1)

    assert texts(read("a.json", content)) == [FIRST, SECOND]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", table(["pros", "cons"], [FIRST, SECOND]), "both “pros” and “cons”"),
        ("a.csv", table(["id", "age"], [1, 50]), "no column is named “text”"),
        ("a.jsonl", json_lines({"id": 1, "age": 50}), "no key is named “text”"),
        ("a.jsonl", FIRST, "not JSON Lines"),
        ("a.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "binary"),
        ("a.txt", "", "empty"),
        ("a.zip", zipped({"a.txt": FIRST})[:-30], "cut off or damaged"),
        ("a.zip", zipped({".hidden": FIRST}), "no files with text"),
        ("a.zip", zipped({}), "no files with text"),
        ("a.tar", b"a".ljust(257, b"\0") + b"ustar\0", "not a zip"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_problem_with_the_whole_upload_comes_first(saved, name, content, cause):
    with pytest.raises(FormatError, match=f"^{name}: .*{cause}"):
        next(read_documents(saved("upload", content), name=name))


def test_a_zip_and_a_folder_give_the_same_documents(read, tmp_path):
    files = {
        "a/b.txt.gz": gzip.compress(FIRST.encode()),
        "a.docx": word(SECOND),
        "inner.zip": zipped({"c.txt": FIRST}),
        "__MACOSX/a/b.txt": b"\0",
        "~$a.docx": b"\0",
        "empty.txt": b"",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)

    items = read("b", zipped(files))

    assert [item.name for item in items] == ["b/a/b.txt.gz", "b/a.docx", "b/inner.zip"]
    assert texts(items) == [FIRST, SECOND, None]
    assert list(read_documents(tmp_path, name="b")) == items


def test_paths_in_a_zip_are_only_names(read, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ["../a.txt", f"{tmp_path}/b.txt", "..\\c\nd.txt", "e" * 5_000 + ".txt"]

    items = read("b.zip", zipped(dict.fromkeys(names, FIRST)))

    assert texts(items) == [FIRST] * 4
    assert {"b.zip/a.txt", "b.zip/c d.txt"} < {item.name for item in items}
    assert max(len(item.name) for item in items) <= 250
    assert not list(tmp_path.iterdir())


def test_damaged_locked_and_oddly_packed_members_are_named(read):
    content = bytearray(zipped(dict.fromkeys(["a.txt", "b.txt", "c.txt"], FIRST), method=0))
    content[content.index(b"slept")] ^= 1
    content[content.rindex(b"PK\x01\x02") + 8] |= 1  # The flag for a password.

    damaged, good, locked = read("b.zip", bytes(content))

    assert "damaged" in damaged.reason and good.text == FIRST and "password" in locked.reason
    assert "Deflate" in read("b.zip", zipped({"a.txt": FIRST}, zipfile.ZIP_BZIP2))[0].reason


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("MAX_FILES", 2, "more than 2 files"),
        ("MAX_TOTAL_BYTES", 100_000, "unpacks to more"),
        ("ALWAYS_UNPACKED", 0, "unpacks to more"),
    ],
)
def test_an_archive_past_a_limit_is_refused_unread(saved, monkeypatch, limit, value, cause):
    monkeypatch.setattr(archives, limit, value)
    path = saved("b.zip", zipped({f"{number}.txt": "a" * 100_000 for number in range(3)}))

    with pytest.raises(FormatError, match=cause):
        next(read_documents(path))


def test_gzips_in_a_zip_count_towards_its_limit(read, monkeypatch):
    monkeypatch.setattr(archives, "MAX_TOTAL_BYTES", 150_000)
    packed = gzip.compress(b"a " * 50_000)

    items = read("b.zip", zipped({f"{number}.txt.gz": packed for number in range(9)}))

    assert len(items) == 3 and "last 7 files" in items[-1].reason


def test_any_text_survives_a_table_and_json_lines(read):
    chance = random.Random(5)
    pieces = [*"\"',;|\t\n\\<>&#é頭😀 ", "text", "dry mouth", "\u2028", '""']
    for _ in range(40):
        cells = ["".join(chance.choices(pieces, k=chance.randint(1, 30))) for _ in range(8)]
        expected = [cell.strip() for cell in cells if cell.strip()]
        rows = [["id", "text"], *enumerate(cells)]

        assert texts(read("a.csv", table(*rows, separator=chance.choice(",;\t")))) == expected
        assert texts(read("a.jsonl", json_lines(*({"text": cell} for cell in cells)))) == expected


def test_damage_gives_only_clean_documents_and_reasons(read):
    chance = random.Random(5)
    body = f'<w:p xmlns:w="w"><w:t>{FIRST}</w:t></w:p>'
    samples = {
        "pdf": pdf([FIRST, SECOND]),
        "docx": zipped({"[Content_Types].xml": "", "word/document.xml": body}),
        "csv": table(["id", "text"], [1, FIRST], [2, SECOND]).encode(),
        "jsonl": json_lines({"text": FIRST}, {"text": SECOND}).encode(),
        "html": f"<html><p>{SECOND}".encode(),
        "txt.gz": gzip.compress(FIRST.encode(), mtime=0),
    }
    files = {}
    for number in range(300):
        suffix = chance.choice(list(samples))
        data = bytearray(samples[suffix])
        for _ in range(chance.randint(1, 3)):
            data[chance.randrange(len(data))] = chance.randrange(256)
        files[f"{number}.{suffix}"] = bytes(data[: chance.choice([None, len(data) // 2])])

    items = read("b.zip", zipped(files))

    assert {item.name.split(",")[0] for item in items} == {f"b.zip/{name}" for name in files}
    for _, wording in items:
        assert wording.strip() and wording.encode() and not {"\0", "\r"} & set(wording)
