import random

import pytest
from kills import WORK, Trials, linked_site


@pytest.mark.parametrize("work", WORK)
def test_a_kill_loses_nothing(work, tmp_path):
    with linked_site(60) as site:
        trials, rng = Trials(work, tmp_path / work, site), random.Random(3)
        assert any(trials.kill_once(rng) for _ in range(50))
