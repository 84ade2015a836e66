"""The source of every choice that the generator makes."""

import random
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


class Dice(random.Random):
    names = 0

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def weighted(self, *choices: tuple[float, T]) -> T:
        return self.choices([choice for _, choice in choices], [weight for weight, _ in choices])[0]

    def some(self, choices: Sequence[T], fewest: int, most: int) -> list[T]:
        return self.sample(choices, min(len(choices), self.randint(fewest, most)))

    def fresh(self, stem: str) -> str:
        """A name that the program does not have yet."""
        self.names += 1
        return f"{stem}_{self.names}"
