/* For inserted text that must mean what the user's did, whichever compiler reads it. Part of
 * guards.h. */
#ifndef LOOPLIFT_SPELLING_H
#define LOOPLIFT_SPELLING_H

#pragma GCC system_header

/* __LINE__ in a macro whose invocation takes several lines. */
#ifdef __clang__
#define LOOPLIFT_LINE(first, last) last
#else
#define LOOPLIFT_LINE(first, last) first
#endif

/* In a header that both C and C++ include. */
#ifdef __cplusplus
#define LOOPLIFT_QUALIFIER ::
#else
#define LOOPLIFT_QUALIFIER
#endif

#endif
