"""PDFs and zips as they arrive, sound or not."""

import random
import zipfile
from contextlib import closing, suppress

import pytest

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.core.full_texts.paper import Line
from gleanery.core.full_texts.reading import PdfReader
from gleanery.core.full_texts.zips import open_zip
from gleanery.services.demo.typesetting import typeset
from tests.pdfs import scan, zipped
from tests.refusals import refused

SOUND = typeset([Line("A títle (in full)", 20), Line("and its body, in smaller type")], [], [])
_KEYS = f"/O<{'00' * 32}>/U<{'00' * 32}>"
LOCKED = SOUND.replace(
    b"/Root", f"/Encrypt<</Filter/Standard/V 1/R 2/P -4{_KEYS}>>/ID[<00><00>]/Root".encode()
)


@pytest.fixture(scope="module")
def reader():
    with closing(PdfReader()) as reader:
        yield reader


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "file").write_bytes(content)
        return tmp_path / "file"

    return save


def unpacked(path):
    found = {}
    with open_zip(path) as archive:
        for packed in archive.files:
            try:
                found[packed.path] = bool(archive.unpack(packed, path.with_name("out")))
            except Refusal as refusal:
                found[packed.path] = refusal.detail
    return found


def test_lines_are_read_with_the_size_of_their_type(reader, saved):
    paper = reader.read(saved(SOUND))
    title, body = paper.pages[0]
    assert (title.text, round(title.size / body.size), paper.page_count) == (
        "A títle (in full)",
        2,
        3,
    )
    assert (paper.is_scan, reader.read(saved(scan())).is_scan) == (False, True)


@pytest.mark.parametrize(
    ("content", "code", "words"),
    [
        (b"", Code.UNKNOWN_FORMAT, "empty"),
        (b"\n<!DOCTYPE html><!-- %PDF-1.4 -->", Code.UNKNOWN_FORMAT, "web page"),
        (b"PK\3\4", Code.UNKNOWN_FORMAT, "not a PDF"),
        (SOUND[:150], Code.UNREADABLE_FILE, "damaged"),
        (LOCKED, Code.UNREADABLE_FILE, "password"),
    ],
    ids=["empty", "page", "other", "cut", "locked"],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(reader, saved, content, code, words):
    with refused(code, words):
        reader.read(saved(content))


def test_a_reader_outlives_its_process(reader, saved):
    reader.read(saved(SOUND))
    reader._child._process.kill()
    assert reader.read(saved(SOUND)).page_count == 3


def test_a_file_that_takes_too_long_costs_only_itself(saved, monkeypatch):
    with closing(PdfReader()) as reader:
        with monkeypatch.context() as patch, refused(Code.UNREADABLE_FILE, "in time"):
            patch.setattr(limits, "PDF_READING_SECONDS", 0.001)
            reader.read(saved(typeset([Line("Endless " * 10, 0.01)] * 100_000)))
        assert reader.read(saved(SOUND)).page_count == 3


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_a_name_is_read_although_the_zip_does_not_give_its_encoding(saved, encoding):
    name = "Müller.pdf".encode(encoding)
    content = zipped({"x" * len(name): SOUND}).replace(b"x" * len(name), name)
    assert unpacked(saved(content)) == {"Müller.pdf": True}


def test_a_file_that_swells_or_is_packed_unusually_is_not_unpacked(saved):
    swelling = zipped({"a.pdf": SOUND + bytes(2 * limits.MIB)})
    assert "200 times" in unpacked(saved(swelling))["a.pdf"]
    assert "Deflate" in unpacked(saved(zipped({"a.pdf": SOUND}, zipfile.ZIP_LZMA)))["a.pdf"]


def test_a_zip_that_cannot_be_used_is_refused_with_the_cause(saved, monkeypatch):
    locked = bytearray(zipped({"a.pdf": SOUND}))
    locked[locked.rindex(b"PK\1\2") + 8] |= 1
    monkeypatch.setattr(limits, "PDF_ZIP_FILES", 2)
    for content, code, words in (
        (locked, Code.UNREADABLE_FILE, "password"),
        (zipped({"folder/": b"", "Thumbs.db": b""}), Code.UNREADABLE_FILE, "no files"),
        (zipped(dict.fromkeys("abc", b"")), Code.LIMIT_EXCEEDED, "2 files"),
        (SOUND, Code.UNKNOWN_FORMAT, "not a zip"),
    ):
        with refused(code, words):
            unpacked(saved(content))


def test_no_damage_to_a_zip_or_a_pdf_gives_anything_but_a_refusal(reader, saved):
    chance = random.Random(1)
    for read, sound in [(unpacked, zipped({"é/a.pdf": SOUND})), (reader.read, SOUND)] * 200:
        content = bytearray(sound)
        for _ in range(3):
            content[chance.randrange(len(content))] = chance.randrange(256)
        with suppress(Refusal):
            read(saved(content))
