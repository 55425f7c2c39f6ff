import re
from pydoc_data.topics import topics

from likelier.content.text.snowball import stemmer
from likelier.content.text.tokenize import stem_of


def test_the_words_that_skip_the_stemmer_are_ones_that_it_would_not_change():
    snowball = stemmer("en")
    words = set(re.findall(r"[a-z]+", " ".join(topics.values()).lower()))
    stems = {word: stem for word in words if (stem := stem_of(word, "en"))}
    assert len(stems) > 2000
    assert stems == {word: snowball(word) for word in stems}
