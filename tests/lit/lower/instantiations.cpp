// Instantiations share one text, and are told apart by their arguments or left to their callers.
// RUN: %looplift report --dump=lowered %s -- | FileCheck %s

// CHECK-DAG: smooth:[[@LINE+4]] if (long)Reach == 1 && looplift_same<Real, float >::value
// CHECK-DAG: smooth:[[@LINE+3]] if (long)Reach == 2{{$}}
// CHECK-DAG: smooth:[[@LINE+2]] if looplift_same<Real, double >::value
template <class Real, int Reach> void smooth(Real *a, int n) {
  for (int i = Reach; i < n; i++)
    a[i] += Reach;
}

template <class T> struct Grid {
  T *cells;
  void clear(int n);
};
// CHECK-DAG: clear:[[@LINE+2]] if looplift_same<Cell, int >::value
template <class Cell> void Grid<Cell>::clear(int n) {
  for (int i = 0; i < n; i++)
    cells[i] = 0;
}

// CHECK-DAG: each:[[@LINE+2]] with no selector
template <class Body> void each(int n, Body body) {
  for (int i = 0; i < n; i++)
    body(i);
}

void use(float *f, double *d, int n, Grid<int> &whole, Grid<float> &real) {
  smooth<float, 1>(f, n);
  smooth<float, 2>(f, n);
  smooth<double, 1>(d, n);
  whole.clear(n);
  real.clear(n);
  // CHECK-DAG: use:[[@LINE+1]]{{$}}
  each(n, [&](int i) { f[i] = d[i]; });
  each(n, [&](int i) { d[i] = f[i]; });
}
