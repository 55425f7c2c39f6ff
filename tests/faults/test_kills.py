import random

import pytest
from kills import WORK, Trials, forker, linked_site


@pytest.fixture(scope="module")
def surroundings():
    with linked_site(60) as site, forker() as forks:
        yield site, forks


@pytest.mark.parametrize("work", WORK)
def test_a_kill_loses_nothing(work, tmp_path, surroundings):
    trials, rng = Trials(work, tmp_path / work, *surroundings), random.Random(3)
    assert any(trials.kill_once(rng) for _ in range(50))
