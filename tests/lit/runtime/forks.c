// A child may use the device if CUDA had not started before the fork, and no other thread ran.
// RUN: %looplift build --emulate gcc -O1 %s -o %t -pthread
// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d
// RUN: env LOOPLIFT_STATS=early %t early | FileCheck %s && grep '"launches": 1' early.[0-9]*
// RUN: grep '"launches": 1' early
// RUN: env LOOPLIFT_STATS=late %t late | FileCheck %s && not ls late.*
// RUN: env LOOPLIFT_STATS=threaded %t threaded | FileCheck %s && not ls threaded.*
// CHECK: child 3069
// CHECK-NEXT: parent 2046
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static double u[1024];

static void fill(double step) {
  for (int i = 0; i < 1024; i++) u[i] = i * step;
}

static void *idle(void *nothing) { return pause(), nothing; }

int main(int count, char **words) {
  pthread_t other;
  if (strcmp(words[1], "late") == 0) fill(1);
  if (strcmp(words[1], "threaded") == 0) pthread_create(&other, 0, idle, 0);
  const pid_t child = fork();
  if (child != 0) waitpid(child, 0, 0);
  fill(child == 0 ? 3 : 2);
  printf("%s %g\n", child == 0 ? "child" : "parent", u[1023]);
}
