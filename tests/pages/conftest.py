import pytest
from bs4 import BeautifulSoup
from samples import sample_page

from likelier.web.app import create_app


class Visitor:
    """A browser without scripts: it follows links and sends the forms that a page really has."""

    def __init__(self, app):
        self.client = app.test_client()

    def open(self, path, method="GET", **options):
        headers = {"Referer": self.response.request.url} if hasattr(self, "response") else {}
        self.response = self.client.open(path, method=method, headers=headers, follow_redirects=True, **options)
        self.status = self.response.status_code
        self.html = self.parse(self.response)
        self.text = " ".join(self.html.main.get_text(" ").split())
        return self

    @staticmethod
    def parse(response):
        return BeautifulSoup(response.text, "lxml")

    def _labelled(self, tag, label, within):
        found = (within or self.html).find_all(tag)
        return next(one for one in found if label == one.get("aria-label", " ".join(one.text.split())))

    def follow(self, label):
        return self.open(self._labelled("a", label, None)["href"])

    def press(self, label, within=None, **typed):
        button = self._labelled("button", label, within)
        form = button.find_parent("form") or self.html.find("form", id=button["form"])
        values = {}
        for field in form.select("input[name], select, textarea"):
            if field.name == "select":
                option = field.find("option", selected=True) or field.option
                values[field["name"]] = [option.get("value", option.text)]
            elif field.get("type") not in ("checkbox", "radio") or field.has_attr("checked"):
                values.setdefault(field["name"], []).append(field.get("value", field.text))
        assert all(form.find(attrs={"name": name}) for name in typed)
        values |= typed | ({button["name"]: button["value"]} if button.has_attr("name") else {})
        if form.get("method") == "post":
            return self.open(form["action"], "POST", data=values)
        return self.open(form["action"].partition("?")[0], query_string=values)

    @property
    def cards(self):
        return self.html.select(".card")

    @property
    def urls(self):
        return [link["href"] for link in self.html.select(".card .site")]


@pytest.fixture(scope="session")
def compiled_templates():
    """Compiling the templates afresh for each test's app would take longer than the tests."""
    from jinja2 import BytecodeCache

    class InMemory(BytecodeCache, dict):
        def load_bytecode(self, bucket):
            bucket.code = self.get(bucket.key)

        def dump_bytecode(self, bucket):
            self[bucket.key] = bucket.code

    return InMemory()


@pytest.fixture
def new_visitor(library, compiled_templates):
    def new_visitor(**options):
        app = create_app(library, **options)
        app.testing = True
        app.jinja_env.bytecode_cache = compiled_templates
        return Visitor(app)

    return new_visitor


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()


@pytest.fixture
def reader(stocked):
    """A profile that is ready."""
    for number in range(3):
        stocked.profile().rate(sample_page("baking", number)["url"], 5)
    return stocked.profile()
