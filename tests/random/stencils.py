"""A program that is one time loop over stencils, of the kinds that become pipelines and time tiles.

A time tile needs up to nine steps with nothing between them, and a site's tiles take turns. So there are many steps,
and the host seldom comes between.
"""

import math
from dataclasses import dataclass, field

import storage
from inventory import Inventory, make, show, with_local
from program import Function, Node, Program, block, call, marked, needed
from project import is_cxx
from storage import Array, Layout, arrays_in

MOST_CELLS = 6000
FURTHEST_TAP = 8
# A distance along each axis. A name stands for the counter of a loop over taps.
Offset = tuple[int | str, ...]


class Static(Layout):
    """A pointer to the rows of a static array."""

    def rows(self) -> str:
        return "".join(f"[{axis.value}]" for axis in self.axes[1:])

    def declare(self, name: str) -> str:
        return f"{self.element} (*{name}){self.rows()}"

    def allocate(self, name: str) -> str:
        return f"{{ static {self.element} cells[{self.axes[0].value}]{self.rows()}; {name} = cells; }}"


class Pairs(storage.Records):
    """An array of structs that are too small to be stored member by member."""

    members = (".p", ".q")

    def definition(self) -> str:
        return f"typedef struct {{ {self.element} p, q; }} {self.name};"


def plus(text: str, by: int | str) -> str:
    return f"{text} + {by}".replace("+ -", "- ") if by else text


@dataclass
class Sweep:
    """A nest that is being written."""

    # The cell that it is at lies so far from its counters.
    shift: list[int]
    # How far its taps go before and after that cell.
    before: list[int]
    after: list[int]
    # What comes first in its body.
    temporaries: list[Node] = field(default_factory=list)


