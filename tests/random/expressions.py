"""Subscripts, values and conditions that are defined for every iteration.

A subscript is chosen by the range of its counter, which the generator knows. Stored integers are
reduced to a few digits, so no sum of them overflows, and a real is clamped before it is truncated.
"""

from dataclasses import dataclass, field, replace

from dice import Dice
from features import Feature
from helpers import LOOKUP, NOISE
from storage import Array, Axis, operand
from terms import Index, compound, constant, extent, fitted, operands

# `pick` is an array of PICKS indices, each below SHORTEST_AXIS.
PICKS = 12
SHORTEST_AXIS = 5
# Calls for which the device gives the host's bits.
LIBM_TERMS = ["sin({})", "cos({})", "exp(-fabs({}))", "log(1 + fabs({}))", "pow(fabs({}), 0.3)"]


@dataclass(frozen=True)
class Scope:
    """What a statement may mention."""

    dice: Dice
    features: Feature
    arrays: list[Array]
    reals: list[str]
    integers: list[str]
    # The subscript of the current cell on each axis: a counter, or a fixed one on a face.
    position: dict[Axis, Index] = field(default_factory=dict)
    counters: tuple[Index, ...] = ()
    # Arrays that are read at the current cell only, but for a share of `daring`.
    written: frozenset[str] = frozenset()
    daring: float = 0.03

    @property
    def is_only_c(self) -> bool:
        """With several files, the text may go in a header that C++ includes."""
        return not self.has(Feature.CXX) and not self.has(Feature.FILES)

    def has(self, feature: Feature) -> bool:
        return feature in self.features

    def within(self, axis: Axis | None, counter: Index) -> "Scope":
        position = {**self.position, axis: counter} if axis else self.position
        return replace(self, position=position, counters=(*self.counters, counter))

    def with_variable(self, name: str, is_real: bool) -> "Scope":
        return replace(self, reals=[*self.reals, *[name] * 6]) if is_real else self.with_integer(name)

    def with_integer(self, name: str) -> "Scope":
        return replace(self, integers=[*self.integers, *[name] * 6])

    def fixed(self, axis: Axis) -> Index:
        return self.dice.choice([constant(0), constant(self.dice.randrange(axis.value)), extent(axis).plus(-1)])

    def own(self, axis: Axis) -> Index:
        fitting = [counter for counter in self.counters if counter.fits(axis)]
        return self.position.get(axis) or (self.dice.choice(fitting) if fitting else self.fixed(axis))

    def neighbour(self, axis: Axis) -> str:
        own = self.own(axis)
        near = [own.plus(distance) for distance in (-2, -1, -1, 0, 1, 1, 2)]
        return self.dice.choice([index.text for index in near if index.fits(axis)])

    def leaf(self, kinds: Dice) -> Index:
        dice = self.dice
        counter = dice.choice(self.counters or [constant(3)])
        counter = replace(counter, text=f"(int){operand(counter.text)}")
        cells = [array for array in self.arrays if not array.is_real and array.name not in self.written]
        byte = Index(f"noise[{fitted(dice, counter, NOISE)}]", 0, 255)
        if cells and dice.chance(0.5):
            array = dice.choice(cells)
            byte = Index("(unsigned char)" * (array.element != "unsigned char") + self.own_cell(array), 0, 255)
        scalar = Index(f"({dice.choice(self.integers)} % 8)", -7, 7)
        return kinds.weighted((4, counter), (4, byte), (1, scalar), (1, Index(self.picked(), 0, SHORTEST_AXIS - 1)))

    def arbitrary(self, axis: Axis) -> str:
        return fitted(self.dice, compound(self.dice, self.leaf, self.dice.weighted((3, 1), (3, 2), (1, 3))), axis)

    def comparison(self) -> str:
        a, b = operands(self.dice, self.leaf, self.dice.randint(0, 2))
        return f"{a.text} {self.dice.choice(['<', '<=', '>', '>=', '!=', '=='])} {b.text}"

    def impossible(self) -> str:
        """A condition that never holds, if only just."""
        index = compound(self.dice, self.leaf, self.dice.randint(0, 2))
        tests = [f"{index.text} > {index.high}", f"{index.text} < {index.low}"]
        return self.dice.choice([*tests, " || ".join(tests)])

    def distant(self, axis: Axis) -> str:
        if self.has(Feature.TERMS) and self.dice.chance(0.7):
            return self.arbitrary(axis)
        own = self.own(axis)
        i, n = operand(own.text), axis.text
        other = self.dice.choice([own, *self.counters])
        bounded = [
            Index(f"2 * {i}", 2 * own.low, 2 * own.high),
            Index(f"2 * {i} + 1", 2 * own.low, 2 * own.high + 1),
            Index(f"{i} + {other.text}", own.low + other.low, own.high + other.high),
            other,
        ]
        choices = [index.text for index in bounded if index.fits(axis)]
        choices += [f"{n} - 1 - {i}", f"({i} + 1) % {n}", f"({i} + {n} - 1) % {n}", f"{i} / 2", f"{i} >> 1"]
        choices += [f"{i} & 3", f"{i} > 0 ? {i} - 1 : 0", f"{i} + 1 < {n} ? {i} + 1 : {i}", self.fixed(axis).text]
        choices += [f"{i} == 0 ? {n} - 1 : {i} - 1", f"({i} * {operand(other.text)}) % {n}", f"{i} + ({i} < 2)"]
        choices += [f"({i} + {n} + shift[{operand(other.text)} % 3]) % {n}", self.picked(), self.picked()]
        return self.dice.choice(choices)

    def picked(self) -> str:
        return f"pick[{self.own(Axis(str(PICKS), PICKS, '')).text}]"

    def own_cell(self, array: Array) -> str:
        return array.cell([self.own(axis).text for axis in array.layout.axes])

    def other_cell(self, array: Array) -> str:
        subscripts = [self.own(axis).text for axis in array.layout.axes]
        for at, axis in self.dice.some(list(enumerate(array.layout.axes)), 1, 2):
            is_near = self.dice.chance(0.5 if self.has(Feature.TERMS) else 0.7)
            subscripts[at] = self.neighbour(axis) if is_near else self.distant(axis)
        return array.cell(subscripts)

    def covers(self, array: Array) -> bool:
        return all(axis in self.position for axis in array.layout.axes)

    def load(self, is_real: bool) -> str:
        choices = [array for array in self.arrays if array.is_real == is_real]
        if not self.dice.chance(self.daring):
            choices = [array for array in choices if array.name not in self.written or self.covers(array)]
        if not choices:
            return "0.75" if is_real else "7"
        array = self.dice.choice(choices)
        if self.dice.chance(self.daring if array.name in self.written else 0.6):
            return self.guarded_load(array) if self.dice.chance(0.1) else self.other_cell(array)
        return self.own_cell(array)

    def guarded_load(self, array: Array) -> str:
        """Of a cell that is out of bounds in the iterations which do not read it."""
        axis = self.dice.choice(array.layout.axes)
        own = self.own(axis)
        test, distance = self.dice.choice([(f"{own.text} > 0", -1), (f"{own.text} + 2 < {axis.text}", 2)])
        if self.dice.chance(0.3):
            test += f" && {self.condition()}"
        cell = array.cell([(own.plus(distance) if each == axis else self.own(each)).text for each in array.layout.axes])
        return f"({test} ? {cell} : 1)"

    def counter(self) -> str:
        return self.dice.choice(self.counters).text if self.counters else "2"

    def small(self) -> str:
        """An int of two digits."""
        terms = [self.load(False), self.counter(), self.dice.choice(self.integers)]
        if self.dice.chance(0.15):
            terms.append(f"(int)clamp({self.load(True)} * 9)")
        return f"(int)(({' + '.join(self.dice.some(terms, 1, 3))}) % {self.dice.choice([7, 31, 97])})"

    def integer(self) -> str:
        a, b = self.small(), self.small()
        forms = [a, f"{a} + {b}", f"{a} - {b}", f"{a} * {b} % 997", f"({a} ^ {b})", f"{a} / (abs({b}) + 1)"]
        return self.dice.choice([*forms, f"({self.condition()} ? {a} : {b})"])

    def term(self) -> str:
        if self.has(Feature.TERMS) and self.dice.chance(0.2):
            return f"lookup[{self.arbitrary(LOOKUP)}]"
        a = self.load(True)
        return self.dice.weighted(
            (12, a),
            (2, self.dice.choice(self.reals)),
            (2, f"{self.small()} * 0.125"),
            (1, f"sqrt(fabs({a}))"),
            (1, self.dice.choice(LIBM_TERMS).format(a)),
            # Of two zeros, fmax may give either.
            (1, f"({self.dice.choice(['fmax', 'fmin', 'blend'])}({a}, {self.load(True)}) + 0)"),
            (1, f"{a} / (1.0 + fabs({self.load(True)}))"),
        )

    def real(self) -> str:
        weights = self.dice.some(["0.5", "0.3", "0.25f", "-0.4", "0.7f", "-0.6"], 1, 3)
        text = " + ".join(f"{weight} * {self.term()}" for weight in weights)
        return f"({self.condition()} ? {text} : {self.term()})" if self.dice.chance(0.1) else text

    def value(self, is_real: bool) -> str:
        return self.real() if is_real else self.integer()

    def condition(self) -> str:
        dice, i, j = self.dice, self.counter(), self.counter()
        order = dice.choice(["<", "<=", ">", ">=", "!=", "=="])
        kind = dice.weighted((3, "place"), (3, "data"), (1, "uniform"), (1, "both"), (4 * self.has(Feature.TERMS), ""))
        if not kind:
            return self.comparison()
        if kind == "place":
            tests = [f"{i} {order} {dice.randrange(5)}", f"{i} {order} {j}", f"({i} + {j}) % 2 == {dice.randrange(2)}"]
            return dice.choice([*tests, f"{i} + {j} {order} nx", f"{i} - 2u < 3", f"{i} % 3 != 1"])
        if kind == "data":
            return dice.choice([f"{self.load(True)} {dice.choice('<>')} 0.2", f"{self.load(False)} % 3 {order} 1"])
        if kind == "uniform":
            return dice.choice([f"{dice.choice(self.integers)} % 2 == 0", "zero", "!zero", f"nx {order} ny"])
        return f"({self.condition()} {dice.choice(['&&', '||'])} {self.condition()})"
