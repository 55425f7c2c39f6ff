"""What an import does to a library, and what undoing it leaves."""

from itertools import permutations

import pytest
from import_samples import SAMPLES, A, B, import_pages, invoke, invoke_json, json_lines, ratings_of, stream
from samples import run, sample_page, sample_pages, store_pages, topic_of

from likelier.common.errors import Forbidden, NotFound
from likelier.service.imports import commit, extraction
from likelier.store import pages

SAVED = f"URL,Title,Selection,Folder\n{A},Custard,,Unread\n"
STARRED = f"URL,Title,Selection,Folder\n{A},Custard,,Starred\n"


def add(library, text, **options):
    return library.imports.add(stream(text), **options)


def counts(report):
    return report.added, report.known, len(report.skipped)


@pytest.fixture
def member(library):
    library.accounts.add("owner", "a long password")
    return library.as_account(library.accounts.add("guest", "another password").id)


@pytest.mark.parametrize("name", SAMPLES)
def test_importing_twice_changes_nothing_and_undo_leaves_nothing(library, name):
    first = add(library, SAMPLES[name][0], name=name)
    ratings = library.profile().ratings()
    again = add(library, SAMPLES[name][0])
    assert (first.added, again.added, again.known, again.read, again.id) == (2, 0, 2, first.read, None)
    assert library.profile().ratings() == ratings
    assert [(past.id, past.name, past.added) for past in library.imports.history()] == [(first.id, name, 2)]

    library.imports.undo(first.id)
    assert library.imports.history() == library.profile().ratings() == library.sources.list() == []
    assert library._context.db.value("SELECT count(*) FROM pages") == 0
    with pytest.raises(NotFound):
        library.imports.undo(first.id)


def test_pages_are_recommendable_at_once_and_are_not_likes(library):
    html = "<title>From markup</title><nav>Menu</nav><p>The crust of a rye loaf.</p>"
    records = [
        {"url": "https://a.example/log#1", "text": "Hi", "published": "3 Jan 2020 10:00 CEST"},
        {"url": "https://a.example/log#2", "html": html},
        {"url": "https://a.example/3", "html": html, "title": "Given"},
        {"url": "http://www.a.example/3/?utm_source=x", "text": "The same page"},
    ]
    assert counts(import_pages(library, records)) == (3, 1, 0)
    stored = list(library.pages.table(text=True))
    assert [page.title for page in stored] == ["", "From markup", "Given"]
    assert [page.text for page in stored] == ["Hi", *["The crust of a rye loaf."] * 2]
    assert stored[0].to_json()["published"] == "2020-01-03T08:00:00Z"
    assert library.pages.count() == 3
    assert ratings_of(library) == []


def test_workers_give_the_same_pages_in_the_same_order(library, monkeypatch):
    monkeypatch.setattr(extraction, "BATCH_PAGES", 4)
    records = sample_pages(8)
    assert counts(import_pages(library, records + records[:5])) == (40, 5, 0)
    assert [page.url for page in library.pages.table()] == [record["url"] for record in records]
    assert {stored.status for stored in store_pages(library, records)} == {"same"}


def test_titles_of_dead_links_are_enough_for_a_list(library):
    import_pages(library, sample_pages())
    titles = ["Sourdough starter and rye flour", "How to knead dough", "Bread crust in a home oven"]
    add(library, "".join(f"https://dead.example/{n} {title}\n" for n, title in enumerate(titles)))
    result = library.profile().recommend(limit=5, variety=False)
    assert result.ready
    assert {topic_of(page.page.url) for page in result.items} == {"baking"}


def test_saved_links_are_rated_in_the_order_of_saving(library):
    add(library, SAMPLES["pocket csv"][0])
    assert ratings_of(library) == [(B, 4, True), (A, 4, True)]


def test_a_rating_by_hand_and_a_fetched_page_are_kept(library):
    import_pages(library, [{"url": A, "title": "Real", "text": "The real text"}])
    library.profile().rate(A, 2)
    assert counts(add(library, SAVED.replace(A, f"{A}#part"))) == (0, 1, 0)
    add(library, STARRED)
    assert "already has a rating of 2" in add(library, f"url,rating\n{A},5\n").skipped[0].reason
    assert ratings_of(library) == [(A, 2, False)]
    assert library.pages.get(A, text=True).text == "The real text"


