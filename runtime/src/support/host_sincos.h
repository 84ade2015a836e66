// The host's own sincos, to compare the kernels' with.
#ifndef LOOPLIFT_SUPPORT_HOST_SINCOS_H
#define LOOPLIFT_SUPPORT_HOST_SINCOS_H

#include "looplift/device/glibc.h"

#include <cmath>

namespace looplift {

template <class T> glibc::SineAndCosine<T> hostSincos(T x) {
  glibc::SineAndCosine<T> both{};
  // Through a pointer, since a compiler may take the call apart.
  void (*volatile function)(T, T *, T *) = nullptr;
  if constexpr (sizeof(T) == 4)
    function = ::sincosf;
  else
    function = ::sincos;
  function(x, &both.sine, &both.cosine);
  return both;
}

} // namespace looplift

#endif
