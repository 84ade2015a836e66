"""Makes a program from a seed: arrays, functions with runs of nests, and a `main` that steps them.

The program is deterministic, has no undefined behaviour, and prints a hash of all that it computes.
"""

from dataclasses import replace

import storage
from algebra import DenseProduct, SparseProduct
from expressions import SHORTEST_AXIS, Dice
from host import host_statement, rearrangement
from inventory import Inventory, make, show
from loops import SHARED_COUNTERS, Style, random_box, related_box
from nests import RESULTS, NestWriter
from program import Function, Node, Program, block, count_marked, needed
from solvers import Solver
from storage import Layout

FEWEST_NESTS = 10


class Generator:
    def __init__(self, seed: int) -> None:
        self.dice = dice = Dice(seed)
        self.inventory = Inventory(dice)
        self.scope = self.inventory.scope
        self.rank = dice.weighted((1, 1), (5, 2), (4, 3))
        known = 2 * (self.rank < 3)
        self.extent_type = dice.weighted((6, "int"), (1, "long"), (1, "size_t"), (1, "unsigned"), (known, "macro"))
        # The translator leaves nests on the host that it knows to be small.
        shortest = 68 if self.extent_type == "macro" else SHORTEST_AXIS
        lengths = [shortest + dice.randrange(5) for _ in range(3)]
        lengths[self.rank - 1] += dice.weighted((3, 0), (1, 10), (1, 28))
        self.axes = self.inventory.axes("n", lengths, self.extent_type)
        self.layouts: dict[str, Layout] = {}
        self.globals: list[str] = []

    def program(self) -> Program:
        dice, inventory = self.dice, self.inventory
        self.add_arrays()
        stages: list[Function] = []
        if method := dice.weighted((3, None), (5, Solver), (1, DenseProduct), (1, SparseProduct)):
            stages.append(method(inventory, "method").write())
        first = len(stages)
        while sum(count_marked(stage.body) for stage in stages[first:]) < FEWEST_NESTS:
            stages.append(self.stage(f"stage{len(stages)}"))
        main = self.main([self.call(stage) for stage in [*stages, *dice.some(stages[first:], 0, 2)]])
        headers = ["math.h", "stdio.h", "stdlib.h", "string.h", *["vector"] * inventory.has_vectors]
        prelude = "\n".join(f"#include <{header}>" for header in headers) + "\n"
        suffix = ".cpp" if inventory.is_cxx else ".c"
        arithmetic = "exact" if inventory.ordered_sums else "default"
        return Program(suffix, arithmetic, prelude, inventory.definitions, [*inventory.functions, main])

    def add_arrays(self) -> None:
        dice = self.dice
        integer = dice.weighted((5, "int"), (1, "long"), (1, "unsigned"), (1, "short"), (1, "unsigned char"))
        elements = [dice.choice(["double", "double", "float"]), integer, dice.choice(["double", "float", "int"])]
        for number, element in enumerate(elements):
            axes = self.axes[: self.rank] if number < 2 else tuple(dice.some(self.axes, 1, 2))
            layout = self.inventory.layout(element, axes)
            for copy in range(dice.randint(3, 4) if number == 0 else dice.randint(1, 2)):
                self.add_array(f"{'abd'[number]}{copy}", layout)

    def add_array(self, name: str, layout: Layout) -> None:
        setup = self.inventory.setup
        self.layouts[name] = layout
        if self.dice.chance(0.6):
            self.globals.append(name)
            self.inventory.definitions[name] = f"{self.dice.choice(['', 'static '])}{layout.declare(name)};"
        else:
            setup.append(Node(layout.declare(name) + ";", optional=False, owner=name))
        setup.append(Node(make(name, layout, str(self.dice.randrange(30))), optional=False, owner=name))

    def stage(self, name: str) -> Function:
        """Its parameter `pa0` usually stands for the array `a0`."""
        dice = self.dice
        passed = [each for each in self.layouts if each not in self.globals or dice.chance(0.4)]
        visible = {"p" + each if each in passed else each: layout for each, layout in self.layouts.items()}
        parameters = {"p" + each: self.layouts[each].parameter("p" + each) for each in passed}
        if self.extent_type != "macro" and dice.chance(0.5):
            parameters |= {axis.text: f"int {axis.text}" for axis in self.axes}
        scalars = RESULTS | dict.fromkeys(SHARED_COUNTERS.values(), dice.choice(["int", "int", "long"]))
        body = [Node(f"{kind} {each} = 1;", optional=False, owner=each) for each, kind in scalars.items()]
        body.append(Node("double work[5] = {0};", optional=False, owner="work"))
        for _ in range(dice.randint(1, 2)):
            run = self.run(visible)
            if dice.chance(0.25):
                head = dice.choice(["for (int step = 0; step < 2; step++)", f"if ({self.scope(visible).condition()})"])
                run = [block(head, run)]
            body += run
            if dice.chance(0.08):
                body.append(Node(f"if ({self.scope(visible).condition()}) return;"))
        for each in [*scalars, "work"]:
            if dice.chance(0.75):
                value = "work[1] + work[3]" if each == "work" else each
                body.append(Node(f'printf("{each} %a\\n", (double)({value} == {value} ? {value} : 0));', owner=each))
        return self.inventory.define(name, parameters, body)

    def run(self, visible: dict[str, Layout]) -> list[Node]:
        """Nests over related boxes, with a few statements between them."""
        dice, scope = self.dice, self.scope(visible)
        axes = dice.choice(scope.arrays).layout.axes
        targets = dice.some([array for array in scope.arrays if array.layout.axes == axes], 1, 3)
        box, style = random_box(dice, axes), Style.random(dice)
        scope = replace(scope, daring=dice.choice([0.0, 0.03] if style.regular else [0.0, 0.03, 0.15]))
        nodes: list[Node] = []
        for _ in range(dice.randint(3, 6)):
            own = dice.some(targets, 1, 2)
            written = frozenset(array.name for array in (targets if dice.chance(0.9) else own))
            inside = replace(scope, written=written)
            if dice.chance(0.1):
                inside = inside.with_integer(dice.choice(["count", "least", "si"])).with_variable("peak", True)
            nodes.append(NestWriter(inside, related_box(dice, box), style, own, self.inventory.ordered_sums).write())
            if dice.chance(0.15):
                nodes.append(host_statement(self.scope(visible)))
        # Later nests may overwrite a wrong cell before the end.
        nodes += [Node(show(array.name, array.layout)) for array in targets if dice.chance(0.4)]
        return nodes

    def call(self, stage: Function) -> Node:
        arguments = {name: self.argument(name[1:]) if name[1:] in self.layouts else name for name in stage.parameters}
        return Node("", callee=stage, arguments=arguments)

    def argument(self, name: str) -> str:
        """Now and then another array of the kind, or a pointer into one, so that parameters alias."""
        if self.dice.chance(0.88):
            return name
        layout = self.layouts[name]
        other = self.dice.choice([each for each in self.layouts if self.layouts[each] == layout])
        return other + (self.dice.choice(["", " + 1", " + 2"]) if isinstance(layout, storage.Block) else "")

    def main(self, calls: list[Node]) -> Function:
        dice = self.dice
        steps: list[Node] = []
        for call in calls:
            steps.append(call)
            if dice.chance(0.35):
                steps.append(rearrangement(dice, self.layouts))
            if dice.chance(0.3):
                steps.append(host_statement(self.scope(self.layouts)))
        if dice.chance(0.15):
            steps.append(Node(f"if (t > 0 && {self.scope(self.layouts).condition()}) break;"))
        body = [*self.inventory.setup, block(f"for (int t = 0; t < {dice.randint(2, 3)}; t++)", steps)]
        for name, layout in self.layouts.items():
            body += [Node(show(name, layout), owner=name), Node(layout.release(name), optional=False, owner=name)]
        body.append(Node('mix(spare[1] + spare[3]); printf("spare %lx\\n", hash);', owner="spare"))
        body.append(Node('printf("tally %ld\\n", tallied);', owner="tally"))
        body.append(needed(dice.choice(["return argv == 0;", "exit(argv == 0);"])))
        return Function("main", "int", {"argc": "int argc", "argv": "char **argv"}, body)


def generate(seed: int) -> Program:
    return Generator(seed).program()