def test_a_star_raises_a_saving_and_each_can_be_undone_in_either_order(library):
    saved, starred = add(library, SAVED), add(library, STARRED)
    assert counts(add(library, SAVED)) == (0, 1, 0)
    library.imports.undo(starred.id)
    assert ratings_of(library) == [(A, 4, True)]

    starred = add(library, STARRED)
    library.imports.undo(saved.id)
    assert ratings_of(library) == [(A, 5, True)]
    library.imports.undo(starred.id)
    assert ratings_of(library) == []


def test_a_link_listed_twice_counts_once_at_its_strongest(library):
    assert counts(add(library, SAVED + f"{A}/,Again,,Starred\n")) == (1, 1, 0)
    assert ratings_of(library) == [(A, 5, True)]


def test_undo_keeps_what_was_rated_or_saved_since(library):
    urls = [f"https://a.example/{number}" for number in range(4)]
    report = add(library, "\n".join(urls))
    library.profile().rate(urls[0], 4)
    library.profile().mark(urls[1], "saved")
    library.profile().mark(urls[2], "hidden")
    undone = library.imports.undo(report.id)
    assert (undone.pages, undone.ratings) == (1, 3)
    assert ratings_of(library) == [(urls[0], 4, False)]
    assert [page.url for page in library.profile().marked("saved")] == [urls[1]]
    assert [page.url for page in library.profile().marked("hidden")] == [urls[2]]


def test_undoing_sources_takes_their_unrated_pages_too(library):
    report = add(library, SAMPLES["opml"][0])
    records = [sample_page("code", n, source_id=library.sources.get(A).id) for n in range(3)]
    store_pages(library, records)
    library.profile().rate(records[0]["url"], 1)
    assert library.imports.undo(report.id).sources == 2
    assert [page.url for page in library.pages.table()] == [records[0]["url"]]


def test_a_known_source_keeps_its_options_and_a_private_one_is_skipped(library):
    library.sources.add(A, title="Mine", depth=2, folder="Own")
    report = add(library, SAMPLES["opml"][0].replace("b.example", "localhost"), trust_private=True)
    assert counts(report) == (0, 1, 1)
    assert (report.skipped[0].name, report.skipped[0].code) == ("Second", "private_source_in_file")
    assert [(source.title, source.depth, source.folder) for source in library.sources.list()] == [("Mine", 2, "Own")]
    add(library, SAMPLES["opml"][0].replace("b.example", "localhost").replace("a.ex", "c.ex"), allow_private=True)
    assert [source.allow_private for source in library.sources.list()] == [False, False, True]


def test_bookmarks_are_private_until_the_page_is_public(library, member):
    report = add(member, SAVED)
    assert [page.url for page in member.pages.search("custard")] == [A]
    assert library.pages.search("custard") == library.imports.history() == list(library.pages.table()) == []
    with pytest.raises(NotFound):
        library.pages.get(A)
    with pytest.raises(NotFound):
        library.imports.undo(report.id)
    assert counts(add(library, STARRED)) == (1, 0, 0)

    assert counts(import_pages(library, [{"url": A, "title": "Real", "text": "Text"}])) == (1, 0, 0)
    assert member.pages.get(A) == library.pages.get(A)
    assert (ratings_of(member), ratings_of(library)) == ([(A, 4, True)], [(A, 5, True)])
    member.imports.undo(report.id)
    assert (ratings_of(member), member.pages.get(A).title) == ([], "Real")


@pytest.mark.parametrize("name", ["jsonl", "opml"])
def test_only_the_owner_imports_pages_and_sources(member, name):
    with pytest.raises(Forbidden):
        add(member, SAMPLES[name][0])


def test_a_page_crawled_during_the_import_is_kept(library, monkeypatch):
    real = commit.commit

    def crawl_before_publishing(*arguments):
        store_pages(library, [{"url": A, "title": "Crawled", "text": "Text"}])
        return real(*arguments)

    monkeypatch.setattr(commit, "commit", crawl_before_publishing)
    add(library, STARRED)
    assert [(one.page.title, one.stars) for one in library.profile().ratings()] == [("Crawled", 5)]


