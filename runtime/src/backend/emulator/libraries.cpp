// The host's BLAS and FFTW stand in for the device's, on the emulator's memory.
#include "backend/libraries.h"

#include "backend/common.h"
#include "backend/wide_call.h"

#include <complex>
#include <cstring>
#include <dlfcn.h>

namespace looplift::backend {
namespace {

using routines::Result;
using routines::Transform;

void *openLibrary(const char *name) { return dlopen(name, RTLD_LAZY | RTLD_LOCAL); }

void *blas() {
  static void *const library = openLibrary("libblas.so.3");
  return library;
}

void *fftw(int realSize) {
  static void *const libraries[] = {openLibrary("libfftw3f.so.3"), openLibrary("libfftw3.so.3")};
  return libraries[realSize == sizeof(float) ? 0 : 1];
}

template <class Value> void store(const WideCall &call, void *result) {
  const auto value = call.returning<Value>();
  std::memcpy(result, &value, sizeof value);
}

template <class Real> void storeNumber(const WideCall &call, bool isComplex, void *result) {
  (isComplex ? store<std::complex<Real>> : store<Real>)(call, result);
}

} // namespace

std::string load(Library library) {
  if (library == Library::Blas)
    return blas() != nullptr ? "" : "libblas.so.3 did not load";
  return fftw(sizeof(double)) != nullptr ? "" : "libfftw3.so.3 did not load";
}

double peakRate(int /*realSize*/) { return 1e15; }

void runBlas(const routines::BlasRoutine &routine, std::span<const BlasArgument> arguments,
             void *result) {
  catchUp();
  WideCall call(dlsym(blas(), (std::string(routine.name) + '_').c_str()));
  // The low bytes of a value come first, so it serves as a character and as an `int`.
  for (const BlasArgument &argument : arguments)
    call.add(argument.kind == BlasArgument::Pointer ? reinterpret_cast<const void *>(argument.value)
                                                    : &argument.value);
  for (const BlasArgument &argument : arguments)
    if (argument.kind < BlasArgument::Integer)
      call.add(1);
  const Result kind = routine.family->result;
  const bool isComplex = kind == Result::Element && routine.isComplex;
  if (kind == Result::None)
    call.returning<void>();
  else if (kind == Result::Index)
    store<int>(call, result);
  else
    (routine.realSize == sizeof(float) ? storeNumber<float> : storeNumber<double>)(call, isComplex,
                                                                                   result);
}

std::optional<FourierPlan> planFourier(const FourierShape &shape) {
  return fftw(shape.realSize) != nullptr ? std::optional(FourierPlan{0, false}) : std::nullopt;
}

void runFourier(const FourierShape &shape, int sign, char *input, char *output, char * /*work*/) {
  constexpr int estimateUnaligned = 64 | 2;
  catchUp();
  const auto function = [&](const std::string &name) {
    return dlsym(fftw(shape.realSize),
                 ((shape.realSize == sizeof(float) ? "fftwf_" : "fftw_") + name).c_str());
  };
  int whole = 1;
  for (const int length : std::span(shape.lengths).first(shape.rank))
    whole *= length;
  const int last = shape.lengths[shape.rank - 1];
  const int half = whole / last * ((last / 2) + 1);
  constexpr std::array suffixes{"", "_r2c", "_c2r"};
  WideCall planner(
      function(std::string("plan_many_dft") + suffixes[static_cast<int>(shape.transform)]),
      shape.rank, shape.lengths.data(), shape.count, input, nullptr, 1,
      shape.transform == Transform::ToReal ? half : whole, output, nullptr, 1,
      shape.transform == Transform::FromReal ? half : whole);
  if (shape.transform == Transform::Complex)
    planner.add(sign);
  planner.add(estimateUnaligned);
  void *plan = planner.returning<void *>();
  WideCall(function("execute"), plan).returning<void>();
  WideCall(function("destroy_plan"), plan).returning<void>();
}

void regroup(const Regrouping &job) {
  catchUp();
  const auto move =
      job.realSize == sizeof(float) ? &Regrouping::move<float> : &Regrouping::move<double>;
  for (std::int64_t item = 0, items = job.items(); item < items; ++item)
    (job.*move)(item);
}

} // namespace looplift::backend
