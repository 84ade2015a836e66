"""Host code round nests or calls: branches, loops, lambdas, threads, handlers, and objects that outlive them.

Each production gives the text before and after some statements, whatever they are, so any can hold any other.
The statements must not jump out, or free the arrays in scope.
"""

from collections.abc import Callable

from expressions import Scope
from features import Feature
from helpers import typed
from places import choose_place, printed, read, use, write
from program import Node

Around = tuple[str, str]


def wrapped(scope: Scope, body: list[Node], depth: int) -> list[Node]:
    has = scope.has
    for _ in range(depth):
        productions: list[Callable[[Scope], Around]] = scope.dice.weighted(
            (1, [repeated]),
            (0.5, [conditional]),
            (0.5 + 4 * bool(scope.features & (Feature.POINTERS | Feature.LAMBDAS | Feature.MEMBERS)), [reached]),
            (2 * has(Feature.FLAGS), [flagged]),
            (6 * has(Feature.FLAGS), [flagged, repeated]),
            (2 * has(Feature.MACROS), [in_macro]),
            (3 * has(Feature.MACROS), [reached]),
            (4 * has(Feature.THREADS), [watched]),
            (3 * has(Feature.THREADS | Feature.CXX), [on_thread]),
            (3 * has(Feature.LAMBDAS), [in_lambda]),
            (4 * has(Feature.TEMPORARIES), [held]),
            (4 * has(Feature.TEMPORARIES), [guarded]),
            (4 * has(Feature.EXCEPTIONS), [tried]),
        )
        for production in productions:
            head, tail = production(scope)
            body = [Node("{ " + head, body, tail + " }", is_wrapper=True)]
    return body


def repeated(scope: Scope) -> Around:
    """A time loop with a source and a probe."""
    dice, source, probe = scope.dice, choose_place(scope), choose_place(scope)
    step, seen = dice.fresh("step"), dice.fresh("seen")
    counter = "double" if scope.has(Feature.LIMITS) else "int"
    loop = f"for ({counter} {step} = 0; {step} < {dice.choice(['2', '2 + zero'])}; {step}++) {{"
    before = [source.setup, probe.setup, f"double {seen}[2];", loop, write(scope, source) * dice.chance(0.8)]
    return lines(*before), f"{seen}[(int){step}] = {probe.text}; }}\n{printed(f'{seen}[0] + 2 * {seen}[1]')}"


def conditional(scope: Scope) -> Around:
    return f"if ({scope.condition()}) {{", "}"


def flagged(scope: Scope) -> Around:
    """A setting chooses the statements, which do something that the device cannot. `scheme` is 1."""
    dice = scope.dice
    effect = dice.choice(["spent += clock();", 'puts("chosen");', "fflush(stdout);", "mode += rand() % 1;", ""])
    other = dice.choice(["gain *= 0.5;", 'puts("no scheme");', "fail();"])
    head, tail = dice.choice(
        [
            ("if (scheme == 1) {", "}"),
            ("if (scheme == 1) {", f"}} else if (scheme == 2) {other}"),
            (f"if (scheme != 1) {other} else {{", "}"),
            (f"switch (scheme) {{ case 0: {other} break; case 1: {{", "} }"),
            ("do { if (!scheme) break;", "} while (0);"),
        ]
    )
    return dice.choice([(f"{head} {effect}", tail), (head, f"{effect} {tail}")])


def reached(scope: Scope) -> Around:
    """The way to a cell is made before the statements, and taken after them."""
    place = choose_place(scope)
    return lines(place.setup, use(scope, place) * scope.dice.chance(0.4)), use(scope, place)


def in_macro(scope: Scope) -> Around:
    return "TIMED(", ")"


