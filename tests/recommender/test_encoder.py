"""The sentence encoder's place in the library, with a stand-in for the model: no test downloads one."""

import io
import json
import time

import numpy as np
import pytest
from samples import TOPICS, like, sample_page, store_pages, url_of

from likelier.common.dates import DAY
from likelier.service import BadInput, Forbidden, encoder
from likelier.store import lock


@pytest.fixture
def encoded(stocked, monkeypatch):
    """The texts that were encoded. The stand-in takes baking and stars for one subject."""
    texts = []

    def encode(model, batch):
        texts.extend(batch)
        counts = np.array([[sum(map(text.count, words.split())) for words in TOPICS.values()] for text in batch])
        return [row.tobytes() for row in (100 * np.eye(5)[counts.argmax(axis=1).clip(min=1)]).astype(np.int8)]

    monkeypatch.setattr("likelier.content.text.encoder.encode", encode)
    stocked.set_encoder("some/model")
    like(stocked.profile(), "baking", 3)
    return texts


def score_of(library, url):
    return next(item.score for item in library.profile().recommend(limit=100).items if item.page.url == url)


def test_it_waits_for_a_reader_and_then_counts_in_scores(stocked, encoded):
    stocked.upkeep.run()
    assert (encoded, stocked.encoder_status().state) == ([], "waiting")
    before = score_of(stocked, url_of("stars", 5))
    stocked.profile().record(url_of("code", 0), "seen")
    stocked.upkeep.run()
    assert (stocked.encoder_status().state, stocked.encoder_status().pages) == ("ready", 60)
    assert score_of(stocked, url_of("stars", 5)) > before + 0.3
    stocked.set_encoder("off")
    assert (score_of(stocked, url_of("stars", 5)), stocked.encoder_status().pages) == (before, 0)


def test_it_waits_for_a_crawl_to_end(stocked, encoded):
    stocked.profile().record(url_of("code", 0), "seen")
    with lock.crawl_lock(stocked.path):
        assert not encoder.TASK.is_due(stocked._context)
    assert encoder.TASK.is_due(stocked._context)


def test_only_new_and_changed_pages_are_encoded_again(stocked, encoded, monkeypatch):
    stocked.profile().record(url_of("code", 0), "seen")
    stocked.upkeep.run()
    store_pages(stocked, [sample_page("code", 50), sample_page("code", 11, words=200)])
    tomorrow = time.time() + DAY
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    stocked.upkeep.run()
    assert len(encoded) == 62


def test_an_import_and_lists_work_without_the_model_and_say_so(stocked, tmp_path):
    (tmp_path / "model").mkdir()
    stocked.set_encoder(str(tmp_path / "model"))
    like(stocked.profile(), "baking", 3)
    stocked.profile().record(url_of("code", 0), "seen")
    assert stocked.imports.add(io.BytesIO(json.dumps(sample_page("code", 50)).encode())).added == 1
    status = stocked.encoder_status()
    assert (status.state, "has no tokenizer.json" in status.message) == ("unavailable", True)
    assert len(stocked.profile().recommend().items) == 20
    assert not encoder.TASK.is_due(stocked._context)


def test_only_the_owner_chooses_it_and_only_a_name_or_a_folder(stocked):
    with pytest.raises(BadInput, match="neither a folder nor"):
        stocked.set_encoder("/no/such/folder")
    with pytest.raises(Forbidden):
        stocked.as_account(2).set_encoder("off")
