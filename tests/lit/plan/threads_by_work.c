// An inner loop gets threads unless each would repeat much more than it does.
// RUN: %looplift report %s | FileCheck %s
#include <math.h>

// CHECK: :[[@LINE+2]]:{{.*}}threads over i{{$}}
void short_store(int n, float (*to)[12], const float *from) {
  for (int i = 0; i < n; i++) {
    const float level = sqrtf(from[i]) + expf(from[i + 1]) / logf(from[i + 2]);
    for (int way = 0; way < 12; way++) to[i][way] = level * way;
  }
}

// CHECK: :[[@LINE+2]]:{{.*}}threads over way, i{{$}}
void long_store(int n, float (*to)[120], const float *from) {
  for (int i = 0; i < n; i++) {
    const float level = sqrtf(from[i]) + expf(from[i + 1]) / logf(from[i + 2]);
    for (int way = 0; way < 120; way++) to[i][way] = level * way;
  }
}

// CHECK: :[[@LINE+2]]:{{.*}}threads over b{{$}}
void few_batches(float (*to)[64]) {
  for (int b = 0; b < 40; b++) {
    float x[64] = {b};
    for (int turn = 0; turn < 999; turn++)
      for (int l = 1; l < 64; l++) x[l] += x[l - 1];
    for (int l = 0; l < 64; l++) to[b][l] = x[l];
  }
}
