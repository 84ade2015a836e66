/* Loops over the rows of a CSR matrix that has empty rows and one of thousands of entries. The
   starts count from 0, count from 1, and at last do not ascend. Every result must keep its bits. */
#include <stdio.h>
#include <stdlib.h>

static void digest(const char *name, const double *cells, int count)
{
    unsigned long hash = 0;
    for (size_t at = 0; at < count * sizeof *cells; at++) hash = hash * 1000003 + ((const unsigned char *)cells)[at];
    printf("%s %016lx\n", name, hash);
}

static void product(int n, const int *start, const int *col, const double *val, const double *x, double *y)
{
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int e = start[i]; e < start[i + 1]; e++) sum += val[e] * x[col[e]]; /* @gpu */
        y[i] = sum;
    }
}

static void from_one(int n, const long *start, const int *col, const float *val, const double *x, double *y)
{
    for (int i = 1; i <= n; i++) {
        long first = start[i - 1] - 1, last = start[i] - 2;
        for (long e = first; e <= last; e++) {
            int j = col[e];
            y[i - 1] -= val[e] * (x[j] - x[i - 1]); /* @gpu */
        }
    }
}

static long count_positive(size_t n, const size_t *start, const int *col, const double *val, const double *x, double *y)
{
    long positive = 0;
    for (size_t i = 0; i < n; i++) {
        double sum = 0;
        for (size_t e = start[i]; e < start[i + 1]; e++) sum += val[e] * x[col[e]]; /* @gpu */
        y[i] += sum;
        positive += sum > 0;
    }
    return positive;
}

int main(void)
{
    int n = 333, *start = malloc((n + 1) * sizeof *start);
    long *one_based = malloc((n + 1) * sizeof *one_based);
    size_t *wide = malloc((n + 1) * sizeof *wide);
    start[0] = 0;
    for (int i = 0; i < n; i++) start[i + 1] = start[i] + (i == 100 ? 4500 : i / 32 == 5 ? 0 : i * i % 23);
    for (int i = 0; i <= n; i++) one_based[i] = (wide[i] = start[i]) + 1;
    int entries = start[n], *col = malloc(entries * sizeof *col);
    double *val = malloc(entries * sizeof *val), *x = malloc(n * sizeof *x), *y = malloc(n * sizeof *y);
    float *light = malloc(entries * sizeof *light);
    for (int e = 0; e < entries; e++) {
        col[e] = e * 37 % n;
        light[e] = val[e] = (e * 11 % 53 - 26) / 7.0;
    }
    for (int i = 0; i < n; i++) x[i] = 1.0 / (1 + i % 17);

    product(n, start, col, val, x, y);
    digest("product", y, n);
    from_one(n, one_based, col, light, x, y);
    digest("from one", y, n);
    printf("positive %ld\n", count_positive(n, wide, col, val, x, y));
    digest("added", y, n);
    for (int i = 3; i < n; i += 29) start[i] = i * 997 % entries;
    product(n, start, col, val, x, y);
    digest("shuffled", y, n);
    return 0;
}
