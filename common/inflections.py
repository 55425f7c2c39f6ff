"""The inflected forms of a word: plurals, cases and tenses, but no derived words.

A stemmer would also join "communism" to "community" and "generator" to "general". These rules work the other way, from
a typed word to the spellings to look for, so a form that no one writes does no harm.
"""

import re
import unicodedata


def _groups(text: str) -> list[list[str]]:
    return [group.split() for group in text.split(",")]


_IRREGULAR = _groups(
    """child children, man men, woman women, mouse mice, goose geese, foot feet, tooth teeth, ox oxen, louse lice,
    analysis analyses, crisis crises, thesis theses, hypothesis hypotheses, diagnosis diagnoses, index indices,
    matrix matrices, vertex vertices, appendix appendices, criterion criteria, phenomenon phenomena, fungus fungi,
    bacterium bacteria, cactus cacti, nucleus nuclei, stimulus stimuli, larva larvae, alga algae, antenna antennae,
    formula formulae, nebula nebulae, supernova supernovae, spectrum spectra, curriculum curricula, knife knives,
    wife wives, wolf wolves, half halves, calf calves, shelf shelves, thief thieves, loaf loaves, leaf leaves,
    elf elves, scarf scarves, hoof hooves, dwarf dwarves, life lives, quiz quizzes, bus buses, gas gases, lens lenses,
    begin began begun, break broke broken, bring brought, build built, buy bought, catch caught, choose chose chosen,
    come came, draw drew drawn, drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, fight fought,
    find found, fly flew flown, forget forgot forgotten, freeze froze frozen, get got gotten, give gave given,
    go goes going went gone, grow grew grown, hear heard, hide hid hidden, hold held, keep kept, know knew known,
    lead led, learn learnt, lose lost, make made, meet met, pay paid, ride rode ridden, run ran, say said, see seen,
    seek sought, sell sold, send sent, shoot shot, show shown, sing sang sung, sink sank sunk, sit sat, sleep slept,
    speak spoke spoken, spend spent, stand stood, steal stole stolen, strike struck, swim swam swum, take took taken,
    teach taught, tell told, think thought, throw threw thrown, wear wore worn, win won, write wrote written"""
)

_IRREGULAR_FORMS = {base: forms for base, *forms in _IRREGULAR}
_IRREGULAR_BASES = {form: base for base, *forms in _IRREGULAR for form in forms}

_OWN_WORDS = frozenset(
    """news his its has was gas bus yes does ios aws dns gps cms sms lens mars paris wales texas vegas https series
    species politics economics physics ethics athletics genetics graphics logistics electronics mechanics mathematics
    gymnastics cosmetics classics olympics goods arms means customs odds pants shorts jeans woods blues glasses
    united wicked naked sacred hatred rugged feed seed weed need speed breed greed
    evening morning wedding pudding herring earring inning ceiling being boxing bowling fencing marketing housing
    clothing accounting engineering building meeting parking shipping training setting banking funding gaming
    statistics analytics earnings interesting""".split()  # noqa: SIM905
)
"""Words that look like an inflection of a shorter one, but have a meaning of their own."""

_SHORT_VOWEL = re.compile(r"(?:[^aeiou]|qu)[aeiouy][^aeiouwxy]$")
_ONE_SYLLABLE = re.compile(r"(?:qu|[^aeiouy])*[aeiouy][^aeiouy]*")
_LONGEST_SUFFIX = len("ying")

# Each group holds endings that one noun or adjective may take in turn. A hyphen stands for no ending.
_ENDINGS = {
    "da": _groups("- en et er erne ene s, e en et er erne"),
    "de": _groups("- e en er ern es em n s, in innen"),
    "es": _groups("- s es, z ces"),
    "fr": _groups("- s x, al aux"),
    "hi": _groups("- ों ें, ा े ों ाएं ाएँ ाओं, ी ियों ियां ियाँ"),
    "it": _groups("o i, a e, e i, co chi, go ghi, ca che, ga ghe, io i"),
    "nl": _groups("- e en s"),
    "no": _groups("- en et er ene a s, e en et er ene a"),
    "pl": _groups("- a u owi em ie y i ów om ami ach, a y i ie ę ą ami ach, o a u em ami ach"),
    "pt": _groups("- s es, ão ões ães, al ais, el eis, m ns"),
    "ru": _groups(
        """- а у ом е ы и ов ам ами ах, а ы и е у ой ам ами ах, я и е ю ей й ям ями ях, ь я ю ем е и ью ей ям ями ях,
        о а у ом е ам ами ах, ый ий ая ое ые ие ого ому ым им ом ой ую ых их ыми ими"""
    ),
    "sv": _groups("- en et er ar erna arna s, a an or orna"),
    "uk": _groups("- а у ом і и ів ам ами ах, а и і у ою ам ами ах, я ї і ю єю ею ям ями ях"),
}
LANGUAGES = tuple(_ENDINGS)
"""The languages other than English whose regular nouns and adjectives are inflected."""

