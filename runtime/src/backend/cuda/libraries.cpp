// cuBLAS and cuFFT. They are loaded at their first use, and neither their headers nor the libraries
// themselves are needed to build a program.
#include "backend/libraries.h"

#include "backend/common.h"
#include "backend/cuda/stream.h"
#include "backend/wide_call.h"
#include "support/clock.h"
#include "support/entry.h"
#include "support/message.h"

#include <cctype>
#include <cstdlib>
#include <dlfcn.h>
#include <map>
#include <utility>

namespace looplift::backend {
namespace {

constexpr int toolkitVersion = CUDART_VERSION / 1000;
/// Each holds tables on the device.
constexpr std::size_t mostPlans = 64;

struct Cublas {
  void *library = nullptr;
  void *handle = nullptr;
  std::map<std::string_view, void *> functions;
};

struct Cufft {
  struct Plan {
    int handle = 0;
    std::size_t workBytes = 0;
    /// Null if the plan could not be made.
    void *execute = nullptr;
  };

  template <class... Values> int call(const char *name, Values... values) const {
    return WideCall(dlsym(library, name), values...).returning<int>();
  }

  void *library = nullptr;
  void *setWorkArea = nullptr;
  std::map<FourierShape, Plan> plans;
};

/// A toolkit is often not on the dynamic linker's path.
void *openLibrary(const std::string &name) {
  const char *home = std::getenv("CUDA_HOME");
  const std::string toolkit = home != nullptr ? home : "/usr/local/cuda";
  for (const std::string &folder : {std::string(), toolkit + "/lib64/", toolkit + "/lib/"})
    if (void *library = dlopen((folder + name).c_str(), RTLD_LAZY | RTLD_LOCAL))
      return library;
  return nullptr;
}

void expectOf(const char *library, int status) {
  if (status != 0)
    fault(formatted("%s gave the status %d", library, status));
}

std::string loadCublas() {
  auto &cublas = instance<Cublas>();
  const std::string name = formatted("libcublas.so.%d", toolkitVersion);
  cudaStream_t stream = mainStream();
  cublas.library = openLibrary(name);
  if (cublas.library == nullptr)
    return name + " did not load";
  int status = WideCall(dlsym(cublas.library, "cublasCreate_v2"), &cublas.handle).returning<int>();
  if (status == 0)
    status = WideCall(dlsym(cublas.library, "cublasSetStream_v2"), cublas.handle, stream)
                 .returning<int>();
  return status == 0 ? "" : formatted("cuBLAS did not start, with the status %d", status);
}

std::string loadCufft() {
  auto &cufft = instance<Cufft>();
  const std::string name = formatted("libcufft.so.%d", toolkitVersion - 1);
  cufft.library = openLibrary(name);
  if (cufft.library == nullptr)
    return name + " did not load";
  cufft.setWorkArea = dlsym(cufft.library, "cufftSetWorkArea");
  return "";
}

Cufft::Plan makePlan(const Cufft &cufft, const FourierShape &shape) {
  struct Type {
    int code;
    const char *executor;
  };
  constexpr Type types[2][3] = {
      {{0x29, "cufftExecC2C"}, {0x2a, "cufftExecR2C"}, {0x2c, "cufftExecC2R"}},
      {{0x69, "cufftExecZ2Z"}, {0x6a, "cufftExecD2Z"}, {0x6c, "cufftExecZ2D"}}};
  const Type &type =
      types[shape.realSize == sizeof(float) ? 0 : 1][static_cast<int>(shape.transform)];
  Cufft::Plan plan;
  if (cufft.call("cufftCreate", &plan.handle) != 0)
    return {};
  if (cufft.call("cufftSetAutoAllocation", plan.handle, 0) != 0 ||
      cufft.call("cufftMakePlanMany", plan.handle, shape.rank, shape.lengths.data(), nullptr, 1, 0,
                 nullptr, 1, 0, type.code, shape.count, &plan.workBytes) != 0 ||
      cufft.call("cufftSetStream", plan.handle, mainStream()) != 0) {
    cufft.call("cufftDestroy", plan.handle);
    return {};
  }
  plan.execute = dlsym(cufft.library, type.executor);
  return plan;
}

} // namespace

std::string load(Library library) {
  const double began = now();
  std::string failure = library == Library::Blas ? loadCublas() : loadCufft();
  noteLoading(now() - began);
  return failure;
}

double peakRate(int realSize) {
  const auto attribute = [](cudaDeviceAttr which) {
    int device = 0;
    int value = 0;
    mainStream();
    expect(cudaGetDevice(&device));
    expect(cudaDeviceGetAttribute(&value, which, device));
    return static_cast<double>(value);
  };
  constexpr double operationsOfCycle = 256;
  static const double single = operationsOfCycle * attribute(cudaDevAttrMultiProcessorCount) *
                               attribute(cudaDevAttrClockRate) * 1e3;
  static const double ratio = attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio);
  return realSize == sizeof(float) ? single : single / ratio;
}

void runBlas(const routines::BlasRoutine &routine, std::span<const BlasArgument> arguments,
             void *result) {
  auto &cublas = instance<Cublas>();
  void *&function = cublas.functions[routine.name];
  if (function == nullptr) {
    std::string name(routine.name);
    name[0] = static_cast<char>(std::toupper(name[0]));
    function = dlsym(cublas.library, ("cublas" + name + "_v2").c_str());
  }
  // In the order of cuBLAS's enumerations.
  constexpr std::array<std::string_view, 4> options{"NTC", "LU", "NU", "LR"};
  WideCall call(function, cublas.handle);
  for (const auto &[kind, value] : arguments)
    call.add(kind < BlasArgument::Integer ? options[kind].find(static_cast<char>(value)) : value);
  // cuBLAS's takes a matrix for the result, which may be B.
  if (routine.family->name == "trmm")
    for (const BlasArgument &argument : arguments.last(2))
      call.add(argument.value);
  call.add(result);
  mainStream();
  expectOf("cuBLAS", call.returning<int>());
}

std::optional<FourierPlan> planFourier(const FourierShape &shape) {
  auto &cufft = instance<Cufft>();
  const bool isNew = !cufft.plans.contains(shape);
  if (isNew) {
    // An earlier kernel's fault must not be taken for a failure to plan.
    expect(cudaStreamSynchronize(mainStream()));
    if (cufft.plans.size() == mostPlans)
      for (const auto &[other, plan] : std::exchange(cufft.plans, {}))
        if (plan.execute != nullptr)
          cufft.call("cufftDestroy", plan.handle);
    cufft.plans[shape] = makePlan(cufft, shape);
  }
  const Cufft::Plan &plan = cufft.plans.at(shape);
  return plan.execute != nullptr ? std::optional(FourierPlan{plan.workBytes, isNew}) : std::nullopt;
}

void runFourier(const FourierShape &shape, int sign, char *input, char *output, char *work) {
  const auto &cufft = instance<Cufft>();
  const Cufft::Plan &plan = cufft.plans.at(shape);
  mainStream();
  if (plan.workBytes > 0)
    expectOf("cuFFT", WideCall(cufft.setWorkArea, plan.handle, work).returning<int>());
  expectOf("cuFFT", WideCall(plan.execute, plan.handle, input, output, sign).returning<int>());
}

void regroup(const Regrouping &job) { expect(queue(job, mainStream())); }

} // namespace looplift::backend
