"""A bound on the work of one query. It counts steps, not time, so a query is refused on every machine or on none."""

from ....common.errors import TooLarge

MAX_STEPS = 10_000_000_000
MAX_STEPS_PER_ROW = 1_000_000


class Budget:
    """A step is one comparison of two numbers. Each row asked for adds to the allowance."""

    def __init__(self, rows_wanted: int) -> None:
        self.allowed = MAX_STEPS + MAX_STEPS_PER_ROW * rows_wanted
        self.spent = 0

    def spend(self, steps: int) -> None:
        self.spent += steps
        if self.spent > self.allowed:
            raise TooLarge(
                f"this order needs more than {self.allowed:,} comparisons, which is the limit: "
                "ask for fewer rows, or combine fewer attributes that pull against each other"
            )
