from likelier.web.app import create_app


def test_a_patch_changes_only_what_it_names(library):
    client = create_app(library).test_client()
    added = client.post("/api/v1/sources", json={"url": "a.example/feed?token=abc", "folder": "News"}).json
    assert (added["folder"], added["private"]) == ("News", True)

    def patched(**changes):
        source = client.patch("/api/v1/sources/1", json=changes).json
        return source["title"], source["folder"], source["private"], source["paused"]

    assert patched(title="Mine", private=False) == ("Mine", "News", False, False)
    assert patched(folder=None, paused=True) == ("Mine", None, False, True)
    assert patched(title=None) == (None, None, False, True)
