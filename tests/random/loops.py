"""Boxes of the grid, and the many ways to write the loops over them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from dice import Dice
from expressions import Scope
from features import Feature
from program import Node, block
from storage import Axis
from terms import Index, constant, extent

# Each function declares these, and prints them at its end.
SHARED_COUNTERS = {"i": "si", "j": "sj", "k": "sk", "c": "sc"}


@dataclass(frozen=True)
class Side:
    """[start, end) on one axis. With no end, the box is flat there and has no loop."""

    axis: Axis
    start: Index
    end: Index | None
    step: int = 1


Box = list[Side]


def unknown(bound: Index) -> Index:
    """The same bound, hidden from the translator, which leaves loops on the host that it knows to be short."""
    return replace(bound, text=f"{bound.text} + zero")


def random_side(dice: Dice, axis: Axis) -> Side:
    n = extent(axis)
    middle = Index(f"{axis.text} / 2", axis.value // 2, axis.value // 2)
    start = dice.weighted((8, constant(0)), (6, constant(1)), (1, constant(2)), (1, middle), (0.1, n.plus(-2)))
    end = dice.weighted((8, n), (6, n.plus(-1)), (1, n.plus(-2)), (1, middle), (0.5, unknown(constant(4))))
    return Side(axis, start, end, dice.weighted((14, 1), (1.5, 2), (0.5, 3)))


def random_box(dice: Dice, axes: tuple[Axis, ...]) -> Box:
    box = [random_side(dice, axis) for axis in axes]
    if dice.chance(0.2):
        dice.shuffle(box)
    return box


def related_box(dice: Dice, box: Box) -> Box:
    """The same box, or one that overlaps it, lies next to it or is a face of the grid."""
    at = dice.randrange(len(box))
    side = box[at]
    face = Side(side.axis, dice.choice([constant(0), extent(side.axis).plus(-1)]), None)
    end = side.end or side.start
    changed = dice.weighted(
        (12, side),
        (2, random_side(dice, side.axis)),
        (2 * (end.low < side.axis.value), Side(side.axis, unknown(end), extent(side.axis))),
        (2 * (side.start.low > 0), Side(side.axis, constant(0), unknown(side.start))),
        (3 if sum(each.end is not None for each in box) > 1 else 0, face),
    )
    return [*box[:at], changed, *box[at + 1 :]]


def triangular(scope: Scope, side: Side) -> Side:
    """The side with a bound that depends on a loop round it, if there is one."""
    outer = [counter for counter in scope.counters if counter.fits(side.axis)]
    if not outer:
        return side
    i = scope.dice.choice(outer)
    starts = [i, i.plus(1), Index(f"{i.text} % 2", 0, 1), Index(scope.picked(), 0, 4)]
    ends = [i, i.plus(1), Index(scope.picked() + " + 1", 1, 5)]
    if scope.dice.chance(0.5):
        return replace(side, start=scope.dice.choice(starts))
    return replace(side, end=scope.dice.choice(ends))


@dataclass(frozen=True)
class Style:
    """What the loops of a run of nests have in common."""

    counter_type: str
    shared: bool
    # Nearly all are element-wise and written in the usual way, so that they can be fused.
    regular: bool

    @property
    def variety(self) -> float:
        """The share of loops that are written in an unusual way."""
        return 0.04 if self.regular else 0.35

    @staticmethod
    def random(dice: Dice) -> "Style":
        types = [(10, "int"), (2, "long"), (2, "size_t"), (2, "unsigned"), (0.5, "short")]
        return Style(dice.weighted(*types), dice.chance(0.2), dice.chance(0.6))


def real_limits(dice: Dice, side: Side, first: str, i: str, advance: str) -> Node:
    """A loop whose counter is an integer, and whose limits are not. `half` is 0.5."""
    assert side.end
    start, end = f"({side.start.text})", f"({side.end.text})"
    below = [f"(double){end}", f"(float){end}", f"{end} - half", f"{end} - 0.75f", f"{end} * half / half"]
    tests = [f"{i} < {dice.choice(below)}", f"{i} <= {end} - {dice.choice(['1.0', 'half', '1e-3'])}"]
    tests += [f"{dice.choice(below)} > {i}", f"{i} + half < {end}", f"{i} * half < {end} * 0.5"]
    begin = dice.choice([start, f"{start} + half", f"(double){start}", f"{start} + 0.9f"])
    forwards = f"for ({first} = {begin}; {dice.choice(tests)}; {advance})"
    above = dice.choice([f"> {start} - half", f">= (double){start}", f">= {start} - 0.25"])
    signed = i if first == i else f"int {i}"
    backwards = f"for ({signed} = {end} - half; {i} {above}; {i} -= {side.step})"
    return block(dice.weighted((4, forwards), (side.end.low > 0, backwards)), [])


def open_loop(scope: Scope, side: Side, style: Style, name: str) -> tuple[Node, Index]:
    """An empty loop over the side, and its counter."""
    assert side.end
    dice, start, end, step = scope.dice, side.start.text, side.end.text, side.step
    i = SHARED_COUNTERS.get(name, name) if style.shared else name
    first = i if i != name else f"{style.counter_type} {i}"
    advance = f"{i} += {step}" if step > 1 else dice.choice([f"{i}++", f"++{i}"])
    counter = Index(i, min(side.start.low, side.axis.value - 1), max(side.end.high - 1, side.start.low))
    counter = replace(counter, high=min(counter.high, side.axis.value - 1))
    if scope.has(Feature.LIMITS) and dice.chance(0.6):
        return real_limits(dice, side, first, i, advance), counter
    forms = [block(f"for ({first} = {start}; {i} < {end}; {advance})", [])]
    if dice.chance(style.variety):
        forms = [
            block(f"for ({first} = {start}; {i} + 1 <= {end}; {advance})", []),
            Node(f"{{ {first} = {start}; while ({i} < {end}) {{", [], f"{advance}; }} }}"),
            block(f"for ({first} = {end}; {i}-- > {start};)", []) if side.end.low > 0 else forms[0],
        ]
        if side.start.high < side.end.low:
            signed = i if i != name else f"int {i}"
            forms += [
                block(f"for ({signed} = {end} - 1; {i} >= (int)({start}); {i} -= {step})", []),
                block(f"for ({first} = {start}; {i} <= {end} - 1; {advance})", []),
                block(f"for ({first} = {start}; {i} != {end}; {i}++)", []),
                Node(f"{{ {first} = {start}; do {{", [], f"}} while (({advance}, {i}) < {end}); }}"),
            ]
    return dice.choice(forms), counter


def open_loops(scope: Scope, box: Box, style: Style) -> tuple[list[Node], list[Node], Scope]:
    """A list that holds the loops over the box, their empty innermost body, and the scope there."""
    outermost: list[Node] = []
    body = outermost
    for side in box:
        if not side.end:
            scope = replace(scope, position={**scope.position, side.axis: side.start})
            continue
        shaped = triangular(scope, side) if scope.dice.chance(style.variety / 2) else side
        loop, counter = open_loop(scope, shaped, style, side.axis.counter)
        body.append(loop)
        body, scope = loop.body, scope.within(side.axis, counter)
    return outermost, body, scope


def fill_loops(scope: Scope, box: Box, style: Style, fill: Callable[[Scope], list[Node]]) -> list[Node]:
    outermost, body, inside = open_loops(scope, box, style)
    body += fill(inside)
    return outermost
