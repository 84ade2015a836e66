#ifndef GRID_H
#define GRID_H

#define CELLS 500

#ifdef __cplusplus
extern "C" {
#endif
void smooth(const double *from, double *to);
void scale(double *cells, double factor);
#ifdef __cplusplus
}
#endif

#endif
