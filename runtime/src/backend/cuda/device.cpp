// Starts the GPU, and allocates and launches on it.
#include "backend/backend.h"
#include "backend/common.h"
#include "backend/cuda/graphs.h"
#include "backend/cuda/shadowing.h"
#include "backend/cuda/stream.h"
#include "support/clock.h"
#include "support/entry.h"
#include "support/message.h"
#include "support/settings.h"

#include <atomic>
#include <cstdlib>
#include <cuda.h>
#include <dlfcn.h>
#include <unordered_map>

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#define LOOPLIFT_NVTX(call) call
#else
#define LOOPLIFT_NVTX(call)
#endif

namespace looplift::backend {
namespace {

int chosenDevice = 0;
unsigned sharedLimit = 0;
/// None if the device has no cooperative launches.
unsigned long cooperatingProcessors = 0;
cudaStream_t stream = nullptr;

/// The driver's own call takes the host half a microsecond less than the toolkit's.
decltype(&cuLaunchKernelEx) launchKernel = nullptr;

struct Loaded {
  CUfunction function;
  /// It waits for earlier kernels by itself.
  bool waits;
};
struct Kernels : std::unordered_map<const void *, Loaded> {};

std::string whyNoDevice(cudaError_t status) {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0)
    return "no NVIDIA driver was found";
  if (status == cudaErrorInsufficientDriver)
    return formatted("the driver is for CUDA %d.%d, and the program needs CUDA %d", driver / 1000,
                     driver % 1000 / 10, CUDART_VERSION / 1000);
  return cudaGetErrorString(status);
}

double peakBandwidth() {
  int kilohertz = 0;
  int bits = 0;
  cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, chosenDevice);
  cudaDeviceGetAttribute(&bits, cudaDevAttrGlobalMemoryBusWidth, chosenDevice);
  return 2e3 * kilohertz * bits / 8;
}

char *orNull(cudaError_t status, void *const &memory) {
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    return nullptr;
  }
  expect(status);
  return static_cast<char *>(memory);
}

void chooseDevice() {
  static thread_local bool chosen = false;
  if (!chosen)
    expect(cudaSetDevice(chosenDevice));
  chosen = true;
}

class MainQueue final : public GraphQueue {
public:
  MainQueue() : GraphQueue(backend::stream) {}

  void launch(const KernelCall &call) override;

  Batches batches{*this};

protected:
  [[nodiscard]] bool overlaps(const KernelCall &call) const override {
    return call.overlaps && instance<Kernels>().at(call.kernel).waits;
  }
};

void MainQueue::launch(const KernelCall &call) {
  const auto [function, waits] = instance<Kernels>().at(call.kernel);
  const Extent &blocks = call.grid.blocks;
  const Extent &threads = call.grid.threads;
  CUlaunchAttribute manner{};
  if (call.grid.cooperates) {
    manner.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE;
    manner.value.cooperative = 1;
  } else {
    manner.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
    manner.value.programmaticStreamSerializationAllowed = 1;
  }
  const CUlaunchConfig configuration{blocks.x,
                                     blocks.y,
                                     blocks.z,
                                     threads.x,
                                     threads.y,
                                     threads.z,
                                     call.grid.sharedBytes,
                                     backend::stream,
                                     &manner,
                                     call.grid.cooperates || (call.overlaps && waits) ? 1U : 0U};
  // The two have the same codes for errors.
  expect(static_cast<cudaError_t>(launchKernel(&configuration, function, call.arguments, nullptr)));
}

} // namespace

const bool isEmulator = false;

void expect(cudaError_t status) {
  if (status != cudaSuccess)
    fault(cudaGetErrorString(status));
}

cudaStream_t mainStream() {
  chooseDevice();
  catchUp();
  instance<MainQueue>().batches.interrupt();
  return stream;
}

