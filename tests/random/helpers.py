"""The variables, functions, macros and templates that statements may mention. A program has those that it does."""

from program import Definition, routine, variable
from storage import Axis

# The status of a program that stops itself.
STOPPED = 42
# `noise` has bytes of any value, and `lookup` has reals.
NOISE = Axis("256", 256, "")
LOOKUP = Axis("600", 600, "")
ELEMENTS = ["double", "float", "int", "long", "unsigned", "short", "unsigned short", "unsigned char", "wchar_t"]


def typed(stem: str, element: str) -> str:
    """The name of a helper that C needs once for each type."""
    return f"{stem}_{element.replace(' ', '_')}"


def cxx(text: str) -> Definition:
    return Definition(text, is_cxx=True)


ARITHMETIC = {
    "hash": variable("unsigned long hash"),
    "mix": routine(
        "void mix(double value)",
        """unsigned long bits = 1;
  if (value == value) memcpy(&bits, &value, sizeof bits);
  hash = (hash ^ bits ^ (bits >> 32)) * 1099511628211ul;""",
    ),
    "clamp": routine("double clamp(double x)", "return x > 50 ? 50 : x > -50 ? x : -50;"),
    "blend": routine("double blend(double x, double y)", "if (x < y) return x;\n  x -= y;\n  return 0.5 * x;"),
    "shift": Definition("static const int shift[3] = {-1, 0, 1};"),
    "zero": variable("int zero"),
    "half": variable("double half", "0.5"),
    "gain": variable("double gain", "0.625"),
    "mode": variable("int mode", "3"),
    "scheme": variable("int scheme"),
    # Set in the last step.
    "late": variable("int late"),
    "tallied": variable("long tallied"),
    "tally": variable("long *tally", "&tallied"),
    "spare": variable("double spare[5]"),
    "change": variable("double change"),
    "noise": variable(f"unsigned char noise[{NOISE.text}]"),
    "lookup": variable("double *lookup"),
    "spent": variable("long spent"),
}

# What `main` does first for each of these.
SETUPS = {
    "scheme": "scheme = argc;",
    "noise": f"for (unsigned e = 0, state = 7; e < {NOISE.text}; e++) noise[e] = (state = state * 1664525 + 1) >> 24;",
    "lookup": f"lookup = (double *)malloc({LOOKUP.text} * sizeof *lookup);\n"
    f"for (int e = 0; e < {LOOKUP.text}; e++) lookup[e] = rand() % 640 / 128.0 - 2;",
}

MACROS = {
    "QUOTED": Definition("#define QUOTED(...) #__VA_ARGS__"),
    "TRACE": Definition('#define TRACE(x) (mix(x), printf("%s:%d %s %lx\\n", __func__, __LINE__, #x, hash))'),
    "NUMBERED": Definition('#define NUMBERED(x) do { mix(x); printf("%d %s\\n", __COUNTER__, QUOTED(x)); } while (0)'),
    "ECHO": Definition("#define ECHO(...) { puts(#__VA_ARGS__); __VA_ARGS__ }"),
    "TIMED": Definition("#define TIMED(...) { spent -= clock(); __VA_ARGS__ spent += clock(); }"),
    "LARGER": Definition("#define LARGER(p, q) ((p) > (q) ? (p) : (q))"),
    "SAME": Definition("#define SAME(x) x"),
    "EXCHANGE": Definition("#define EXCHANGE(p, q) do { __typeof__(p) held = p; p = q; q = held; } while (0)"),
    "REQUIRE": Definition(f"#define REQUIRE(x) ((x) ? (void)0 : (puts(#x), exit({STOPPED})))"),
}

FOR_EACH_TYPE = {
    "Job": Definition("typedef struct { void *cell; pthread_mutex_t *gate; } Job;"),
    **{
        typed("watch", element): routine(
            f"void *{typed('watch', element)}(void *given)",
            f"""const Job *job = (const Job *)given;
  pthread_mutex_lock(job->gate);
  mix(*({element} *)job->cell += 1);
  pthread_mutex_unlock(job->gate);
  return 0;""",
        )
        for element in ELEMENTS
    },
    **{
        typed("same", element): routine(f"{element} *{typed('same', element)}({element} *cell)", "return cell;")
        for element in ELEMENTS
    },
}

TEMPLATES = {
    "copies": variable("int copies"),
    "moves": variable("int moves"),
    "history": variable("std::vector<double> history", is_cxx=True),
    "Stop": cxx("struct Stop { double seen; };"),
    "invoked": cxx("template <class F> decltype(auto) invoked(F &&f) { return f(); }"),
    "for_range": cxx("template <class F> void for_range(int from, int to, F f) { while (from < to) f(from++); }"),
    "on_thread": cxx(
        """template <class F> void on_thread(F f) {
  pthread_t worker;
  pthread_create(&worker, 0, [](void *given) -> void * { (*(F *)given)(); return 0; }, &f);
  pthread_join(worker, 0);
}"""
    ),
    "Deferred": cxx(
        "template <class F> struct Deferred { F f; ~Deferred() { f(); } };\n"
        "template <class F> Deferred(F) -> Deferred<F>;"
    ),
    "Watch": cxx("template <class T> struct Watch { const T *cell; ~Watch() { mix(*cell); } };"),
    "Handle": cxx(
        """template <class T> struct Handle {
  T &cell;
  T &operator*() const { return cell; }
  operator T &() const { return cell; }
  T *begin() const { return &cell; }
  T *end() const { return &cell + 1; }
};"""
    ),
    "Reading": cxx("struct Reading { double seen; template <class T> Reading(const T &cell) : seen(cell) {} };"),
    "larger": cxx("template <class T> const T &larger(const T &p, const T &q) { return p < q ? q : p; }"),
    # Its end shows in the output.
    "Summary": cxx("template <class Values> struct Summary { Values seen; ~Summary() { mix(7); } };"),
    "summary": cxx(
        "template <class Values, class T> Summary<Values> summary(const T &cell) { return {{1.5, 1.0 * cell}}; }"
    ),
}

HELPERS = ARITHMETIC | MACROS | FOR_EACH_TYPE | TEMPLATES
