// A loop over several cells a trip, its head and its remainder become one plain loop.
// RUN: %looplift report --dump=normalized %s -- | FileCheck %s
#include <emmintrin.h>
#include <math.h>

// The head's length is carried from row to row, and the lanes take magnitudes by a mask.
// CHECK-LABEL: rows:
// CHECK: for j in [0L, m)
// CHECK-NOT: for
// CHECK: for i in [0L, n)
// CHECK-NEXT: a[j * n + i] = fabs(b[j * n + i])
// CHECK-NOT: for
void rows(long m, long n, double *a, const double *b) {
  for (int once = 0; once < 1; once++) {
    long head = n < 1 ? n : 1;
    for (long j = 0; j < m; j++) {
      const long end = head + ((n - head) & ~1L);
      for (long i = 0; i < head; i++)
        a[j * n + i] = fabs(b[j * n + i]);
      for (long i = head; i < end; i += 2)
        _mm_storeu_pd(a + j * n + i, _mm_and_pd(_mm_loadu_pd(b + j * n + i),
                                                _mm_castsi128_pd(_mm_set1_epi64x(~0UL >> 1))));
      for (long i = end; i < n; i++)
        a[j * n + i] = fabs(b[j * n + i]);
      head = (head + n) % 2 < n ? (head + n) % 2 : n;
    }
  }
}

// Both arms come to the same loop, so the branch goes.
// CHECK-LABEL: aligned:
// CHECK: for j in
// CHECK-NOT: if
// CHECK: for i in [0L, n)
// CHECK-NOT: for
void aligned(long m, long n, double *a) {
  for (long j = 0; j < m; j++) {
    double *row = a + j * n;
    if ((unsigned long)row % 16 == 0) {
      long i = 0;
      for (; i + 1 < n; i += 2)
        _mm_store_pd(row + i, _mm_mul_pd(_mm_load_pd(row + i), _mm_set1_pd(3)));
      if (i < n)
        row[i] = row[i] * 3;
    } else {
      for (long i = 0; i < n; i++)
        row[i] = row[i] * 3;
    }
  }
}

// The remainder computes something else.
// CHECK-LABEL: unlike:
// CHECK: by 2
void unlike(long m, long n, double *a) {
  for (long j = 0; j < m; j++) {
    for (long i = 0; i < n / 2 * 2; i += 2)
      _mm_storeu_pd(a + j * n + i, _mm_mul_pd(_mm_loadu_pd(a + j * n + i), _mm_set1_pd(0.1)));
    for (long i = n / 2 * 2; i < n; i++)
      a[j * n + i] = a[j * n + i] / 10;
  }
}

// One cell at a time, the second lane would load what the first has stored.
// CHECK-LABEL: shifted:
// CHECK: by 2
void shifted(long m, long n, double *a) {
  for (long j = 0; j < m; j++) {
    for (long i = 0; i < n / 2 * 2; i += 2)
      _mm_storeu_pd(a + i + 1, _mm_loadu_pd(a + i));
    for (long i = n / 2 * 2; i < n; i++)
      a[i + 1] = a[i];
  }
}

// A lane that stores twice still loads first.
// CHECK-LABEL: swapped:
// CHECK: for i in [0L, n)
// CHECK: [[KEPT:t[0-9]+]] = a[i]
// CHECK: b[i] = [[KEPT]]
void swapped(long m, long n, double *a, double *b) {
  for (long j = 0; j < m; j++) {
    long i = 0;
    for (; i + 1 < n; i += 2) {
      const double a0 = a[i], b0 = b[i], a1 = a[i + 1], b1 = b[i + 1];
      a[i] = b0, b[i] = a0, a[i + 1] = b1, b[i + 1] = a1;
    }
    if (i < n) {
      const double a0 = a[i], b0 = b[i];
      a[i] = b0, b[i] = a0;
    }
  }
}

// The lanes load nothing, and their stride is no constant.
// CHECK-LABEL: columns:
// CHECK: by 2
void columns(long m, long n, double *a) {
  for (long j = 0; j < n; j++) {
    for (long i = 0; i < m / 2 * 2; i += 2)
      a[j + i * n] = 0, a[j + (i + 1) * n] = 0;
    for (long i = m / 2 * 2; i < m; i++)
      a[j + i * n] = 0;
  }
}
