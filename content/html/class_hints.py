"""What an element's tag, class, id and role say about its purpose."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

# Labels are bit flags in a plain int, because they are tested for every element and enum.Flag is slow.
CONTENT = 1  # the body of a post or article
MAIN = 2  # the page's main area
LEAD = 4  # an opening summary, which often stands apart from the body
PANEL = 8  # a tab or folded section: hidden, but there to be read
TOC = 16  # a table of contents
CAPTION = 32  # a picture's caption or credit: part of the article, but not of its text
GALLERY = 64
AMBIGUOUS = 128  # often boilerplate, but page builders give these names to content too
BOILERPLATE = 256  # around the content: menus, sharing, adverts, bylines
COMMENTS = 512
OVERLAY = 1024  # consent notices and dialogs
HIDDEN = 2048
LANDMARK = 4096  # boilerplate by its tag or role, which is surer than a name
UNWANTED = BOILERPLATE | COMMENTS | OVERLAY | HIDDEN | LANDMARK

# A word with a star also matches longer words that begin with it.
_WORDS = {
    LEAD: "lead intro introtext standfirst lede excerpt summary abstract vorspann anreisser einleitung teasertext",
    TOC: "toc toctree",
    PANEL: "accordion* akkordeon collaps* expand* faq faqs panel pane tab tabs toggle answer",
    AMBIGUOUS: """
        widget* header banner cta aside side date datum categories teaser* more follow next
        prev previous actions tools search suche filter filters facets button btn buttons tooltip dropdown latest recent
        secondary moduletable donate donation spenden paywall abo
        """,
    BOILERPLATE: """
        nav navi navbar navigation* subnav* mainnav* metanav* menu menue
        breadcrumb* brotkrume* rootline footer* fusszeile sidebar* seitenleiste marginal* masthead topbar
        toolbar skip skiplink* pagination pager paging pagenav* prevnext
        share shares sharing sharedaddy sharebar sharethis shariff addthis addtoany social* sociable teilen
        related* recommended recommendations similar popular trending yarpp crp outbrain taboola recirc* morestories
        readmore newsletter* subscribe signup optin mailchimp
        ad ads advert* adsense adslot sponsor sponsored promo werbung anzeige dfp
        author* autor autoren* sabox* byline bio dateline timestamp meta metadata postmeta* postinfo
        tags taglist tagcloud schlagw* keywords copyright disclaimer* disclosure*
        blogroll backlink likebox login searchform feedback print rating ratings votes reactions likes signature
        """,
    BOILERPLATE | CAPTION: "caption credit credits bildunterschrift bildtext bildrechte",
    AMBIGUOUS | GALLERY: "gallery galerie slideshow",
    COMMENTS: "comment comments commentlist commentform commentaire* kommentar* disqus respond trackback* pingback*",
    OVERLAY: "cookie* consent gdpr cmplz onetrust borlabs* cybot* usercentrics modal popup dialog drawer offcanvas",
}
_LABELS = {word: label for label, words in _WORDS.items() for word in words.split()}
_STEM = re.compile("|".join(word[:-1] for word in _LABELS if word.endswith("*")))
_BOILERPLATE_ENDINGS = ("nav", "navi", "navigation", "menu", "footer", "sidebar", "breadcrumb", "newsletter")
_BOILERPLATE_NAME = re.compile(r"(?:article|entry|post)[-_]+(?:info|utility|labels|categories|date)|cat-links")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_CONTENT = re.compile(
    r"(?:^|[-_])(?:article|artikel|entry|post|story|blog|news)[-_]*(?:body|content|text|entry)$", re.I
)
# Names that give a subject, a state or a style, and the wrappers that page builders put around everything.
_NOT_A_PURPOSE = re.compile(
    r"^(?:tag|category|author|format|type|status|topic|product_cat|product_tag)-"
    r"(?!(?:box|bio|info|list|links?|card|desc\w*|details|profile|name|section|wrap\w*|container|cloud|meta)\b)"
    r"|(?:^|[-_])(?:has|with|no|not|without|is|and)(?:[-_]|side|nav|menu)|[:\[]|^hs_cos_wrapper"
)
_HIDING = """
    hidden hide d-none sr-only visually-hidden visuallyhidden screen-reader-text screen-reader-only element-invisible
    invisible unsichtbar aural headerlink mw-editsection noprint robots-nocontent w-condition-invisible
    tooltiptext tooltip-text katex-html MathJax_Preview linenos lineno ln line-number line-numbers-rows
    """
_HIDDEN_NAMES = frozenset(_HIDING.split())
_SHOWN_WHEN_WIDE = re.compile(r"(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline|table)")
_NOTE = re.compile(r"\b(?:(?:foot|side)?notes?|admonition|warning|tip|topic)(?![a-z])")
_BOOK_PART = re.compile(r"section|sect\d|chapter|appendix|preface")
_LONGEST_NAMES = 300  # keeps the caches small
_HIDING_STYLE = re.compile(r"display\s*:\s*none", re.I)

_TAGS = {
    **dict.fromkeys(("nav", "footer", "aside", "search"), LANDMARK),
    **dict.fromkeys(("button", "label", "noscript"), BOILERPLATE),
    **dict.fromkeys(("header", "form", "time"), AMBIGUOUS),
    "figcaption": BOILERPLATE | CAPTION,
    "dialog": OVERLAY,
    "main": MAIN,
}
_ROLES = {
    **dict.fromkeys(("navigation", "contentinfo", "complementary", "banner", "search", "menu", "menubar"), LANDMARK),
    **dict.fromkeys(("toolbar", "tooltip"), BOILERPLATE),
    **dict.fromkeys(("dialog", "alertdialog"), OVERLAY),
    **dict.fromkeys(("tabpanel", "region"), PANEL),
    "main": MAIN,
}
# The id of one of these is a link target made from its words, such as "cookie-objects".
_NAMED_BY_SUBJECT = frozenset(("section", "h1", "h2", "h3", "h4", "h5", "h6", "dt", "span", "a"))


def label_of(node: LexborNode, tag: str) -> int:
    """Return every label that the element earns."""
    label = _TAGS.get(tag, 0)
    attributes = node.attributes
    if not attributes:
        return label
    if names := attributes.get("class"):
        label |= _label_of_names(names[:_LONGEST_NAMES])
        if (names == "sidebar" or (tag in ("aside", "footer") and label < LANDMARK + BOILERPLATE)) and _is_a_note(
            node, names
        ):
            return 0
        if len(attributes) == 1:
            return label
    if (name := attributes.get("id")) and (
        name == "comments" or (tag not in _NAMED_BY_SUBJECT and name.count("-") < 3)
    ):
        label |= _label_of_name(name[:_LONGEST_NAMES])
    if role := attributes.get("role"):
        label |= _ROLES.get(role, 0)
    if attributes.get("itemprop") == "articleBody":
        label |= CONTENT
    if "hidden" in attributes or ((style := attributes.get("style")) and _HIDING_STYLE.search(style)):
        label |= HIDDEN
    return label


def _is_a_note(node: LexborNode, names: str) -> bool:
    """Say whether an aside is part of the text: a footnote, or a box within a list or a section of a book."""
    if _NOTE.search(names):
        return True
    parent = node.parent
    return names == "sidebar" and parent is not None and (parent.tag in ("li", "dd") or is_book_part(parent))


def is_book_part(node: LexborNode) -> bool:
    return bool(_BOOK_PART.fullmatch(node.attrs.sget("class")))


def labelling_names(node: LexborNode) -> tuple[str, ...]:
    """Return those of an element's class names that earn it a label."""
    return tuple(filter(_label_of_name, node.attrs.sget("class")[:_LONGEST_NAMES].split()))


@lru_cache(maxsize=65536)
def _label_of_names(names: str) -> int:
    label = 0
    for name in names.split():
        label |= _label_of_name(name)
    return label & ~HIDDEN if label & HIDDEN and _SHOWN_WHEN_WIDE.search(names) else label


@lru_cache(maxsize=65536)
def _label_of_name(name: str) -> int:
    if name in _HIDDEN_NAMES:
        return HIDDEN
    if _BOILERPLATE_NAME.fullmatch(name):
        return BOILERPLATE
    label = 0
    for word in _WORD.findall(name.removeprefix("elementor-widget")):
        label |= _label_of_word(word)
    if label < AMBIGUOUS and name.endswith(("ody", "ent", "ext", "try")) and _CONTENT.search(name):
        return CONTENT
    return 0 if label and _NOT_A_PURPOSE.search(name) else label


@lru_cache(maxsize=8192)
def _label_of_word(word: str) -> int:
    word = word.lower()
    if stem := _STEM.match(word):
        return _LABELS[stem[0] + "*"]
    return _LABELS.get(word, BOILERPLATE if word.endswith(_BOILERPLATE_ENDINGS) else 0)
