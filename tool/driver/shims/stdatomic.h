/* Read only by Clang. In a hosted program its own header would give way to gcc's, whose macros it
 * refuses. */
#ifdef __cplusplus
#include_next <stdatomic.h>
#else
#include <stddef.h>
#include <stdint.h>

#pragma push_macro("__STDC_HOSTED__")
#undef __STDC_HOSTED__
#include_next <stdatomic.h>
#pragma pop_macro("__STDC_HOSTED__")
#endif
