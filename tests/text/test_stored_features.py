"""Features in released libraries equal fresh ones. If they do not, `features.VERSION` must be raised."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from likelier.content.text import extract_features

FIXTURES = sorted((Path(__file__).parents[1] / "fixtures").glob("format-*.sqlite.gz"))


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda file: file.name)
def test_stored_vectors_equal_fresh_ones(fixture, tmp_path):
    (path := tmp_path / "old.db").write_bytes(gzip.decompress(fixture.read_bytes()))
    with closing(sqlite3.connect(path)) as db:
        rows = db.execute(
            """SELECT title, text, terms, counts, embedding, sketch
               FROM pages JOIN texts ON texts.page_id = id JOIN vectors ON vectors.page_id = id WHERE text != ''"""
        ).fetchall()
    assert len(rows) > 20
    for title, text, terms, counts, embedding, sketch in rows:
        fresh = extract_features(title, text)
        assert (fresh.terms, fresh.counts, fresh.sketch) == (terms, counts, sketch)
        # Another processor may round a value the other way.
        assert np.frombuffer(fresh.embedding, np.int8) == pytest.approx(np.frombuffer(embedding, np.int8), abs=1)
