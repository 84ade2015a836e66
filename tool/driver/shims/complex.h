/* Read only by Clang, which glibc takes for a gcc that is too old to be given C11's CMPLX. */
#include_next <complex.h>

#if !defined(__cplusplus) && defined(__USE_ISOC11) && !defined(CMPLX)
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))
#define CMPLXL(x, y) __builtin_complex((long double)(x), (long double)(y))
#endif
