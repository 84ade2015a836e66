// Table look-ups through the standard library's searches, and through pointers that walk: in one flat
// table, and in the row of a table that the data chooses. The samples change in every step.
// @copies 260000
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    const int samples = 2003, kinds = 5, points = 61;
    std::vector<double> edge(points), value(samples), result(samples);
    std::vector<std::vector<double>> grid(kinds, std::vector<double>(points));
    std::vector<int> kind(samples);
    for (int e = 0; e < points; e++) edge[e] = e * e / 30.0;
    for (int k = 0; k < kinds; k++)
        for (int e = 0; e < points; e++) grid[k][e] = e * (2.0 + 0.1 * k);
    for (int s = 0; s < samples; s++) value[s] = s * 13 % 100, kind[s] = s * 7 % kinds;

    for (int step = 0; step < 30; step++) {
        for (int s = 0; s < samples; s++) {
            auto above = std::upper_bound(edge.begin(), edge.end(), value[s]);
            result[s] = *above - above[-1]; // @gpu
        }
        for (int s = 0; s < samples; s++) {
            const double *row = grid[kind[s]].data();
            const double *at = row;
            while (*at <= value[s]) at++;
            result[s] += *at; // @gpu
        }
        for (int s = 0; s < samples; s++) {
            const double *found = std::lower_bound(grid[kind[s]].data(), grid[kind[s]].data() + points, result[s]);
            value[s] = 0.37 * (value[s] + *found) + 0.1 * step; // @gpu
        }
    }
    for (int s = 0; s < samples; s += 97) std::printf("%a %a\n", value[s], result[s]);
}
