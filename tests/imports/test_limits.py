"""Each limit just past its value, input that is built to be costly, and a short run of the fuzzer."""

import gzip
import json
import random
import zipfile

import pytest
from import_samples import SAMPLES, mutated, records_of, stream, zipped

from likelier.common.errors import BadInput, TooLarge
from likelier.profile.formats import csv_files, detect, streams, zip_files
from likelier.service.imports import stage

LINE = '{"url": "https://a.example/", "text": "x"}\n'
ONE = {"a": "https://a.example/"}


def links(count):
    return "".join(f"https://a.example/{number:04}\n" for number in range(count))


def feeds(count):
    return "<opml><body>" + "".join(f'<outline xmlUrl="https://a.example/{n}"/>' for n in range(count)) + "</body>"


@pytest.mark.parametrize(
    ("module", "name", "value", "make"),
    [
        (streams, "MAX_FILE_BYTES", 100, lambda size: links(1).ljust(size)),
        (zip_files, "MAX_FILE_BYTES", 100, lambda size: zipped({"a": links(1), "b": links(1).ljust(size - 23)})),
        (streams, "MAX_LINE_LENGTH", 100, lambda size: LINE.rjust(size)),
        (streams, "MAX_LINES", 5, lambda count: LINE + "\n" * (count - 1)),
        (csv_files, "MAX_LINES", 5, links),
        (streams, "MAX_VALUES", 5, lambda count: "url\n" + links(1).strip() + "," * count),
        (streams, "MAX_VALUES", 5, lambda count: json.dumps(links(count).split())),
        (detect, "MAX_ROWS", 5, links),
        (zip_files, "MAX_PARTS", 5, lambda count: zipped({"a.png": "x"} | {str(n): links(1) for n in range(count)})),
        (
            zip_files,
            "MAX_MEMBERS",
            5,
            lambda count: zipped({f"{n}.png": "" for n in range(1, count)} | ONE),
        ),
        (stage, "MAX_SKIPPED", 5, lambda count: links(1) + "nonsense\n" * count),
        (stage, "MAX_SOURCES", 5, feeds),
    ],
)
def test_a_limit(library, monkeypatch, module, name, value, make):
    monkeypatch.setattr(module, name, value)
    with pytest.raises(TooLarge):
        library.imports.add(stream(make(value + 1)))
    assert library.imports.history() == []
    assert library.imports.add(stream(make(value))).added


def test_gzip_may_be_large_but_not_swell(monkeypatch):
    monkeypatch.setattr(streams, "MAX_FILE_BYTES", 1000)
    assert len(records_of(gzip.compress((LINE * 100).encode()))[1]) == 100
    with pytest.raises(TooLarge, match="200 times"):
        records_of(gzip.compress((LINE + " " * 1_000_000).encode()))


def test_a_zip_that_understates_its_size_is_not_unpacked_past_it():
    data = zipped({"a.txt": links(1000)}).replace((23_000).to_bytes(4, "little"), (230).to_bytes(4, "little"))
    with pytest.raises(BadInput, match="damaged"):
        records_of(data)


def test_a_zip_whose_size_cannot_be_bounded_is_refused():
    with pytest.raises(BadInput, match="unusual method"):
        records_of(zipped({"a.txt": links(1)}, zipfile.ZIP_BZIP2))


def test_entities_are_not_expanded(tmp_path):
    (secret := tmp_path / "secret").write_text("private")
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    _, [source] = records_of(
        f"""<?xml version="1.0"?><!DOCTYPE opml [<!ENTITY e0 "ha">{entities}<!ENTITY file SYSTEM "{secret.as_uri()}">]>
        <opml><body><outline text="&e12; &file;" xmlUrl="https://a.example/"/></body></opml>"""
    )
    assert source.title == "&e12; &file;"


@pytest.mark.parametrize("filler", [" ", "](", "<!--", "a."])
def test_a_long_run_is_read_in_one_pass(filler):
    """Patterns that went back over such a run took minutes."""
    for start in ("https://a.example/\n[", '<DT><A HREF="https://a.example/">'):
        assert records_of(f"{start}{filler * 200_000} x")[1][0].url == "https://a.example/"


def test_nesting_has_no_limit():
    assert len(records_of("<opml>" + '<outline text="x">' * 5000 + feeds(1))[1]) == 1
    assert len(records_of("<DL><DT><H3>x</H3>" * 5000 + '<DT><A HREF="https://a.example/">a' + "</DL>" * 5000)[1]) == 1


@pytest.mark.parametrize("name", SAMPLES)
def test_a_mangled_file_is_read_or_refused_in_one_line(name):
    rng, outcomes = random.Random(name), set()
    for _ in range(60):
        try:
            outcomes.add(records_of(mutated(SAMPLES[name][0], rng))[0])
        except BadInput as error:
            assert "\n" not in str(error)
    assert SAMPLES[name][1] in outcomes