class TimeLoop:
    """`u` is the field, `v` and `w` are other time levels, `f` and `g` temporaries, and `c` and `kind` only read."""

    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self.dice = dice = inventory.dice
        rank = dice.choice([2, 3])
        self.scheme = dice.weighted(
            *((3, "swap"), (1.5, "leapfrog"), (2, "rotation"), (1, "pairs"), (2, "two stages")),
            *((1.5, "copy"), (1, "there and back"), (3, "fluxes"), (2, "staggered"), (2, "colours")),
        )
        self.reach = dice.weighted((12, 1), (4, 2), (1, 4), (1, FURTHEST_TAP))
        self.axes = inventory.axes("m", self.lengths(rank), dice.weighted((6, "int"), (1, "long")))
        periodic = self.scheme != "colours" and dice.chance(0.25)
        self.wraps = [periodic and dice.chance(0.7) for _ in self.axes]
        self.spelling = dice.weighted((3, "remainder"), (3, "choice"), (1, "product"), (1.5, "mask"))
        self.layouts = self.choose_layouts()
        self.is_complex = self.members("u")[0].is_complex
        self.measures = self.scheme != "colours" and dice.chance(0.15)

    def lengths(self, rank: int) -> list[int]:
        """One axis is often longer than a tile."""
        dice, least = self.dice, 2 * self.reach + 5
        lengths = [dice.randint(least, least + 5) for _ in range(rank)]
        axis = dice.weighted((1, 0), (1, rank - 2), (2, rank - 1))
        longest = MOST_CELLS * lengths[axis] // math.prod(lengths)
        lengths[axis] = max(least, min(longest, dice.choice([16, 32, 45, 64, 77] if rank == 3 else [32, 150, 640])))
        return lengths

    def choose_layouts(self) -> dict[str, Layout]:
        dice, inventory = self.dice, self.inventory
        stays = self.scheme in ("copy", "there and back", "fluxes", "staggered", "colours")
        plain: type[Layout] = dice.weighted(
            *((4, storage.Flat), (3, storage.Rows), (2, Static), (3 * stays, storage.Declared)),
            *((1, storage.TableOverBlock), (1, storage.Shifted)),
        )
        real = dice.choice(["float", "double"])
        kind: type[Layout] = dice.weighted((8, plain), (1, Pairs), (0.4, storage.Records))
        is_complex = kind is plain and not any(map(is_cxx, inventory.files)) and dice.chance(0.12)
        element = real + " _Complex" * is_complex
        layouts = dict.fromkeys("uvwfg", inventory.add_kind(kind("", element, self.axes)))
        layouts["c"] = inventory.add_kind(plain("", dice.choice([real, "float"]), self.axes))
        layouts["kind"] = inventory.add_kind(plain("", dice.choice(["unsigned char", "int"]), self.axes))
        return layouts

    def write(self) -> Function:
        dice = self.dice
        nests, handing_on = self.step()
        if dice.chance(0.3):
            parameters = {name: layout.parameter(name) for name, layout in self.layouts.items()} | {"step": "int step"}
            nests = [call(self.inventory.define("advance", parameters, nests), {name: name for name in parameters})]
        steps = [Node(f"gain = 0.5 + step / {dice.choice([1, 1, 12])} * 0.01;"), *nests, *handing_on]
        if self.measures:
            steps = [Node("change = tallied = 0;"), *steps, Node("mix(change); mix(tallied);")]
        for _ in range(dice.weighted((3, 0), (3, 1), (1, 2))):
            steps.insert(dice.choice([0, len(steps)]), block(f"if ({self.seldom()})", [self.interlude()]))
        count = dice.randint(5, 8) if self.measures else dice.randint(20, 36)
        body = [block(f"for (int step = 0; step < {count}; step++)", steps)]
        body += [Node(show(name, layout), owner=name) for name, layout in self.layouts.items()]
        for name, layout in self.layouts.items():
            # Equal seeds give two arrays equal walls.
            body = with_local(name, layout, make(name, layout, str(dice.choice([1, 1, 4, 9, 16]))), body)
        return self.inventory.define("solve", {}, body)

    def seldom(self) -> str:
        period = self.dice.randint(10, 19)
        return f"step % {period} == {self.dice.randrange(period)}"

    def interlude(self) -> Node:
        dice = self.dice
        array = dice.choice(self.members(dice.choice("uuvvfc")))
        subscripts = [str(dice.choice([0, axis.value // 2, axis.value - 1])) for axis in self.axes]
        last = self.axes[-1]
        wall = Node(f"{array.cell([*subscripts[:-1], last.counter])} = 0.01 * step;")
        return dice.weighted(
            (3, Node(f"mix({self.real(array.cell(subscripts))});")),
            (1, Node(f"{array.cell(subscripts)} += 0.25;")),
            (1, Node(f"lookup[{dice.randrange(40)}] += 0.125;")),
            (1, block(f"for (int {last.counter} = 0; {last.counter} < {last.text}; {last.counter}++)", [wall])),
        )

    def step(self) -> tuple[list[Node], list[Node]]:
        """Its nests, and what hands their arrays on to the next step."""
        dice, scheme, nest = self.dice, self.scheme, self.nest
        if scheme == "swap":
            return [nest(("v", "u", dice.choice(["", "u"])), last=True)], self.swaps("uv")
        if scheme == "leapfrog":
            return [nest(("v", "u", "v"), last=True)], self.swaps("uv")
        if scheme == "rotation":
            return [nest(("w", "u", "v"), last=True)], self.swaps("vu", "uw")
        if scheme == "pairs":
            return [nest(("v", "u", "f"), ("g", "f", "u"), last=True)], self.swaps("uv", "fg")
        if scheme == "two stages":
            return [nest(("f", "u", "")), nest(("v", "f", "u"), last=True)], self.swaps("uv")
        if scheme == "copy":
            return [nest(("v", "u", "")), nest(("u", "", "v"), last=True)], []
        if scheme == "there and back":
            return [nest(("v", "u", "")), nest(("u", "v", ""), last=True)], []
        if scheme == "staggered":
            return [nest(("v", "u", "v")), nest(("u", "v", "u"), last=True)], []
        if scheme == "fluxes":
            if dice.chance(0.5):
                return [nest(("f", "u", "")), nest(("u", "f", "u"), last=True)], []
            return [nest(("f", "u", "")), nest(("g", dice.choice("uf"), "")), nest(("u", "fg", "u"), last=True)], []
        forms = [
            [block("for (int colour = 0; colour < 2; colour++)", [self.coloured("colour")])],
            [self.coloured("0"), self.coloured("1")],
            [self.coloured("step")],
        ]
        return dice.choice(forms), []

    def swaps(self, *pairs: str) -> list[Node]:
        nodes = [Node(self.layouts["u"].swap(pair[0], pair[1])) for pair in pairs]
        return [block(f"if (!({self.seldom()}))", nodes)] if self.dice.chance(0.2) else nodes

    def members(self, name: str) -> list[Array]:
        return [array for array in arrays_in(name, self.layouts[name]) if array.member != ".tag"]

    def real(self, value: str) -> str:
        return f"creal({value})" if self.is_complex else value

    def begin(self, may_shift: bool) -> Sweep:
        shifts = may_shift and self.dice.chance(0.2)
        shift = [self.dice.randint(-2, 2) * (shifts and not wraps) for wraps in self.wraps]
        return Sweep(shift, [0] * len(shift), [0] * len(shift))

    def nest(self, *updates: tuple[str, str, str], last: bool = False) -> Node:
        """Each update names its target, the arrays that it taps, and one whose own cell it takes."""
        dice, sweep = self.dice, self.begin(may_shift=True)
        body = [
            self.guarded(sweep, self.cell(sweep, target), self.value(sweep, target, sources, own), sources or own)
            for name, sources, own in updates
            for target in dice.some(self.members(name), 2, 2)
        ]
        if last and self.measures:
            body.append(self.measure(sweep, updates[0][0]))
        if dice.chance(0.08):
            body.insert(0, Node(f"if ({self.cell(sweep, self.members('kind')[0])} < 6) continue;"))
        return self.loops(sweep, body, stride=dice.weighted((20, 1), (1, 2)))

    def coloured(self, colour: str) -> Node:
        """Updates the cells of one colour in place, from those of the other."""
        dice, sweep = self.dice, self.begin(may_shift=False)
        target = self.members("u")[0]
        offsets = [self.along(axis, by) for axis in range(len(self.axes)) for by in (-1, 1)]
        value = f"0.4f * {self.cell(sweep, target)} + {self.mean(sweep, [target], dice.some(offsets, 3, 6))}"
        body = [self.guarded(sweep, self.cell(sweep, target), self.varied(sweep, value, "c"), "u")]
        parity = " + ".join([*(axis.counter for axis in self.axes[:-1]), colour])
        return self.loops(sweep, body, 2, dice.choice([f" + ({parity}) % 2", f" + (({parity}) & 1)"]))

    def loops(self, sweep: Sweep, body: list[Node], stride: int, late_start: str = "") -> Node:
        """Over the cells whose taps lie within the grid, or a few less."""
        dice = self.dice
        nodes = [*sweep.temporaries, *body]
        for at, axis in reversed(list(enumerate(self.axes))):
            first, spared = 0, 0
            if not self.wraps[at] or dice.chance(0.03):
                first, spared = (
                    dice.weighted((4, reach), (4, self.reach), (1, reach + 1))
                    for reach in (sweep.before[at], sweep.after[at])
                )
            start, limit = str(first - sweep.shift[at]), plus(axis.text, -spared - sweep.shift[at])
            limit += " - step / 17" * dice.chance(0.03)
            advance = f"{axis.counter}++"
            if at == len(self.axes) - 1 and stride > 1:
                start, advance = start + late_start, f"{axis.counter} += {stride}"
            nodes = [block(f"for (int {axis.counter} = {start}; {axis.counter} < {limit}; {advance})", nodes)]
        return marked(nodes)

    def along(self, axis: int, by: int | str) -> Offset:
        return tuple(by if at == axis else 0 for at in range(len(self.axes)))

    def cell(self, sweep: Sweep, array: Array, offset: Offset = ()) -> str:
        return array.cell([self.subscript(sweep, at, by) for at, by in enumerate(offset or self.along(0, 0))])

    def subscript(self, sweep: Sweep, at: int, by: int | str) -> str:
        dice, axis = self.dice, self.axes[at]
        index, size = plus(plus(axis.counter, sweep.shift[at]), by), axis.text
        if not (self.wraps[at] and by):
            sweep.before[at] = max(sweep.before[at], -by if isinstance(by, int) else self.reach)
            sweep.after[at] = max(sweep.after[at], by if isinstance(by, int) else self.reach)
            return index
        spellings = {
            "remainder": f"({index} + {size}) % {size}",
            "choice": f"({index} < 0 ? {index} + {size} : {index} >= {size} ? {index} - {size} : {index})",
            "product": f"({index} + {size} * (({index} < 0) - ({index} >= {size})))",
            "mask": f"(({index}) & ({size} - 1))",
        }
        # A mask goes round only at powers of two, which the launch must find out.
        misses = self.spelling == "mask" and axis.value.bit_count() > 1 and dice.chance(0.95)
        spelled = spellings["remainder" if misses else self.spelling]
        if isinstance(by, str) or dice.chance(0.6):
            return spelled
        name = dice.fresh("next")
        sweep.temporaries.append(needed(f"int {name} = {spelled};"))
        return name

    def offsets(self) -> list[Offset]:
        dice, reach, rank = self.dice, self.reach, len(self.axes)
        star = [self.along(axis, side * dice.randint(1, reach)) for axis in range(rank) for side in (-1, 1)]
        scattered: list[Offset] = [tuple(dice.randint(-reach, reach) for _ in range(rank)) for _ in range(5)]
        return dice.weighted((4, [(), *star]), (1, dice.some(star, 2, 4)), (1, scattered), (2, star + scattered[:2]))

    def mean(self, sweep: Sweep, arrays: list[Array], offsets: list[Offset]) -> str:
        """Its weights differ, so that a tap at the wrong cell shows."""
        return " + ".join(
            f"{self.dice.uniform(0.3, 0.9) / len(offsets):.3f}f * {self.cell(sweep, self.dice.choice(arrays), offset)}"
            for offset in offsets
        )

    def value(self, sweep: Sweep, target: Array, sources: str, own: str) -> str:
        dice = self.dice
        kept = self.cell(sweep, Array(own, self.layouts[own], target.member)) if own else ""
        if not sources:
            return kept
        arrays = [array for name in sources for array in self.members(name)]
        text = self.mean(sweep, arrays, self.offsets())
        if dice.chance(0.2):
            name, reach = dice.fresh("sum"), self.reach
            tap = self.cell(sweep, arrays[0], self.along(dice.randrange(len(self.axes)), "m"))
            loop = f"for (int m = -{reach}; m <= {reach}; m++) {name} += lookup[m + {reach}] * {tap};"
            sweep.temporaries += [needed(f"{target.element} {name} = 0;"), Node(loop)]
            text += f" + {0.1 / reach:.3f}f * {name}"
        text = self.varied(sweep, text, sources[0])
        return f"{text} {dice.choice('+-')} 0.4f * {kept}" if own else text

    def varied(self, sweep: Sweep, text: str, source: str) -> str:
        """With coefficients, lookups and scalars."""
        dice = self.dice
        c, kind, own = (self.cell(sweep, self.members(name)[0]) for name in ("c", "kind", source))
        counter = dice.choice(self.axes).counter
        for _ in range(dice.weighted((2, 0), (3, 1), (1, 2))):
            text = dice.weighted(
                (3, f"0.5f * {c} * ({text})"),
                (2, f"gain * ({text})"),
                (2, f"{text} + 0.01f * {dice.choice(['step', counter])}"),
                (2, f"0.4f * lookup[{dice.choice([kind, f'({kind} + step) % 41', self.index_from(own)])}] * ({text})"),
                (2, f"{text} + 0.1f * lookup[{dice.choice(['3', 'step / 15', f'({counter} + step + 2) % 7'])}]"),
                (1, f"({c} > 0 ? {text} : 0.9f * {own})"),
                (1, f"({text}) / (3 + {c})"),
                (6 * self.is_complex, f"(0.8f + 0.5f * _Complex_I) * ({text})"),
            )
        return text

    def index_from(self, value: str) -> str:
        return f"(int)(4 * clamp({self.real(value)}) + 200)"

    def guarded(self, sweep: Sweep, target: str, value: str, source: str) -> Node:
        """Which cells it stores to may be the same in each step, or depend on a scalar or on the field."""
        dice = self.dice
        if dice.chance(0.65):
            return Node(f"{target} = {value};")
        kind, own = (self.cell(sweep, self.members(name)[0]) for name in ("kind", source[0]))
        condition = dice.weighted(
            (3, f"{kind} % 4"),
            (1, f"lookup[{kind}] > -1"),
            (1, f"({' + '.join(axis.counter for axis in self.axes)}) % 5"),
            (2, dice.choice([f"{kind} > 40 * gain - 15", f"({kind} + step) % 3"])),
            (2, f"{self.real(own)} > 0"),
            (1, f"lookup[{self.index_from(own)}] > 0"),
        )
        otherwise = f" else {target} = 0.25f * {own};" * dice.chance(0.2)
        return Node(f"if ({condition}) {target} = {value};{otherwise}")

    def measure(self, sweep: Sweep, name: str) -> Node:
        """A coefficient has few distinct values, so that its extrema tie."""
        dice = self.dice
        new, c = (self.cell(sweep, self.members(each)[0]) for each in (name, "c"))
        value = dice.choice([self.real(new), c])
        place = " + ".join(f"{1000**at} * {axis.counter}" for at, axis in enumerate(self.axes))
        forms = [
            f"{{ double gap = fabs({value}); if (gap > change) change = gap; }}",
            f"change = fmin(change, {value});",
            f"if ({value} {dice.choice(['>', '>=', '<'])} change) {{ change = {value}; tallied = {place}; }}",
            f"if ({value} > 0.5) tallied = {place};",
            f"tallied += {value} > 0;",
        ]
        return Node(dice.choice(forms))


def stencil_program(inventory: Inventory) -> Program:
    solve = TimeLoop(inventory).write()
    body = [*inventory.setup, call(solve, {}), needed('printf("end %lx\\n", hash);'), needed("return argv == 0;")]
    main = Function("main", "int", {"argc": "int argc", "argv": "char **argv"}, body, inventory.files[0])
    return Program(inventory.definitions, [*inventory.functions, main])
