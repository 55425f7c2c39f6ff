from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

from likelier.content.text import extract_features, stems_of
from likelier.content.text.stemmers import STEMMED, stemmer

HANDBOOK = Path("/usr/share/doc/debian-handbook/html")
TEXTS = {
    "en": "The gardens of the town are small, but every garden has a tree that the children can climb in summer. ",
    "de": "Die Gärten der Stadt sind klein, aber in jedem Garten steht ein Baum, auf den die Kinder gern klettern. ",
    "fr": "Les jardins de la ville sont petits, mais dans chaque jardin il y a un arbre pour les enfants en été. ",
    "ru": "Сады в этом городе маленькие, но в каждом саду есть дерево, на которое летом забираются дети. ",
    "ja": "この町の庭園は小さいですが、どの庭園にも子供が登れる木があります。",
    "zh": "这个城市的花园很小，但是每个花园都有一棵孩子们可以爬的树。",
    "th": "สวนในเมืองนี้มีขนาดเล็ก แต่ทุกสวนมีต้นไม้ให้เด็กปีนเล่นในฤดูร้อน ",
    "hi": "इस शहर के बगीचे छोटे हैं, लेकिन सभी बगीचे बच्चों के खेलने के लिए खुले रहते हैं। ",
}
MORE = {"ru": "Мы были там уже много раз, и нам это всегда очень нравилось, потому что там тихо."}
GARDEN = {
    "en": "garden", "de": "gart", "fr": "jardin", "ru": "сад", "ja": "庭園", "zh": "花园", "th": "สว", "hi": "बगीच"
}  # fmt: skip


@pytest.mark.parametrize("declared", [None, "en-US", "de", "nonsense"])
@pytest.mark.parametrize("language", TEXTS)
def test_a_page_is_read_in_its_own_language_whatever_it_declares(language, declared):
    found = extract_features("", TEXTS[language] * 5, declared)
    assert found.language == language
    assert found.keywords[GARDEN[language]] == max(found.keywords.values()) == 10
    assert any(found.embedding) == (language == "en")


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("ca", "muntanya muntanyes"),
        ("cs", "zahrada zahrady zahradou"),
        ("el", "θάλασσα θάλασσας"),
        ("id", "kebun kebunnya"),
        ("it", "esperienza esperienze"),
        ("pl", "rowery rowerem rowerami"),
        ("tr", "kitap kitaplar kitapları"),
    ],
)
def test_the_forms_of_a_word_are_one_keyword(language, forms):
    assert len(stems_of(forms, language)) == 1


@pytest.mark.parametrize("language", sorted(STEMMED))
def test_every_listed_language_has_a_stemmer(language):
    assert stemmer(language)("xyz") == "xyz"


@pytest.mark.parametrize("declared", [None, "en", "de"])
@pytest.mark.parametrize("title", ["Running Kubernetes clusters", "Protein folding simulations", "Cooking with gas"])
def test_a_short_english_title_is_stemmed_like_its_peers(title, declared):
    found = extract_features(title, "", declared)
    assert found.language in (None, "en")
    assert found.keywords == extract_features(title, "", "en").keywords


def test_a_short_title_in_another_language_is_recognised():
    assert extract_features("Wie die Paketverwaltung funktioniert", "").language == "de"
    assert extract_features("Paketverwaltung", "", "DE_at").language == "de"
    assert extract_features("Kubernetes", "").language is None


@pytest.mark.parametrize(("german", "language"), [(2, "en"), (6, "de")])
def test_a_half_translated_page_has_neither_languages_stop_words(german, language):
    found = extract_features("", TEXTS["en"] * (8 - german) + TEXTS["de"] * german)
    assert found.language == language
    assert not {"die", "der", "sind", "ein", "the", "that"} & set(found.keyword_words)


@pytest.mark.parametrize("declared", [None, "en", "fr", "nb", "xx"])
def test_declaring_the_language_that_was_found_changes_nothing(declared):
    for text in ["", "42", "Kubernetes", "La la land", TEXTS["en"] * 3 + TEXTS["de"], *TEXTS.values()]:
        for length in (12, 40, 500):
            found = extract_features("", text[:length], declared)
            assert extract_features("", text[:length], found.language) == found


@pytest.mark.parametrize(("language", "copies", "minutes"), [("en", 115, 10), ("zh", 128, 10), ("ja", 150, 10)])
def test_reading_time_counts_characters_where_there_are_no_spaces(language, copies, minutes):
    assert extract_features("", TEXTS[language] * copies).minutes == minutes


@pytest.mark.skipif(not HANDBOOK.is_dir(), reason="Debian's debian-handbook is not installed")
@pytest.mark.parametrize(
    ("folder", "keyword"),
    [("de-DE", "virtull"), ("fr-FR", "virtuel"), ("ru-RU", "виртуальн"), ("ja-JP", "仮想"), ("zh-CN", "虚拟")],
)
def test_translations_of_the_debian_handbook(folder, keyword):
    def read(folder):
        page = LexborHTMLParser((HANDBOOK / folder / "sect.virtualization.html").read_text(encoding="utf-8"))
        return extract_features("", "\n\n".join(node.text() for node in page.css("div.para")))

    found = read(folder)
    assert found.language == folder[:2]
    assert keyword in found.keywords
    assert found.minutes == pytest.approx(read("en-US").minutes, rel=0.25)


@pytest.mark.parametrize("language", ["de", "fr", "ru", "ja", "zh", "th"])
def test_plain_prose_needs_no_model(language, monkeypatch):
    monkeypatch.delattr("likelier.content.text.language.load_model")
    assert extract_features("", TEXTS[language] * 5 + MORE.get(language, "")).language == language


def test_a_relative_without_a_stop_list_is_not_taken_for_its_neighbour():
    text = "Ја сам јуче био у граду и видео сам да је тамо све ново, али људи су још увек исти као што су и били. "
    assert extract_features("", text * 5).language == "sr"


@pytest.mark.parametrize("language", ["ru", "ja"])
def test_commands_do_not_make_a_page_english_nor_a_quotation_foreign(language):
    commands = "apt-get install --no-upgrade linux-image-amd64 firmware-linux /etc/apt/sources.list\n" * 30
    assert extract_features("", TEXTS[language] * 6 + commands + TEXTS["en"]).language == language
    assert extract_features("", TEXTS[language] * 2 + commands + TEXTS["en"] * 12).language == "en"


def test_english_words_in_another_script_have_english_stems():
    found = extract_features("", TEXTS["ru"] * 5 + "package packages packaging " * 4)
    assert found.keywords["packag"] == 12
    assert stems_of("Packages", "ru") == {"packag"}


def test_a_katakana_word_is_one_keyword():
    found = extract_features("", "このディストリビューションのサーバーとサーバは新しい。" * 3)
    assert found.keywords == {"サーバ": 6, "ディストリビューション": 3}
