// The functions of looplift/device/glibc.h beside CUDA's: their times, and how many of their
// results are not the host's. Fails if any of the first are not.
//   nvcc -std=c++17 -O3 --fmad=false -arch=native -Iruntime/include samples/bench/libm.cu -o libm
// With --every-float it checks each float function of one argument on all of them, instead.
#include "looplift/device/glibc.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <future>
#include <random>
#include <string_view>
#include <vector>

namespace {

constexpr int cellCount = 1 << 25;
constexpr int sampleCount = 1 << 21;
constexpr int blockSize = 256;

void check(cudaError_t status) {
  if (status == cudaSuccess)
    return;
  std::fprintf(stderr, "libm: %s\n", cudaGetErrorString(status));
  std::exit(2);
}

/// Each thread adds up the function at `calls` arguments near its own. One call is bound by memory,
/// and many by arithmetic.
template <class F, int calls, class T> __global__ void apply(T *out, const T *in, T y) {
  const int i = blockIdx.x * blockSize + threadIdx.x;
  T x = in[i];
  T sum = F::of(x, y);
#pragma unroll 4
  for (int call = 1; call < calls; ++call) {
    x += T(0.001);
    sum += F::of(x, y);
  }
  out[i] = sum;
}

template <class F, int calls, class T> float milliseconds(int count, T *out, const T *in, T y) {
  cudaEvent_t start, stop;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  float best = INFINITY;
  for (int repeat = 0; repeat < 5; ++repeat) {
    check(cudaEventRecord(start));
    apply<F, calls><<<count / blockSize, blockSize>>>(out, in, y);
    check(cudaEventRecord(stop));
    check(cudaEventSynchronize(stop));
    float time = 0;
    check(cudaEventElapsedTime(&time, start, stop));
    best = std::min(best, time);
  }
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(stop));
  return best;
}

/// Arguments on the device, and room for results.
template <class T> class Data {
public:
  /// The second argument of a function that has one.
  static constexpr T y = 2.7;

  Data() {
    for (T **array : {&smooth, &scattered, &mixed, &out})
      check(cudaMalloc(array, cellCount * sizeof(T)));
    std::mt19937_64 engine;
    std::vector<T> values(cellCount);
    for (int i = 0; i < cellCount; ++i)
      values[i] = T(0.1) + i % 4096 * T(10.0 / 4096);
    check(cudaMemcpy(smooth, values.data(), cellCount * sizeof(T), cudaMemcpyDefault));
    std::shuffle(values.begin(), values.begin() + sampleCount, engine);
    check(cudaMemcpy(scattered, values.data(), sampleCount * sizeof(T), cudaMemcpyDefault));
    for (int i = 0; i < sampleCount; ++i) {
      const auto bits = engine();
      T value = std::ldexp(std::uniform_real_distribution<T>(-1, 1)(engine), bits % 14 - 2);
      if (i % 8 == 0)
        std::memcpy(&value, &bits, sizeof(T));
      sample.push_back(value);
    }
    sample[1] = -T(0), sample[2] = 0, sample[3] = INFINITY, sample[4] = -INFINITY, sample[5] = NAN;
    check(cudaMemcpy(mixed, sample.data(), sampleCount * sizeof(T), cudaMemcpyDefault));
  }

  /// Whether Ours gives the host's bits.
  template <class Ours, class Library> bool compare(const char *name) {
    std::vector<T> hosts(sampleCount);
    std::transform(sample.begin(), sample.end(), hosts.begin(),
                   [](T x) { return Library::of(x, y); });
    const int faults = differences<Ours>(hosts);
    std::printf("%-6s %-7s %9d %8.2f%%", name, sizeof(T) == 4 ? "float" : "double", faults,
                100.0 * differences<Library>(hosts) / sampleCount);
    printTimes<Ours, Library, 1>(cellCount, smooth);
    printTimes<Ours, Library, 65>(sampleCount, smooth);
    printTimes<Ours, Library, 65>(sampleCount, scattered);
    std::puts("");
    return faults == 0;
  }

private:
  template <class F> int differences(const std::vector<T> &hosts) {
    std::vector<T> results(sampleCount);
    apply<F, 1><<<sampleCount / blockSize, blockSize>>>(out, mixed, y);
    check(cudaMemcpy(results.data(), out, sampleCount * sizeof(T), cudaMemcpyDefault));
    int count = 0;
    for (int i = 0; i < sampleCount; ++i)
      count += std::isnan(hosts[i]) ? !std::isnan(results[i])
                                    : std::memcmp(&hosts[i], &results[i], sizeof(T)) != 0;
    return count;
  }

  template <class Ours, class Library, int calls> void printTimes(int count, const T *in) {
    const float ours = milliseconds<Ours, calls>(count, out, in, y);
    std::printf(" %9.3f %5.2f", ours, ours / milliseconds<Library, calls>(count, out, in, y));
  }

  std::vector<T> sample;
  T *smooth, *scattered, *mixed, *out;
};

