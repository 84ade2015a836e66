"""The kinds of nest, each near one of the conditions on which the translator's plans depend."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from expressions import Scope
from features import Feature
from helpers import STOPPED
from loops import Box, Side, Style, fill_loops, open_loop, open_loops
from program import Node, block, marked, needed
from storage import Array, Axis, Flat
from terms import Index, constant, extent

# What nests leave their results in, by type. Each function declares them, and prints them at its end.
RESULTS = {
    "total": "long",
    "count": "int",
    "bits": "unsigned",
    "sum": "double",
    "peak": "double",
    "least": "int",
    "where": "int",
    "last": "int",
    "kept": "double",
}


@dataclass
class NestWriter:
    scope: Scope
    box: Box
    style: Style
    # The arrays to write. They have the box's axes.
    targets: list[Array]
    # Whether sums of reals keep their order. If not, their terms are whole numbers.
    ordered_sums: bool

    def write(self) -> Node:
        has = self.scope.has
        usual = 100 if self.style.regular else 6
        kind: Callable[[], list[Node]] = self.scope.dice.weighted(
            (usual, self.elementwise),
            (0.5 + usual * has(Feature.HALVES), self.halves),
            (usual * 3 * has(Feature.PLANES), self.planes),
            (usual * 0.3 * has(Feature.LAMBDAS), self.in_lambda),
            (usual * 0.3 * has(Feature.POINTERS), self.bytewise),
            (3, self.reduction),
            (1.5, self.recurrence),
            (1.5, self.line_sums),
            (1 + usual * 0.4 * has(Feature.HALVES), self.imperfect),
            (1, self.privatised_array),
            (1.5, self.scatter),
            (1, self.repeated),
            (1, self.walked),
            (0.4, self.search),
            (usual * 0.15 * has(Feature.CHECKS), self.first_match),
        )
        return marked(kind())

    def loops(
        self, fill: Callable[[Scope], list[Node]], box: Box | None = None, scope: Scope | None = None
    ) -> list[Node]:
        return fill_loops(scope or self.scope, self.box if box is None else box, self.style, fill)

    def target(self) -> Array:
        return self.scope.dice.choice(self.targets)

    def store(self, scope: Scope) -> Node:
        dice, array = scope.dice, self.target()
        cell = scope.other_cell(array) if dice.chance(scope.daring) else scope.own_cell(array)
        if dice.chance(0.1):
            return Node(f"{cell} = {scope.load(array.is_real)};" if array.is_real else f"{cell}++;")
        return Node(f"{cell} {dice.weighted((6, '='), (2, '+='), (1, '-='))} {scope.value(array.is_real)};")

    def statements(self, scope: Scope) -> list[Node]:
        dice = scope.dice
        body: list[Node] = []
        if dice.chance(0.3):
            is_real = dice.chance(0.6)
            private, shared = ("x", "kept") if is_real else ("m", "last")
            name = shared if dice.chance(0.05 if self.style.regular else 0.5) else private
            declaration = (
                "" if name in RESULTS else dice.choice(["double ", "float "] if is_real else ["int ", "short "])
            )
            body.append(Node(f"{declaration}{name} = {scope.value(is_real)};"))
            scope = scope.with_variable(name, is_real)
            if dice.chance(0.3):
                body.append(Node(f"if ({scope.condition()}) {name} = {scope.value(is_real)};"))
        for _ in range(dice.weighted((5, 1), (2, 2), (1, 3))):
            if dice.chance(0.8):
                body.append(self.store(scope))
            elif dice.chance(0.5):
                body.append(block(f"if ({scope.condition()})", [self.store(scope)]))
            else:
                body.append(Node(f"if ({scope.condition()}) {self.store(scope).head}\nelse {self.store(scope).head}"))
        if scope.has(Feature.CHECKS) and dice.chance(0.6):
            test = dice.choice([check, warning])
            body.insert(dice.choice([0, len(body)]), test(replace(scope, reals=["gain"], integers=["mode"])))
        return body

    def elementwise(self) -> list[Node]:
        outermost, body, scope = open_loops(self.scope, self.box, self.style)
        if scope.dice.chance(0.08) and outermost and all_are_for_loops(outermost):
            body.append(Node(f"if ({scope.condition()}) continue;"))
        body += self.statements(scope)
        return outermost

    def addend(self, scope: Scope) -> str:
        return scope.real() if self.ordered_sums and scope.dice.chance(0.3) else f"floor(clamp({scope.term()} * 8))"

    def update(self, scope: Scope) -> Node:
        dice, real, small = scope.dice, scope.term(), scope.small()
        place = " + ".join(f"{16**at} * {counter.text}" for at, counter in enumerate(scope.counters)) or "1"
        above, below = dice.choice([">", ">="]), dice.choice(["<", "<="])
        text = dice.choice(
            [
                f"total += {scope.integer()};",
                f"total = total - {small} + 1;",
                f"*tally += {small};",
                "count++;",
                f"bits {dice.choice('^|&+*')}= {small} * 2u + 1;",
                f"sum += {self.addend(scope)};",
                f"peak = fmax(peak, {real});",
                f"{{ double v = {real}; if (v {above} peak) {{ peak = v; where = {place}; }} }}",
                f"{{ int v = {small}; if (v {below} least) {{ least = v; where = {place}; }} }}",
                f"{{ int v = {small}; least = least {below} v ? least : v; }}",
                f"last = {dice.choice([place, small])};",
                f"kept = {real};",
            ]
        )
        return Node(f"if ({scope.condition()}) {text}" if dice.chance(0.3) else text)

    def reduction(self) -> list[Node]:
        def fill(scope: Scope) -> list[Node]:
            updates = [self.update(scope) for _ in range(scope.dice.randint(1, 2))]
            return updates + [self.store(scope)] * scope.dice.chance(0.4)

        return self.loops(fill)

    def recurrence(self) -> list[Node]:
        """Reads what it writes, a few cells away."""
        array = self.target()

        def fill(scope: Scope) -> list[Node]:
            terms = " + ".join(scope.other_cell(array) for _ in range(scope.dice.randint(1, 3)))
            value = f"0.3 * ({terms}) + {scope.term()}" if array.is_real else f"({terms}) % 89 + 1"
            return [Node(f"{scope.own_cell(array)} = {value};")]

        return self.loops(fill)

    def inner_loop(self, scope: Scope, fill: Callable[[Scope], list[Node]]) -> Node:
        axis = scope.dice.choice([Axis("3", 3, ""), *self.target().layout.axes])
        loop, counter = open_loop(scope, Side(axis, constant(0), extent(axis)), self.style, "q")
        loop.body += fill(scope.within(axis, counter))
        return loop

    def line_sums(self) -> list[Node]:
        def fill(scope: Scope) -> list[Node]:
            array = self.target()
            cell = scope.own_cell(array)
            into = scope.dice.choice(["line", cell])

            def add(inner: Scope) -> list[Node]:
                reading = replace(inner, arrays=[each for each in inner.arrays if each.name not in inner.written])
                return [Node(f"{into} += {self.addend(reading) if array.is_real else reading.small()};")]

            scaled = f"{cell} = {into} * 0.01;" if array.is_real else f"{cell} = {into} % 97;"
            start = f"{'double' if array.is_real else 'int'} line = 0;" if into == "line" else f"{cell} /= 2;"
            return [needed(start), self.inner_loop(scope, add), Node(scaled)]

        return self.loops(fill)

    def imperfect(self) -> list[Node]:
        def fill(scope: Scope) -> list[Node]:
            parts = [block("", self.loops(self.statements, self.box[-1:], scope)) for _ in range(2)]
            parts.insert(scope.dice.randrange(3), self.store(scope) if scope.dice.chance(0.5) else self.update(scope))
            return parts

        return self.loops(fill, self.box[:-1])

    def halves(self) -> list[Node]:
        """Inner loops that write different arrays, by either counter or both. Cut apart, they differ in threads."""
        dice = self.scope.dice
        outer = dice.choice(self.target().layout.axes)
        inner = dice.choice([outer, dice.choice(self.target().layout.axes)])
        names = dice.some(sorted({array.name for array in self.scope.arrays}), 2, 3)
        others = [array for array in self.scope.arrays if array.name not in names]
        scope = replace(self.scope, arrays=others, written=frozenset(names))
        nest, row = open_loop(scope, Side(outer, constant(0), extent(outer)), self.style, "i")
        for name in names:
            array = dice.choice([array for array in self.scope.arrays if array.name == name])
            loop, column = open_loop(scope, Side(inner, constant(0), extent(inner)), self.style, "j")
            inside = scope.within(None, row).within(None, column)
            counters = dice.weighted((2, [row]), (2, [column]), (1, [row, column]), (1, [column, row]))
            subscripts = [inside.fixed(axis).text for axis in array.layout.axes]
            for counter, (at, axis) in zip(counters, dice.sample(list(enumerate(array.layout.axes)), len(subscripts))):
                subscripts[at] = counter.text if counter.fits(axis) else subscripts[at]
            cell, value = array.cell(subscripts), self.addend(inside) if array.is_real else inside.small()
            updates = [f"{cell} += {value};", f"if ({inside.condition()}) {cell} = {value} + {inside.counter()};"]
            loop.body.append(Node(dice.choice(updates)))
            nest.body.append(loop)
        return [nest]

    def in_lambda(self) -> list[Node]:
        """The outermost loop is in a template, which takes the rest as a lambda."""
        side, *others = self.box
        if not side.end:
            return self.elementwise()
        counter = Index("r", 0, side.axis.value - 1)
        body = self.loops(self.statements, others, self.scope.within(side.axis, counter))
        parameter = self.scope.dice.choice(["int", "long", "auto"])
        return [Node(f"for_range({side.start.text}, {side.end.text}, [&]({parameter} r) {{", body, "});")]

    def bytewise(self) -> list[Node]:
        """Changes the lowest byte of each cell in a row."""
        array, scope = self.target(), self.scope
        if array.member:
            return self.elementwise()
        *others, last = array.layout.axes
        first = "&" + array.cell([*(scope.fixed(axis).text for axis in others), "0"])
        pointer = scope.dice.choice(
            [
                f"unsigned char *raw = (unsigned char *){first};",
                f"union {{ {array.element} *cells; unsigned char *raw; }} both = {{{first}}};\n"
                "unsigned char *raw = both.raw;",
            ]
        )
        loop, counter = open_loop(scope, Side(last, constant(0), extent(last)), self.style, "c")
        loop.body.append(Node(f"raw[{counter.text} * sizeof({array.element})] ^= {counter.text} % 3 + 1;"))
        return [needed(pointer), marked([loop])]

    def privatised_array(self) -> list[Node]:
        """Fills `work`, maybe not all of it, then reads it."""

        def fill(scope: Scope) -> list[Node]:
            dice = scope.dice
            name = dice.choice(["work", "spare", "own"])
            test = f"if ({scope.condition()}) " if dice.chance(0.15) else ""
            value = scope.within(None, Index("slot", 0, 3)).real()
            array = self.target()
            use = f"{name}[{dice.choice(['0', '3', scope.counter() + ' % 4', '4'])}] - {name}[{dice.randrange(4)}]"
            return [
                *[needed("double own[5] = {1};")] * (name == "own"),
                Node(f"for (int slot = 0; slot < 4; slot++) {test}{name}[slot] = {value};"),
                Node(f"{scope.own_cell(array)} = {use if array.is_real else f'(int)clamp({use})'};"),
            ]

        return self.loops(fill)

    def planes(self) -> list[Node]:
        """Each iteration fills a plane of another array, maybe not all of it, and then reads it."""
        dice, array = self.scope.dice, self.target()
        first, *rest = array.layout.axes
        spare = [each for each in self.scope.arrays if each.name != array.name and each.layout.axes == (first, *rest)]
        if not rest or not spare:
            return self.elementwise()
        work, plane = dice.choice(spare), self.scope.fixed(first).text
        others = [each for each in self.scope.arrays if each.name != work.name]
        whole = [Side(axis, constant(0), extent(axis)) for axis in rest]

        def fill(scope: Scope) -> list[Node]:
            cell = work.cell([plane, *(scope.own(axis).text for axis in rest)])
            test = f"if ({scope.condition()}) " * dice.chance(0.1)
            return [Node(f"{test}{cell} = {scope.value(work.is_real)};")]

        def use(scope: Scope) -> list[Node]:
            cell = work.cell([plane, *(dice.choice([scope.neighbour, scope.arbitrary])(axis) for axis in rest)])
            value = f"clamp({cell} + {scope.term()})"
            store = Node(f"{scope.own_cell(array)} = {value if array.is_real else '(int)' + value};")
            return [store, *[self.update(scope)] * dice.chance(0.2)]

        def iteration(scope: Scope) -> list[Node]:
            body = [block("", self.loops(fill, dice.weighted((6, whole), (1, self.part_of(whole))), scope))]
            body += [block("", self.loops(fill, self.part_of(whole), scope))] * dice.chance(0.3)
            if dice.chance(0.5):
                add = self.inner_loop(scope, lambda inner: [Node(f"level = level / 2 + {inner.term()};")])
                body += [needed(f"double level = {scope.real()};"), add]
                scope = scope.with_variable("level", True)
            return body + [block("", self.loops(use, self.part_of(whole), scope)) for _ in range(dice.randint(1, 2))]

        outer = replace(self.scope, arrays=others, written=frozenset({array.name}))
        return self.loops(iteration, [Side(first, constant(0), extent(first))], outer)

    def part_of(self, whole: Box) -> Box:
        """With the nest's own side on some of the axes."""
        own = {side.axis: side for side in self.box if self.scope.dice.chance(0.5)}
        return [own.get(side.axis, side) for side in whole]

    def scatter(self) -> list[Node]:
        array = self.scope.dice.choice(self.scope.arrays)

        def fill(scope: Scope) -> list[Node]:
            scope = replace(scope, arrays=[each for each in scope.arrays if each.name != array.name])
            cells = [array.cell([scope.distant(axis) for axis in array.layout.axes]) for _ in range(2)]
            sign = scope.dice.weighted((6, "+="), (2, "-="), (1, "="))
            value = f"0.01 * {scope.term()}" if array.is_real else scope.small()
            return [Node(f"{cell} {sign} {value};") for cell in scope.dice.some(cells, 1, 2)]

        return self.loops(fill)

    def repeated(self) -> list[Node]:
        """A loop that no written subscript uses, round the others."""
        steps = Axis("3", 3, "")
        loop, counter = open_loop(self.scope, Side(steps, constant(0), extent(steps)), self.style, "pass")
        loop.body += self.loops(self.statements, scope=self.scope.within(None, counter))
        return [loop]

    def walked(self) -> list[Node]:
        """A flat array as one row or in another shape, or a row through a pointer."""
        array = self.target()
        if isinstance(array.layout, Flat):
            view = Array(array.name, self.scope.dice.choice(array.layout.views()))
            box = [Side(axis, constant(1), extent(axis).plus(-1)) for axis in view.layout.axes]
            scope = replace(self.scope, arrays=[view if each == array else each for each in self.scope.arrays])
            return replace(self, scope=scope, box=box, targets=[view]).elementwise()
        if array.member:
            return self.elementwise()
        *others, last = array.layout.axes

        def fill(scope: Scope) -> list[Node]:
            first = array.cell([*(scope.own(axis).text for axis in others), "0"])
            test = scope.dice.choice(["p < end", "p != end"])
            walk = f"for ({array.element} *p = &{first}, *end = p + {last.text}; {test}; p++)"
            return [block(walk, [Node(f"*p = *p / 2 + {scope.value(array.is_real)};")])]

        return self.loops(fill, [side for side in self.box if side.axis != last])

    def search(self) -> list[Node]:
        def fill(scope: Scope) -> list[Node]:
            return [self.store(scope), *[Node(f"if ({scope.condition()}) break;")] * bool(scope.counters)]

        return self.loops(fill)

    def first_match(self) -> list[Node]:
        def fill(scope: Scope) -> list[Node]:
            found = f"where = {scope.small()}; kept = {scope.term()};" + " break;" * bool(scope.counters)
            return [Node(f"if ({scope.condition()}) {{ {found} }}")]

        return self.loops(fill, self.box[:1])


def warning(scope: Scope) -> Node:
    """Prints a cell if another has a value that it never has, or has now and then."""
    dice, cell = scope.dice, scope.load(True)
    test = dice.weighted((2, f"{cell} > 1e30"), (2, f"late && {cell} > 0.2"), (1, f"fabs({cell} - 0.5) < 0.002"))
    return Node(f'if ({test}) printf("%.17g\\n", (double){scope.load(True)});')


def check(scope: Scope) -> Node:
    """Stops the program: never, or in its last step, or now and then at once."""
    dice = scope.dice
    comparison = scope.comparison()
    test = dice.weighted(
        (3, scope.impossible()), (3, f"late && {comparison}"), (1, comparison), (1, f"late && {scope.condition()}")
    )
    return Node(
        dice.choice(
            [f'if ({test}) {{ puts("stop"); exit({STOPPED}); }}', f"if ({test}) fail();", f"REQUIRE(!({test}));"]
        )
    )


def all_are_for_loops(nodes: list[Node]) -> bool:
    return all(node.head.startswith("for") and all_are_for_loops(node.body) for node in nodes)
