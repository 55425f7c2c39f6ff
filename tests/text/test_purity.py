import pickle
import random
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from likelier.common.features import KEYWORDS, SKETCH, TERMS, WIDTH
from likelier.content.text import extract_all, extract_features, lexicon

LATIN = "the of and die der und les des running runs Häuser C++ c# R isn't 3.14 <s> </s> https://a.example/b"
OTHERS = "пакеты 软件的 パッケージ 使う ที่นี่ ำ الكتاب والكتب बगीचे İstanbul ǅ ½ ﷺ 👩\u200d👧 e\u0301 \u0301 - _ ' ."
PARTS = [*LATIN.split(), *OTHERS.split(), "\0", "\ud800", "\u00ad", "\n", *"    ", "y" * 60, "ー" * 60]


def pages(count):
    rng = random.Random(0)
    for _ in range(count):
        parts = rng.sample(PARTS, rng.randint(1, 12))
        title, text = (rng.choice(["", " "]).join(rng.choices(parts, k=rng.randint(0, most))) for most in (5, 80))
        yield title, text, rng.choice([None, "en", "ar", "ru", ""])


def test_any_text_gives_well_formed_features():
    for page in pages(400):
        found = extract_features(*page)
        assert found.minutes >= 1
        assert len(found.keywords) == len(found.keyword_words) <= KEYWORDS
        assert len(found.terms) / 4 == len(found.counts) == len(found.term_words) <= TERMS
        assert len(found.embedding) == WIDTH
        assert len(found.sketch) in (0, SKETCH)
        for word in [*found.keywords, *found.keyword_words, *found.term_words]:
            assert type(word) is str
            assert word.encode()
        assert pickle.loads(pickle.dumps(found)) == found


def test_pages_described_together_are_described_as_each_alone():
    assert extract_all(list(pages(600))) == [extract_features(*page) for page in pages(600)]


def test_keywords_agree_with_a_plain_count():
    rng = random.Random(0)
    words = [f"{start}{end}" for start in ("walk", "garden", "plant", "paint", "cook") for end in ("", "s", "ing")]
    words += [f"item{letter}x" for letter in "abcdefghijklmnopqrst"]
    texts = [[rng.choices(words, k=rng.randint(0, most)) for most in (4, 90)] for _ in range(200)]
    described = extract_all([(" ".join(title), " of the ".join(text), "en") for title, text in texts])
    for (title, text), found in zip(texts, described, strict=True):
        counts = Counter(word.removesuffix("s").removesuffix("ing") for word in title + text)
        assert list(found.keywords.items()) == sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:KEYWORDS]


def test_threads_and_forgetting_change_no_result(monkeypatch):
    expected = [extract_features(*page) for page in pages(150)]
    monkeypatch.setattr(lexicon, "MOST_REMEMBERED", 40)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda page: extract_features(*page), reversed(list(pages(150))))) == expected[::-1]


def test_what_is_remembered_is_bounded(monkeypatch):
    monkeypatch.setattr(lexicon, "MOST_REMEMBERED", 100)
    monkeypatch.setattr(lexicon, "_idle", [])
    for number in range(300):
        extract_features(f"word{number}", "")
        assert all(vocabulary.size() <= 100 for vocabulary in lexicon._idle)


def test_a_new_process_agrees_and_loads_only_what_it_needs():
    page = "Negotiating", "The parties are negotiating in the hall. " * 9
    script = f"""
import sys
from likelier.content.text import extract_features, warm_up
assert "nltk" not in sys.modules
warm_up()
assert "nltk" in sys.modules
print(ascii(extract_features(*{page!r})))
assert not {{name.split(".")[0] for name in sys.modules}} & {{"wordllama", "py3langid"}}
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == ascii(extract_features(*page))
