"""Order-Based Retrieval (Bridge 2001): preferences that order any records, and never leave the answer empty.

Trees
    `parse(text)` and the constructors give equal, immutable, hashable trees, and `str(tree)` parses back:
    `LSPO(FO((attr("minutes") <= 10) & attr("keywords").has("rust")), IO("age"), SO(LIKE(url)))`. A plain name
    stands for `BASE(name)`. Take trees apart with `match` or `walk()`: `FO.predicate`, `NCO.parts`, `LSPO.parts`,
    `IO.of`, `SO.similarity`, `Compare(name, op, value)`, `Has(name, member)`, `Not(of)`, `And(parts)`, `Or(parts)`.

Tables
    `Table(size, {name: column or function}, find=, like=)` holds `Numbers(array)`, `Labels(codes, names, normalise)`
    and `Sets(codes, codes_of, pad)`. `from_records` makes one from dicts or objects.

Answers
    `rank(order, table, k, among)` gives rows and layers; `maxima` and `layers` give whole layers; `pairs` gives the
    relation itself. `unmet` lists the preferences that rows miss, `describe` puts any tree in words, and
    `score_peers` finds the rows that only their scores set apart.

Mistakes raise `BadInput`, and a query past a limit raises `TooLarge`.
"""

from .diagram import pairs
from .engine.ranking import Ranking, layers, maxima, rank
from .explain import describe, score_peers, unmet
from .syntax.attribute import attr
from .syntax.parser import parse
from .syntax.tree import (
    ANY,
    AO,
    BASE,
    CLOSER,
    FO,
    IMPLIES,
    IO,
    LIKE,
    LSPO,
    NCO,
    PREFER,
    SIM,
    SO,
    WEIGHTED,
    And,
    Combination,
    Compare,
    Has,
    Node,
    Not,
    Or,
    Order,
    Predicate,
    Similarity,
)
from .tables.columns import Column, Labels, Numbers, Sets
from .tables.records import from_records
from .tables.table import Table

__all__ = [
    "ANY", "AO", "BASE", "CLOSER", "FO", "IMPLIES", "IO", "LIKE", "LSPO", "NCO", "PREFER", "SIM", "SO", "WEIGHTED",
    "And", "Column", "Combination", "Compare", "Has", "Labels", "Node", "Not", "Numbers", "Or", "Order", "Predicate",
    "Ranking", "Sets", "Similarity", "Table", "attr", "describe", "from_records", "layers", "maxima", "pairs", "parse",
    "rank", "score_peers", "unmet",
]  # fmt: skip
