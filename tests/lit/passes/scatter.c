// Additions to shared cells become Reduces, unless the nest reads those cells.
// RUN: %looplift report %s --dump=scatter | FileCheck %s

// CHECK-LABEL: {{^}}count:
// CHECK: reduce bins(bin(p)) += 1 atomically
void count(int *bins, int *bin, int n) {
  for (int p = 0; p < n; p++) bins[bin[p]] += 1;
}

// CHECK-LABEL: {{^}}number:
// CHECK-NOT: reduce
void number(int *bins, int *bin, int *rank, int n) {
  for (int p = 0; p < n; p++) rank[p] = bins[bin[p]] += 1;
}
