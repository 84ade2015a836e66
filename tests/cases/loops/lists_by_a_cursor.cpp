// Lists that a loop appends to, or takes from, under a condition. Some are shorter than the loop.
#include <cstdio>
#include <vector>

enum { N = 300 };

static void show(const char *name, const void *data, size_t n, long result)
{
    const unsigned char *p = (const unsigned char *)data;
    unsigned long h = 1;
    while (n--) h = (h ^ *p++) * 1099511628211UL;
    printf("%s %ld %016lx\n", name, result, h);
}

template <class T> static void show(const char *name, const std::vector<T> &all, long result)
{
    show(name, all.data(), all.size() * sizeof(T), result);
}

struct Particle { double x, v; long id; };
struct List { int size; int items[N]; };

static size_t move_and_drop(std::vector<Particle> &all, size_t n)
{
    size_t alive = 0;
    for (size_t p = 0; p < n; p++) {
        all[p].x += all[p].v; // @gpu
        if (all[p].x < 0 || all[p].x > 50) continue;
        all[alive++] = all[p];
    }
    return alive;
}

static double *positive(const double *first, const double *last, double *to)
{
    for (; first != last; ++first)
        if (*first > 0) *to++ = *first; // @gpu
    return to;
}

static void odd_ones(int n, const int *count, List *list)
{
    for (int i = 0; i < n; i++)
        if (count[i] & 1) list->items[list->size++] = i; // @gpu
}

static void two_lists(int n, const std::vector<double> &x)
{
    std::vector<double> front(N), back(N), spread(N);
    unsigned low = 0;
    int high = n, taken = 0;
    for (int i = 0; i < n; i++) {
        if (x[i] < 0) front[low++] = x[i]; // @gpu
        else back[--high] = x[i];
    }
    show("front", front, low);
    show("back", back, high);
    for (int i = 0; i < n; i++)
        if (x[i] < 0) spread[i] = 2 * front[taken++]; // @gpu
    show("spread", spread, taken);
}

static void several_each(int n, const std::vector<int> &count)
{
    static int repeated[7 * N], points[3 * N];
    int used = 0, found = 0;
    for (int i = 0; i < n; i++)
        for (int copy = 0; copy < count[i]; copy++) repeated[used++] = 10 * i + copy; // @gpu
    show("repeated", repeated, sizeof repeated, used);
    for (int j = 0; j < n / 20; j++)
        for (int i = 0; i < 20; i++)
            if (count[20 * j + i] > 2) {
                for (int k = 0; k < 3; k++) points[3 * found + k] = k * j + i; // @gpu
                found++;
            }
    show("points", points, sizeof points, found);
}

static void neighbours(int n, const std::vector<double> &x)
{
    static int start[N + 1], near[20 * N];
    int pairs = 0;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++)
            if (j != i && (x[i] - x[j]) * (x[i] - x[j]) < 2) near[pairs++] = j; // @gpu
        start[i + 1] = pairs;
    }
    show("start", start, sizeof start, pairs);
    show("near", near, sizeof near, 0);
}

// Where the room does not suffice, the first ones stay.
static int first_few(int n, const std::vector<double> &x, int room, int *to)
{
    int found = 0;
    for (int i = 0; i < n; i++)
        if (x[i] > 20 && found < room) to[found++] = i;
    return found;
}

int main(int argc, char **)
{
    const int n = N + 1 - argc;
    double *few = new double[89];
    std::vector<Particle> all(N);
    std::vector<double> x(N);
    std::vector<int> count(N);
    for (int i = 0; i < N; i++) {
        all[i] = {i * 7 % 50 + 0.5, i % 9 - 4.0, i};
        x[i] = i * 37 % 101 - 70.5;
        count[i] = i * 31 % 7 - 1;
    }
    size_t alive = n;
    for (int step = 0; step < 3; step++) {
        alive = move_and_drop(all, alive);
        show("alive", all, alive);
    }
    const long kept = positive(x.data(), x.data() + n, few) - few;
    show("positive", few, kept * sizeof *few, kept);
    delete[] few;
    static List list = {2, {}};
    odd_ones(n, count.data(), &list);
    show("odd", &list, sizeof list, 0);
    two_lists(n, x);
    several_each(n, count);
    neighbours(n, x);
    for (const int room : {n, 5}) {
        std::vector<int> some(room);
        show("first", some, first_few(n, x, room, some.data()));
    }
    return 0;
}
