"""A typed word means the same in a search, a mute and a wish."""

import gzip
import random
import shutil
from pathlib import Path

import pytest
from samples import store_pages

from likelier.common.inflections import english_forms
from likelier.common.records import Details
from likelier.common.words import split_list, split_typed
from likelier.service import BadInput, Library
from likelier.store import pages, search_index

GERMAN = "Die Häuser in der alten Stadt sind sehr schön, und wir wollen sie auch im nächsten Jahr mit euch besuchen."
TEXTS = {
    "ads": "It is full of ads.",
    "ad": "One ad's enough.",
    "added": "Salt was added.",
    "news": "That is the news.",
    "new": "The tin is new.",
    "general": "In general our community generates little.",
    "generators": "Two generators hummed.",
    "office": "It topped the box-office.",
    "apart": "The office has a box.",
    "country": "The US agreed.",
    "dotted": "The U.S. agreed.",
    "pronoun": "Tell us more.",
    "mice": "Three mice ran.",
    "cafe": "A Café with ﬁne views ❤️love",
    "signs": "Templates in C++",
    "seoul": "어제 서울에서는 축제가 열렸다.",
    "indonesia": "인도네시아의 섬",
    "india": "인도의 수도",
    "work": "आज बहुत काम था",
    "little": "पानी कम है",
    "arabic": "هذا كِتَابٌ جديد",
    "japanese": "パッケージ管理システムの使い方",
    "german": GERMAN,
}
MEANINGS = {
    "ads": "ad ads",
    "news": "news",
    "new": "new",
    "generator": "generators",
    "communism": "",
    "“box office”": "office",
    '"Box Offices"': "office",
    "US": "country dotted",
    "U.S.": "country dotted",
    "us": "country dotted pronoun",
    "mouse": "mice",
    "running": "mice",
    "cafe": "cafe",
    "fine": "cafe",
    "love": "cafe",
    "c++": "signs",
    "서울": "seoul",
    "인도": "india",
    "काम": "work",
    "कीमा": "",
    "كتاب": "arabic",
    "管理": "japanese",
    "Haus": "german",
    "Häusern": "german",
}


def names(found):
    return " ".join(sorted(page.site.removesuffix(".example") for page in found))


@pytest.fixture(scope="module")
def wordy(tmp_path_factory):
    with Library(tmp_path_factory.mktemp("words") / "library.db") as library:
        texts = TEXTS | {"start": "Zebra"}
        store_pages(library, [{"url": f"https://{name}.example/", "title": "", "text": texts[name]} for name in texts])
        yield library


@pytest.mark.parametrize(("typed", "expected"), MEANINGS.items())
def test_search_mutes_and_wishes_agree(wordy, typed, expected):
    assert names(wordy.pages.search(typed)) == expected
    assert names(wordy.profile().muted([("word", typed)]).items) == expected
    start = "https://start.example/"
    for how, meets in (("with", True), ("without", False)):
        items = wordy.recommend({start: 5}, order=wordy.tweak(start, how, typed), limit=100, variety=False).items
        assert names(item.page for item in items if bool(item.unmet) != meets) == expected


@pytest.mark.parametrize(
    "family", ["bake bakes baked baking", "study studies studied", "hop hops hopped", "tax taxes", "child children"]
)
def test_each_form_finds_the_others(family):
    for word in family.split():
        assert set(family.split()) <= english_forms(word)


@pytest.mark.parametrize(
    "pair", ["car cared", "hop hoping", "unit united", "box boxing", "it its", "poll pol", "ad ade"]
)
def test_a_word_that_only_looks_inflected_is_another_word(pair):
    one, other = pair.split()
    assert other not in english_forms(one)
    assert one not in english_forms(other)


def test_typed_lists():
    assert split_list("rust “box office” go", spaces=True) == ["rust", "box office", "go"]
    assert split_list("box office, 1,000 days;it's", spaces=True) == ["box office", "1,000 days", "it's"]
    assert split_typed("word", '"Paris, Texas"') == ["Paris, Texas"]
    assert split_typed("author", '"Jane "JD" Doe"') == ['Jane "JD" Doe']
    assert split_typed("author", "Doe, Jane") == ["Doe, Jane"]
    assert split_typed("author", "Jane Doe, John Roe") == ["Jane Doe", "John Roe"]


def test_a_search_gives_its_count_and_the_matching_passage(library):
    text = "First words. " * 30 + "We saw two Cafés, not a cafeteria. " + "Last words. " * 30
    store_pages(library, [{"url": f"https://a.example/{n}", "title": "Walk", "text": f"{text}{n}"} for n in range(3)])
    hits = library.pages.find("cafe", limit=2)
    assert (hits.total, len(hits.items)) == (3, 2)
    passage = hits.items[0].passage
    assert [text for text, is_match in passage.pieces() if is_match] == ["Cafés"]
    assert passage.text[0] == passage.text[-1] == "…"
    assert library.pages.find("walk").items[0].passage is None


