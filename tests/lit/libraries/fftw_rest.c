// FFTW's other functions move no array.
// REQUIRES: fftw
// RUN: %S/Inputs/check-table %t %root/tool/guards/effects/fftw.effects fftw3 gcc %s \
// RUN:   -lfftw3_threads -lfftw3f_threads -lfftw3l_threads -lfftw3 -lfftw3f -lfftw3l
#include "stirred.h"
#include <fftw3.h>
#include <stdlib.h>

#define VALUE(...) STIRRED(printf("%g\n", (double)(__VA_ARGS__)))

#define TRY(X, real)                                                                               \
  do {                                                                                             \
    VALUE(X##init_threads());                                                                      \
    STIRRED(X##make_planner_thread_safe(), X##plan_with_nthreads(1), X##set_timelimit(1));         \
    VALUE(X##planner_nthreads());                                                                  \
    real *in = X##alloc_real(8);                                                                   \
    X##complex *out = X##alloc_complex(5);                                                         \
    VALUE(X##alignment_of(in));                                                                    \
    X##plan plan = X##plan_dft_r2c_1d(8, in, out, FFTW_ESTIMATE);                                  \
    VALUE(X##cost(plan));                                                                          \
    VALUE(X##estimate_cost(plan));                                                                 \
    STIRRED(X##flops(plan, reals, reals + 9, reals + 20));                                         \
    STIRRED(X##print_plan(plan), X##fprint_plan(plan, stdout), free(X##sprint_plan(plan)));        \
    VALUE(X##export_wisdom_to_filename("wisdom") + X##import_wisdom_from_filename("wisdom"));      \
    FILE *file = tmpfile();                                                                        \
    STIRRED(X##export_wisdom_to_file(file), rewind(file));                                         \
    VALUE(X##import_wisdom_from_file(file) + X##import_system_wisdom());                           \
    VALUE(X##import_wisdom_from_string(X##export_wisdom_to_string()));                             \
    STIRRED(X##destroy_plan(plan), X##free(in), X##free(out), X##free(X##malloc(64)));             \
    STIRRED(X##forget_wisdom(), X##cleanup(), X##cleanup_threads());                               \
    VALUE(reals[0]);                                                                               \
    VALUE(reals[9]);                                                                               \
    VALUE(reals[20]);                                                                              \
  } while (0)

int main(void) {
  TRY(fftw_, double);
  TRY(fftwf_, float);
  TRY(fftwl_, long double);
  show();
}
