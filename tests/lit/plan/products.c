// A floating-point product keeps its order, unless the user frees it.
// RUN: %looplift report %s --dump=plan | FileCheck %s
// RUN: %looplift report %s --dump=plan --fp=fast | FileCheck %s --check-prefix=FAST

// CHECK: line [[#@LINE+3]]: threads over i; reduction into 'product'
unsigned of_integers(const unsigned *a, int n) {
  unsigned product = 1;
  for (int i = 0; i < n; i++) product *= a[i];
  return product;
}

// CHECK: host line [[#@LINE+4]] [exact-arithmetic]: the product 'product' must keep its order
// FAST: line [[#@LINE+3]]: threads over i; reduction into 'product'
double of_doubles(const double *a, int n) {
  double product = 1e280;
  for (int i = 0; i < n; i++) product *= a[i];
  return product;
}
