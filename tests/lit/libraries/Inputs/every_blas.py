"""Prints a C program that calls each BLAS routine that can move, through CBLAS and as Fortran does.

Each call is made twice, with every combination of options: through a pointer, which reaches the host's
library, and by name. Nests fill the arrays before it and compare them after. An argument scales the sizes.
"""
import math

HEAD = r"""
#include <cblas.h>
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
static int scale = 1, cells, calls, wrong;
static const int steps[][2] = {{1, 1}, {2, -1}, {-2, 3}, {1, 2}, {-1, -1}};
"""
HELPERS = r"""
static REAL *want_REAL, *got_REAL;
static void fill_REAL(REAL *to, int count, int seed) {
  for (int i = 0; i < count; i++)
    to[i] = 1 + (i * i % 89 + 7 * i + seed) % 31 / (REAL)32;
}
static void judge_REAL(const char *name, int variant, double complex want, double complex got) {
  const REAL *a = want_REAL, *b = got_REAL;
  const int count = 3 * cells;
  int differing = 0;
  double most = 0;
  for (int i = 0; i < count; i++)
    most = fabs(a[i]) > most ? fabs(a[i]) : most;
  for (int i = 0; i < count; i++)
    differing += !(fabs(a[i] - b[i]) <= TOLERANCE * most);
  calls++;
  if ((differing || !(cabs(want - got) <= TOLERANCE * cabs(want))) && wrong++ < 20)
    printf("%s, variant %d: %d numbers differ; %g for %g\n", name, variant, differing, creal(got), creal(want));
}
"""
TAIL = r"""
int main(int count, char **words) {
  scale = count > 1 ? atoi(words[1]) : 1;
  cells = 2 * (5 * scale + 1) * 5 * scale;
  want_float = malloc(3 * cells * sizeof(float)), got_float = malloc(3 * cells * sizeof(float));
  want_double = malloc(3 * cells * sizeof(double)), got_double = malloc(3 * cells * sizeof(double));
  CALLS
  printf("%d of %d calls are wrong\n", wrong, calls);
  return wrong > 0;
}
"""
ALL, REAL, COMPLEX = "s d c z", "s d - -", "- - c z"
FAMILIES = [
    (ALL, "swap copy", "n x y"), (ALL, "axpy", "n alpha x y"), (ALL, "scal", "n alpha +x"),
    ("- - cs zd", "scal", "n real +x"), ("s d cs zd", "rot", "n x y real real"), (REAL, "rotm", "n x y param"),
    (REAL, "dot", "n x y"), (COMPLEX, "dotu dotc", "n x y"), ("s d sc dz", "nrm2 asum", "n +x"),
    ("is id ic iz", "amax", "n +x"),
    (ALL, "gemv", "trans m n alpha A x beta y"), (ALL, "gbmv", "trans m n lower k alpha A x beta y"),
    (REAL, "symv", "uplo n alpha A x beta y"), (COMPLEX, "hemv", "uplo n alpha A x beta y"),
    (REAL, "sbmv", "uplo n k alpha A x beta y"), (COMPLEX, "hbmv", "uplo n k alpha A x beta y"),
    (REAL, "spmv", "uplo n alpha packed x beta y"), (COMPLEX, "hpmv", "uplo n alpha packed x beta y"),
    (ALL, "trmv trsv", "uplo trans diag n A x"), (ALL, "tbmv tbsv", "uplo trans diag n k A x"),
    (ALL, "tpmv tpsv", "uplo trans diag n packed x"),
    (REAL, "ger", "m n alpha x y A"), (COMPLEX, "geru gerc", "m n alpha x y A"),
    (REAL, "syr", "uplo n real x A"), (COMPLEX, "her", "uplo n real x A"),
    (REAL, "spr", "uplo n real x packed"), (COMPLEX, "hpr", "uplo n real x packed"),
    (REAL, "syr2", "uplo n alpha x y A"), (COMPLEX, "her2", "uplo n alpha x y A"),
    (REAL, "spr2", "uplo n alpha x y packed"), (COMPLEX, "hpr2", "uplo n alpha x y packed"),
    (ALL, "gemm", "trans trans m n k alpha A A beta A"),
    (ALL, "symm", "side uplo m n alpha A A beta A"), (COMPLEX, "hemm", "side uplo m n alpha A A beta A"),
    (ALL, "syrk", "uplo NT n k alpha A beta A"), (COMPLEX, "herk", "uplo NC n k real A real A"),
    (ALL, "syr2k", "uplo NT n k alpha A A beta A"), (COMPLEX, "her2k", "uplo NC n k alpha A A real A"),
    (ALL, "trmm trsm", "side uplo trans diag m n alpha A A"),
]
# Fortran's letters, CBLAS's first value, and the step between its values.
OPTIONS = {"trans": ("NtC", 111, 1), "NT": ("nT", 111, 1), "NC": ("NC", 111, 2), "uplo": ("Ul", 121, 1),
           "diag": ("NU", 131, 1), "side": ("lR", 141, 1)}


