import gzip
import json
import os
import threading

import pytest

from tldrbot.cli.documents import MAX_DOCUMENT_BYTES, count_documents, read_documents
from tldrbot.cli.sources import article_in, expand_folders, read_bytes
from tldrbot.errors import TldrbotError
from tldrbot.sandbox.news import sample_pages

TEXT = "The council voted to build a barrier.\n\nWork on the café’s quay begins in April."
LINE = json.dumps({"text": TEXT}).encode()


def read(path):
    problems = []
    return list(read_documents(path, report=problems.append)), problems


def _as_source(path):
    return article_in(read_bytes(str(path)), str(path), None)


def test_a_folder_is_read_in_order_without_hidden_files(tmp_path):
    sample = sample_pages()[0]
    for folder in ("more", ".git"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "page.HTML.gz").write_bytes(gzip.compress(sample.body))
    (tmp_path / "a.txt").write_text(TEXT, "utf-8")
    (tmp_path / "b.jsonl.gz").write_bytes(gzip.compress(LINE + b"\n" + LINE))
    (tmp_path / ".DS_Store").write_bytes(b"\xff")
    documents, problems = read(tmp_path)
    assert [document.title for document in documents] == ["", "", "", sample.title]
    assert (problems, count_documents(tmp_path)) == ([], 4)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", TEXT.encode()),
        ("a.TXT", TEXT.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.jsonl", b"\xef\xbb\xbf" + LINE + b"\r\n\r\n"),
        ("a.ndjson", json.dumps({" Text": TEXT, "lang": None, "title": None, "url": ""}).encode()),
    ],
)
def test_files_as_people_save_them_give_the_same_document(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    (document,), problems = read(tmp_path / name)
    assert (document.paragraphs, document.language, problems) == (TEXT.split("\n\n"), "en", [])


def test_a_record_gives_its_title_language_and_story_key(tmp_path):
    records = [
        {"title": "Barrier", "lang": "FR", "url": "https://www.a.example/x?utm_id=1"},
        {"language": "de-AT", "url": "n/a", "date": "1987-02-26"},
        {"url": "https://a.example"},
    ]
    (file := tmp_path / "a.jsonl").write_text(
        "\n".join(json.dumps({"text": TEXT, **record}) for record in records)
    )
    assert [(d.title, d.language, d.keys) for d in read(file)[0]] == [
        ("Barrier", "fr", ("a.example/x",)),
        ("", "de", ()),
        ("", "en", ()),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"text": "cut', "not JSON"),
        (b"[1]", "not a JSON object"),
        (b'{"body": "words"}', '"text" is missing'),
        (b'{"text": 5}', "not a string"),
        (b'{"text": "..."}', "no words"),
        (b'{"text": "words", "lang": "English"}', "ISO 639-1"),
        (b'{"text": "words", "title": 5}', "title must be"),
        (b'{"text": "caf\xe9"}', "not UTF-8"),
        (b"[" * 100_000, "nested"),
        (b"x" * (2 * MAX_DOCUMENT_BYTES + 9), "split it"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_line_is_reported_with_its_place_and_loses_no_other(tmp_path, line, cause):
    (file := tmp_path / "a.jsonl").write_bytes(b"\n".join([LINE, b"", line, LINE]))
    documents, (problem,) = read(file)
    assert len(documents) == 2
    assert problem.startswith(f"{file}:3: ")
    assert cause in problem


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", TEXT.encode("utf-16"), "not UTF-8"),
        ("a.txt", b"", "no words"),
        ("a.txt.gz", b"plain", "Not a gzipped file"),
        ("a.txt.gz", gzip.compress(bytes(MAX_DOCUMENT_BYTES + 1)), "split it"),
        ("a.jsonl.gz", gzip.compress(LINE)[:-20], "ended before"),
        ("a.docx", b"PK", "not a known kind"),
        ("a.html", b"<html></html>", "a.html: "),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_reported_and_loses_no_other(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    (tmp_path / "z.txt").write_text(TEXT, "utf-8")
    documents, (problem,) = read(tmp_path)
    assert len(documents) == 1
    assert problem.startswith(f"{tmp_path / name}: ")
    assert cause in problem


def test_a_missing_path_is_an_error(tmp_path):
    with pytest.raises(TldrbotError, match="nowhere: No such file"):
        read(tmp_path / "nowhere")


def test_a_pipe_in_a_folder_is_passed_over(tmp_path):
    os.mkfifo(tmp_path / "a.txt")
    (tmp_path / "b.txt").write_text(TEXT, "utf-8")
    documents, (problem,) = read(tmp_path)
    assert (len(documents), count_documents(tmp_path)) == (1, 2)
    assert "a.txt: passed over, as it is a pipe" in problem
    assert expand_folders([str(tmp_path)]) == [str(tmp_path / "b.txt")]


@pytest.mark.parametrize("load", [lambda pipe: read(pipe)[0][0], _as_source])
def test_a_pipe_that_is_named_is_read(tmp_path, load):
    os.mkfifo(pipe := tmp_path / "63")
    text = f"Council backs barrier\n\n{TEXT}"
    threading.Thread(target=pipe.write_text, args=(text, "utf-8"), daemon=True).start()
    article = load(pipe)
    assert (article.title, article.paragraphs) == ("Council backs barrier", TEXT.split("\n\n"))
