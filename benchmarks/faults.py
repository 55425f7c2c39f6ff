"""The long form of the kill tests: `kill -9` at random moments of each kind of work. Stops at the first loss."""

import argparse
import random
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))

from kills import WORK, Trials, forker, linked_site


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000, help="how many must land while the work is under way")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    rng, each = random.Random(arguments.seed), arguments.kills // len(WORK)
    with tempfile.TemporaryDirectory() as folder, linked_site(100) as site, forker() as forks:
        for work in WORK:
            trials, landed, late = Trials(work, Path(folder, work), site, forks), 0, 0
            while landed < each:
                was_working = trials.kill_once(rng)
                landed, late = landed + was_working, late + (not was_working)
            print(f"{work:10} {landed} kills during the work and {late} just after it: nothing lost", flush=True)


if __name__ == "__main__":
    main()
