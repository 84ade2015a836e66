"""Makes a program from a seed: arrays, functions with runs of nests, and a `main` that steps them.

The program is deterministic, has no undefined behaviour, and prints a hash of all that it computes.
"""

from dataclasses import replace

import storage
from expressions import PICKS, SHORTEST_AXIS, Dice, Scope
from loops import SHARED_COUNTERS, Style, random_box, related_box
from nests import RESULTS, NestWriter
from program import NEST_MARK, Function, Node, Program, block, needed
from storage import Array, Axis, Layout, arrays_in

FEWEST_NESTS = 10

HELPERS = {
    "hash": "static unsigned long hash;",
    "mix": """static void mix(double value) {
  unsigned long bits = 1;
  if (value == value) memcpy(&bits, &value, sizeof bits);
  hash = (hash ^ bits ^ (bits >> 32)) * 1099511628211ul;
}""",
    "clamp": "static double clamp(double x) { return x > 50 ? 50 : x > -50 ? x : -50; }",
    "blend": "static double blend(double x, double y) { if (x < y) return x; x -= y; return 0.5 * x; }",
    "shift": "static const int shift[3] = {-1, 0, 1};",
    "zero": "int zero;",
    "gain": "double gain = 0.625;",
    "mode": "int mode = 3;",
    "tallied": "long tallied;",
    "tally": "long *tally = &tallied;",
    "spare": "static double spare[5];",
}


