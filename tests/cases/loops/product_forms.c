/* Matrix products at odd sizes, large enough to be tiled: scaled, transposed, triangular, batched,
   complex and min-plus, in several loop orders. Every result must keep its bits. */
#include <stdio.h>
#include <stdlib.h>

enum { N = 71, M = 67, K = 37, BATCH = 2 };

typedef struct { double re, im; } Complex;

static double a[N][K], b[K][M], c[N][M], lower[N][N], upper[N][N], other[N][K];
static Complex za[N][K], zb[K][M], zc[N][M];
static int hops[N][K], onward[K][M], shortest[N][M];

static double value(int i, int j, int salt) { return ((i * i * salt + 7 * j + i * j) % 31 - 14) / 29.0; }

static void digest(const char *name, const void *cells, size_t size)
{
    unsigned long hash = 0;
    for (size_t at = 0; at < size; at++) hash = hash * 1000003 + ((const unsigned char *)cells)[at];
    printf("%s %016lx\n", name, hash);
}

static void scaled(int n, int m, int depth, double alpha, double beta)
{
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++) c[i][j] *= beta;
        for (int k = 0; k < depth; k++) {
            double factor = alpha * a[i][k];
            for (int j = 0; j < m; j++) c[i][j] += factor * b[k][j]; /* @gpu */
        }
    }
}

static void triangles(int n, int depth)
{
    for (int i = 0; i < n; i++)
        for (int k = 0; k < depth; k++)
            for (int j = 0; j < i; j++) lower[i][j] += a[j][k] * other[i][k] + other[j][k] * a[i][k]; /* @gpu */
    for (int i = 0; i < n; i++)
        for (int j = i + 1; j < n; j++) {
            upper[i][j] = 0.0;
            for (int k = 0; k < depth; k++) upper[i][j] += a[i][k] * a[j][k]; /* @gpu */
            upper[i][j] /= depth - 1;
        }
}

static void transposed(float **out, float **left, float **right, const float *weight, int n, int m, int depth)
{
    for (int j = 1; j < m; j++)
        for (int i = 2; i < n; i++) {
            double sum = 0.25;
            for (int k = 3; k < depth; k++) sum += left[k][i] * weight[k] * right[j][k]; /* @gpu */
            out[i][j] = sum > 0 ? sum : 0;
        }
}

static void batched(float *out, const float *left, const float *right, size_t count, size_t n, size_t depth)
{
    for (size_t s = 0; s < count; s++)
        for (size_t i = 0; i < n; i++)
            for (size_t j = 0; j < n; j++) {
                float sum = 0;
                for (size_t k = 0; k < depth; k++)
                    sum += left[(s * n + i) * depth + k] * right[(s * depth + k) * n + j]; /* @gpu */
                out[(s * n + i) * n + j] = sum;
            }
}

static void other_rings(void)
{
    for (int k = 0; k < K; k++)
        for (int i = 0; i < N; i++)
            for (int j = 0; j < M; j++) {
                zc[i][j].re += za[i][k].re * zb[k][j].re - za[i][k].im * zb[k][j].im; /* @gpu */
                zc[i][j].im += za[i][k].re * zb[k][j].im + za[i][k].im * zb[k][j].re;
            }
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++)
            for (int k = 0; k < K; k++)
                if (hops[i][k] + onward[k][j] < shortest[i][j]) shortest[i][j] = hops[i][k] + onward[k][j]; /* @gpu */
}

static int with_vectors(double *y, double *z, double **matrix, const double *x, int n)
{
    int negative = 3;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) y[i] += matrix[i][j] * x[j]; /* @gpu */
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int j = 0; j < n; j++) sum += matrix[j][i] * x[j]; /* @gpu */
        z[i] = sum - y[i];
        negative += sum < 0;
    }
    return negative;
}

static float **rows(int n, int m, int salt)
{
    float **table = malloc(n * sizeof *table);
    for (int i = 0; i < n; i++) {
        table[i] = malloc(m * sizeof **table);
        for (int j = 0; j < m; j++) table[i][j] = value(i, j, salt);
    }
    return table;
}

int main(void)
{
    for (int k = 0; k < K; k++) {
        for (int i = 0; i < N; i++) {
            a[i][k] = za[i][k].im = value(i, k, 3);
            other[i][k] = za[i][k].re = value(k, i, 5);
            hops[i][k] = (i * 13 + k * k) % 97;
        }
        for (int j = 0; j < M; j++) {
            b[k][j] = zb[k][j].re = value(k, j, 7);
            zb[k][j].im = value(j, k, 2);
            onward[k][j] = (j * j + k * 29) % 89;
        }
    }
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++) {
            c[i][j] = lower[i][j] = upper[i][j] = value(i, j, 11);
            shortest[i][j] = 5 + (i + j) % 40;
        }
    scaled(N, M, K, 1.5, 1.2);
    scaled(N - 6, M - 3, 0, 1.5, 0.7);
    triangles(N, K);
    other_rings();
    digest("scaled", c, sizeof c);
    digest("lower", lower, sizeof lower);
    digest("upper", upper, sizeof upper);
    digest("complex", zc, sizeof zc);
    digest("shortest", shortest, sizeof shortest);

    float **out = rows(N, M, 1), **flat = rows(3, BATCH * N * N, 9);
    transposed(out, rows(K, N, 4), rows(M, K, 6), flat[0], N, M, K);
    for (int i = 0; i < N; i += 7) digest("transposed", out[i], M * sizeof **out);
    batched(flat[0], flat[1], flat[2], BATCH, N, K);
    digest("batched", flat[0], BATCH * N * N * sizeof **flat);

    int n = 139;
    double **matrix = malloc((n + 3) * sizeof *matrix);
    for (int i = 0; i < n + 3; i++) {
        matrix[i] = malloc(n * sizeof **matrix);
        for (int j = 0; j < n; j++) matrix[i][j] = value(i, j, 8);
    }
    printf("negative %d\n", with_vectors(matrix[n], matrix[n + 1], matrix, matrix[n + 2], n));
    digest("by rows", matrix[n], n * sizeof **matrix);
    digest("by columns", matrix[n + 1], n * sizeof **matrix);
    return 0;
}
