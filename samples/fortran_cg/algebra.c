/* The linear algebra of a conjugate-gradient solver, written for a Fortran caller. */

/* y = A x, for a matrix in coordinate form with 1-based indices. */
void coo_multiply(int n, int entries, const int *row, const int *column, const double *value,
                  const double *x, double *y)
{
    for (int i = 0; i < n; i++)
        y[i] = 0;
    for (int p = 0; p < entries; p++)
        y[row[p] - 1] += value[p] * x[column[p] - 1];
}

double dot(int n, const double *x, const double *y)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += x[i] * y[i];
    return sum;
}

/* y = a x + b y */
void combine(int n, double a, const double *x, double b, double *y)
{
    for (int i = 0; i < n; i++)
        y[i] = a * x[i] + b * y[i];
}
