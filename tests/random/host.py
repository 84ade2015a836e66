"""Statements between nests: accesses to single cells and rows, swaps, changes of tables, and frees."""

import storage
from dice import Dice
from expressions import PICKS, SHORTEST_AXIS, Scope
from features import Feature
from helpers import LOOKUP, NOISE
from inventory import make, show
from memory import HEAP, Memory
from places import choose_place, printed, use
from program import Node
from storage import Array, Layout


def probe(value: str) -> Node:
    return Node(printed(value))


def row(scope: Scope, array: Array) -> str:
    return "&" + array.layout.cell(array.name, [*(scope.fixed(axis).text for axis in array.layout.axes[:-1]), "0"])


def host_statement(scope: Scope) -> Node:
    has_rows = 1 + 4 * scope.has(Feature.LIBRARY) + scope.has(Feature.CONTAINERS)
    return Node(scope.dice.weighted((5, on_cells), (2, on_inputs), (2 * has_rows, on_rows))(scope))


def on_cells(scope: Scope) -> str:
    places = [choose_place(scope) for _ in range(scope.dice.randint(1, 2))]
    statements = [place.setup for place in places if place.setup] + [use(scope, place) for place in places]
    return "{ " + "\n  ".join(statements) + " }"


def on_inputs(scope: Scope) -> str:
    """Changes something that nests only read."""
    dice, has_tables = scope.dice, scope.has(Feature.TERMS)
    return dice.weighted(
        (1, f"gain = clamp({scope.real()});"),
        (1, f"mode = {scope.integer()};"),
        (1, f"pick[{dice.randrange(PICKS)}] = abs({scope.small()}) % {SHORTEST_AXIS};"),
        (2 * has_tables, f"noise[{dice.randrange(SHORTEST_AXIS)}] += {dice.randrange(NOISE.value)};"),
        (has_tables, f"lookup[{dice.randrange(LOOKUP.value)}] = gain;"),
    )


def on_rows(scope: Scope) -> str:
    dice = scope.dice
    array = dice.choice(scope.arrays)
    layout = array.layout
    if isinstance(layout, storage.Pointers):
        return show(array.name, layout)
    first, length = row(scope, array), layout.axes[-1].text
    other = row(scope, dice.choice([each for each in scope.arrays if each.layout == layout]))
    size, ends = f"{length} * sizeof *{first}", f"{first}, {first} + {length}"
    library = scope.has(Feature.LIBRARY)
    numbers, integers = not array.member, not array.member and not array.is_real
    order = f"auto *row = {first}; decltype(row) order[] = {{row + 3, row, row + 2}};"
    return dice.weighted(
        (1, show(array.name, layout)),
        (1, f"memset({first}, 0, {size});"),
        (1, f"memmove({first}, {other}, {size});"),
        (3 * numbers * scope.has(Feature.CONTAINERS), f"mix(std::vector<{array.element}>({ends})[3]);"),
        (library, f"std::reverse({ends});"),
        (library, f"std::rotate({first}, {first} + 2, {first} + {length});"),
        (library * numbers, f"mix(std::accumulate({ends}, 0.5));"),
        (library * integers, f"std::sort({ends});"),
        (library * integers, f"mix(std::string_view((const char *){first}, {size}).find(3) % 1000);"),
        (
            4 * library * (".tag" in layout.members),
            f"{{ {order} mix(std::ranges::max_element(order, {{}}, &{layout.name}::tag) - order); }}",
        ),
        (
            library * integers,
            f"{{ {order} mix(*std::max_element(order, order + 3, [](auto p, auto q) {{ return *p < *q; }}) - row); }}",
        ),
    )


def reuse(dice: Dice, memory: Memory) -> Node:
    """Puts a list where an array may just have been. The call to the system brings back all that is on the device."""
    element, entries = dice.choice(["unsigned short", "long long", "char"]), dice.sample(range(24), 2)
    lines = [memory.opening, f"{element} *list = {memory.take(element, dice.choice(['24', 'nx * ny * 4']))};"]
    lines += [f"list[{entry}] = {entry} + mode;" for entry in entries]
    lines += ['chmod("", 0600);', *(f"mix(list[{entry}]);" for entry in entries), memory.give("list"), memory.closing]
    return Node("{ " + " ".join(lines) + " }")


def rearrangement(dice: Dice, layouts: dict[str, Layout]) -> Node:
    """Swaps two arrays, changes a table of rows, or frees an array and makes it again."""
    name, layout = dice.choice(list(layouts.items()))
    other = dice.choice([each for each in layouts if layouts[each] == layout])
    choices = [f"{layout.release(name)}\n{make(name, layout, str(dice.randrange(30)))}".strip()]
    if layout.swappable and other != name:
        choices += [layout.swap(name, other)] * 3
    if isinstance(layout, storage.Flat) and layout.memory == HEAP:
        size = f"({layout.cells()} + {dice.choice([2, 900])}) * sizeof({layout.element})"
        choices.append(f"{name} = ({layout.element} *)realloc({name}, {size});")
    if isinstance(layout, storage.Rows):
        choices.append(f"{{ __typeof__({name}[0]) old = {name}[1]; {name}[1] = {other}[3]; {other}[3] = old; }}")
    if isinstance(layout, storage.TableOverBlock):
        choices.append(f"{name}[{dice.randrange(SHORTEST_AXIS)}] = {name}[2];")
    return Node(dice.choice(choices))


def in_some_steps(dice: Dice, statement: Node) -> Node:
    """For the body of a loop whose counter is `step`."""
    period = dice.randint(2, 5)
    test = dice.choice([f"step % {period} == {dice.randrange(period)}", f"step == {period}", f"step > {period}"])
    return Node(f"if ({test}) {{", [statement], "}")