Started start(std::int64_t device, std::int64_t localRank, Hurry hurry) {
  if (const char *name = shadowedFunction())
    return {false, formatted("CUDA would take the program's '%s' for the C library's", name)};
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess || count == 0)
    return {false, whyNoDevice(status == cudaSuccess ? cudaErrorNoDevice : status)};
  if (device >= count)
    return {false,
            formatted("LOOPLIFT_DEVICE is %ld, but the last device is %d", device, count - 1)};
  chosenDevice = static_cast<int>(device >= 0 ? device : localRank % count);
  cudaDeviceProp properties{};
  status = cudaSetDevice(chosenDevice);
  if (status == cudaSuccess)
    status = cudaGetDeviceProperties(&properties, chosenDevice);
  if (status == cudaSuccess)
    status = cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  if (status == cudaSuccess)
    status = queueMoves(nullptr, 0, stream);
  if (status == cudaSuccess && !prepareTransfers(hurry == Hurry::None))
    status = cudaErrorMemoryAllocation;
  if (status != cudaSuccess)
    return {false, cudaGetErrorString(status)};
  // The toolkit has loaded a driver that is no older than itself.
  launchKernel = reinterpret_cast<decltype(launchKernel)>(
      dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuLaunchKernelEx"));
  sharedLimit = static_cast<unsigned>(properties.sharedMemPerBlockOptin);
  cooperatingProcessors = properties.cooperativeLaunch != 0 ? properties.multiProcessorCount : 0;
  return {true, properties.name, peakBandwidth(), {properties.multiProcessorCount, sharedLimit}};
}

char *allocate(std::size_t size) {
  mainStream();
  void *memory = nullptr;
  return orNull(cudaMalloc(&memory, size), memory);
}

void release(char *memory) {
  wait();
  expect(cudaFree(memory));
}

void markUninitialised(char * /*memory*/, std::size_t /*size*/) {}

void markStale(std::span<const Piece> /*pieces*/, std::size_t /*unit*/) {}

char *allocateShared(std::size_t size) {
  mainStream();
  void *memory = nullptr;
  return orNull(cudaHostAlloc(&memory, size, cudaHostAllocMapped), memory);
}

void zero(char *memory, std::size_t size) {
  expect(cudaMemsetAsync(memory, 0, size, mainStream()));
}

void mendShell(const Shell &shell) { expect(queue(shell, mainStream())); }

void transpose(const Transposition &job) { expect(queue(job, mainStream())); }

bool buildDictionary(const DictionaryJob &job) {
  expect(queue(job, mainStream()));
  DictionaryWork work{};
  expect(cudaMemcpyAsync(&work, job.work, sizeof work, cudaMemcpyDeviceToHost, mainStream()));
  wait();
  return work.failed == 0;
}

std::string load(const void *kernel) {
  auto &kernels = instance<Kernels>();
  if (kernels.contains(kernel))
    return {};
  // An earlier kernel's fault must not be taken for a failure to load this one.
  wait();
  const double began = now();
  cudaFuncAttributes attributes{};
  if (const cudaError_t status = cudaFuncGetAttributes(&attributes, kernel)) {
    cudaGetLastError();
    return formatted("%s; see --arch", cudaGetErrorString(status));
  }
  expect(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                              static_cast<int>(sharedLimit - attributes.sharedSizeBytes)));
  cudaFunction_t function = nullptr;
  expect(cudaGetFuncBySymbol(&function, kernel));
  kernels[kernel] = {function, attributes.ptxVersion >= 90};
  noteLoading(now() - began);
  return {};
}

bool holdsAtOnce(const void *kernel, const Grid &grid) {
  mainStream();
  int each = 0;
  expect(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
      &each, kernel, static_cast<int>(grid.threads.volume()), grid.sharedBytes));
  return grid.blocks.volume() <= each * cooperatingProcessors;
}

void launch(const KernelCall &call) {
  chooseDevice();
  catchUp();
  auto &queue = instance<MainQueue>();
  if (settings.graphs)
    queue.batches.launch(call);
  else
    queue.launch(call);
}

void wait() {
  expect(cudaStreamSynchronize(mainStream()));
  noteIdle();
}

bool isSetSoon(unsigned &flag) {
  constexpr double patience = 100e-6;
  constexpr int looksOfClock = 256;
  mainStream();
  for (const double end = now() + patience; now() < end;)
    for (int look = 0; look < looksOfClock; ++look)
      if (std::atomic_ref(flag).load(std::memory_order_acquire) != 0)
        return true;
  return false;
}

void beginRange([[maybe_unused]] const char *name) { LOOPLIFT_NVTX(nvtxRangePushA(name)); }
void endRange() { LOOPLIFT_NVTX(nvtxRangePop()); }

} // namespace looplift::backend
