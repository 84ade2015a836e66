"""Statements between nests: accesses to single cells and rows, swaps, changes of tables, and frees."""

import storage
from expressions import PICKS, SHORTEST_AXIS, Dice, Scope
from inventory import make, show
from program import Node
from storage import Array, Layout


def probe(value: str) -> Node:
    return Node(f'mix({value}); printf("cell %lx\\n", hash);')


def row(scope: Scope, array: Array) -> str:
    return "&" + array.layout.cell(array.name, [*(scope.fixed(axis).text for axis in array.layout.axes[:-1]), "0"])


def host_statement(scope: Scope) -> Node:
    dice = scope.dice
    array = dice.choice(scope.arrays)
    cell = scope.other_cell(array)
    other = dice.choice([each for each in scope.arrays if each.layout == array.layout])
    size = f"{array.layout.axes[-1].text} * sizeof *{row(scope, array)}"
    choices = [
        f"{cell} = {scope.value(array.is_real)};",
        f"{cell} += {scope.value(array.is_real)};",
        probe(cell).head,
        f"gain = clamp({scope.real()});",
        f"mode = {scope.integer()};",
        f"pick[{dice.randrange(PICKS)}] = abs({scope.small()}) % {SHORTEST_AXIS};",
        show(array.name, array.layout),
    ]
    if not isinstance(array.layout, storage.Pointers):
        choices.append(f"memset({row(scope, array)}, 0, {size});")
        choices.append(f"memmove({row(scope, array)}, {row(scope, other)}, {size});")
    return Node(dice.choice(choices))


def rearrangement(dice: Dice, layouts: dict[str, Layout]) -> Node:
    """Swaps two arrays, changes a table of rows, or frees an array and makes it again."""
    name, layout = dice.choice(list(layouts.items()))
    other = dice.choice([each for each in layouts if layouts[each] == layout])
    choices = [f"{layout.release(name)}\n{make(name, layout, str(dice.randrange(30)))}".strip()]
    if layout.swappable and other != name:
        choices += [layout.swap(name, other)] * 3
    if isinstance(layout, storage.Flat):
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
