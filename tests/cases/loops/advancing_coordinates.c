// Coordinates that advance by adding a step, whose rounding errors are part of the answer.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    const int rows = 70 + argc, columns = 45;
    const float dy = 1.0f / rows, dx = 0.1f;
    float *height = malloc(sizeof(float) * rows * columns);
    (void)argv;

    float y = -0.3f;
    for (int j = 0; j < rows; j++) {
        float x = dx;
        for (int i = 0; i < columns; i++) {
            height[j * columns + i] = x * (1 - y * y); // @gpu
            x += dx;
        }
        y += dy;
    }
    printf("%.9g\n", y);

    double fade = 1;
    for (int j = rows - 1; j > 0; j -= 2) {
        fade *= 0.97;
        for (int i = 0; i < columns; i++)
            height[j * columns + i] *= fade; // @gpu
    }

    for (int at = 0; at < rows * columns; at += 13)
        printf("%.9g\n", height[at]);
    free(height);
    return 0;
}
