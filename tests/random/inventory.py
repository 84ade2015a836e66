"""What a program has at file scope: extents, kinds of array with their functions, and helpers."""

import math
from dataclasses import replace

import classes
import memory
import storage
from dice import Dice
from expressions import PICKS, SHORTEST_AXIS, Scope
from features import OF_CXX, Feature
from helpers import HELPERS, SETUPS
from program import Definition, Function, Node, needed, routine, variable
from project import HEADER, choose_files, is_cxx
from storage import Axis, Layout, arrays_in, host_views

# The translator leaves nests on the host that it knows to have fewer iterations.
FEWEST_KNOWN_CELLS = 4624
FILLING = "int seed, int period, double unit"


class Inventory:
    def __init__(self, dice: Dice, features: Feature) -> None:
        self.dice, self.features = dice, features
        self.files = choose_files(dice, features)
        # Whether the functions that are being written are C++.
        self.in_cxx = is_cxx(self.files[0])
        # Whether the order of sums of reals matters. If not, their terms add up without rounding.
        self.ordered_sums = dice.chance(0.5)
        picks = ", ".join(str(dice.randrange(SHORTEST_AXIS)) for _ in range(PICKS))
        self.definitions = HELPERS | memory.DEFINITIONS | {"pick": variable(f"int pick[{PICKS}]", f"{{{picks}}}")}
        self.functions: list[Function] = []
        self.recycled = dice.choice(memory.RECYCLED if self.has(Feature.ARENAS) else memory.RECYCLED[:1])
        # The first statements of `main`.
        self.setup = [needed("zero = argc - 1;"), needed(self.recycled.setup)]
        self.setup += [needed(text, name) for name, text in SETUPS.items()]
        self.kinds = 0

    def has(self, feature: Feature) -> bool:
        return feature in self.features

    def axes(self, prefix: str, lengths: list[int], extent_type: str) -> tuple[Axis, ...]:
        """The type "macro" makes the extents known to the translator."""
        axes = tuple(Axis(prefix + name, length, counter) for name, length, counter in zip("xyz", lengths, "ijk"))
        for axis in axes:
            if extent_type == "macro":
                self.definitions[axis.text] = Definition(f"#define {axis.text} {axis.value}")
            else:
                self.definitions[axis.text] = variable(f"{extent_type} {axis.text}")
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
        dice, has = self.dice, self.has
        cxx, library = all(map(is_cxx, self.files)), has(Feature.LIBRARY)
        kind: type[Layout] = dice.weighted(
            (5, storage.Flat),
            (4, storage.Rows),
            (3, storage.Declared),
            (2, storage.TableOverBlock),
            (1, storage.Shifted),
            (1.5, storage.Described),
            (1.2 * structs * (1 + 8 * library), storage.Records),
            (0.8 * structs, storage.Populations),
            (0.5 * structs, storage.Pointers),
            (30 * structs * has(Feature.MEMBERS), storage.Visited),
            (0.5 + 12 * (has(Feature.MEMBERS) + has(Feature.THREADS)), storage.Boxed),
            (60 * (element == "unsigned char") * has(Feature.POINTERS), storage.Overlaid),
            (3 * cxx, classes.Accessor),
            (60 * has(Feature.MOVES), classes.Owner),
            (20 * has(Feature.CONTAINERS), classes.Vector),
            (10 * has(Feature.CONTAINERS), classes.Vectors),
            (20 * library, classes.Polymorphic),
            (6 * library, classes.Valarray),
            (6 * library, classes.Unique),
            (500 * (element == "wchar_t"), classes.WideString),
        )
        in_pieces = kind in (storage.Rows, storage.Pointers, classes.Vectors)
        source = dice.weighted(
            (3, memory.HEAP),
            (2 * cxx * (not issubclass(kind, classes.Vector)), memory.NEW),
            (6 * has(Feature.ARENAS), dice.choice(memory.OWN + memory.MAPPED * (not in_pieces))),
        )
        is_returned = kind.is_value and dice.chance(0.8 if has(Feature.MOVES) else 0.3)
        return self.add_kind(kind("", element, axes, source, is_returned))

    def scratch(self, like: Layout) -> Layout:
        """For an array that ends with its function."""
        if like.host_element or like.is_returned:
            return like
        layout = replace(like, memory=self.recycled)
        return self.add_kind(layout) if isinstance(layout, classes.Value) else layout

    def add_kind(self, layout: Layout) -> Layout:
        layout = replace(layout, name=f"Kind{self.kinds}")
        self.kinds += 1
        name, parameter = layout.name, layout.parameter("a")
        counters = [axis.counter for axis in layout.axes]
        loops = " ".join(f"for (int {a.counter} = 0; {a.counter} < {a.text}; {a.counter}++)" for a in layout.axes)
        arrays = arrays_in("a", layout)
        mixed = " + ".join(f"{prime} * {counter}" for prime, counter in zip((37, 11, 5), counters))
        # A call keeps the loop on the host, which saves compiling a kernel.
        mixed += " + rand() % 1" * self.dice.chance(0.3 if layout.is_returned else 0.8)
        fills = " ".join(
            f"{array.cell(counters)} = ({mixed} + seed + {at}) * (seed + 3) % period"
            f"{' * unit - 2' * (array.is_real or array.is_complex)};"
            for at, array in enumerate(arrays)
        )
        mixes = " ".join(f"mix({array.cell(counters)});" for array in arrays + host_views("a", layout))
        mixes += "".join(f" mix(cimag({array.cell(counters)}));" for array in arrays if array.is_complex)
        self.definitions[name] = Definition(layout.definition())
        if layout.is_returned:
            self.define_factory(layout, f"{loops} {{ {fills} }}")
        else:
            self.definitions["fill" + name] = routine(
                f"void fill{name}({parameter}, {FILLING})", f"{loops} {{ {fills} }}"
            )
        self.definitions["show" + name] = routine(
            f"void show{name}({parameter}, const char *label)",
            f'{loops} {{ {mixes} }}\n  printf("%s %lx\\n", label, hash);',
        )
        return layout

    def define_factory(self, layout: Layout, filling: str) -> None:
        """It returns a local by name, with the array as one of its members."""
        name = layout.name
        label, start = "int label", " = {3}"
        if self.has(Feature.CONTAINERS):
            label, start = "std::vector<double> label", "{{0.5, 2}}"
        constant = "const " * self.dice.chance(0.5)
        self.definitions["Made" + name] = Definition(
            f"typedef struct {{ {constant}{label}; {name} made; }} Made{name};"
        )
        steps = [f"Made{name} result{start};", f"{layout.parameter('a')} = {layout.refer_to('result.made')};"]
        steps += [
            layout.allocate("a"),
            filling,
            self.dice.choice(["return result;", "if (zero) return result;\n  return (result);"]),
        ]
        self.definitions["make" + name] = routine(f"Made{name} make{name}({FILLING})", "\n  ".join(steps))

    def scope(self, layouts: dict[str, Layout]) -> Scope:
        arrays = [array for name, layout in layouts.items() for array in arrays_in(name, layout)]
        features = self.features | Feature.CXX if self.in_cxx else self.features & ~OF_CXX
        return Scope(self.dice, features, arrays, ["gain", "1.5"], ["mode", "zero"])

    def define(self, name: str, parameters: dict[str, str], body: list[Node], result: str = "void") -> Function:
        dice = self.dice
        file = dice.choice([each for each in self.files if is_cxx(each) == self.in_cxx])
        linkage = "" if self.files[1:] else dice.choice(["", "static ", "static inline "])
        if self.files[1:] and all(is_cxx(each) >= self.in_cxx for each in self.files) and dice.chance(0.25):
            file, linkage = HEADER, "static inline "
        self.functions.append(Function(name, linkage + result, parameters, body, file))
        return self.functions[-1]


def make(name: str, layout: Layout, seed: str, period: int = 41, unit: float = 0.1) -> str:
    """Allocates the array, and fills it with at most `period` distinct values that are `unit` apart."""
    if layout.is_returned:
        return f"{layout.value_of(name)} = make{layout.name}({seed}, {period}, {unit}).made;"
    return f"{layout.allocate(name)}\nfill{layout.name}({name}, {seed}, {period}, {unit});".strip()


def show(name: str, layout: Layout) -> str:
    return f'show{layout.name}({name}, "{name}");'


def with_local(name: str, layout: Layout, making: str, body: list[Node]) -> list[Node]:
    """The statements, within the life of an array."""
    return [needed(f"{layout.declare(name)};\n{making}", name), *body, needed(layout.release(name), name)]
