/* For sites that are parts of expressions. Part of guards.h, from C++11 on.
 *   mean = std::reduce(first, last) / n;     the launch leaves the bytes of the call's value
 *   State half = u;                          the launch fills a vector that the host has made */
#ifndef LOOPLIFT_OPERANDS_H
#define LOOPLIFT_OPERANDS_H

#pragma GCC system_header

#include "objects.h"

#if __cplusplus >= 201103L

/* Instantiations share their text, so it takes the type of whatever call it stands beside. */
union looplift_returned {
  unsigned long looplift_of_8[8];
  unsigned looplift_of_4[16];
  unsigned short looplift_of_2[32];
  unsigned char looplift_of_1[64];

  template <class Value> operator Value() const {
    alignas(Value) char bytes[sizeof(Value) > sizeof *this ? sizeof(Value) : sizeof *this];
    __builtin_memcpy(bytes, this, sizeof *this);
    return static_cast<Value &&>(*reinterpret_cast<Value *>(bytes));
  }
};

#define LOOPLIFT_RETURNED(bytes, index) looplift_result.looplift_of_##bytes[index]

/* Round a statement expression. gcc would move `cell = ({ ... })` inside, before its cleanups. */
template <class Value> LOOPLIFT_QUICK Value looplift_value_of(Value &&value) {
  return static_cast<Value &&>(value);
}

/* For LOOPLIFT_CHECK. Only a copy has its address taken. */
template <class Value> LOOPLIFT_QUICK Value looplift_checked(int site, Value value) {
  if (LOOPLIFT_RARELY(looplift_observing)) {
    const Value copy = value;
    looplift_check_scalar(site, "result", __builtin_addressof(copy));
  }
  return value;
}

/* As long as `source`, or empty if the device would gain nothing by copying that. */
template <class Vector> Vector looplift_room_for(const Vector &source) {
  const looplift_size least_bytes = 1024;
  const bool is_long = source.size() * sizeof source[0] >= least_bytes;
  return looplift_resident && is_long ? Vector(source.size()) : Vector();
}

template <class Vector> bool looplift_has_room(const Vector &copy) { return !copy.empty(); }

#define LOOPLIFT_COPY_ON_HOST(copy, source)                                                        \
  (copy = ::looplift_contents(LOOPLIFT_CAUSE("the copy of a vector"), looplift_mode_READ, source))

#endif
#endif