class Generator:
    def __init__(self, seed: int) -> None:
        self.dice = dice = Dice(seed)
        self.is_cxx = dice.chance(0.25)
        self.has_vectors = self.is_cxx and dice.chance(0.25)
        self.arithmetic = dice.choice(["exact", "default"])
        self.rank = dice.weighted((1, 1), (5, 2), (4, 3))
        known = 2 * (self.rank < 3)
        self.extent_type = dice.weighted((6, "int"), (1, "long"), (1, "size_t"), (1, "unsigned"), (known, "macro"))
        # The translator leaves nests on the host that it knows to be small.
        shortest = 68 if self.extent_type == "macro" else SHORTEST_AXIS
        self.axes = tuple(Axis("n" + name, shortest + dice.randrange(5), i) for name, i in zip("xyz", "ijk"))
        self.definitions = dict(HELPERS)
        self.setup = [Node("zero = argc - 1;", optional=False)]
        self.layouts: dict[str, Layout] = {}
        self.globals: list[str] = []
        self.nests = 0

    def program(self) -> Program:
        self.add_extents()
        self.add_arrays()
        stages: list[Function] = []
        while self.nests < FEWEST_NESTS:
            stages.append(self.stage(f"stage{len(stages)}"))
        calls = [self.call(stage) for stage in [*stages, *self.dice.some(stages, 0, 2)]]
        headers = ["math.h", "stdio.h", "stdlib.h", "string.h", *["vector"] * self.has_vectors]
        prelude = "\n".join(f"#include <{header}>" for header in headers) + "\n"
        suffix = ".cpp" if self.is_cxx else ".c"
        return Program(suffix, self.arithmetic, prelude, self.definitions, [*stages, self.main(calls)])

    def add_extents(self) -> None:
        for axis in self.axes:
            if self.extent_type == "macro":
                self.definitions[axis.text] = f"#define {axis.text} {axis.value}"
            else:
                self.definitions[axis.text] = f"{self.extent_type} {axis.text};"
                self.setup.append(needed(f"{axis.text} = {axis.value} + zero;"))
        picks = ", ".join(str(self.dice.randrange(SHORTEST_AXIS)) for _ in range(PICKS))
        self.definitions["pick"] = f"int pick[{PICKS}] = {{{picks}}};"

    def add_arrays(self) -> None:
        dice = self.dice
        integer = dice.weighted((5, "int"), (1, "long"), (1, "unsigned"), (1, "short"), (1, "unsigned char"))
        elements = [dice.choice(["double", "double", "float"]), integer, dice.choice(["double", "float", "int"])]
        for number, element in enumerate(elements):
            kind: type[Layout] = dice.weighted(
                (5, storage.Flat),
                (4, storage.Rows),
                (3, storage.Declared),
                (2, storage.TableOverBlock),
                (1, storage.Shifted),
                (1.5, storage.Described),
                (1.5, storage.Records),
                (4 * self.is_cxx, storage.Accessor),
                (20 * self.has_vectors, storage.Vectors),
            )
            axes = self.axes[: self.rank] if number < 2 else tuple(dice.some(self.axes, 1, 2))
            layout = kind(f"Kind{number}", element, axes)
            self.definitions[layout.name] = layout.definition()
            self.define_fill_and_show(layout)
            for copy in range(dice.randint(3, 4) if number == 0 else dice.randint(1, 2)):
                self.add_array(f"{'abd'[number]}{copy}", layout)

    def define_fill_and_show(self, layout: Layout) -> None:
        counters = [axis.counter for axis in layout.axes]
        loops = " ".join(f"for (int {a.counter} = 0; {a.counter} < {a.text}; {a.counter}++)" for a in layout.axes)
        arrays = arrays_in("a", layout)
        mixed = " + ".join(f"{prime} * {counter}" for prime, counter in zip((37, 11, 5), counters))
        fills = " ".join(
            f"{array.cell(counters)} = ({mixed} + seed + {at}) * (seed + 3) % 41{' * 0.1 - 2' * array.is_real};"
            for at, array in enumerate(arrays)
        )
        mixes = " ".join(f"mix({array.cell(counters)});" for array in arrays)
        fill, show, parameter = f"fill{layout.name}", f"show{layout.name}", layout.parameter("a")
        self.definitions[fill] = f"static void {fill}({parameter}, int seed) {{\n  {loops} {{ {fills} }}\n}}"
        self.definitions[show] = (
            f"static void {show}({parameter}, const char *name) {{\n  hash = 0;\n  {loops} {{ {mixes} }}\n"
            '  printf("%s %lx\\n", name, hash);\n}'
        )

    def add_array(self, name: str, layout: Layout) -> None:
        self.layouts[name] = layout
        if self.dice.chance(0.6):
            self.globals.append(name)
            self.definitions[name] = f"{self.dice.choice(['', 'static '])}{layout.declare(name)};"
        else:
            self.setup.append(Node(layout.declare(name) + ";", optional=False, owner=name))
        self.setup.append(Node(self.make(name), optional=False, owner=name))

    def make(self, name: str) -> str:
        layout = self.layouts[name]
        return f"{layout.allocate(name)}\nfill{layout.name}({name}, {self.dice.randrange(30)});".strip()

    def show(self, name: str, layout: Layout) -> str:
        return f'show{layout.name}({name}, "{name}");'

    def scope(self, layouts: dict[str, Layout]) -> Scope:
        arrays = [array for name, layout in layouts.items() for array in arrays_in(name, layout)]
        return Scope(self.dice, arrays, ["gain", "1.5"], ["mode", "zero"])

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
        return Function(name, dice.choice(["void", "static void", "static inline void"]), parameters, body)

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
            nest = NestWriter(inside, related_box(dice, box), style, own, self.arithmetic == "exact").write()
            self.nests += nest.head.endswith(NEST_MARK)
            nodes.append(nest)
            if dice.chance(0.15):
                nodes.append(self.host_statement(visible))
        # Later nests may overwrite a wrong cell before the end.
        nodes += [Node(self.show(array.name, array.layout)) for array in targets if dice.chance(0.4)]
        return nodes

    def host_statement(self, visible: dict[str, Layout]) -> Node:
        dice, scope = self.dice, self.scope(visible)
        array = dice.choice(scope.arrays)
        cell = scope.other_cell(array)
        choices = [
            f"{cell} = {scope.value(array.is_real)};",
            f"{cell} += {scope.value(array.is_real)};",
            f'mix({cell}); printf("cell %lx\\n", hash);',
            f"gain = clamp({scope.real()});",
            f"mode = {scope.integer()};",
            f"pick[{dice.randrange(PICKS)}] = abs({scope.small()}) % {SHORTEST_AXIS};",
            self.show(array.name, array.layout),
        ]
        if array.layout.has_rows:
            other = dice.choice([each for each in scope.arrays if each.layout == array.layout])
            size = f"{array.layout.axes[-1].text} * sizeof({array.element})"
            choices += [f"memset({row(scope, array)}, 0, {size});"]
            choices += [f"memmove({row(scope, array)}, {row(scope, other)}, {size});"]
        return Node(dice.choice(choices))

    def call(self, stage: Function) -> Node:
        arguments = {name: self.argument(name[1:]) if name[1:] in self.layouts else name for name in stage.parameters}
        return Node("", callee=stage, arguments=arguments)

    def argument(self, name: str) -> str:
        """Now and then another array of the kind, or a pointer into one, so that parameters alias."""
        if self.dice.chance(0.88):
            return name
        layout = self.layouts[name]
        other = self.dice.choice([each for each in self.layouts if self.layouts[each] == layout])
        return other + (self.dice.choice(["", " + 1", " + 2"]) if isinstance(layout, storage.Flat) else "")

    def rearrangement(self) -> Node:
        """Swaps two arrays, changes a table of rows, or frees an array and makes it again."""
        dice = self.dice
        name, layout = dice.choice(list(self.layouts.items()))
        other = dice.choice([each for each in self.layouts if self.layouts[each] == layout])
        choices = [f"{layout.release(name)}\n{self.make(name)}".strip()]
        if layout.swappable and other != name:
            choices += [f"{{ {layout.declare('old')} = {name}; {name} = {other}; {other} = old; }}"] * 3
        if isinstance(layout, storage.Flat):
            size = f"({layout.cells()} + {dice.choice([2, 900])}) * sizeof({layout.element})"
            choices.append(f"{name} = ({layout.element} *)realloc({name}, {size});")
        if isinstance(layout, storage.Rows):
            choices.append(f"{{ __typeof__({name}[0]) old = {name}[1]; {name}[1] = {other}[3]; {other}[3] = old; }}")
        if isinstance(layout, storage.TableOverBlock):
            choices.append(f"{name}[{dice.randrange(SHORTEST_AXIS)}] = {name}[2];")
        return Node(dice.choice(choices))

    def main(self, calls: list[Node]) -> Function:
        dice = self.dice
        steps: list[Node] = []
        for call in calls:
            steps.append(call)
            if dice.chance(0.35):
                steps.append(self.rearrangement())
            if dice.chance(0.3):
                steps.append(self.host_statement(self.layouts))
        if dice.chance(0.15):
            steps.append(Node(f"if (t > 0 && {self.scope(self.layouts).condition()}) break;"))
        body = [*self.setup, block(f"for (int t = 0; t < {dice.randint(2, 3)}; t++)", steps)]
        for name, layout in self.layouts.items():
            body += [Node(self.show(name, layout), owner=name), Node(layout.release(name), optional=False, owner=name)]
        body.append(Node('mix(spare[1] + spare[3]); printf("spare %lx\\n", hash);', owner="spare"))
        body.append(Node('printf("tally %ld\\n", tallied);', owner="tally"))
        body.append(needed(dice.choice(["return argv == 0;", "exit(argv == 0);"])))
        return Function("main", "int", {"argc": "int argc", "argv": "char **argv"}, body)


def row(scope: Scope, array: Array) -> str:
    return "&" + array.cell([*(scope.fixed(axis).text for axis in array.layout.axes[:-1]), "0"])


def generate(seed: int) -> Program:
    return Generator(seed).program()
