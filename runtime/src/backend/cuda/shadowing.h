// CUDA calls the C library by name, and so would call whatever the program has named alike.
//   double time, open[DAYS], close[DAYS];
#ifndef LOOPLIFT_BACKEND_CUDA_SHADOWING_H
#define LOOPLIFT_BACKEND_CUDA_SHADOWING_H

namespace looplift::backend {

/// A function that CUDA needs, and whose name the program has taken. Null if there is none.
const char *shadowedFunction();

} // namespace looplift::backend

#endif
