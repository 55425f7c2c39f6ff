"""The one filter that every article's HTML passes before it is stored."""

import re

import nh3

ID_PREFIX = "article-"
"""Begins every id in an article, so that none clashes with the app's own."""

_TEXT_TAGS = """
    a abbr b bdi bdo blockquote br caption cite code dd del details dfn div dl dt em figcaption figure h2 h3 h4 h5 h6 hr
    i img ins kbd li mark ol p pre q rp rt ruby s samp small strong sub summary sup table tbody td tfoot th thead tr u
    ul var"""
_MATH_TAGS = """
    math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow ms mspace msqrt
    mstyle msub msubsup msup mtable mtd mtext mtr munder munderover none semantics"""
_MATH_ATTRIBUTES = """
    accent accentunder columnalign columnspan display displaystyle fence form largeop linethickness mathvariant
    movablelimits notation rowspan scriptlevel separator stretchy symmetric"""
_REMOVED_WITH_CONTENT = """
    annotation annotation-xml audio canvas datalist iframe noembed noframes script select style svg template textarea
    title video"""

# nh3 takes quadratic time to escape one long text or attribute value.
_LONGEST_RUN = 10_000
_LONG_TEXT = re.compile(rf">[^<>]{{{_LONGEST_RUN},}}")
_RUN = re.compile(rf"(?:&#?\w{{1,8}};|.){{1,{_LONGEST_RUN}}}", re.DOTALL)

_CLEANER = nh3.Cleaner(
    tags={*_TEXT_TAGS.split(), *_MATH_TAGS.split()},
    clean_content_tags=set(_REMOVED_WITH_CONTENT.split()),
    attributes={
        "*": {"id", "dir", "lang"},
        "a": {"href"},
        "abbr": {"title"},
        "details": {"open"},
        "img": {"src", "alt", "title", "width", "height"},
        "li": {"value"},
        "ol": {"start", "type", "reversed"},
        "td": {"colspan", "rowspan"},
        "th": {"colspan", "rowspan", "scope"},
        **{tag: set(_MATH_ATTRIBUTES.split()) for tag in _MATH_TAGS.split()},
    },
    attribute_filter=lambda tag, name, value: value if len(value) <= _LONGEST_RUN else None,
    url_schemes={"http", "https", "mailto"},
    url_relative=lambda address: address if address.startswith(f"#{ID_PREFIX}") else None,
    id_prefix=ID_PREFIX,
)


def _other_tags(names: str) -> re.Pattern[str]:
    """The commonest names are tried first."""
    return re.compile(rf'<(?!/?+(?:div|p|a|li|{"|".join(names.split())})[\s>])/?[a-z](?:[^<>"]++|"[^"]*+")*+>')


# nh3 removes an SVG or MathML tag that is out of place with all of its content, which for a stray `<path>` or `<none>`
# in prose is the rest of the paragraph. So unknown tags are taken out first.
_UNKNOWN_TAG = _other_tags(f"{_TEXT_TAGS} {_REMOVED_WITH_CONTENT}")
_UNKNOWN_BESIDE_MATH = _other_tags(f"{_TEXT_TAGS} {_REMOVED_WITH_CONTENT} {_MATH_TAGS}")


def sanitize(html: str) -> str:
    """Keep only structure, text, links and images: no script, style, class, form or embedded page."""
    html = (_UNKNOWN_BESIDE_MATH if "<math" in html else _UNKNOWN_TAG).sub("", html)
    if len(html) > 10 * _LONGEST_RUN:  # Comments cut a text into short ones, and are then removed.
        html = _LONG_TEXT.sub(lambda text: "<!---->".join(_RUN.findall(text[0])), f"<!---->{html}")
    return _CLEANER.clean(html).strip()
