"""Integer expressions of any shape, with bounds on their values, so that they can be made into subscripts.

    (((noise[i] - noise[j + 3]) >> 2) + 64) / 15

The bounds are worked out here in exact arithmetic, and no expression overflows.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from dice import Dice
from storage import Axis

LARGEST = 2**30
NARROW_TYPES = {"unsigned char": (0, 255), "signed char": (-128, 127), "unsigned short": (0, 65535)}


@dataclass(frozen=True)
class Index:
    """An integer expression with bounds on its value."""

    text: str
    low: int
    high: int

    def plus(self, distance: int) -> "Index":
        text = f"{self.text} {'+' if distance > 0 else '-'} {abs(distance)}" if distance else self.text
        return Index(text, self.low + distance, self.high + distance)

    def fits(self, axis: Axis) -> bool:
        return self.low >= 0 and self.high < axis.value


# Gives an operand of type int. The dice choose its kind, and not which one of the kind it is.
Leaf = Callable[[Dice], Index]


def constant(value: int) -> Index:
    return Index(str(value), value, value)


def extent(axis: Axis) -> Index:
    return Index(axis.text, axis.value, axis.value)


def spanning(text: str, values: Iterable[int]) -> Index:
    low, *_, high = sorted(values)
    return Index(f"({text})", low, high)


def pick_bounded(dice: Dice, *choices: tuple[float, Index]) -> Index:
    return dice.weighted(*((weight * (max(-each.low, each.high) < LARGEST), each) for weight, each in choices))


def unary(dice: Dice, a: Index) -> Index:
    x, ends = a.text, (a.low, a.high)
    mask, places, number = dice.choice([1, 3, 7, 12, 15, 63]), dice.randint(1, 4), dice.choice([2, 3, 5, 8, -2, -7])
    narrow, limits = dice.choice(list(NARROW_TYPES.items()))
    most = abs(number) - 1
    return pick_bounded(
        dice,
        (3, spanning(f"{x} & {mask}", (0, mask))),
        (2, spanning(f"{x} >> {places}", (end >> places for end in ends))),
        (a.low >= 0, spanning(f"{x} << {places}", (end << places for end in ends))),
        (2, spanning(f"{x} / {number}", (int(end / number) for end in ends))),
        (2, spanning(f"{x} % {number}", (-most * (a.low < 0), most))),
        (1, spanning(f"{x} * {number}", (end * number for end in ends))),
        (1, spanning(f"{number} - {x}", (number - end for end in ends))),
        (0.5, spanning(f"~{x}", (~end for end in ends))),
        (1, spanning(f"abs({x})", (0, *map(abs, ends)))),
        (2, spanning(f"({narrow}){x}", limits)),
        (0.5, spanning(f"(int)((unsigned){x} % {mask}u)", (0, mask))),
        (0.5, spanning(f"(int)((unsigned){x} >> 29)", (0, 7))),
    )


def binary(dice: Dice, a: Index, b: Index) -> Index:
    x, y = a.text, b.text
    pairs = [(p, q) for p in (a.low, a.high) for q in (b.low, b.high)]
    power = 1 << max(abs(end) for pair in pairs for end in pair).bit_length()
    positive, around_zero = f"({b.plus(1 - b.low).text})", (0, a.low, a.high)
    return pick_bounded(
        dice,
        (5, spanning(f"{x} - {y}", (p - q for p, q in pairs))),
        (2, spanning(f"{x} + {y}", (p + q for p, q in pairs))),
        (1, spanning(f"{x} * {y}", (p * q for p, q in pairs))),
        (1, spanning(f"{x} < {y} ? {x} : {y}", map(min, pairs))),
        (1, spanning(f"{x} > {y} ? {x} : {y}", map(max, pairs))),
        (2, spanning(f"{x} {dice.choice('&|^')} {y}", (-power * (min(a.low, b.low) < 0), power - 1))),
        (1, spanning(f"{x} {dice.choice(['<', '>=', '==', '!='])} {y}", (0, 1))),
        (1, spanning(f"{x} {dice.choice('/%')} {positive}", around_zero)),
        (0.5, spanning(f"{x} >> ({y} & 3)", around_zero)),
        (0.5, spanning(f"{y} & 1 ? {x} : {y}", (a.low, a.high, b.low, b.high))),
    )


def operands(dice: Dice, leaf: Leaf, depth: int) -> tuple[Index, Index]:
    """Half of the time they have one shape, and so the same bounds, but not the same value."""
    first = dice.random()
    second = first if dice.chance(0.5) else dice.random()
    return compound(Dice(first), leaf, depth), compound(Dice(second), leaf, depth)


def compound(dice: Dice, leaf: Leaf, depth: int) -> Index:
    if depth == 0:
        return leaf(dice)
    if dice.chance(0.45):
        return unary(dice, compound(dice, leaf, depth - 1))
    return binary(dice, *operands(dice, leaf, dice.randrange(depth)))


def fitted(dice: Dice, index: Index, axis: Axis) -> str:
    """A subscript on the axis that depends on the index."""
    shifted, n = index.plus(-index.low), f"(int){axis.text}"
    if shifted.fits(axis):
        return shifted.plus(dice.choice([0, dice.randrange(axis.value - shifted.high)])).text
    ratio, x = shifted.high // axis.value, index.text
    return dice.weighted(
        (3, f"({shifted.text}) / {ratio + 1}"),
        (2, f"({shifted.text}) >> {ratio.bit_length()}"),
        (1, f"({x} % {n} + {n}) % {n}"),
        (1, f"{x} < 0 ? 0 : {x} >= {n} ? {n} - 1 : {x}"),
    )