def watched(scope: Scope) -> Around:
    """Another thread waits until the statements are done, and then changes a cell."""
    dice, place = scope.dice, choose_place(scope)
    gate, worker, job = dice.fresh("gate"), dice.fresh("worker"), dice.fresh("job")
    members = f"{{&{place.text}, &{gate}}}"
    is_named = not scope.is_only_c or dice.chance(0.5)
    argument = f"&{job}" if is_named else f"&(Job){members}"
    before = lines(
        place.setup,
        f"pthread_t {worker}; pthread_mutex_t {gate} = PTHREAD_MUTEX_INITIALIZER; pthread_mutex_lock(&{gate});",
        f"Job {job} = {members};" * is_named,
        f"pthread_create(&{worker}, 0, {typed('watch', place.array.element)}, {argument});",
    )
    return before, f"pthread_mutex_unlock(&{gate}); pthread_join({worker}, 0);"


def on_thread(scope: Scope) -> Around:
    return scope.dice.weighted(
        (1, ("on_thread([&] {", "});")), (2 * scope.has(Feature.LIBRARY), ("std::thread([&] {", "}).join();"))
    )


def in_lambda(scope: Scope) -> Around:
    name = scope.dice.fresh("action")
    between = f"{{ {(place := choose_place(scope)).setup} {use(scope, place)} }}"
    return scope.dice.weighted(
        (1, ("[&] {", "}();")),
        (1, ("invoked([&] {", "});")),
        (1, (f"auto {name} = [&] {{", f"}};\n{name}();\n{between}\n{name}();")),
        (1, (f"auto {name} = [&](auto) {{", f"}};\n{name}(1);\n{between}\n{name}(0.5);")),
        (1, ("for_range(0, 2, [&](int) {", f"{between} }});")),
        (3 * scope.has(Feature.LIBRARY), (f"std::function<void()> {name} = [&] {{", f"}};\n{between}\n{name}();")),
    )


def held(scope: Scope) -> Around:
    """A name for a cell, for a copy of it, or for a part of a temporary. It is read after the statements."""
    dice, place = scope.dice, choose_place(scope)
    name, x = dice.fresh("held"), place.text
    declaration, value = dice.choice(
        [
            (f"decltype(auto) {name} = {x};", name),
            (f"decltype(auto) {name} = ({x});", name),
            (f"{dice.choice(['auto', 'auto &&', 'const double &', 'const float &'])} {name} = {x};", name),
            (f"const auto &{name} = larger({x}, {x});", name),
            (f"const double &{name} = Reading({x}).seen;", name),
            (f"auto &&{name} = summary<double[2]>({x}).seen;", f"{name}[1]"),
            (f"const auto &{name} = summary<double[2]>({x});", f"{name}.seen[1]"),
        ]
    )
    return lines(place.setup, declaration), printed(value)


def guarded(scope: Scope) -> Around:
    """A destructor uses a cell after the statements."""
    dice, place = scope.dice, choose_place(scope)
    name, watch = dice.fresh("guard"), f"Watch<{place.array.element}>{{&{place.text}}}"
    declaration = dice.choice(["auto", "const auto &", "auto &&"])
    head, tail = dice.weighted(
        (3, (f"{declaration} {name} = {watch};", "")),
        (2, (f"{declaration} {name} = Deferred{{[&] {{ {use(scope, place)} }}}};", "")),
        (1, (f"auto *{name} = new {watch};", f"delete {name};")),
        (1, (f"{watch}, [&] {{", "}();")),
    )
    return lines(place.setup, head), tail


def tried(scope: Scope) -> Around:
    dice, place = scope.dice, choose_place(scope)
    throw = f"if ({dice.choice(['!zero', 'late', scope.condition()])}) throw Stop{{(double){place.text}}};"
    handler = dice.choice(["catch (const Stop &stop) { mix(stop.seen);", "catch (...) {"])
    return lines(place.setup, "try {"), f"{throw}\n}} {handler} {read(scope, place)} }}"


def lines(*texts: str) -> str:
    return "\n".join(filter(None, texts))
