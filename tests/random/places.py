"""How host code reaches one cell, and what it then does with it. Any step of a route can follow any other.

auto at_1 = [&](int i, int j) -> double & { return a[i][j]; };
unsigned long address_2 = (unsigned long)&at_1(3, 4);
...
TRACE((*(double *)address_2));
"""

from dataclasses import dataclass, replace

from expressions import Scope
from features import Feature
from helpers import typed
from storage import Array, Records, host_views


@dataclass(frozen=True)
class Place:
    # The declarations on which the lvalue relies. It is good for as long as the array is not freed or rearranged.
    setup: str
    text: str
    array: Array

    def then(self, setup: str, text: str) -> "Place":
        return replace(self, setup=f"{self.setup}\n{setup}".strip(), text=text)


def printed(value: str) -> str:
    return f'mix({value}); printf("cell %lx\\n", hash);'


def choose_place(scope: Scope) -> Place:
    dice, has = scope.dice, scope.has
    array = dice.choice(scope.arrays)
    if (views := host_views(array.name, array.layout)) and dice.chance(0.6):
        array = views[0]
    subscripts = [dice.choice([scope.fixed(axis).text, scope.distant(axis)]) for axis in array.layout.axes]
    place = Place("", array.cell(subscripts), array)
    if has(Feature.LAMBDAS) and dice.chance(0.6):
        place = through_accessor(scope, array, subscripts)
    elif isinstance(array.layout, Records) and dice.chance(0.5):
        place = through_record(scope, array, subscripts)
    varied = scope.features & (Feature.POINTERS | Feature.LAMBDAS | Feature.TEMPORARIES | Feature.MACROS)
    for _ in range(dice.weighted((3, 0), (3, 1), (1, 2)) if varied else dice.chance(0.1)):
        place = step(scope, place)
    return place


def through_accessor(scope: Scope, array: Array, subscripts: list[str]) -> Place:
    dice, layout = scope.dice, array.layout
    name, counters = dice.fresh("at"), [axis.counter for axis in layout.axes]
    is_pointer = "*" in layout.declare("")
    capture = dice.weighted((2, "&"), (is_pointer, "="))
    parameters = ", ".join(f"{dice.choice(['int', 'int', 'auto'])} {counter}" for counter in counters)
    result = dice.choice([f"{array.element} &", "auto &", "decltype(auto)"])
    accessor = f"auto {name} = [{capture}]({parameters}) -> {result} {{ return ({array.cell(counters)}); }};"
    return Place(accessor, f"{name}({', '.join(subscripts)})", array)


def through_record(scope: Scope, array: Array, subscripts: list[str]) -> Place:
    name, record = scope.dice.fresh("record"), array.layout.cell(array.name, subscripts)
    member = array.cell(subscripts).removeprefix(record)
    if scope.has(Feature.CXX):
        return Place(f"auto &{name} = {record};", name + member, array)
    return Place(f"{array.layout.name} *{name} = &{record};", f"{name}->{member[1:]}", array)


