// Values that a translation is tempted to work out at another time than the program does: before or
// after a store that changes them, or in a loop that never starts.
#include <cstdio>
#include <cstring>

enum { N = 64 };
static int p[N], q[N], r[N];
static double a[N][N], b[N][N];

// The last counter of a loop whose start is stored to.
static void last_counter(int n) {
    for (int i = 0; i < n; i++) {
        int first = p[i], last = 0;
        for (int j = first; j < first + 3; j++) {
            p[i] += 1;
            last = j;
        }
        r[i] = last;
    }
}

// A load through a chosen pointer, tested after a store to one of the choices.
static void chosen_source(int n, bool first) {
    const int *source = q;
    for (int i = 0; i < n; i++) {
        source = first ? p : q;
        int old = source[i];
        p[i] = 0;
        if (old > 3) r[i] = 77;
    }
    for (int i = 0; i < n; i++) {
        int *target = first ? q : p, old = q[i];
        for (int j = 0; j < i % 3; j++) target[i] += j;
        if (old > 3) r[i] += 5;
    }
}

// A row that moves along itself, named by a choice.
static void shift_rows(int n, bool own) {
    for (int i = 0; i < n; i++) std::memmove(a[i] + 1, own ? a[i] : b[i], 7 * sizeof(double));
}

// A work array that dies with the nest, but whose last contents a later inner loop reads.
static void last_work_array(int n) {
    double work[16];
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < 16; k++) work[k] = a[i][k];
        r[i] = (int)(work[3] + work[i % 16]);
        for (int j = 0; j < n; j++)
            if (i == n - 1) b[i][j] += work[j % 16];
    }
}

// One call that holds a sum, and a statement that changes the sum before its last use.
template <class F> static void sum_then_use(int n, F f) {
    int sum = 0;
    for (int i = 0; i < n; i++) sum += r[i] = f(r[i]);
    sum += r[0];
    r[1] = sum % 100;
}

// Steps that lie behind null pointers, in loops with no iteration.
static int unread_steps(int n, int none, const int *step, const int *const *rows) {
    int total = 0;
    for (int i = 0; i < none; i++) {
        r[i] = 1;
        total += *step;
    }
    for (int i = 0; i < n; i++) {
        int count = 0;
        for (int j = 0; j < i % 2; j++) count += rows[i][0];
        r[i] += count;
    }
    return total;
}

// A subscript that a field's sign chose, from a row that exists only where the sign is right.
static void chosen_subscript(int n, const int *const *rows) {
    for (int i = 0; i < n; i++) a[i][0] = i % 2;
    for (int i = 0; i < n; i++) {
        int from = a[i][0] > 0 ? rows[i][0] : 0;
        b[i][0] = 1;
        b[i][1] = a[i][from];
    }
}

// A variable with the name that a kernel would give to a stride of the array.
static void like_a_stride(int n, double **m) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double old = m[i][j];
            int m_s0 = old > 9;
            m[i][j] = m_s0 * old + m_s0; // @gpu
        }
}

static void show() {
    double sum = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) sum = 0.999 * sum + a[i][j] + 3 * b[i][j] + p[i] + 5 * r[j];
    std::printf("%a\n", sum);
}

int main(int argc, char **) {
    const int n = N - 1 + argc;
    const int *rows[N];
    double *table[N];
    for (int i = 0; i < n; i++) rows[i] = i % 2 ? q + i : nullptr, table[i] = a[i];
    for (int i = 0; i < n; i++) p[i] = q[i] = i * 7 % 9;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) a[i][j] = b[j][i] = (i * 7 + j * j) % 31; // @gpu
    last_counter(n), show();
    chosen_source(n, argc), show();
    shift_rows(n, argc), show();
    last_work_array(n), show();
    sum_then_use(n, [](int x) { return x + 1; });
    show();
    sum_then_use(n, [](int x) { return x + 2; });
    show();
    std::printf("%d\n", unread_steps(n, argc - 1, nullptr, rows)), show();
    chosen_subscript(n, rows), show();
    like_a_stride(n, table), show();
}
