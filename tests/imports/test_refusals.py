"""Files that must not be imported: tables of log-ins, and files that were cut off."""

import json

import pytest
from import_samples import SAMPLES, invoke, ratings_of, records_of, stream, zipped
from shared_data import SHARED, needs_shared

from likelier.common.errors import BadInput

BANK = "https://bank.example/"
_LOGIN = {"username": "ann", "password": "kumquat"}
LOGINS = {
    "Safari": f"Title,URL,Username,Password,Notes,OTPAuth\nBank,{BANK},ann,x,kumquat,\n",
    "Chrome": f"name,url,username,password,note\nBank,{BANK},ann,x,kumquat\n",
    "Firefox": f'"url","username","password","httpRealm","timeCreated"\n"{BANK}","ann","kumquat",,"1600000000000"\n',
    "Bitwarden": f"folder,name,notes,login_uri,login_username,login_password\n,Bank,kumquat,{BANK},ann,x\n",
    "KeePass": f'"Account","Login Name","Password","Web Site","Comments"\n"Bank","ann","x","{BANK}","kumquat"\n',
    "RoboForm": f"Name,Url,MatchUrl,Login,Pwd,Note\nBank,{BANK},{BANK},ann,x,kumquat\n",
    "a spreadsheet": f"Meine Konten;;\n\nLink;Benutzer;Passwort\n{BANK};ann;kumquat\n",
    "Bitwarden JSON": json.dumps({"items": [{"notes": "kumquat", "login": {"uris": [{"uri": BANK}]}}]}, indent=2),
    "Proton Pass": json.dumps({"vaults": {"a": {"items": [{"data": {"content": _LOGIN | {"urls": [BANK]}}}]}}}),
    "Enpass": json.dumps({"items": [{"url": BANK, "fields": [{"type": "password", "value": "kumquat"}]}]}),
    "a JSON list": json.dumps([{"url": BANK, **_LOGIN}]),
    "JSON Lines": json.dumps({"url": BANK, **_LOGIN}) + "\n",
}


@pytest.mark.parametrize("name", LOGINS)
def test_log_ins_are_never_read(library, name):
    for alone in (LOGINS[name], zipped({"export": LOGINS[name]})):
        with pytest.raises(BadInput, match=r"log-ins.*never read") as refusal:
            records_of(alone)
        assert refusal.value.code == "file_has_logins"
    report = library.imports.add(stream(zipped({"a.html": SAMPLES["netscape"][0], "b.csv": LOGINS[name]})))
    assert report.skipped[0].reason.startswith("b.csv: The file is a table of log-ins")
    assert len(ratings_of(library)) == 2
    assert not any(secret in invoke(library, "export").stdout + str(report) for secret in ("kumquat", BANK))


@pytest.mark.parametrize(
    "text",
    [
        "url,title,tags\nhttps://a.example/,Password,password\n",
        "https://a.example/ My password, and yours\n",
        json.dumps({"url": "https://a.example/", "title": "password", "text": 'Set {"password": "x"} there'}),
    ],
)
def test_a_link_about_passwords_is_read(text):
    assert records_of(text)[1][0].url == "https://a.example/"


def read_or_refused(data):
    try:
        return len(records_of(data)[1])
    except BadInput:
        return None


@pytest.mark.parametrize("name", ["netscape", "chrome", "pinboard", "starred", "opml", "pocket html", "karakeep"])
def test_no_cut_loses_a_row_in_silence(name):
    data = SAMPLES[name][0].encode()
    assert {read_or_refused(data[:length]) for length in range(len(data))} <= {None, read_or_refused(data)}


@pytest.mark.parametrize(
    ("name", "end"),
    [("jsonl", "Seco"), ("pocket csv", "b.exam"), ("raindrop", "2017"), ("bibtex", "Seco"), ("ris", "Seco")],
)
def test_a_file_that_ends_inside_a_row_is_refused(name, end):
    text = SAMPLES[name][0]
    with pytest.raises(BadInput, match="cut short"):
        records_of(text[: text.index(end) + len(end)])
    assert read_or_refused(text.rstrip()) == 2


@needs_shared
@pytest.mark.parametrize("name", ["firefox_nested.htm", "chromium_nested.htm", "safari_folded.htm", "ril_export.html"])
def test_a_real_export_cut_at_any_line(name):
    lines = (SHARED / "imports" / name).read_bytes().splitlines(keepends=True)
    counts = [read_or_refused(b"".join(lines[:count])) for count in range(len(lines) + 1)]
    assert set(counts) == {None, counts[-1]}
