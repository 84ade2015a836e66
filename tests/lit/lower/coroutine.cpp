// A nest in a coroutine moves unless it suspends, and a coroutine is never inlined into one.
// RUN: %same_output %t g++ -O1 -std=c++20 %s
// RUN: %looplift report --dump=lowered %s -- -std=c++20 | FileCheck %s
#include <coroutine>
#include <stdio.h>

struct Probes {
  struct promise_type {
    double value = 0;
    Probes get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(double probe) { return value = probe, std::suspend_always(); }
    void return_void() {}
    void unhandled_exception() {}
  };
  double next() const { return handle.resume(), handle.promise().value; }
  std::coroutine_handle<promise_type> handle;
};

static double source[256];

static Probes simulate(double decay) {
  double field[256] = {};
  // CHECK: simulate:[[@LINE+1]]{{.*}} [unsupported-construct]
  for (int step = 0; step < 9; ++step) {
    // CHECK: simulate:[[@LINE+1]]{{$}}
    for (int i = 0; i < 256; ++i)
      field[i] = decay * field[i] + source[i];
    co_yield field[9];
  }
}

int main() {
  Probes all[3];
  for (int at = 0; at < 3; ++at)
    all[at] = simulate(at * 0.25);
  for (int step = 0; step < 4; ++step) {
    source[9] += step + 1;
    printf("%g %g\n", all[1].next(), all[2].next());
  }
}
