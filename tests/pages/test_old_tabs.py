"""A page acts for the profile and account that it was shown for, whatever the browser has chosen since."""

from urllib.parse import parse_qs, urlencode, urlsplit

from samples import like, url_of

PASSWORD = "long enough"


def addresses_in(html):
    """The query that each link, form and script of a page would send, by its address."""
    for element in html.select("a[href], form[action], [data-address], [data-poll], [data-preview]"):
        for name in ("href", "action", "data-address", "data-poll", "data-preview"):
            address = element.get(name, "")
            if name == "action" and address and element.get("method") != "post":
                yield address, {field["name"]: [field["value"]] for field in element.select("[type=hidden]")}
            elif address.startswith("/") and not address.startswith("/api"):
                yield address, parse_qs(urlsplit(address).query)


def test_every_link_and_form_names_its_profile_and_account(visitor, stocked):
    like(stocked.profiles.add("work"), "code", 3)
    stocked.sources.add([f"https://site{number}.example/" for number in range(13)])
    rules = visitor.client.application.url_map.iter_rules()
    paths = [rule.rule for rule in rules if rule.endpoint.startswith("pages.") and "GET" in rule.methods]
    paths = [path for path in paths if "<" not in path and not path.startswith(("/export", "/login"))]
    checked = 0
    for path in [*paths, "/read/1", "/sources/1", "/tweak?page=1&how=compare", "/like?step=1:like", "/search?q=bread"]:
        response = visitor.client.get(f"{path}{'&' if '?' in path else '?'}profile=work")
        if response.status_code == 200 and response.mimetype == "text/html":
            for address, query in addresses_in(visitor.parse(response)):
                assert (query.get("profile"), query.get("account")) == (["work"], ["1"]), (path, address)
                checked += 1
    assert checked > 500


def test_more_in_an_old_tab_goes_on_with_its_own_profiles_ratings(visitor, stocked):
    for topic in ("baking", "garden"):
        like(stocked.profile(), topic, 12)
    more = visitor.open("/profile/ratings").html.select_one("[data-more]")["href"]
    visitor.open("/profiles").press("Create profile", name="work")
    for topic in ("code", "stars"):
        like(stocked.profile("work"), topic, 12)
    assert visitor.open(more).urls[-4:] == [url_of("baking", number) for number in (3, 2, 1, 0)]


def test_a_page_or_rating_link_of_one_account_does_nothing_for_another(visitor, reader, stocked):
    owner, member = (stocked.accounts.add(name, PASSWORD) for name in ("ada", "bo"))
    link = "/confirm?" + urlencode({"account": owner.id, "profile": "default", "url": url_of("code", 1), "stars": 4})
    old_card = visitor.open("/").press("Log in", name="ada", password=PASSWORD).cards[0]
    old_confirmation = visitor.open(link).html
    visitor.press("Log out ada").press("Log in", name="bo", password=PASSWORD)

    assert "belongs to another account" in visitor.open(link).text
    assert visitor.press("Rate 4 stars", old_confirmation).status == 403
    assert visitor.press("Rate 1 star", old_card).status == 403
    assert stocked.as_account(member.id).profile().ratings() == []
    assert reader.count_by_stars() == {5: 3}