@pytest.fixture
def sites(library):
    texts = {
        "tribune.example": "Microsoft",
        "blog.tribune.example": "Google",
        "wire.example": "x",
        "rewire.example": "y",
    }
    store_pages(library, [{"url": f"https://{site}/", "title": "", "text": text} for site, text in texts.items()])
    return library


@pytest.mark.parametrize(
    ("kind", "typed", "hidden"),
    [
        ("word", "Microsoft, Google", "blog.tribune tribune"),
        ("site", "tribune", "blog.tribune tribune"),
        ("site", "blog.tribune.example, https://www.wire.example/a", "blog.tribune wire"),
        ("word", "wire.example", "wire"),
    ],
)
def test_a_mute_hides_what_was_meant_and_can_be_undone(sites, kind, typed, hidden):
    profile = sites.profile()
    profile.mute(kind, typed)
    assert names(profile.muted().items) == hidden
    profile.mute(kind, typed, on=False)
    assert profile.mutes() == []


def test_mutes_follow_pages_as_they_arrive_change_and_go(library):
    rng, profile, texts = random.Random(2), library.profile(), {}
    profile.mute("word", "comet, rake")
    for _ in range(25):
        name = f"page{rng.randrange(8)}"
        if name in texts and rng.random() < 0.3:
            with library._context.db.write():
                pages.remove(library._context.db, [library.pages.get(f"https://{name}.example/").id])
            del texts[name]
        else:
            texts[name] = rng.choice(["comets", "rake", "bread", "soil"])
            store_pages(library, [{"url": f"https://{name}.example/", "title": name, "text": texts[name]}])
        assert names(profile.muted().items).split() == sorted(one for one in texts if texts[one] in ("comets", "rake"))


def test_a_name_that_no_site_has_is_refused(sites):
    with pytest.raises(BadInput, match=r"did you mean blog\.tribune\.example"):
        sites.profile().mute("site", "trib")


def test_a_site_wish_includes_subdomains(sites):
    order = sites.tweak("https://wire.example/", "site", "tribune.example")
    items = sites.related("https://wire.example/", order=order).items
    assert names(item.page for item in items if not item.unmet) == "blog.tribune tribune"


def by(name, *authors, text="Some words"):
    return {"url": f"https://{name}.example/", "title": "", "text": f"{text} {name}", "details": Details(authors)}


def test_authors_are_searched_wished_for_and_muted(library):
    store_pages(
        library,
        [by("hers", "Bo Li", "Ann Lée"), by("two", "Jo Ann", "Lee Ray"), by("about", text="Ann Lee"), by("start")],
    )
    assert names(library.pages.search('author:"ann lee"')) == "hers"
    assert names(library.pages.search("“Ann Lee”")) == "about hers"
    order = library.tweak("https://start.example/", "author", "Ann Lee")
    items = library.recommend({"https://start.example/": 5}, order=order, variety=False).items
    assert [item.unmet for item in items] == [[], ["by Ann Lee"], ["by Ann Lee"]]
    profile = library.profile()
    profile.mute("author", "Ann Lee")
    assert names(profile.muted().items) == "hers"
    store_pages(library, [by("hers", "Bo Li"), by("two", "Ann Lee")])
    assert names(profile.muted().items) == "two"
    profile.mute("author", "ann lee", on=False)
    assert profile.mutes() == []


def test_an_upgraded_library_is_searched_while_its_index_is_refilled(tmp_path, monkeypatch):
    path = tmp_path / "library.db"
    with gzip.open(Path(__file__).parents[1] / "fixtures/format-5.sqlite.gz") as packed, path.open("wb") as file:
        shutil.copyfileobj(packed, file)
    refill = search_index.refill
    monkeypatch.setattr(search_index, "refill", lambda db, count=2: refill(db, 2))
    with Library(path) as library:
        db = library._context.db
        assert search_index.has_backlog(db)
        found = {page.id for page in library.pages.search("the", limit=1000)}
        with db.write():
            assert pages.remove(db, [min(found - set(db.column("SELECT page_id FROM ratings")))])
        during = library.pages.find("the", limit=1000), library.profile().muted([("word", "the")], limit=1000)
        assert during[0].total == len(found) - 1 > 2
        library.upkeep.run()
        assert not search_index.has_backlog(db)
        assert {hit.page.id for hit in during[0].items} == {page.id for page in library.pages.search("the", limit=1000)}
        assert library.profile().muted([("word", "the")]).total == during[1].total
        assert "stemmed_search" not in db.table_names()
