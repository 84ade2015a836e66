/* The usual MAX and MIN macros with the running value first, beside a store. They take a NaN and
   start again after it, which the third pass shows. */
#include <math.h>
#include <stdio.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define MIN(a, b) ((a) <= (b) ? (a) : (b))
enum { NX = 13, NY = 37 };
static double u[NX][NY];

int main(void)
{
    for (int i = 0; i < NX; i++)
        for (int j = 0; j < NY; j++) u[i][j] = (i * 29 + j * j) % 53 - 20.5;
    for (int pass = 0; pass < 4; pass++) {
        double high = 0, low = 0;
        if (pass == 2) u[NX - 1][NY - 4] = NAN;
        for (int i = 0; i < NX; i++)
            for (int j = 0; j < NY; j++) {
                u[i][j] *= 0.9; // @gpu
                high = MAX(high, fabs(u[i][j]));
                low = MIN(low, u[i][j]);
            }
        printf("%a %a\n", high, low);
    }
    return 0;
}
