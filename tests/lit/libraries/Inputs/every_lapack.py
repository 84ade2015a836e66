"""Prints a C program that calls each routine of LAPACK and BLAS that has an entry in the effects.

Nests write all arrays before each call and hash them after it, so a byte that an entry leaves out changes the output.
"""
import itertools

HEAD = r"""
#include <cblas.h>
#include <lapacke.h>
#include <stdio.h>
#include <stdlib.h>
enum { Arrays = 7, Cells = 256, Pitch = 8 };
static int numbers[104], *integers[2];
static float *floats[Arrays];
static double *doubles[Arrays];
void srotg_(), drotg_(), crotg_(), zrotg_(), srotmg_(), drotmg_();
double dsdot_();
float sdsdot_();
"""
HELPERS = r"""
/* Each array is a symmetric matrix with a heavy diagonal, which differs from call to call. */
static void fill_REAL(int arrays, int parts, int seed) {
  for (int a = 0; a < arrays; a++) {
    REAL *to = REALs[a];
    for (int i = 0; i < Cells; i++) {
      const int row = i / parts % Pitch, column = i / parts / Pitch;
      to[i] = (row == column && i % parts == 0 ? 16 : 0) + (1 + (seed + a) % 5) / (REAL)(4 + row + column);
    }
  }
  for (int a = 0; a < 2; a++) {
    int *to = integers[a];
    for (int i = 0; i < Cells; i++)
      to[i] = i < 3 ? i + 1 + seed % 2 : i + 1;
  }
}
static void print_REAL(const char *name, int arrays, double result) {
  long hash = 0;
  for (int a = 0; a < arrays; a++) {
    const REAL *from = REALs[a];
    for (int i = 0; i < Cells; i++)
      hash += (from[i] > -1e6 && from[i] < 1e6 ? (long)(from[i] * 4096) : -7) * (i + a + 1);
  }
  for (int a = 0; a < 2; a++) {
    const int *from = integers[a];
    for (int i = 0; i < Cells; i++)
      hash += from[i] * (i + 3L);
  }
  printf("%s %ld %g\n", name, hash, result);
}
"""
# A is an array and I one of integers, each its own. M is a matrix with its pitch, and W work space with its size.
ROUTINES = [
    ("s d c z", "gesv", "5 3 M I M info"), ("s d c z", "getrf", "6 4 M I info"),
    ("s d c z", "getrs", "'T' 5 3 M I M info"), ("s d c z", "getri", "5 M I W info"),
    ("s d c z", "potrf potri", "'U' 5 M info"), ("s d c z", "potrs posv", "'L' 5 3 M M info"),
    ("s d c z", "gbsv", "5 2 1 3 M I M info"), ("s d c z", "gtsv", "5 3 A A A M info"),
    ("s d c z", "gels", "'N' 4 6 3 M M W info"), ("s d c z", "geqrf", "6 4 M A W info"),
    ("sor dor cun zun", "gqr", "6 4 3 M A W info"),
    ("s d - -", "syev", "'V' 'U' 5 M A W info"), ("- - c z", "heev", "'V' 'U' 5 M A W rwork info"),
    ("s d - -", "syevd", "'V' 'L' 4 M A W iwork info"), ("- - c z", "heevd", "'V' 'L' 4 M A W W iwork info"),
    ("s d - -", "geev", "'v' 'V' 5 M A A M M W info"), ("- - c z", "geev", "'N' 'v' 5 M A M M W rwork info"),
    ("s d - -", "gesvd", "'A' 's' 6 4 M A M M W superb info"),
    ("- - c z", "gesvd", "'S' 'a' 4 6 M A M M W rwork superb info"),
]
FORTRAN_ONLY = [
    ("s d c z", "trtrs", "'U' 'N' 'N' 5 3 M M info"), ("s d c z", "gttrf", "5 A A A A I info"),
    ("s d c z", "gttrs", "'N' 5 3 A A A A I M info"), ("s d c z", "ptsv", "3 2 A A M info"),
    ("s d c z", "lacpy", "'A' 6 4 M M"), ("s d c z", "lange", "'I' 6 4 M A"), ("s d - -", "lamch", "'E'"),
    ("s d - -", "sygv", "1 'V' 'U' 5 M M A W info"), ("s d c z", "rotg", "A A A A"), ("s d - -", "rotmg", "A A A A A"),
    ("ds - - -", "dot", "5 A 2 A -3"), ("sds - - -", "dot", "5 A A 2 A -3"),
]
CBLAS = [("s d - -", "rotg", "A A A A"), ("s d - -", "rotmg", "A A A 2 A"), ("ds - - -", "dot", "5 A 2 A -3"),
         ("sds - - -", "dot", "5 1 A 2 A -3")]
seeds = itertools.count()


def call(symbol: str, words: list[str], real: str, parts: int, layout: list[str]) -> str:
    fortran = symbol.endswith("_")
    arrays, integers = itertools.count(), itertools.count()
    given = list(layout)

    def number(value: str) -> str:
        if not fortran:
            return value
        return value.replace("'", '"') if value[0] == "'" else f"&numbers[{value} + 3]"

    for word in words:
        if word in (("superb",) if fortran else ("W", "rwork", "iwork", "info")):
            continue
        if word in ("A", "M", "W", "rwork", "superb"):
            given.append(f"{'(void *)' * (parts > 1)}{real}s[{next(arrays)}]")
        elif word in ("I", "iwork", "info"):
            given.append(f"integers[{next(integers)}]")
        else:
            given.append(number(word))
        if word in ("M", "W", "iwork"):
            given.append(number("Pitch" if word == "M" else "100"))
    given += ["1"] * sum(word[0] == "'" for word in words) * fortran
    count = next(arrays)
    has_result = symbol.startswith("LAPACKE") or symbol.rstrip("_").endswith(("dot", "lange", "lamch"))
    text = f"{symbol}({', '.join(given)})"
    return (f"  fill_{real}({count}, {parts}, {next(seeds)});\n  result = {text if has_result else f'({text}, 0)'};\n"
            f'  print_{real}("{symbol}", {count}, result);')


def main() -> None:
    print(HEAD, *(HELPERS.replace("REAL", real) for real in ("float", "double")))
    print("int main(void) {\n  double result;\n  for (int i = 0; i < 104; i++) numbers[i] = i - 3;")
    print("  for (int a = 0; a < Arrays; a++) {")
    print("    floats[a] = calloc(Cells, sizeof(float)), doubles[a] = calloc(Cells, sizeof(double));")
    print("    if (a < 2) integers[a] = calloc(Cells, sizeof(int));\n  }")
    for table, form, layout in ((ROUTINES + FORTRAN_ONLY, "{}_", []), (ROUTINES, "LAPACKE_{}", ["101"]),
                                (ROUTINES, "LAPACKE_{}", ["102"]), (CBLAS, "cblas_{}", [])):
        for prefixes, stems, words in table:
            for stem, (index, prefix) in itertools.product(stems.split(), enumerate(prefixes.split())):
                if prefix != "-":
                    print(call(form.format(prefix + stem), words.split(), ("float", "double")[index % 2],
                               1 + index // 2, layout))
    print("}")


if __name__ == "__main__":
    main()
