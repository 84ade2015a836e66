// The best of many, as people write it. The data have ties, zeros of both signs and NaNs.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

enum { N = 300 };

struct Point { float at[3]; int id; };
struct Box { float low[3], high[3]; int lowest[3]; };

static float smaller(float a, float b) { return a < b ? a : b; }
static float height(const Point &p) { return p.at[1] * p.at[1] + p.at[2]; }

static void places(int n, const std::vector<double> &x, const std::vector<Point> &points)
{
    int first = 0, last = 0, top = 0;
    for (int i = 1; i < n; i++) {
        if (x[i] > x[first]) first = i; // @gpu
        last = std::fabs(x[last]) <= std::fabs(x[i]) ? i : last;
        if (height(points[i]) > height(points[top])) top = i;
    }
    double signed_peak = 0;
    for (int i = 0; i < n; i++)
        if (std::fabs(x[i]) > std::fabs(signed_peak)) signed_peak = x[i]; // @gpu
    const double *best = x.data();
    for (const double *each = x.data(); each != x.data() + n; ++each)
        if (*each < *best) best = each; // @gpu
    std::printf("%d %d %d %a %ld\n", first, last, top, signed_peak, best - x.data());
}

static void among_some(int n, const std::vector<double> &x, const std::vector<int> &open)
{
    double least = 1e9;
    int at = -1, next = -1, most = 0;
    for (int i = 0; i < n; i++)
        if (x[i] < least && open[i]) { least = x[i]; at = i; } // @gpu
    for (int i = 0; i < n; i++)
        if (open[i] == 2 && (next < 0 || x[i] < x[next])) next = i; // @gpu
    for (int i = 0; i < n; i++)
        if (i == 0 || open[i] - 9 > most) most = open[i] - 9; // @gpu
    std::printf("%a %d %d %d\n", least, at, next, most);
}

static void enclose(int n, const std::vector<Point> &points, Box &box)
{
    for (int p = 0; p < n; p++)
        for (int axis = 0; axis < 3; axis++) {
            if (points[p].at[axis] < box.low[axis]) { // @gpu
                box.low[axis] = points[p].at[axis];
                box.lowest[axis] = points[p].id;
            }
            box.high[axis] = std::max(box.high[axis], points[p].at[axis]);
        }
    float floor[2] = {9, 9};
    for (int p = 0; p < n; p++) {
        floor[0] = smaller(floor[0], points[p].at[0]); // @gpu
        floor[1] = smaller(floor[1], points[p].at[1]);
    }
    std::printf("%a %a\n", floor[0], floor[1]);
}

// A NaN wins, and loses to the next number.
static int by_skipping(int n, const std::vector<double> &x)
{
    int at = 0;
    double peak = x[0];
    for (int i = 1; i < n; i++) {
        if (x[i] <= peak) continue;
        peak = x[i];
        at = i;
    }
    return at;
}

int main(int argc, char **)
{
    const int n = N + 1 - argc;
    std::vector<double> x(N);
    std::vector<int> open(N);
    std::vector<Point> points(N);
    for (int i = 0; i < N; i++) {
        x[i] = (i * 37 % 41 - 20) * 0.5;
        open[i] = i * 5 % 3;
        points[i] = {{i % 2 ? 0.0f : -0.0f, float(i * 7 % 13 - 6), float(i * 11 % 17)}, 1000 + i};
    }
    for (const int gap : {-1, 255, 0}) {
        if (gap >= 0) x[gap] = NAN;
        places(n, x, points);
        among_some(n, x, open);
        std::printf("%d\n", by_skipping(n, x));
    }
    Box box = {{9, 9, 9}, {-9, -9, -9}, {}};
    enclose(n, points, box);
    for (int axis = 0; axis < 3; axis++) std::printf("%a %a %d\n", box.low[axis], box.high[axis], box.lowest[axis]);
    return 0;
}
