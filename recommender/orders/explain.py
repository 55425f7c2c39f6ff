"""What an order says about particular rows, and in plain words."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from .engine.compiler import compile_order
from .engine.predicates import where
from .engine.relations import Key
from .syntax.literals import Value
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
)
from .tables.columns import Mask, RowIndices, label
from .tables.table import SCORE, Table

Describer = Callable[[Node], str | None]

_COMPARISONS = {"==": "is", "!=": "is not", "<": "below", "<=": "at most", ">": "above", ">=": "at least"}
_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


def unmet(order: Order, table: Table, rows: RowIndices | Sequence[int]) -> list[list[FO | PREFER]]:
    """For each row, the filters that it fails and the PREFERs in which it is the worse. Under IO they are reversed."""
    rows = np.asarray(rows, np.intp)
    missed: list[list[FO | PREFER]] = [[] for _ in rows]
    for wish in dict.fromkeys(_wishes(order)):
        if isinstance(wish, FO):
            misses = ~where(wish.predicate, table)[rows]
        else:
            worse = table.find(wish.worse, wish.position)
            misses = rows == (-1 if worse is None else worse)
        for position in np.flatnonzero(misses).tolist():
            missed[position].append(wish)
    return missed


def _leaves(order: Order, inverted: bool = False) -> Iterator[tuple[Order, bool]]:
    if isinstance(order, IO):
        yield from _leaves(order.of, not inverted)
    elif isinstance(order, Combination):
        for part in order.parts:
            yield from _leaves(part, inverted)
    else:
        yield order, inverted


def _wishes(order: Order) -> Iterator[FO | PREFER]:
    for leaf, inverted in _leaves(order):
        if isinstance(leaf, FO):
            yield FO(~leaf.predicate) if inverted else leaf
        elif isinstance(leaf, PREFER):
            yield PREFER(leaf.worse, leaf.better) if inverted else leaf


def score_peers(order: Order, table: Table) -> Callable[[int], Mask] | None:
    """A function from a row to the mask of rows, itself included, that nothing but a higher score sets apart from it.

    None if the order looks at `score` in any other way than higher is better.
    """
    others = []
    for leaf, inverted in _leaves(order):
        names = [node.name for node in leaf.walk() if isinstance(node, BASE | SIM | Compare | Has)]
        names = [name for name in names if table.matches(name) == table.matches(SCORE)]
        if not names:
            others.append(IO(leaf) if inverted else leaf)
        elif inverted or leaf not in (BASE(names[0]), SO(names[0])):
            return None
    leaves = compile_order(LSPO(*others), table).leaves() if others else []

    def peers(row: int) -> Mask:
        same = np.ones(table.size, bool)
        for leaf in leaves:
            if isinstance(leaf, Key):
                same &= leaf.values == leaf.values[row]
            else:
                same &= (leaf.sizes == leaf.sizes[row]) & np.isin(leaf.codes, [-1, *leaf.codes[row]]).all(axis=1)
        return same

    return peers


def describe(node: Node, wording: Describer = lambda node: None) -> str:
    """Plain words, such as "minutes at most 10". `wording` is asked first about every node, and may pass with None."""

    def words(part: Node) -> str:
        return wording(part) or _words(part, words)

    return words(node)


def _words(node: Node, words: Callable[[Node], str]) -> str:
    def joined(glue: str, parts: Sequence[Node]) -> str:
        return glue.join(
            f"({words(part)})" if isinstance(part, Combination | And | Or) else words(part) for part in parts
        )

    match node:
        case FO(predicate=inner) | SO(similarity=inner) | Not(of=Not(of=inner)):
            return words(inner)
        case Compare(op="in"):
            return f"{node.name} is {_listed(node.value, ' or ')}"
        case Compare():
            return f"{node.name} {_COMPARISONS[node.op]} {_listed(node.value)}"
        case Has():
            return f"{node.name} with {label(node.member)}"
        case Not(of=Has() as has):
            return f"{has.name} without {label(has.member)}"
        case Not(of=Compare(op="in") as choice):
            return f"{choice.name} is not {_listed(choice.value, ' or ')}"
        case Not(of=Compare() as opposite):
            return words(Compare(opposite.name, _OPPOSITES[opposite.op], opposite.value))
        case Not():
            return f"not {joined('', [node.of])}"
        case And() | NCO():
            return joined(" and ", node.parts)
        case Or():
            return joined(" or ", node.parts)
        case LSPO():
            return joined(", then ", node.parts)
        case IMPLIES():
            return f"if {words(node.given)}, then {words(node.then)}"
        case CLOSER():
            return f"more {words(node.to)} than {words(node.than)}"
        case LIKE():
            return f"like {label(node.id)}"
        case SIM() if node.table:
            return f"like {node.name} {label(max(node.table, key=lambda entry: entry[1])[0])}"
        case SIM() if node.ideal is not None:
            return f"like {node.name} {_listed(node.ideal)}"
        case SIM() if node.function is not None:
            return f"similar in {node.name}"
        case WEIGHTED():
            return "on balance, " + joined(" and ", node.parts)
        case BASE() if node.chain:
            return f"{node.name} {_listed(node.chain[::-1], ' before ')}"
        case BASE() | SIM():
            return f"higher {node.name}"
        case IO(of=BASE(chain=()) as base):
            return f"lower {base.name}"
        case IO():
            return f"the reverse of {joined('', [node.of])}"
        case ANY():
            return "no preference"
        case AO():
            return f"{node.base.name} about {_listed(node.ideal)}"
    assert isinstance(node, PREFER)
    return f"{label(node.better)} rather than {label(node.worse)}"


def _listed(value: Value, glue: str = ", ") -> str:
    return (glue.join(map(label, value)) or "nothing") if isinstance(value, tuple) else label(value)
