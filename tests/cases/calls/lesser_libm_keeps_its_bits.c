/* The hyperbolic, complex and other lesser functions that kernels round as glibc does, in both precisions.
   Every bit of every result goes into the checksum. */
#include <complex.h>
#include <math.h>
#include <stdio.h>

enum { N = 3001 };
static double x[N], wide[4][N];
static float narrow[4][N];
static double complex z[N], wide_z[3][N];
static float complex narrow_z[3][N];

static void show(const void *cells, size_t size) {
  unsigned long sum = 0;
  for (size_t at = 0; at < size; at++) sum = sum * 1099511628211UL + ((const unsigned char *)cells)[at];
  printf("%lx\n", sum);
}

int main(void) {
  for (int i = 0; i < N; i++) x[i] = 0.01 + i * i / 1e6, z[i] = CMPLX(i % 61 / 7.0 - 4, i % 97 / 3.0 - 16);
  for (int i = 0; i < N; i++) {
    const double v = x[i];
    const float w = v;
    wide[0][i] = sinh(v) - cosh(v), narrow[0][i] = sinhf(w) - coshf(w); // @gpu
    wide[1][i] = tanh(v) * sin(v) * cos(v), narrow[1][i] = tanhf(w) * sinf(w) * cosf(w);
    wide[2][i] = exp2(v) - expm1(v), narrow[2][i] = exp2f(w) - expm1f(w);
    wide[3][i] = hypot(log2(v), log10(v)), narrow[3][i] = hypotf(log2f(w), log10f(w));
  }
  for (int i = 0; i < N; i++) {
    const double complex v = z[i];
    const float complex w = v;
    wide_z[0][i] = cexp(v) * csqrt(v), narrow_z[0][i] = cexpf(w) * csqrtf(w); // @gpu
    wide_z[1][i] = csin(v) * cabs(v) + ccos(v), narrow_z[1][i] = csinf(w) * cabsf(w) + ccosf(w);
    wide_z[2][i] = csinh(v) - ccosh(v), narrow_z[2][i] = csinhf(w) - ccoshf(w);
  }
  show(wide, sizeof wide), show(narrow, sizeof narrow), show(wide_z, sizeof wide_z), show(narrow_z, sizeof narrow_z);
  return 0;
}
