"""Products of dense and of sparse matrices, whose operands change from step to step.

Where sums may be reordered, every value is a small multiple of an eighth, so that no sum is rounded.
"""

import itertools
from dataclasses import replace

from host import in_some_steps, probe
from inventory import Inventory, make, show, with_local
from memory import HEAP
from program import Function, Node, block, call, marked, needed
from storage import Axis, Layout

MOST_PRODUCTS = 80_000
MOST_ROWS = 300


def settled(inventory: Inventory, value: str) -> str:
    """A bounded value that later sums can use."""
    return f"0.05 * clamp({value})" if inventory.ordered_sums else f"floor(clamp({value}) / 3) / 8"


def unit_of(inventory: Inventory) -> float:
    return 0.1 if inventory.ordered_sums else 0.125


class DenseProduct:
    """c[i][j] += a[i][k] * b[k][j], in any order of loops."""

    def __init__(self, inventory: Inventory, name: str) -> None:
        self.inventory, self.name = inventory, name
        self.dice = dice = inventory.dice
        self.is_square = dice.chance(0.4)
        axes = inventory.wide_axes(name + "_n", 3, MOST_PRODUCTS)
        if self.is_square:
            middle = sorted(axes, key=lambda axis: axis.value)[1 if axes[0].value < 50 else 0]
            axes = tuple(replace(middle, counter=counter) for counter in "ijk")
        self.axes = {axis.counter: axis for axis in axes}
        self.subscripts = {
            "a": dice.weighted((3, "ik"), (1, "ki")),
            "b": dice.weighted((3, "kj"), (1, "jk")),
            "c": "ij",
        }
        element = dice.choice(["double", "float"])
        self.layouts: dict[str, Layout] = {}
        for array, counters in self.subscripts.items():
            own = inventory.layout(element, tuple(self.axes[counter] for counter in counters), structs=0)
            self.layouts[array] = self.layouts["a"] if self.is_square and self.layouts else own

    def write(self) -> Function:
        dice, inventory = self.dice, self.inventory
        parameters = {array: layout.parameter(array) for array, layout in self.layouts.items()}
        product = inventory.define(self.name + "_product", parameters, self.product())
        arguments = dict(zip("abc", "abc"))
        if self.is_square:
            arguments["b"] = dice.weighted((4, "b"), (2, "a"), (inventory.ordered_sums, "c"))
        steps = [call(product, arguments), Node(show("c", self.layouts["c"]))]
        steps.append(self.each_cell("c", f"{self.cell('c')} = {settled(inventory, self.cell('c'))};"))
        changed = dice.choice("ab")
        steps.append(Node(f"{self.layouts[changed].cell(changed, ['step', '3'])} = step;"))
        body = [block("for (int step = 0; step < 2 - t; step++)", steps)]
        for seed, (array, layout) in enumerate(self.layouts.items()):
            body = with_local(array, layout, make(array, layout, f"t + {seed}", unit=unit_of(inventory)), body)
        return inventory.define(self.name, {"t": "int t"}, body)

    def cell(self, array: str) -> str:
        return self.layouts[array].cell(array, list(self.subscripts[array]))

    def loop(self, counter: str, outer: str, body: list[Node]) -> Node:
        """Now and then it skips an edge, runs backwards, or is bounded by a loop round it."""
        dice, axis = self.dice, self.axes[counter]
        start, end = dice.weighted((9, "0"), (1, "1")), dice.weighted((9, axis.text), (1, f"{axis.text} - 1"))
        fitting = [other for other in outer if self.axes[other].value <= axis.value]
        if fitting and dice.chance(0.2):
            bound = dice.choice(fitting) + dice.choice(["", " + 1"])
            start, end = dice.choice([(bound, end), (start, bound)])
        forwards = f"for (int {counter} = {start}; {counter} < {end}; {counter}++)"
        backwards = f"for (int {counter} = {end} - 1; {counter} >= {start}; {counter}--)"
        return block(dice.weighted((12, forwards), (1, backwards)), body)

    def each_cell(self, array: str, statement: str) -> Node:
        rows, columns = (self.axes[counter] for counter in self.subscripts[array])
        return marked([block(counting(rows), [block(counting(columns), [Node(statement)])])])

    def product(self) -> list[Node]:
        dice = self.dice
        order = dice.weighted((3, "ijk"), (2, "ikj"), *((1, "".join(each)) for each in itertools.permutations("ijk")))
        a, b, c = map(self.cell, "abc")
        term = dice.weighted((5, f"{a} * {b}"), (2, f"0.5 * {a} * {b}"), (1, f"{b} * {a} + 1"), (1, f"fabs({a} - {b})"))
        start = dice.choice([f"{c} = 0;", f"{c} *= 0.5;"])
        first, second, third = list(order)
        if third == "k" and dice.chance(0.5):
            summing = self.loop("k", first + second, [Node(f"sum += {term};")])
            store = dice.choice([f"{c} = sum;", f"{c} = 2 * sum + 0.5 * {c};", f"{c} -= sum;"])
            inner = [needed(f"{dice.choice(['double', 'float'])} sum = 0;"), summing, Node(store)]
        else:
            update = f"{c} {dice.weighted((5, '+='), (1, '-='))} {term};"
            update = dice.weighted((9, update), (1, f"if ({a} != 0) {update}"))
            inner = [
                *[Node(start)] * (third == "k" and dice.chance(0.6)),
                self.loop(third, first + second, [Node(update)]),
            ]
        middle = [self.loop(second, first, inner)]
        if second == "k" and dice.chance(0.5):
            middle.insert(0, self.loop(third, first, [Node(start)]))
        return [*[self.each_cell("c", start)] * dice.chance(0.3), marked([self.loop(first, "", middle)])]


