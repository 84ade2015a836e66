// REQUIRES: gsl
// RUN: %S/Inputs/check-table %t %root/tool/guards/effects/gsl.effects gsl gcc %s -lgsl -lgslcblas
#include "stirred.h"
#include <gsl/gsl_blas.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_complex_math.h>
#include <gsl/gsl_fft_complex.h>
#include <gsl/gsl_fft_halfcomplex.h>
#include <gsl/gsl_fft_real.h>
#include <gsl/gsl_integration.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_poly.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sf.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_spline.h>
#include <gsl/gsl_statistics.h>

#define VALUE(...) STIRRED(printf("%a\n", (double)(__VA_ARGS__)))

static void functions(void) {
  VALUE(gsl_sf_bessel_J1(0.5) + gsl_cdf_ugaussian_P(1) + gsl_pow_int(3, 2));
  VALUE(gsl_complex_abs(gsl_complex_rect(3, 4)));
  VALUE(gsl_sf_gamma_e(2.5, (gsl_sf_result *)reals));
  VALUE(gsl_sf_bessel_Jn_array(0, 5, 2.0, &reals[7]));
  VALUE(gsl_poly_eval(reals + 2, 5, 0.5));
  puts(gsl_strerror(GSL_EDOM));
}

static void draws(void) {
  gsl_rng *r = gsl_rng_alloc(gsl_rng_env_setup());
  gsl_rng_set(r, 7);
  puts(gsl_rng_name(r));
  VALUE(gsl_rng_get(r));
#define DRAW(name, ...) VALUE(gsl_##name(r, ##__VA_ARGS__))
  DRAW(rng_uniform); DRAW(rng_uniform_pos); DRAW(rng_uniform_int, 9);
  DRAW(ran_gaussian, 1); DRAW(ran_ugaussian); DRAW(ran_gaussian_ziggurat, 1); DRAW(ran_flat, 0, 2);
  DRAW(ran_exponential, 1); DRAW(ran_laplace, 1); DRAW(ran_cauchy, 1); DRAW(ran_rayleigh, 1);
  DRAW(ran_lognormal, 0, 1); DRAW(ran_gamma, 2, 1); DRAW(ran_beta, 2, 3); DRAW(ran_chisq, 2);
  DRAW(ran_tdist, 3); DRAW(ran_weibull, 1, 2); DRAW(ran_poisson, 4); DRAW(ran_binomial, 0.5, 9);
  DRAW(ran_bernoulli, 0.5); DRAW(ran_geometric, 0.5);
  VALUE(gsl_ran_gaussian_pdf(1, 2) + gsl_ran_ugaussian_pdf(1) + gsl_ran_exponential_pdf(1, 2) +
        gsl_ran_poisson_pdf(1, 2));
  STIRRED(gsl_ran_dir_2d(r, reals, reals + 20));
  STIRRED(gsl_ran_dir_3d(r, reals, reals + 20, reals + 40));
  STIRRED(gsl_ran_bivariate_gaussian(r, 1, 2, 0.5, reals, reals + 20));
  STIRRED(gsl_ran_shuffle(r, words, 20, sizeof *words));
  gsl_rng_free(r);
}

static void series(void) {
#define OF(name, ...) VALUE(gsl_stats_##name(reals + 1, 3, 9, ##__VA_ARGS__))
  OF(mean); OF(variance); OF(sd); OF(tss); OF(absdev); OF(skew); OF(kurtosis); OF(max); OF(min);
  OF(max_index); OF(min_index); OF(variance_m, 1); OF(sd_m, 1); OF(median_from_sorted_data);
  OF(quantile_from_sorted_data, 1);
  VALUE(gsl_stats_covariance(reals, 2, reals + 30, 3, 9));
  VALUE(gsl_stats_correlation(reals, 2, reals + 30, 3, 9));
  STIRRED(gsl_stats_minmax(reals + 50, reals + 60, reals, 2, 9));
  STIRRED(gsl_sort(reals, 3, 12));
  STIRRED(gsl_sort_index((size_t *)words, reals, 3, 12));
  VALUE(gsl_fft_real_radix2_transform(reals, 3, 16));
  VALUE(gsl_fft_halfcomplex_radix2_inverse(reals, 3, 16));
  VALUE(gsl_fft_complex_radix2_forward(reals, 3, 8));
  VALUE(gsl_fft_complex_radix2_backward(reals, 3, 8));
  VALUE(gsl_fft_complex_radix2_inverse(reals, 3, 8));
  gsl_fft_complex_wavetable *table = gsl_fft_complex_wavetable_alloc(6);
  gsl_fft_complex_workspace *space = gsl_fft_complex_workspace_alloc(6);
  VALUE(gsl_fft_complex_forward(reals, 3, 6, table, space));
  VALUE(gsl_fft_complex_backward(reals, 3, 6, table, space));
  VALUE(gsl_fft_complex_inverse(reals, 3, 6, table, space));
  gsl_fft_complex_wavetable_free(table);
  gsl_fft_complex_workspace_free(space);
}

