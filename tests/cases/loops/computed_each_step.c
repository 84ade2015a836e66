/* The only nest in a loop that prints reads no array: it computes each cell from its index. */
#include <stdio.h>

enum { N = 301 };
static int escape[N];

int main(void)
{
    for (int frame = 0; frame < 3; frame++) {
        for (int i = 0; i < N; i++) {
            double c = 0.25 + 0.001 * (i + 1) / (frame + 1), z = 0;
            int n = 0;
            while (z < 2 && n < 500) z = z * z + c, n++;
            escape[i] = n + i; // @gpu
        }
        printf("%d %d\n", escape[0], escape[N - 1]);
    }
    return 0;
}