using Checksum = unsigned long long;
constexpr unsigned partCount = 64;
constexpr unsigned partSize = (1ULL << 32) / partCount;

/// Of the results for `count` floats in a row. Sums of neighbouring runs add up.
template <class F> __host__ __device__ Checksum checksum(unsigned first, unsigned count) {
  Checksum sum = 0;
  for (unsigned bits = first; bits != first + count; ++bits) {
    const float result = F::of(looplift::bitCast<float>(bits), 0.0F);
    sum += (result != result ? 1 : looplift::bitCast<unsigned>(result)) * (2ULL * bits + 1);
  }
  return sum;
}

template <class F> __global__ void addChecksums(Checksum *total, unsigned count) {
  atomicAdd(total, checksum<F>((blockIdx.x * blockSize + threadIdx.x) * count, count));
}

template <class Ours, class Library> bool agreeOnEveryFloat(const char *name) {
  std::vector<std::future<Checksum>> parts;
  for (unsigned part = 0; part < partCount; ++part)
    parts.push_back(std::async(std::launch::async, checksum<Library>, part * partSize, partSize));
  Checksum *total = nullptr;
  Checksum difference = 0;
  check(cudaMalloc(&total, sizeof(Checksum)));
  check(cudaMemset(total, 0, sizeof(Checksum)));
  addChecksums<Ours><<<(1 << 20) / blockSize, blockSize>>>(total, 1 << 12);
  check(cudaMemcpy(&difference, total, sizeof(Checksum), cudaMemcpyDefault));
  check(cudaFree(total));
  for (auto &part : parts)
    difference -= part.get();
  std::printf("%-6s %s\n", name, difference == 0 ? "the host's bits" : "DIFFERS");
  return difference == 0;
}

#define FUNCTIONS(X)                                                                               \
  X(exp, x)                                                                                        \
  X(log, x)                                                                                        \
  X(pow, x, y)                                                                                     \
  X(sin, x)                                                                                        \
  X(cos, x) X(exp2, x) X(log2, x) X(log10, x) X(expm1, x) X(sinh, x) X(cosh, x) X(tanh, x)         \
      X(cbrt, x) X(hypot, x, y)

#define DEFINE(name, ...)                                                                          \
  struct Our_##name {                                                                              \
    static constexpr bool isUnary = sizeof(#__VA_ARGS__) == sizeof("x");                           \
    template <class T> static __host__ __device__ T of(T x, T y) {                                 \
      return looplift::glibc::name(__VA_ARGS__);                                                   \
    }                                                                                              \
  };                                                                                               \
  struct Library_##name {                                                                          \
    template <class T> static __host__ __device__ T of(T x, T y) { return name(__VA_ARGS__); }     \
  };
FUNCTIONS(DEFINE)

template <class T> bool compareAll() {
  Data<T> data;
  bool same = true;
#define COMPARE(name, ...) same &= data.template compare<Our_##name, Library_##name>(#name);
  FUNCTIONS(COMPARE)
  return same;
}

bool checkEveryFloat() {
  bool same = true;
#define CHECK(name, ...)                                                                           \
  if constexpr (Our_##name::isUnary)                                                               \
    same &= agreeOnEveryFloat<Our_##name, Library_##name>(#name);
  FUNCTIONS(CHECK)
  return same;
}

} // namespace

int main(int count, char **words) {
  if (count > 1 && words[1] == std::string_view("--every-float"))
    return checkEveryFloat() ? 0 : 1;
  std::puts("               not the host's      ms, and times CUDA's");
  std::puts("                    ours    CUDA's        one call      65, smooth   65, scattered");
  const bool inDouble = compareAll<double>();
  return compareAll<float>() && inDouble ? 0 : 1;
}
