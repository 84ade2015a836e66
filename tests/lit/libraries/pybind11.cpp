// pybind11's accessors move no array. Other calls to the interpreter do.
// REQUIRES: pybind11
// RUN: %looplift report --dump=guards %s -- $(/usr/bin/python3-config --includes) | grep copy: \
// RUN:   | FileCheck %s --implicit-check-not=copy:
#include <pybind11/numpy.h>

double halve(pybind11::array_t<double> &cells) {
  double *u = cells.mutable_data();
  const long n = cells.size();
  for (long i = 0; i < n; i++)
    u[i] /= 2;
  const pybind11::buffer_info whole = cells.request();
  cells.mutable_at(0) = cells.shape(0) + cells.strides(0) + cells.ndim() + cells.nbytes();
  cells.mutable_unchecked<1>()(1) = cells.itemsize() + cells.unchecked<1>()(2) + *cells.data();
  // CHECK: :[[#@LINE+1]]: copy:
  cells.squeeze();
  return cells.at(3);
}