def counting(axis: Axis) -> str:
    return f"for (int {axis.counter} = 0; {axis.counter} < {axis.text}; {axis.counter}++)"


class SparseProduct:
    """y = A x for compressed rows, a reduction of y, and an update of x that uses it."""

    def __init__(self, inventory: Inventory, name: str) -> None:
        self.inventory, self.name = inventory, name
        self.dice = dice = inventory.dice
        (self.rows,) = inventory.wide_axes(name + "_n", 1, MOST_ROWS)
        self.element, self.index = dice.choice(["double", "float"]), dice.weighted((5, "int"), (1, "long"))
        self.vector = inventory.layout(self.element, (self.rows,), structs=0)
        self.longest = dice.choice([3, 7, 9, 40])
        # 1 as in Fortran.
        self.base = dice.weighted((5, 0), (1, 1))

    def write(self) -> Function:
        dice = self.dice
        steps = [self.product(), *self.feedback()]
        if dice.chance(0.3):
            steps.insert(1, self.product())
        for _ in range(dice.randint(0, 3)):
            steps.insert(dice.randint(0, len(steps)), in_some_steps(dice, self.change()))
        body = [*self.assemble(), block(f"for (int step = 0; step < {dice.randint(4, 9)}; step++)", steps)]
        body += [Node(show(each, self.vector)) for each in "xy"]
        body.append(needed("free(starts); free(columns); free(values); free(others);"))
        for seed, each in enumerate("xy"):
            body = with_local(each, self.vector, make(each, self.vector, f"t + {seed}", 33, 0.125), body)
        return self.inventory.define(self.name, {"t": "int t"}, body)

    def assemble(self) -> list[Node]:
        dice, n, longest, base = self.dice, self.rows.text, self.longest, self.base
        length = dice.choice([f"{longest}", f"(i * 7 + t) % {longest + 1}", f"i % 29 == t ? {longest} : i % 3"])
        column = dice.choice([f"(i + q + t) % {n}", f"(i * 13 + q * q * 5) % {n}"])
        value = f"({dice.choice(['q + t', 'i * 5 + q + t'])}) % {dice.choice([2, 17])} * {unit_of(self.inventory)} - 1"
        indices, values = (HEAP.take(element, f"{n} * {longest} + 1") for element in (self.index, self.element))
        return [
            needed(f"{self.index} *starts = {HEAP.take(self.index, n + ' + 1')}, *columns = {indices};"),
            needed(f"{self.element} *values = {values}, *others = {values};"),
            needed(f"int entries = 0;\nstarts[0] = {base};"),
            needed(
                f"{counting(self.rows)} {{\n  for (int q = 0; q < ({length}); q++) {{\n"
                f"    columns[entries] = {column} + {base};\n    others[entries] = q % 3;\n"
                f"    values[entries++] = {value};\n  }}\n  starts[i + 1] = entries + {base};\n}}"
            ),
        ]

    def entries(self, statement: str) -> Node:
        """The loop over those of row i."""
        first, end = (f"starts[{row}]" + " - 1" * self.base for row in ("i", "i + 1"))
        head = self.dice.weighted(
            (10, f"for ({self.index} p = {first}; p < {end}; p++)"),
            (1, f"for ({self.index} p = {first} + 1; p < {end}; p++)"),
            (1, f"for ({self.index} p = {first}; p < {end}; p += 2)"),
            (1, f"for ({self.index} p = {end} - 1; p >= {first}; p--)"),
        )
        return block(head, [Node(statement)])

    def each_row(self, body: list[Node]) -> Node:
        n = self.rows.text
        part = self.dice.choice([f"i = 1; i < {n} - 1", f"i = {n} / 2; i < {n}", f"i = step % 3; i < {n}"])
        return marked([block(self.dice.weighted((5, counting(self.rows)), (1, f"for (int {part}; i++)")), body)])

    def at(self, vector: str, index: str = "i") -> str:
        return self.vector.cell(vector, [index])

    def product(self) -> Node:
        dice, y = self.dice, self.at("y")
        column = "columns[p]" + " - 1" * self.base
        term = f"{dice.weighted((5, 'values'), (1, 'others'))}[p] * {self.at('x', column)}"
        test = dice.weighted((6, ""), (1, f"if ({column} != i) "))
        summed = [needed(f"{self.element} sum = 0;"), self.entries(f"{test}sum += {term};"), Node(f"{y} = sum;")]
        direct = [needed(f"{y} = {dice.choice(['0', self.at('x')])};"), self.entries(f"{test}{y} += {term};")]
        return self.each_row(dice.weighted((3, summed), (1, direct)))

    def feedback(self) -> list[Node]:
        x, y = self.at("x"), self.at("y")
        update = self.dice.choice([f"dot += (double){x} * {y};", f"dot = fmax(dot, fabs({y}));"])
        factor = self.dice.choice(["dot / (1 + fabs(dot))", "(dot > 1 ? 1 : 2)"])
        uses = [Node(f"double factor = {factor};", optional=False)]
        uses.append(self.each_row([Node(f"{x} = {settled(self.inventory, f'{y} * factor + 7 * {x}')};")]))
        return [
            block(
                "",
                [
                    needed("double dot = 0;"),
                    self.each_row([Node(update)]),
                    *uses,
                    *[probe("dot")] * self.dice.chance(0.3),
                ],
            )
        ]

    def change(self) -> Node:
        dice, n = self.dice, self.rows.text
        entry, every = "(step * 37 + 5) % entries", "for (int p = 0; p < entries; p++)"
        return dice.choice(
            [
                Node(f"values[{entry}] = step;"),
                Node(f"columns[{entry}] = step % {n} + {self.base};"),
                Node(f"starts[{dice.randint(1, 3)}] = starts[{dice.choice([0, 4])}];"),
                Node(f"{{ {self.element} *old = values; values = others; others = old; }}"),
                Node("memcpy(values, others, entries / 2 * sizeof *values);"),
                probe(f"values[{entry}]"),
                marked([block(every, [Node("values[p] = 1 - values[p];")])]),
                marked([block(every, [Node(f"columns[p] = (columns[p] + 3) % {n} + {self.base};")])]),
                self.each_row([self.entries("values[p] = i % 3 - 1;")]),
            ]
        )
