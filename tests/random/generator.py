"""Makes a program from a seed: arrays, functions with runs of nests, and a `main` that steps them.

The program is deterministic, has no undefined behaviour, and prints a hash of all that it computes.
"""

from collections.abc import Iterable
from dataclasses import replace

import classes
import storage
from algebra import DenseProduct, SparseProduct
from dice import Dice
from expressions import SHORTEST_AXIS
from features import Feature, Size, choose_features, choose_size
from helpers import STOPPED
from host import host_statement, rearrangement, reuse
from inventory import Inventory, make, show
from loops import SHARED_COUNTERS, Style, random_box, related_box
from nests import RESULTS, NestWriter
from program import Function, Node, Program, block, call, needed, variable
from project import Project, is_cxx, lay_out
from solvers import Solver
from stencils import stencil_program
from storage import Layout
from wrappers import wrapped

OF_NESTS = Feature.TERMS | Feature.HALVES | Feature.CHECKS | Feature.LIMITS
# The end of the name of a parameter that takes an array by value.
COPY = "_copy"


class Generator:
    def __init__(self, seed: int, size: Size | None, wanted: list[Feature]) -> None:
        self.dice = dice = Dice(seed)
        self.size = Size.METHOD if Feature.STENCILS in wanted else size or choose_size(dice)
        self.features = choose_features(dice, self.size, wanted)
        self.inventory = Inventory(dice, self.features)
        self.scope, self.has = self.inventory.scope, self.inventory.has
        # How much host code there is round the nests.
        self.hosting = 0.7 if self.features & ~OF_NESTS else 0.25
        self.rank = dice.weighted((3, 1), (5, 2), (2, 3))
        known = self.rank == 2
        self.extent_type = dice.weighted((6, "int"), (1, "long"), (1, "size_t"), (1, "unsigned"), (known, "macro"))
        # The translator leaves nests on the host that it knows to be small.
        shortest = 68 if self.extent_type == "macro" else SHORTEST_AXIS
        lengths = [shortest + dice.randrange(5) for _ in range(3)]
        lengths[self.rank - 1] += dice.weighted((3, 0), (1, 10), (1, 28))
        self.axes = self.inventory.axes("n", lengths, self.extent_type)
        self.layouts: dict[str, Layout] = {}
        self.globals: list[str] = []
        # An exception must not leave a thread, or a thread behind.
        self.throws = self.has(Feature.EXCEPTIONS) and not self.has(Feature.THREADS)

    def project(self) -> Project:
        program = stencil_program(self.inventory) if self.has(Feature.STENCILS) else self.program()
        return lay_out(self.dice, program, self.features, self.inventory.files, self.dice.choice(["exact", "default"]))

    def program(self) -> Program:
        dice, inventory = self.dice, self.inventory
        self.add_arrays()
        stop = "throw Stop{0.5};" if self.throws else f'puts("failed"); exit({STOPPED});'
        inventory.define("fail", {}, [needed(stop)], dice.choice(["void", "__attribute__((noreturn)) void"]))
        stages: list[Function] = []
        if self.size == Size.METHOD or (self.size == Size.LARGE and dice.chance(0.5)):
            self.choose_language()
            methods: list[type[Solver | DenseProduct | SparseProduct]] = [Solver, DenseProduct, SparseProduct]
            stages.append(dice.choices(methods, [5, 1, 1])[0](inventory, "method").write())
        small = dice.weighted((4, [2]), (2, [3]), (0.5, [4]), (2, [1, 1]), (1, [2, 1]))
        for nests in {Size.SMALL: small, Size.METHOD: [], Size.LARGE: [5, 5]}[self.size]:
            self.choose_language()
            stages.append(self.stage(f"stage{len(stages)}", nests))
        inventory.in_cxx = is_cxx(inventory.files[0])
        main = self.main([*stages, *dice.some(stages, 0, 1) * (self.size != Size.METHOD)])
        return Program(inventory.definitions, [*inventory.functions, main])

    def choose_language(self) -> None:
        self.inventory.in_cxx = is_cxx(self.dice.choice(self.inventory.files + self.inventory.files[1:]))

    def add_arrays(self) -> None:
        dice, has = self.dice, self.has
        integer = dice.weighted(
            *((1, each) for each in ("long", "unsigned", "short")),
            (4, "int"),
            (1 + 6 * (has(Feature.TERMS) + has(Feature.POINTERS)), "unsigned char"),
            (4 * has(Feature.LIBRARY), "wchar_t"),
        )
        elements = [dice.choice(["double", "double", "float"]), integer]
        if dice.chance(0.25):
            elements.reverse()
        elements.append(dice.choice(["double", "float", "int"]))
        kinds = 3 if self.size == Size.LARGE else dice.weighted((4, 1), (5, 2), (1, 3))
        for number, element in enumerate(elements[:kinds]):
            axes = self.axes[: self.rank] if number < 2 else tuple(dice.some(self.axes, 1, 2))
            layout = self.inventory.layout(element, axes)
            for copy in range(dice.randint(2, 3) if number == 0 else 1):
                self.add_array(f"{'abd'[number]}{copy}", layout)

    def add_array(self, name: str, layout: Layout) -> None:
        setup = self.inventory.setup
        self.layouts[name] = layout
        if self.dice.chance(0.8 if self.has(Feature.THREADS) else 0.6):
            self.globals.append(name)
            self.inventory.definitions[name] = variable(layout.declare(name))
        else:
            setup.append(needed(layout.declare(name) + ";", name))
        setup.append(needed(make(name, layout, str(self.dice.randrange(30))), name))

    def stage(self, name: str, nests: int) -> Function:
        """Its parameter `pa0` usually stands for the array `a0`, and `w` is an array of its own."""
        dice = self.dice
        passed = [each for each in self.layouts if each not in self.globals or dice.chance(0.4)]
        visible = {"p" + each if each in passed else each: layout for each, layout in self.layouts.items()}
        scalars = RESULTS | dict.fromkeys(SHARED_COUNTERS.values(), dice.choice(["int", "int", "long"]))
        variables = [needed(f"{kind} {each} = 1;", each) for each, kind in scalars.items()]
        variables.append(needed("double work[5] = {0};", "work"))
        is_method = self.inventory.in_cxx and dice.chance(0.5 if self.has(Feature.LAMBDAS) else 0.15)
        parameters: dict[str, str] = {}
        first: list[Node] = []
        last: list[Node] = []
        for each in ("p" + each for each in passed):
            layout = visible[each]
            if layout.is_value and dice.chance(0.3):
                parameters[each + COPY] = f"{layout.name} {each}{COPY}"
                first.append(needed(f"{layout.parameter(each)} = {layout.refer_to(each + COPY)};", each))
                last.append(Node(show(each, layout), owner=each))
            else:
                parameters[each] = layout.parameter(each)
        if self.extent_type != "macro" and dice.chance(0.5):
            parameters |= {axis.text: f"int {axis.text}" for axis in self.axes}
        if dice.chance(0.8 if is_method or self.features & (Feature.ARENAS | Feature.CONTAINERS) else 0.15):
            visible["w"] = layout = self.inventory.scratch(self.layouts["a0"])
            starts_as_zeros = isinstance(layout, classes.Vector) and dice.chance(0.6)
            making = layout.allocate("w") if starts_as_zeros else make("w", layout, "mode & 7")
            variables.append(needed(layout.declare("w") + ";", "w"))
            first.append(needed(f"{layout.memory.opening} {making}".strip(), "w"))
            last += [Node(show("w", layout), owner="w")] * dice.chance(0.4)
            last.append(needed(f"{layout.release('w')} {layout.memory.closing}".strip(), "w"))

        body = self.wrapped(visible, self.run(visible, nests))
        if dice.chance(0.08):
            body.append(Node(f"if ({self.scope(visible).condition()}) return;"))
        if self.throws and dice.chance(0.4):
            body.append(Node("if (late) fail();"))
        for each in [*scalars, "work"]:
            if dice.chance(0.75):
                value = "work[1] + work[3]" if each == "work" else each
                body.append(Node(f'printf("{each} %a\\n", (double)({value} == {value} ? {value} : 0));', owner=each))
        stage = self.inventory.define(name, parameters, [*variables * (not is_method), *first, *body, *last])
        stage.members = variables * is_method
        return stage

    def wrapped(self, visible: dict[str, Layout], body: list[Node], share: float = 1) -> list[Node]:
        depth = self.dice.chance(self.hosting * share) * self.dice.weighted((3, 1), (1, 2))
        return wrapped(self.scope(visible), body, depth)

    def run(self, visible: dict[str, Layout], nests: int) -> list[Node]:
        """Nests over related boxes, with a few statements between them."""
        dice, scope = self.dice, self.scope(visible)
        axes = dice.choice(scope.arrays).layout.axes
        targets = dice.some([array for array in scope.arrays if array.layout.axes == axes], 1, 3)
        box, style = random_box(dice, axes), Style.random(dice)
        scope = replace(scope, daring=dice.choice([0.0, 0.03] if style.regular else [0.0, 0.03, 0.15]))
        nodes: list[Node] = []
        for _ in range(nests):
            own = dice.some(targets, 1, 2)
            written = frozenset(array.name for array in (targets if dice.chance(0.9) else own))
            inside = replace(scope, written=written)
            if dice.chance(0.1):
                inside = inside.with_integer(dice.choice(["count", "least", "si"])).with_variable("peak", True)
            nest = NestWriter(inside, related_box(dice, box), style, own, self.inventory.ordered_sums).write()
            nodes += self.wrapped(visible, [nest], share=0.15)
            if dice.chance(self.hosting / 3):
                nodes.append(host_statement(self.scope(visible)))
        # Later nests may overwrite a wrong cell before the end.
        nodes += [Node(show(array.name, array.layout)) for array in targets if dice.chance(0.2)]
        return nodes

    def call(self, stage: Function) -> Node:
        dice = self.dice
        arguments = {name: self.argument(name) for name in stage.parameters}
        if self.has(Feature.LIBRARY) and not self.throws and dice.chance(0.4):
            for name, declaration in stage.parameters.items():
                arguments[name] = f"std::ref({arguments[name]})" if "&" in declaration else arguments[name]
            forms = [
                "std::thread(CALLEE, ARGUMENTS).join();",
                "std::async(std::launch::async, CALLEE, ARGUMENTS).get();",
            ]
            return call(stage, arguments, dice.choice(forms))
        if self.has(Feature.THREADS) and self.size != Size.METHOD and len(self.globals) == len(self.layouts):
            if "t" not in arguments:
                body = [call(stage, arguments), needed("return given;")]
                task = self.inventory.define(dice.fresh("task"), {"given": "void *given"}, body, "void *")
                return Node(
                    f"{{ pthread_t worker; pthread_create(&worker, 0, {task.name}, 0); pthread_join(worker, 0); }}"
                )
        if self.has(Feature.FLAGS) and dice.chance(0.3):
            return call(
                stage, arguments, "{ __typeof__(&CALLEE) schemes[] = {0, CALLEE}; schemes[scheme](ARGUMENTS); }"
            )
        return call(stage, arguments)

    def argument(self, parameter: str) -> str:
        """Now and then another array of the kind, or a pointer into one, so that parameters alias."""
        name = parameter[1:].removesuffix(COPY)
        if name not in self.layouts:
            return parameter
        layout = self.layouts[name]
        if parameter.endswith(COPY):
            return layout.value_of(name)
        if self.dice.chance(0.88):
            return name
        other = self.dice.choice([each for each in self.layouts if self.layouts[each] == layout])
        return other + (self.dice.choice(["", " + 1", " + 2"]) if isinstance(layout, storage.Block) else "")

    def main(self, stages: list[Function]) -> Function:
        dice, inventory, scope = self.dice, self.inventory, self.scope(self.layouts)
        count = dice.randint(2, 3)
        steps = [needed(f"late = t == {count - 1};", "late")]
        for stage in stages:
            steps += self.wrapped(self.layouts, [self.call(stage)])
            if dice.chance(0.6 if self.features & (Feature.ARENAS | Feature.LIBRARY) else 0.03):
                steps.append(reuse(dice, inventory.recycled))
            if dice.chance(0.25):
                steps.append(rearrangement(dice, self.layouts))
            if dice.chance(self.hosting * 0.7):
                steps.append(host_statement(scope))
        if dice.chance(0.15):
            steps.append(Node(f"if (t > 0 && {scope.condition()}) break;"))
        if self.has(Feature.MACROS) and dice.chance(0.3):
            steps.insert(dice.randrange(len(steps)), Node('\n#line 7000 "model.in"'))
        loop = block(f"for (int t = 0; t < {count}; t++)", steps)
        handler: list[Node] = []
        if self.throws and dice.chance(0.5):
            steps.append(Node("if (late) fail();"))
            handler = [Node(show(name, self.layouts[name]), owner=name) for name in self.globals]
            handler.append(needed(f"return {STOPPED};"))
        elif self.throws:
            loop = Node("try {", [loop], '} catch (const Stop &) { puts("caught"); }')
        body = [*inventory.setup, loop]
        for name, layout in self.layouts.items():
            body += [Node(show(name, layout), owner=name), needed(layout.release(name), name)]
        body.append(Node("mix(spare[1] + spare[3]);", owner="spare"))
        body.append(Node("mix(tallied);", owner="tally"))
        if self.has(Feature.MOVES):
            body.append(Node('printf("%d copies, %d moves\\n", copies, moves);'))
        body.append(needed('printf("end %lx\\n", hash);'))
        body.append(needed(dice.choice(["return argv == 0;", "exit(argv == 0);"])))
        parameters = {"argc": "int argc", "argv": "char **argv"}
        return Function("main", "int", parameters, body, inventory.files[0], handler=handler)


def generate(seed: int, size: Size | None = None, wanted: Iterable[Feature] = ()) -> Project:
    """The seed chooses the size, unless one is given, and the features beyond those that are wanted."""
    return Generator(seed, size, list(wanted)).project()