static double knots[64];
static void moveKnots(void) {
  for (int i = 0; i < 64; i++)
    knots[i] = i + reals[i] * 0.01;
}

static double integrand(double x, void *cell) { return x * *(double *)cell; }

static void curves(void) {
  gsl_interp_accel *last = gsl_interp_accel_alloc();
  gsl_interp *line = gsl_interp_alloc(gsl_interp_linear, 9);
  gsl_spline *spline = gsl_spline_alloc(gsl_interp_cspline, 9);
#define AT_KNOTS(...) STIRRED(moveKnots(); printf("%a\n", (double)(__VA_ARGS__)))
  AT_KNOTS(gsl_interp_init(line, knots, reals, 9));
  AT_KNOTS(gsl_interp_eval(line, knots, reals, 7.5, last));
  AT_KNOTS(gsl_interp_eval_deriv(line, knots, reals, 7.5, last));
  AT_KNOTS(gsl_spline_init(spline, knots, reals, 9));
  VALUE(gsl_spline_eval(spline, 7.5, last));
  VALUE(gsl_spline_eval_deriv(spline, 7.5, last));
  gsl_spline_free(spline);
  gsl_interp_free(line);
  gsl_interp_accel_free(last);

  gsl_integration_workspace *space = gsl_integration_workspace_alloc(20);
  gsl_function f = {integrand, reals + 40};
  VALUE(gsl_integration_qags(&f, 0, 1, 0, 1e-6, 20, space, reals, reals + 20));
  VALUE(gsl_integration_qag(&f, 0, 1, 0, 1e-6, 20, 1, space, reals, reals + 20));
  gsl_integration_workspace_free(space);
}

static void algebra(void) {
  gsl_matrix_view a = gsl_matrix_view_array(reals, 3, 3);
  gsl_matrix_view b = gsl_matrix_view_array(reals + 20, 3, 3);
  gsl_matrix_const_view c = gsl_matrix_const_view_array(reals + 40, 3, 3);
  gsl_vector_view x = gsl_matrix_column(&b.matrix, 1), y = gsl_vector_view_array(reals + 55, 3);
  gsl_vector_view row = gsl_matrix_row(&a.matrix, 2), above = gsl_vector_view_array(reals + 12, 2);
  gsl_vector_const_view below = gsl_vector_const_view_array(reals + 50, 2);
  gsl_matrix *A = &a.matrix, *B = &b.matrix;
  gsl_vector *X = &x.vector, *Y = &y.vector;
  gsl_permutation *order = gsl_permutation_alloc(3);
  VALUE(gsl_vector_get(X, 2));
  VALUE(gsl_matrix_get(A, 2, 1));
  STIRRED(gsl_vector_set(X, 2, 5));
  STIRRED(gsl_matrix_set(A, 2, 1, 5));
  VALUE(gsl_vector_max(X));
  VALUE(gsl_vector_min(X));
  VALUE(gsl_blas_dnrm2(X));
  VALUE(gsl_blas_dasum(X));
  STIRRED(gsl_vector_set_zero(X));
  STIRRED(gsl_vector_set_all(X, 2));
  VALUE(gsl_vector_scale(X, 2));
  VALUE(gsl_vector_memcpy(X, Y));
  VALUE(gsl_vector_add(X, Y));
  VALUE(gsl_vector_sub(X, Y));
  STIRRED(gsl_matrix_set_zero(A));
  STIRRED(gsl_matrix_set_all(A, 2));
  STIRRED(gsl_matrix_set_identity(A));
  VALUE(gsl_matrix_scale(A, 2));
  VALUE(gsl_matrix_memcpy(A, B));
  VALUE(gsl_blas_ddot(X, Y, reals));
  VALUE(gsl_blas_daxpy(2, X, Y));
  STIRRED(gsl_blas_dscal(2, X));
  VALUE(gsl_blas_dgemv(CblasTrans, 2, A, X, 3, Y));
  VALUE(gsl_blas_dgemm(CblasTrans, CblasNoTrans, 2, A, &c.matrix, 3, B));
  VALUE(gsl_linalg_LU_decomp(A, order, (int *)words));
  VALUE(gsl_linalg_LU_solve(A, order, X, Y));
  VALUE(gsl_linalg_cholesky_decomp1(A));
  VALUE(gsl_linalg_cholesky_solve(A, X, Y));
  VALUE(gsl_linalg_solve_tridiag(&row.vector, &above.vector, &below.vector, X, Y));
  gsl_permutation_free(order);

  /* Kernels on the library's own memory. */
  gsl_vector *own = gsl_vector_calloc(64);
  STIRRED(for (int i = 0; i < 64; i++) own->data[i] += reals[i]);
  VALUE(gsl_blas_dnrm2(own));
  gsl_vector_free(own);
  gsl_vector_free(gsl_vector_alloc(2));
  gsl_matrix_free(gsl_matrix_alloc(2, 2));
  gsl_matrix_free(gsl_matrix_calloc(2, 2));
}

int main(void) {
  gsl_set_error_handler_off();
  functions();
  draws();
  series();
  curves();
  algebra();
  show();
}
