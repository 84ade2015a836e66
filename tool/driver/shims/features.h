/* Read only by Clang. In the guise of g++ 13 or later, it would be given overloads on types that it
 * lacks, such as _Float32. So glibc alone is told of g++ 12, and other headers see the true
 * version. */
#include_next <features.h>

#if defined(__cplusplus) && !defined(__clang__) && __GNUC__ > 12 && defined(__GNUC_PREREQ)
#undef __GNUC_PREREQ
#define __GNUC_PREREQ(major, minor) ((major) <= 12)
#endif
