"""Exact top k by Order-Based Retrieval, beside all-pairs, paretoset and moocore. Times are CPU milliseconds.

python benchmarks/orders.py [--rows N]    (the peers are run if they are installed: pip install paretoset moocore)
"""

import argparse
import importlib.util
import multiprocessing
import time

import numpy as np

from likelier.common.errors import TooLarge
from likelier.recommender.orders import Numbers, Table, maxima, parse, rank
from likelier.recommender.orders.engine.compiler import compile_order

PEER_SECONDS = 120
# How far rows scatter around the line or plane on which a gain in one attribute is a loss in the others.
SHAPES = {"independent": None, "opposed": 0.05, "tightly opposed": 0.005, "exactly opposed": 0}
TARGETS = {
    "template": "LSPO(NCO(FO(a > 0.3), FO(b > 0.3), FO(c > 0.3)), SO(score))",
    "template, filters never all met": "LSPO(NCO(FO(x > 0.7), FO(x < 0.3), FO(y > 0.5)), SO(score))",
    "NCO of 2": "NCO(x, y)",
    "NCO of 3": "NCO(a, b, c)",
}
PARETO = {"NCO of 2": "xy", "NCO of 3": "abc"}
REQUESTS = [
    "SO(score)",
    "SO(mostly_zero)",
    "LSPO(NCO(FO(minutes <= 10), FO(age <= 30), FO(site != 3)), SO(score))",
    "LSPO(NCO(FO(minutes <= 10), FO(age <= 30), FO(site == 3)), SO(score))",
    "NCO(FO(site < 100), AO(minutes, 8), IO(age))",
    "LSPO(FO(minutes < 12), FO(site != 3), SO(x))",
]
HARD = [
    ("LSPO(AO(x, 0.5), far)", "independent"),
    ("NCO(AO(a, 0.3), AO(b, 0.3), AO(x, 0.5))", "independent"),
    ("LSPO(NCO(x, y), score)", "opposed"),
    ("LSPO(NCO(a, b, c), score)", "opposed"),
    ("LSPO(NCO(a, b, c), score)", "tightly opposed"),
]


def columns(size, shape):
    rng, scatter = np.random.default_rng(0), SHAPES[shape]
    x, y, a, b, c, score = rng.random((6, size))
    if scatter is not None:
        y = 1 - x + rng.normal(0, scatter, size)
        a, b, c = rng.dirichlet([1, 1, 1], size).T + rng.normal(0, scatter, (3, size))
    return {
        **{"x": x, "y": y, "a": a, "b": b, "c": c, "score": score},
        "far": np.abs(x - 0.5),
        "mostly_zero": np.where(rng.random(size) < 0.99, 0, score),
        "minutes": np.ceil(rng.lognormal(1.8, 0.8, size)),
        "age": np.where(rng.random(size) < 0.1, np.nan, rng.exponential(200, size)),
        "site": rng.integers(0, 500, size),
    }


def table_of(size, shape):
    return Table(size, {name: Numbers(np.ascontiguousarray(held)) for name, held in columns(size, shape).items()})


def timed(function, *arguments, runs=5):
    """The median time, and the result."""
    times = []
    for _ in range(runs):
        start = time.process_time()
        result = function(*arguments)
        times.append((time.process_time() - start) * 1000)
    return float(np.median(times)), result


def answer_or_refusal(order, table, k):
    try:
        return f"{rank(order, table, k).layers[-1]} layers"
    except TooLarge:
        return "refused"


def all_pairs(order, table):
    """Every pair compared once, vectorised in cache-sized tiles. It finds only the first layer, so it is flattered."""
    relation = compile_order(order, table)
    beaten, side = np.zeros(table.size, bool), 64
    for start in range(0, table.size, side):
        mine = relation.take(slice(start, start + side))
        for other in range(start, table.size, 8192):
            lower, higher = mine.compare(relation.take(slice(other, other + 8192)))
            beaten[start : start + side] |= lower.any(axis=1)
            beaten[other : other + 8192] |= higher.any(axis=0)
    return np.flatnonzero(~beaten)