def step(scope: Scope, place: Place) -> Place:
    """Another way to the same cell."""
    has, name, t, x = scope.has, scope.dice.fresh("way"), place.array.element, place.text
    pointers, lambdas, classes = has(Feature.POINTERS), has(Feature.LAMBDAS), has(Feature.TEMPORARIES)
    setup, text = scope.dice.weighted(
        (0.3 + pointers, (f"{t} *{name} = &{x};", f"(*{name})")),
        (0.3 * has(Feature.CXX), (f"{t} &{name} = {x};", name)),
        (pointers, (f"void *{name} = &{x};", f"(*({t} *){name})")),
        (pointers, (f"unsigned long {name} = (unsigned long)&{x};", f"(*({t} *){name})")),
        (pointers, (f"union {{ char *raw; {t} *cell; }} {name} = {{(char *)&{x}}};", f"{name}.cell[0]")),
        (pointers, (f"struct {{ int tag; {t} *cell; }} {name} = {{1, &{x}}};", f"(*{name}.cell)")),
        (pointers, (f"{t} *{name}[2] = {{0, &{x}}};", f"(*{name}[1 + zero])")),
        (pointers, (f"{t} {name} = 0;", f"(*(zero ? &{name} : &{x}))")),
        (pointers, ("", f"(*{typed('same', t)}(&{x}))")),
        (pointers * scope.is_only_c, ("", f"(*({t} *[]){{&{x}}}[0])")),
        (pointers * scope.is_only_c, ("", f"_Generic(zero, int: {x}, default: gain)")),
        (has(Feature.MACROS), ("", f"SAME({x})")),
        (lambdas, (f"auto {name} = [&]() -> {t} & {{ return {x}; }};", f"{name}()")),
        (lambdas, (f"auto {name} = [&cell = {x}]() -> auto & {{ return cell; }};", f"{name}()")),
        (lambdas, (f"auto {name} = [cell = &{x}] {{ return cell; }};", f"(*{name}())")),
        (lambdas, ("", f"invoked([&]() -> {t} & {{ return {x}; }})")),
        (has(Feature.LIBRARY), (f"auto {name} = std::ref({x});", f"{name}.get()")),
        (classes, (f"Handle<{t}> {name}{{{x}}};", f"(*{name})")),
        (classes, ("", f"static_cast<{t} &>(Handle<{t}>{{{x}}})")),
        (classes, (f"auto &&{name} = Handle<{t}>{{{x}}};", f"{name}.cell")),
        (classes, (f"auto [{name}] = Handle<{t}>{{{x}}};", name)),
        (classes, (f"{t} {name} = 0;", f"(zero ? {name} : {x})")),
    )
    return place.then(setup, text)


def read(scope: Scope, place: Place) -> str:
    """Statements that bring the cell's value into the output."""
    has, t, x = scope.has, place.array.element, place.text
    macros, lambdas, classes = has(Feature.MACROS), has(Feature.LAMBDAS), has(Feature.TEMPORARIES)
    values = "std::vector<double>" if has(Feature.CONTAINERS) else "double[2]"
    return scope.dice.weighted(
        (1, printed(x)),
        (1, f"mix({x});"),
        (has(Feature.POINTERS), f"{{ {t} got; memcpy(&got, &{x}, sizeof got); mix(got); }}"),
        (2 * macros, f"TRACE({x});"),
        (macros, f"NUMBERED({x} + 1);"),
        (macros, f"mix(LARGER({x}, 1));"),
        (macros, f"mix({x}\n  + __LINE__);"),
        (lambdas, f"mix([got = {x}] {{ return got; }}());"),
        (lambdas, f"[](const auto &cell) {{ mix(cell); }}({x});"),
        (lambdas, f"{{ {t} &cell = {x}; mix([=] {{ return cell; }}()); }}"),
        (classes, f"mix(Reading({x}).seen);"),
        (classes, f"mix(larger<{t}>({x}, 1));"),
        (classes, f"for ({t} got : Handle<{t}>{{{x}}}) mix(got);"),
        (classes + 2 * has(Feature.CONTAINERS), f"for (double got : summary<{values}>({x}).seen) mix(got);"),
        (2 * has(Feature.CONTAINERS), f"history.push_back({x}); mix(history[history.size() / 2]);"),
    )


def write(scope: Scope, place: Place) -> str:
    has, t, x = scope.has, place.array.element, place.text
    value = scope.dice.choice([scope.value(place.array.is_real), "3"])
    # The macro takes the type of its first argument, which therefore holds no lambda.
    exchanged = f"put, {x}" if "[&]" in x else f"{x}, put"
    return scope.dice.weighted(
        (2, f"{x} = {value};"),
        (2, f"{x} += {value};"),
        (1, f"++{x};"),
        (has(Feature.POINTERS), f"{{ {t} put = {value}; memcpy(&{x}, &put, sizeof put); }}"),
        (has(Feature.MACROS), f"ECHO({x} += {value};)"),
        (has(Feature.MACROS), f"{{ {t} put = 2; EXCHANGE({exchanged}); mix(put); }}"),
        (has(Feature.LAMBDAS), f"[](auto &cell) {{ cell += 2; }}({x});"),
        (has(Feature.TEMPORARIES), f"for (auto &cell : Handle<{t}>{{{x}}}) cell += 2;"),
    )


def use(scope: Scope, place: Place) -> str:
    return scope.dice.choice([read, write])(scope, place)
