"""A time loop round stencils, as solvers write it, with a few statements that spoil its regularity.

These are the shapes on which the translator turns copies into swaps, takes several steps in a time tile,
indexes the values of coefficients, and stores structs member by member.
"""

import itertools
from collections.abc import Callable
from dataclasses import replace

import storage
from expressions import Scope
from host import host_statement, in_some_steps, probe, rearrangement
from inventory import Inventory, make, show, with_local
from loops import Box, Side, Style, fill_loops, related_box
from program import Function, Node, block, call, marked, needed
from storage import Array, arrays_in
from terms import constant, extent

MOST_CELLS = 9000
MOST_STEPS = 18


class Solver:
    """`u` is the field, `v` the second field, `c` a coefficient and `f` a source. `change` is a maximum."""

    def __init__(self, inventory: Inventory, name: str) -> None:
        self.inventory, self.name = inventory, name
        self.dice = dice = inventory.dice
        self.axes = inventory.wide_axes(name + "_n", dice.weighted((1, 1), (4, 2), (5, 3)), MOST_CELLS)
        self.layout = inventory.layout(dice.choice(["double", "float"]), self.axes, structs=3)
        other = inventory.layout(dice.choice(["double", "float", "int", "unsigned char"]), self.axes, structs=0)
        self.layouts = {"u": self.layout, "v": self.layout, "f": self.layout}
        self.layouts["c"] = dice.weighted((3, self.layout), (1, other))
        self.scope = inventory.scope(self.layouts).with_integer("step")
        self.style = replace(Style.random(dice), shared=False, regular=True)
        self.radius = dice.weighted((5, 1), (1, 2))
        self.whole = [Side(axis, constant(0), extent(axis)) for axis in self.axes]
        self.interior = [Side(axis, constant(self.radius), extent(axis).plus(-self.radius)) for axis in self.axes]
        self.in_functions = dice.chance(0.35)
        self.converges = dice.chance(0.3)

    def write(self) -> Function:
        dice = self.dice
        steps = self.step()
        for _ in range(dice.weighted((3, 0), (4, 1), (2, 2), (1, 4))):
            interlude = self.interlude()
            steps.insert(dice.randint(0, len(steps)), in_some_steps(dice, interlude) if dice.chance(0.6) else interlude)
        body = [
            *[needed("double change = 0;")] * (not self.in_functions),
            needed(f"double trace[{MOST_STEPS}] = {{0}};", "trace"),
            *self.time_loop(steps),
            Node(f'for (int s = 0; s < {MOST_STEPS}; s++) mix(trace[s]);\nprintf("%lx\\n", hash);', owner="trace"),
        ]
        for name, layout in self.layouts.items():
            if name == "u" or dice.chance(0.4):
                body.append(Node(show(name, layout), owner=name))
        for name, making in self.makings().items():
            body = with_local(name, self.layouts[name], making, body)
        return self.inventory.define(self.name, {"t": "int t"}, body)

    def makings(self) -> dict[str, str]:
        """Equal seeds give the two fields equal walls. An index of one byte tells 256 values apart."""
        dice = self.dice
        period = dice.choice([1, 2, 3, 41, 255, 256, 257, 5003])
        return {
            "u": make("u", self.layout, "t + 1"),
            "v": make("v", self.layout, dice.weighted((3, "t + 1"), (1, "1"), (1, "t + 2"))),
            "c": make("c", self.layouts["c"], "2 * t + 4", period, 4 / period),
            "f": make("f", self.layout, "t + 8", dice.choice([1, 2, 41, 5003]), 0.001),
        }

    def time_loop(self, steps: list[Node]) -> list[Node]:
        dice = self.dice
        count = f"{dice.randint(3, MOST_STEPS - 2)}{dice.choice(['', ' + zero', ' + t'])}"
        if not self.converges:
            return [block(f"for (int step = 0; step < {count}; step++)", steps)]
        goes_on = f"change > {dice.choice([0.02, 0.1, 0.4])}"
        steps = [needed("change = 0;"), *steps]
        loops = [
            Node(f"for (; step < {count}; step++) {{", steps, f"  if (!({goes_on})) break;\n}}"),
            Node(f"change = 1;\nwhile ({goes_on} && step < {count}) {{", steps, "  step++;\n}"),
            Node("do {", steps, f"}} while (++step < {count} && {goes_on});"),
        ]
        return [needed("int step = 0;"), dice.choice(loops), probe("step + change")]

    def step(self) -> list[Node]:
        dice = self.dice
        kind = dice.weighted((5, "copy"), (4 * self.layout.swappable, "swap"), (1.5, "back"), (3, "leapfrog"))
        if kind == "leapfrog":
            return [self.stencil("v", "u", in_place=True), self.stencil("u", "v", in_place=True, measures=True)]
        measured_in = dice.choice(["stencil", "own nest", *["copy"] * (kind == "copy")])
        nodes = [self.stencil("v", "u", in_place=dice.chance(0.12), measures=measured_in == "stencil")]
        if self.converges and measured_in == "own nest":
            nodes.append(self.nest(self.interior, self.measure))
        if kind == "copy":
            return [*nodes, self.copy(measures=measured_in == "copy")]
        return [*nodes, Node(self.layout.swap("u", "v")) if kind == "swap" else self.stencil("u", "v")]

    def members(self, name: str) -> list[Array]:
        return [array for array in arrays_in(name, self.layouts[name]) if array.is_real] or [
            Array(name, self.layouts[name])
        ]

    def nest(self, box: Box, fill: Callable[[Scope], list[Node]]) -> Node:
        """Where it is a function of its own, the coefficient may be one of the fields."""
        nest = marked(fill_loops(self.scope, box, self.style, fill))
        if not self.in_functions:
            return nest
        parameters = {name: layout.parameter(name) for name, layout in self.layouts.items()} | {"step": "int step"}
        callee = self.inventory.define(f"{self.name}_part{len(self.inventory.functions)}", parameters, [nest])
        arguments = {name: name for name in parameters}
        if self.layouts["c"] == self.layout and self.dice.chance(0.2):
            arguments["c"] = self.dice.choice("uv")
        return call(callee, arguments)

    def offsets(self) -> list[tuple[int, ...]]:
        every = list(itertools.product(range(-self.radius, self.radius + 1), repeat=len(self.axes)))
        star = [offset for offset in every if sum(distance != 0 for distance in offset) <= 1]
        return self.dice.weighted((3, star), (1, self.dice.some(star, 1, 4)), (1, self.dice.some(every, 2, 7)))

    def cell_at(self, scope: Scope, array: Array, offset: tuple[int, ...]) -> str:
        moved = [(scope.own(axis).plus(distance), axis) for axis, distance in zip(self.axes, offset)]
        return array.cell([(index if index.fits(axis) else scope.own(axis)).text for index, axis in moved])

    def stencil(self, into: str, source: str, in_place: bool = False, measures: bool = False) -> Node:
        dice = self.dice

        def update(scope: Scope, target: Array) -> Node:
            offsets = self.offsets()
            cells = [self.cell_at(scope, dice.choice(self.members(source)), offset) for offset in offsets]
            c, f = (scope.own_cell(dice.choice(self.members(name))) for name in "cf")
            text = f"{0.9 / len(cells):.3f}{dice.choice(['', 'f'])} * ({' + '.join(cells)})"
            text = dice.weighted(
                (5, text),
                (4, f"0.4f * {c} * {text}"),
                (2, f"{text} + {f}"),
                (1, f"({text} - {f}) / (3 + {c})"),
                (1, f"({c} > 0 ? {text} : {scope.own_cell(self.members(source)[0])})"),
                (1, f"{text} + 0.1 * {self.cell_at(scope, self.members('c')[0], dice.choice(offsets))}"),
                (1, f"{text} + 0.01 * {dice.choice(['step', 'gain', scope.counter()])}"),
            )
            own = scope.own_cell(target)
            return Node(f"{own} = {f'0.3f * {c} * {own} - ' * in_place}{text};")

        def fill(scope: Scope) -> list[Node]:
            stores = [update(scope, target) for target in dice.some(self.members(into), 2, 6)]
            return stores + self.measure(scope) * (measures and self.converges)

        return self.nest(self.interior if dice.chance(0.85) else related_box(dice, self.interior), fill)

    def measure(self, scope: Scope) -> list[Node]:
        gap = f"fabs({scope.own_cell(self.members('v')[0])} - {scope.own_cell(self.members('u')[0])})"
        return [Node(self.dice.choice([f"change = fmax(change, {gap});", f"if ({gap} > change) change = {gap};"]))]

    def copy(self, measures: bool) -> Node:
        dice, layout = self.dice, self.layout
        measures = measures and self.converges
        if (whole := layout.copy("u", "v")) and not measures and dice.chance(0.3):
            return Node(whole)

        def fill(scope: Scope) -> list[Node]:
            pairs = [(Array("u", layout), Array("v", layout))]
            if dice.chance(0.5):
                pairs = list(zip(self.members("u"), self.members("v")))
            copies = [Node(f"{scope.own_cell(u)} = {scope.own_cell(v)};") for u, v in pairs]
            return self.measure(scope) * measures + copies

        return self.nest(dice.weighted((6, self.interior), (2, self.whole), (1, related_box(dice, self.whole))), fill)

    def interlude(self) -> Node:
        dice = self.dice
        array = dice.choice(self.members(dice.choice("uuvvcf")))
        cell = array.cell([self.scope.fixed(axis).text for axis in self.axes])
        is_uniform = isinstance(self.layout, storage.Populations)
        kind: Callable[[], Node] = dice.weighted(
            (3, lambda: probe(cell)),
            (2, lambda: Node(f"trace[step] = {cell};")),
            (3, lambda: Node(f"{cell} {dice.choice(['=', '+='])} {dice.choice(['1', '0.25 * step', '-0.0'])};")),
            (4, lambda: host_statement(self.scope)),
            (1, lambda: rearrangement(dice, self.layouts)),
            (3, self.wall),
            (3, self.rewrite),
            (1.5, self.normalization),
            (8 * is_uniform, self.flat_view),
        )
        return kind()

    def wall(self) -> Node:
        """Sets one face of a field from the cells next to it, from those opposite, or from the step."""
        dice = self.dice
        array, at = dice.choice(self.members(dice.choice("uv"))), dice.randrange(len(self.axes))
        axis = self.axes[at]
        face = Side(axis, dice.choice([constant(0), extent(axis).plus(-1)]), None)

        def fill(scope: Scope) -> list[Node]:
            inner = replace(scope, position=scope.position | {axis: dice.choice([constant(1), extent(axis).plus(-2)])})
            return [Node(f"{scope.own_cell(array)} = {dice.choice([inner.own_cell(array), '0.5', '0.1 * step'])};")]

        return self.nest([*self.whole[:at], face, *self.whole[at + 1 :]], fill)

    def rewrite(self) -> Node:
        """Of an array that the stencils only read."""
        array = self.dice.choice(self.members(self.dice.choice("ccf")))

        def fill(scope: Scope) -> list[Node]:
            field = scope.own_cell(self.members("u")[0])
            value = self.dice.choice([f"{field} > 0", "step % 3", f"fabs(clamp({field})) / 25"])
            return [Node(f"{scope.own_cell(array)} = {value};")]

        return self.nest(related_box(self.dice, self.whole), fill)

    def normalization(self) -> Node:
        """A reduction, and a nest that uses its result."""
        array = self.members(self.dice.choice("uv"))[0]
        find = self.nest(self.whole, lambda at: [Node(f"change = fmax(change, fabs({at.own_cell(array)}));")])
        scale = self.nest(self.interior, lambda at: [Node(f"{at.own_cell(array)} /= 0.5 + change;")])
        return block("", [Node("change = 0;"), find, scale])

    def flat_view(self) -> Node:
        """The members of all structs as one row."""
        dice, layout = self.dice, self.layout
        cells = f"(({layout.element} *){dice.choice('uv')})"
        count = f"{len(layout.members)} * {layout.cells()}"
        loop = f"for (int m = {dice.randrange(3)}; m < {count}; m += {dice.randint(1, 3)})"
        return marked([block(loop, [Node(f"{cells}[m] = 0.9 * {cells}[m] + m % 5 * 0.01;")])])
