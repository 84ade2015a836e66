// What compiles the kernels and what they are linked with: nvcc and CUDA, or the emulator.
#pragma once

#include "driver/Settings.h"

#include <optional>
#include <string>
#include <string_view>

namespace looplift::driver {

/// $CUDACXX, else on the path, else under $CUDA_HOME or /usr/local/cuda.
std::optional<Path> findNvcc();
/// Beside `nvcc`.
std::optional<Path> findCudaRuntime(const Path &nvcc);
/// One `nvidia-smi --query-gpu` line a GPU. Empty without a driver.
Words queryGpus(const std::string &properties);

constexpr std::string_view howToGetNvcc =
    "install NVIDIA's CUDA toolkit, or conda-forge's cuda-nvcc-impl, and put nvcc on the PATH";

/// The flags that decide what a kernel computes, which a translated folder repeats.
Words cudaFlags(bool fast);
Words emulatorFlags();

/// The linker's flags that let the runtime see memory being freed.
Words wrapFlags(bool replacesDelete);

class BackEnd {
public:
  /// Throws Failure if something that `settings` need is missing.
  explicit BackEnd(const Settings &settings);

  /// A command that lacks only `FILE -o OBJECT`.
  [[nodiscard]] Words kernelCompiler(bool fast) const;
  /// What ends the link's command line.
  [[nodiscard]] Words libraries() const;

private:
  std::optional<Path> nvcc; ///< Unset for the emulator.
  Words architectures;
  Words archives;
};

} // namespace looplift::driver
