/* Totals, extrema and held values that run through a loop and are used on the way. */
#include <math.h>
#include <stdio.h>

#define N 300

static int count[N], out[N + 1], other[N], grid[15][20];
static long wide[N];
static unsigned char bytes[N];
static double x[N], y[N];
static struct row { int start, length; } rows[N + 1];

static void show(const char *name, const void *data, size_t n, long result)
{
    const unsigned char *p = (const unsigned char *)data;
    unsigned long h = 1;
    while (n--) h = (h ^ *p++) * 1099511628211UL;
    printf("%s %ld %016lx\n", name, result, h);
}

static void totals(int n)
{
    int sum = 5;
    for (int i = 0; i < n; i++) {
        int own = other[i]; // @gpu
        other[i] = sum;
        sum += own;
    }
    show("in place", other, sizeof other, sum);
    for (int i = 1; i < n; i++) wide[i] += wide[i - 1]; // @gpu
    show("inclusive", wide, sizeof wide, 0);
    for (int i = n - 1; i >= 0; i--) out[i] = out[i + 1] - count[i]; // @gpu
    show("downwards", out, sizeof out, 0);
    for (int i = 0; i < n; i++) rows[i + 1].start = rows[i].start + rows[i].length; // @gpu
    show("members", rows, sizeof rows, 0);
    unsigned char parity = 1, small = 250;
    for (int i = 0; i < n; i += 2) {
        parity ^= count[i] & 1; // @gpu
        small += count[i];
        bytes[i] = parity + small;
    }
    show("narrow", bytes, sizeof bytes, parity + small);
}

static void plane(int height, int width)
{
    for (int j = 0; j < height; j++)
        for (int i = 0; i < width; i++) out[j * width + i + 1] = out[j * width + i] + grid[j][i]; // @gpu
    show("plane", out, sizeof out, 0);
}

static void runs(int n)
{
    int run = 2, longest = 0;
    for (int i = 0; i < n; i++) {
        run = count[i] > 1 ? run + 1 : 0; // @gpu
        if (run > longest) longest = run;
        other[i] = run;
    }
    show("runs", other, sizeof other, 1000 * longest + run);
}

static void extrema(int n, double first)
{
    double peak = first;
    int at = -1;
    for (int i = 0; i < n; i++) {
        if (x[i] > peak) { peak = x[i]; at = i; } // @gpu
        y[i] = peak;
        other[i] = at;
    }
    show("peak", y, sizeof y, at);
    show("place", other, sizeof other, isnan(peak));
    double least = first;
    for (int i = 0; i < n; i++) y[i] = least = fmin(least, x[i] + 0.25); // @gpu
    show("least", y, sizeof y, 0);
    for (int i = 1; i < n; i++) {
        if (count[i] + i / 9 > out[i - 1]) out[i] = count[i] + i / 9; // @gpu
        else out[i] = out[i - 1];
    }
    show("greatest", out, sizeof out, 0);
    double low = x[0], high = x[0];
    for (int i = 1; i < n; i++) {
        if (x[i] < low) low = x[i]; // @gpu
        else if (x[i] > high) high = x[i];
    }
    printf("%a %a\n", low, high);
}

static void gaps(int n)
{
    for (int i = 0; i < n; i++) y[i] = i > 0 && count[i] < 3 ? y[i - 1] : i * 0.5; // @gpu
    show("chosen", y, sizeof y, 0);
    for (int i = 1; i < n; i++)
        if (isnan(x[i])) x[i] = x[i - 1]; // @gpu
    show("filled", x, sizeof x, 0);
}

int main(int argc, char **argv)
{
    (void)argv;
    for (int i = 0; i < N; i++) {
        rows[i].length = grid[i / 20][i % 20] = other[i] = count[i] = i * 31 % 7 - 1;
        wide[i] = (i * 53 % 17 - 6) * 3000000000L;
        x[i] = i % 41 > 37 ? NAN : i < 20 ? (i % 3 ? 0.0 : -0.0) : (i * 37 % 101 - 50) * (i / 60);
    }
    const int n = N + 1 - argc;
    totals(n);
    plane(14 + argc, 19 + argc);
    runs(n);
    extrema(n, -1);
    extrema(n, NAN);
    gaps(n);
    return 0;
}
