"""What a program has at file scope: extents, kinds of array with their functions, and helpers."""

import math

import storage
from expressions import PICKS, SHORTEST_AXIS, Dice, Scope
from program import Function, Node, needed
from storage import Axis, Layout, arrays_in

# The translator leaves nests on the host that it knows to have fewer iterations.
FEWEST_KNOWN_CELLS = 4624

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
    "change": "static double change;",
}


class Inventory:
    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.is_cxx = dice.chance(0.25)
        self.has_vectors = self.is_cxx and dice.chance(0.25)
        # Whether sums of reals keep their order. If not, their terms must add up without rounding.
        self.ordered_sums = dice.chance(0.5)
        picks = ", ".join(str(dice.randrange(SHORTEST_AXIS)) for _ in range(PICKS))
        self.definitions = HELPERS | {"pick": f"int pick[{PICKS}] = {{{picks}}};"}
        self.functions: list[Function] = []
        # The first statements of `main`.
        self.setup = [needed("zero = argc - 1;")]
        self.kinds = 0

    def axes(self, prefix: str, lengths: list[int], extent_type: str) -> tuple[Axis, ...]:
        """The type "macro" makes the extents known to the translator."""
        axes = tuple(Axis(prefix + name, length, counter) for name, length, counter in zip("xyz", lengths, "ijk"))
        for axis in axes:
            if extent_type == "macro":
                self.definitions[axis.text] = f"#define {axis.text} {axis.value}"
            else:
                self.definitions[axis.text] = f"{extent_type} {axis.text};"
                self.setup.append(needed(f"{axis.text} = {axis.value} + zero;"))
        return axes

    def wide_axes(self, prefix: str, rank: int, most_cells: int) -> tuple[Axis, ...]:
        """Extents on both sides of the sizes of vectors, warps and tiles."""
        dice = self.dice
        while True:
            nears = [dice.weighted((4, 8), (2, 16), (3, 32), (2, 64), (1, 128), (0.5, 256)) for _ in range(rank)]
            lengths = [near + dice.randint(-3, 5) for near in nears]
            if math.prod(lengths) <= most_cells:
                known = 6 * (math.prod(lengths) >= FEWEST_KNOWN_CELLS)
                return self.axes(prefix, lengths, dice.weighted((6, "int"), (1, "long"), (known, "macro")))

    def layout(self, element: str, axes: tuple[Axis, ...], structs: float = 1) -> Layout:
        kind: type[Layout] = self.dice.weighted(
            (5, storage.Flat),
            (4, storage.Rows),
            (3, storage.Declared),
            (2, storage.TableOverBlock),
            (1, storage.Shifted),
            (1.5, storage.Described),
            (1.2 * structs, storage.Records),
            (0.8 * structs, storage.Populations),
            (0.5 * structs, storage.Pointers),
            (4 * self.is_cxx, storage.Accessor),
            (20 * self.has_vectors, storage.Vectors),
        )
        layout = kind(f"Kind{self.kinds}", element, axes)
        self.kinds += 1
        self.definitions[layout.name] = layout.definition()
        self.define_fill_and_show(layout)
        return layout

    def define_fill_and_show(self, layout: Layout) -> None:
        counters = [axis.counter for axis in layout.axes]
        loops = " ".join(f"for (int {a.counter} = 0; {a.counter} < {a.text}; {a.counter}++)" for a in layout.axes)
        arrays = arrays_in("a", layout)
        mixed = " + ".join(f"{prime} * {counter}" for prime, counter in zip((37, 11, 5), counters))
        fills = " ".join(
            f"{array.cell(counters)} = ({mixed} + seed + {at}) * (seed + 3) % period{' * unit - 2' * array.is_real};"
            for at, array in enumerate(arrays)
        )
        mixes = " ".join(f"mix({array.cell(counters)});" for array in arrays)
        name, parameter = layout.name, layout.parameter("a")
        self.definitions["fill" + name] = (
            f"static void fill{name}({parameter}, int seed, int period, double unit) {{\n  {loops} {{ {fills} }}\n}}"
        )
        self.definitions["show" + name] = (
            f"static void show{name}({parameter}, const char *name) {{\n  hash = 0;\n  {loops} {{ {mixes} }}\n"
            '  printf("%s %lx\\n", name, hash);\n}'
        )

    def scope(self, layouts: dict[str, Layout]) -> Scope:
        arrays = [array for name, layout in layouts.items() for array in arrays_in(name, layout)]
        return Scope(self.dice, arrays, ["gain", "1.5"], ["mode", "zero"])

    def define(self, name: str, parameters: dict[str, str], body: list[Node]) -> Function:
        prefix = self.dice.choice(["void", "static void", "static inline void"])
        self.functions.append(Function(name, prefix, parameters, body))
        return self.functions[-1]


def make(name: str, layout: Layout, seed: str, period: int = 41, unit: float = 0.1) -> str:
    """Allocates the array, and fills it with at most `period` distinct values that are `unit` apart."""
    return f"{layout.allocate(name)}\nfill{layout.name}({name}, {seed}, {period}, {unit});".strip()


def show(name: str, layout: Layout) -> str:
    return f'show{layout.name}({name}, "{name}");'


def with_local(name: str, layout: Layout, making: str, body: list[Node]) -> list[Node]:
    """The statements, within the life of an array."""
    first = Node(f"{layout.declare(name)};\n{making}", optional=False, owner=name)
    return [first, *body, Node(layout.release(name), optional=False, owner=name)]
