// What compiles the kernels and what they are linked with: nvcc and CUDA, or the emulator.
#pragma once

#include "driver/compiler/Settings.h"
#include "driver/compiler/Unit.h"

#include <optional>
#include <string>
#include <string_view>

namespace looplift::driver {

/// $CUDACXX, else on the path, else under $CUDA_HOME or /usr/local/cuda.
std::optional<Path> findNvcc();
/// Beside `nvcc`.
std::optional<Path> findCudaRuntime(const Path &nvcc);
/// As in "13.0". Empty if `nvcc` does not say.
std::string cudaVersionOf(const Path &nvcc);
/// Why the CUDA runtime of this looplift cannot be linked with the toolkit of `nvcc`, if so: CUDA's
/// structures change with its major version, and the linker does not notice.
std::optional<std::string> toolkitMismatch(const Path &nvcc);
/// One `nvidia-smi --query-gpu` line a GPU. Empty without a driver.
Words queryGpus(const std::string &properties);

constexpr std::string_view howToGetNvcc =
    "install NVIDIA's CUDA toolkit, or conda-forge's cuda-nvcc-impl, and put nvcc on the PATH";
constexpr std::string_view howToMatchToolkit =
    "name a matching nvcc in CUDACXX, or build looplift again with this one";

/// The flags that decide what a kernel computes, which a translated folder repeats.
Words cudaFlags(bool fast);
Words emulatorFlags();

/// The linker's flags that let the runtime see memory being freed.
Words wrapFlags(bool replacesDelete);

class BackEnd {
public:
  /// Throws Failure if something that `settings` need is missing.
  explicit BackEnd(const Settings &settings);

  [[nodiscard]] bool emulates() const { return !nvcc; }
  /// A command that lacks only `FILE -o OBJECT`. nvcc always optimises.
  [[nodiscard]] Words kernelCompiler(bool fast, bool optimises) const;
  /// What the user's compiler needs beyond its own flags. Unless that is nothing, the sources that
  /// have no edits must be compiled with it too.
  [[nodiscard]] Words hostFlags(const Unit &unit) const;
  /// What ends the link's command line.
  [[nodiscard]] Words libraries(bool isShared) const;

private:
  std::optional<Path> nvcc; ///< Unset for the emulator.
  bool audit;
  Words architectures;
  Words archives;
};

} // namespace looplift::driver