def test_the_command(library, tmp_path):
    file = tmp_path / "any name"
    file.write_text(SAMPLES["instapaper"][0], encoding="utf-8")
    report = {
        "format": "instapaper",
        "read": 3,
        "added": 2,
        "known": 0,
        "skipped": [{"row": 3, "reason": "No address", "name": "By mail"}],
    }
    assert invoke_json(library, "import", file) == report | {"id": 1}
    assert "1 added" in invoke(library, "import", "-", input=json_lines([sample_page("code", 1)])).stdout
    assert "Pages: 1," in invoke(library, "imports", "undo").stdout
    assert [past["name"] for past in invoke_json(library, "imports")] == ["any name"]
    refused = run(library.path, "import", file, "--profile", "nobody")
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)


def test_a_page_that_two_imports_share_goes_with_the_last_of_them(library):
    library.profiles.add("work")
    reports = [add(library, SAVED), add(library, STARRED), add(library, SAVED, profile="work")]
    assert [library.imports.undo(report.id).pages for report in reports] == [0, 0, 1]
    assert library.pages.search("custard") == []


@pytest.mark.parametrize(
    "files", [(SAVED, SAVED), (STARRED, SAVED), (SAVED, SAVED, STARRED), (STARRED, SAVED, STARRED)]
)
def test_a_link_has_the_best_rating_of_the_imports_that_remain(library, files):
    for order in permutations(range(len(files))):
        ids = [add(library, f"{file}{B}{number},Other,,Unread\n").id for number, file in enumerate(files)]
        for done, number in enumerate(order, 1):
            library.imports.undo(ids[number])
            left = sorted(5 if files[other] == STARRED else 4 for other in order[done:])
            assert [stars for url, stars, _ in ratings_of(library) if url == A] == left[-1:], order[:done]
        assert library.pages.search("custard") == []


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_page_stays_until_each_import_that_holds_it_is_undone(library, order):
    files = [[sample_page("code", 9), sample_page("code", number)] for number in range(2)]
    ids = [add(library, json_lines(file)).id for file in files]
    library.imports.undo(ids[order[0]])
    assert {page.url for page in library.pages.table()} == {page["url"] for page in files[order[1]]}
    library.imports.undo(ids[order[1]])
    assert not list(library.pages.table())


def test_a_spreadsheets_number_for_a_date_is_that_date(library):
    add(library, f"url,rating,rated_at\n{A},5,45000.5\n")
    assert library.profile().ratings()[0].rated_at.isoformat() == "2023-03-15T12:00:00+00:00"


def test_a_star_outlives_a_later_saving_when_their_pages_prove_to_be_one(library):
    add(library, STARRED)
    add(library, B)
    db = library._context.db
    with db.write():
        pages.merge(db, library.pages.get(B).id, into=library.pages.get(A).id)
    assert ratings_of(library) == [(A, 5, True)]


def test_an_imported_rating_can_be_put_back(library):
    add(library, SAVED)
    profile, page = library.profile(), library.pages.get(A)
    before = profile.user_states([page])
    profile.rate(A, 4)
    assert profile.user_states([page]) != before
    profile.rate(A, 4, imported=True)
    assert profile.user_states([page]) == before


def test_a_removed_account_leaves_no_record_of_its_imports(library, member):
    add(member, SAVED)
    library.accounts.remove("guest")
    assert library._context.db.value("SELECT count(*) FROM imports") == 0


@pytest.mark.parametrize("first", [0, 1])
def test_a_source_that_two_imports_share_goes_with_the_last_of_them(library, first):
    library.sources.add("https://mine.example/")
    lists = [{"mine", "one", "both"}, {"mine", "two", "both"}]
    outlines = ["".join(f'<outline xmlUrl="https://{name}.example/"/>' for name in names) for names in lists]
    reports = [add(library, f"<opml><body>{feeds}</body></opml>") for feeds in outlines]
    for undone, left in ((first, lists[1 - first]), (1 - first, {"mine"})):
        assert library.imports.undo(reports[undone].id).sources == (1 if undone == first else 2)
        assert {source.url for source in library.sources.list()} == {f"https://{name}.example/" for name in left}