def front_by(peer, size, shape, names):
    held = columns(size, shape)
    points = np.column_stack([held[name] for name in names])
    if peer == "moocore":
        from moocore import is_nondominated

        def front(rows):
            return is_nondominated(rows, maximise=True, keep_weakly=True)
    else:
        from paretoset import paretoset

        def front(rows):
            return paretoset(rows, sense=["max"] * len(names), distinct=False)

    front(points[:100].copy())  # Lets paretoset compile.
    spent, found = timed(front, points, runs=1)
    return spent, np.flatnonzero(found)


def peer_front(peer, *case):
    """In a process of its own, which is ended if it takes too long."""
    if not importlib.util.find_spec(peer):
        return "not installed", None
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        try:
            spent, found = pool.apply_async(front_by, (peer, *case)).get(PEER_SECONDS)
        except multiprocessing.TimeoutError:
            return f"over {PEER_SECONDS} s", None
    return f"{spent:.0f}", found


def line(label, cells):
    print(f"{label:72}" + "".join(f"{cell:>17}" for cell in cells), flush=True)


def top_20(rows):
    line(f"Top 20 of {rows:,} rows (target for a million: 100)", SHAPES)
    tables = [table_of(rows, shape) for shape in SHAPES]
    for name, text in TARGETS.items():
        line(name, [f"{timed(rank, parse(text), table, 20)[0]:.1f}" for table in tables])


def against_all_pairs(rows):
    line(f"\nTop 20 of {rows:,} rows (target: 100 times faster)", ["ours", "all-pairs", "times faster"])
    for shape in ("independent", "opposed"):
        table = table_of(rows, shape)
        for name in ("template", *PARETO):
            order = parse(TARGETS[name])
            (ours, top), (theirs, front) = timed(rank, order, table, 20), timed(all_pairs, order, table, runs=1)
            best = front[np.argsort(-table.scores()[front], kind="stable")][:20]
            assert top.rows[: len(best)].tolist() == best.tolist()
            line(f"{name}, {shape}", [f"{ours:.1f}", f"{theirs:.0f}", f"{theirs / ours:.0f}"])


def against_pareto_libraries(rows):
    heads = ["our top 20", "our front", "moocore", "paretoset", "rows in front"]
    line(f"\nPareto queries on {rows:,} rows (the peers give the whole front)", heads)
    for shape in ("independent", "opposed", "tightly opposed"):
        table = table_of(rows, shape)
        for name, names in PARETO.items():
            order = parse(TARGETS[name])
            ours, front = timed(maxima, order, table, runs=1)
            peers = [peer_front(peer, table.size, shape, names) for peer in ("moocore", "paretoset")]
            assert all(found is None or np.array_equal(found, np.sort(front)) for _, found in peers)
            top = timed(rank, order, table, 20)[0]
            line(f"{name}, {shape}", [f"{top:.0f}", f"{ours:.0f}", *(spent for spent, _ in peers), len(front)])


def usual_requests(rows):
    line(f"\nRequests on {rows:,} pages", ["top 20", "top 60", "top 1,000"])
    table = table_of(rows, "independent")
    for text in REQUESTS:
        line(text, [f"{timed(rank, parse(text), table, k)[0]:.1f}" for k in (20, 60, 1000)])


def hard_cases(sizes):
    line("\nThe worst cases found", [cell for size in sizes for cell in (f"20 of {size:,}", "")])
    for text, shape in HARD:
        runs = [timed(answer_or_refusal, parse(text), table_of(size, shape), 20, runs=1) for size in sizes]
        line(f"{text}, {shape}", [cell for spent, outcome in runs for cell in (f"{spent:.0f}", outcome)])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000, help="The large tables' size; the others have a tenth.")
    large = parser.parse_args().rows
    top_20(large)
    usual_requests(large // 10)
    against_all_pairs(large // 10)
    against_pareto_libraries(large)
    hard_cases([large // 10, large])