def test(name: str, parameters: list[str], real: str, is_complex: bool, fortran: bool) -> str:
    radices: list[int] = []
    arguments: list[tuple[str, str]] = []

    def digit(radix: int) -> str:
        radices.append(radix)
        return f"v / {math.prod(radices[:-1])} % {radix}"

    def number(kind: str, value: str) -> None:
        arguments.append((f"{kind} *", f"&({kind}){{{value}}}") if fortran else (kind, value))

    size = "1" if name[-2:] in ("sv", "sm") else "scale"
    if not fortran and {"A", "packed"} & set(parameters):
        number("int", f"101 + {digit(2)}")
    arrays = iter(range(3))
    for word in parameters:
        if word in OPTIONS:
            letters, first, step = OPTIONS[word]
            choice = digit(len(letters))
            number(*(("char", f'"{letters}"[{choice}]') if fortran else ("int", f"{first} + {choice} * {step}")))
        elif word in ("m", "n", "k", "lower"):
            number("int", f"{dict(m=5, n=4, k=2, lower=1)[word]} * {size}")
        elif word == "param":
            arguments.append(("void *", f"({real}[]){{v % 4 - 2, 0.5, 2, -1, 3}}"))
        elif word == "real" or (word in ("alpha", "beta") and not is_complex):
            number(real, "0.75" if word != "beta" else "(v % 5 == 0 ? 0 : -2)")
        elif word in ("alpha", "beta"):
            arguments.append(("void *", f"({real}[]){{0.75, -2}}" if word == "alpha" else
                              f"({real}[]){{v % 5, v % 5 * 0.5}}"))
        else:
            arguments.append(("void *", f"(void *)(all + {next(arrays)} * cells)"))
            if word != "packed":
                number("int", {"A": "5 * scale + v % 3 / 2", "+x": "1 + v % 2", "x": "steps[v % 5][0]",
                               "y": "steps[v % 5][1]"}[word])
    result = (real + " complex" if name[-4:-1] == "dot" else "int" if name.endswith("amax") else
              real if name.endswith(("dot", "nrm2", "asum")) else "void")
    symbol = name + "_" if fortran else "cblas_" + name
    given = [value for _, value in arguments]
    if not fortran and "complex" in result:
        symbol, result, given = symbol + "_sub", "void", [*given, "&result"]
    declaration = f"{result} {symbol}({', '.join(kind for kind, _ in arguments)});" if fortran else ""
    call = f"({', '.join(given)})"
    store = "" if result == "void" else "result = "
    return f"""{declaration}
static void try_{symbol}(void) {{
  __typeof__(&{symbol}) volatile on_host = {symbol};
  for (int v = 0; v < {max(math.prod(radices), 5)}; v++) {{
    {real} *all = want_{real};
    {real} complex result = 0;
    fill_{real}(all, 3 * cells, v);
    {store}on_host{call};
    const double complex want = result;
    fill_{real}(all = got_{real}, 3 * cells, v);
    {store}{symbol}{call};
    judge_{real}("{symbol}", v, want, result);
  }}
}}
"""


def main() -> None:
    print(HEAD)
    for real, tolerance in (("float", "1e-4"), ("double", "1e-12")):
        print(HELPERS.replace("REAL", real).replace("TOLERANCE", tolerance))
    tests = [test(prefix + stem, parameters.split(), ("float", "double")[index % 2], index >= 2, fortran)
             for prefixes, stems, parameters in FAMILIES for stem in stems.split()
             for index, prefix in enumerate(prefixes.split()) if prefix != "-" for fortran in (False, True)]
    print(*tests, TAIL.replace("CALLS", "".join(t.split("static void ")[1].split("(")[0] + "();" for t in tests)))


if __name__ == "__main__":
    main()