_SCRIPTS = {"hi": "DEVANAGARI", "ru": "CYRILLIC", "uk": "CYRILLIC"}
_SHORTEST_STEM = 3

KOREAN_PARTICLES = re.compile(
    "들?(?:에게서|에서|에게|에|한테|께서|께|으?로(?:서|써|부터)?|부터|까지|보다|처럼|마다|밖에|조차|마저|[와과]|이?랑|하고|만큼|뿐)?"
    "(?:[은는이가을를의도만]|이?(?:나|란|라고|라는|라도|며|고|다)|인|입니다|이었다|였다|이에요|예요)?"
)
"""What may follow a Korean noun without a space."""


def english_forms(word: str) -> set[str]:
    """A lower-case word, and the other forms of each word that it may be a form of."""
    if not (word.isascii() and word.isalpha()):
        return {word}
    stems = [word[:-length] for length in range(1, _LONGEST_SUFFIX + 1)]
    guesses = {stem + ending for stem in stems for ending in ("", "e", "y", "ie")}
    guesses.add(_IRREGULAR_BASES.get(word, word))
    paradigms = [forms for base in guesses - {word} if word in (forms := _inflected(base))]
    return _inflected(word, verb=not paradigms).union(*paradigms)


def _inflected(base: str, *, verb: bool = True) -> set[str]:
    """A base word with its plural and, if it may be a verb, its tenses."""
    forms = _plurals(base) if len(base) > 1 else set()
    if verb and len(base) > 2:
        forms |= _tenses(base)
    return {base, *(forms - _OWN_WORDS), *_IRREGULAR_FORMS.get(base, ())}


def _plurals(base: str) -> set[str]:
    if base.endswith(("s", "x", "z", "sh")):
        return {base + "es"} if len(base.removesuffix("s")) > 2 else set()
    if re.search("[^aeiou]y$", base):
        return {base[:-1] + "ies", base + "s"}
    return {base + "s", base + "es"} if len(base) > 3 and base.endswith(("o", "ch")) else {base + "s"}


def _tenses(base: str) -> set[str]:
    if not re.search("[aeiouy]", base.removesuffix("e")) and not base.endswith("ie"):
        return set()
    if base.endswith("ie"):
        return {base + "d", base[:-2] + "ying"}
    if base.endswith("e"):
        return {base + "d", (base if base.endswith(("ee", "oe", "ye")) else base[:-1]) + "ing"}
    if re.search("[^aeiou]y$", base):
        return {base[:-1] + "ied", base + "ing"}
    stems = {base}
    if _SHORT_VOWEL.search(base):  # "Hop" must double its last letter; a longer word does so if that is stressed.
        stems = {base + base[-1]} if _ONE_SYLLABLE.fullmatch(base) else {base, base + base[-1]}
        if len(stems) == 1 and base[-1] in "flsz":  # "Polled" is from "poll", and not from "pol".
            return set()
    return {stem + ending for stem in stems for ending in ("ed", "ing")}


def forms_in(language: str, word: str) -> set[str]:
    """A lower-case word with the other endings that it may take in one of `LANGUAGES`."""
    forms = {word}
    if unicodedata.name(word[0], "").startswith(_SCRIPTS.get(language, "LATIN")):
        for group in _ENDINGS[language]:
            endings = [ending.strip("-") for ending in group]
            stems = [word.removesuffix(ending) for ending in endings if word.endswith(ending)]
            forms |= {stem + ending for stem in stems if len(stem) >= _SHORTEST_STEM for ending in endings}
    return forms
