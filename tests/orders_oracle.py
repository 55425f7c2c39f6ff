"""A brute-force oracle for orders, written straight from the paper's definitions, and the way from its JSON to trees.

A case is a dict with an "id". `lower(e, x, y)` says that y is better than x.
"""

import operator

from likelier.recommender import orders

COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "has": operator.contains,
    "closer": lambda x, tables: tables["to"][x] > tables["than"][x],
}


def holds(predicate, case):
    """True, False, or None when unknown."""
    kind = predicate["cmp"]
    if kind == "implies":
        return holds({"cmp": "or", "args": [{"cmp": "not", "of": predicate["if"]}, predicate["then"]]}, case)
    if kind == "not":
        return {True: False, False: True, None: None}[holds(predicate["of"], case)]
    if kind in ("and", "or"):
        truths, decisive = [holds(part, case) for part in predicate["args"]], kind == "or"
        return decisive if decisive in truths else None if None in truths else not decisive
    value = case.get(predicate["attr"])
    return None if value is None else COMPARISONS[kind](value, predicate["value"])


def base_lower(base, a, b):
    if "chain" in base:
        chain = base["chain"]
        return a in chain and b in chain and chain.index(a) < chain.index(b)
    return set(a) < set(b) if base.get("subset") else a < b


def lower(e, x, y, inverted=False):
    op = e["op"]
    if op == "IO":
        return lower(e["of"], x, y, not inverted)
    if op in ("NCO", "LSPO"):
        opinions = [lower(part, x, y, inverted) - lower(part, y, x, inverted) for part in e["args"]]
        return 1 in opinions and -1 not in opinions if op == "NCO" else next(filter(None, opinions), 0) == 1
    if op == "FO":
        return holds(e["pred"], x) != (not inverted) and holds(e["pred"], y) == (not inverted)
    if op == "PAIR":
        return (x["id"], y["id"]) == ((e["better"], e["worse"]) if inverted else (e["worse"], e["better"]))
    base = e.get("of", e)
    a, b = x.get(base["attr"]), y.get(base["attr"])
    if a is None or b is None:
        return b is not None
    if inverted:
        a, b = b, a
    if op == "BASE":
        return base_lower(e, a, b)
    if op == "SO":
        return e["sim"].get(a, 0) < e["sim"].get(b, 0) if "sim" in e else a < b
    ideal = e["ideal"]
    at_ideal = set(b) == set(ideal) if base.get("subset") else b == ideal
    rising = base_lower(base, a, b) and (at_ideal or base_lower(base, b, ideal))
    return rising or (base_lower(base, b, a) and (at_ideal or base_lower(base, ideal, b)))


def maxima(e, cases, inverted=False):
    return [x for x in cases if not any(lower(e, x, y, inverted) for y in cases)]


def best(e, cases, inverted=False):
    """The paper's maxima; only where there are none, narrow by each argument in turn."""
    if e["op"] == "IO":
        return best(e["of"], cases, not inverted)
    if found := maxima(e, cases, inverted):
        return found
    for part in e["args"]:
        cases = best(part, cases, inverted)
    return cases


def ranking(e, cases):
    """(id, layer) for every case: by layer, then score descending with missing last, then position."""
    ranked, layer = [], 0
    while cases:
        top, layer = best(e, cases), layer + 1
        top = sorted(top, key=lambda x: (x.get("score") is None, -(x.get("score") or 0)))
        ranked += [(x["id"], layer) for x in top]
        cases = [x for x in cases if x not in top]
    return ranked


def predicate_tree(p):
    match p["cmp"]:
        case "implies":
            return orders.IMPLIES(predicate_tree(p["if"]), predicate_tree(p["then"]))
        case "not":
            return ~predicate_tree(p["of"])
        case "and" | "or":
            return (orders.And if p["cmp"] == "and" else orders.Or)(tuple(map(predicate_tree, p["args"])))
        case "has":
            return orders.attr(p["attr"]).has(p["value"])
        case "closer":
            return orders.CLOSER(orders.SIM(p["attr"], p["value"]["to"]), orders.SIM(p["attr"], p["value"]["than"]))
    return COMPARISONS[p["cmp"]](orders.attr(p["attr"]), p["value"])


def tree(e):
    match e["op"]:
        case "BASE":
            return orders.BASE(e["attr"], *e.get("chain", ()))
        case "FO":
            return orders.FO(predicate_tree(e["pred"]))
        case "SO":
            return orders.SO(e["attr"], e.get("sim"))
        case "IO":
            return orders.IO(tree(e["of"]))
        case "AO":
            return orders.AO(tree(e["of"]), e["ideal"])
        case "PAIR":
            return orders.PREFER(e["better"], e["worse"])
    return getattr(orders, e["op"])(*map(tree, e["args"]))
