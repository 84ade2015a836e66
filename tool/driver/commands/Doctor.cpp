#include "driver/cache/Cache.h"
#include "driver/commands/Commands.h"
#include "driver/compiler/BackEnd.h"
#include "driver/system/Installation.h"
#include "driver/system/Messages.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/raw_ostream.h>

#include <array>

namespace looplift::driver {
namespace {

/// Each is of use only with those before it.
enum class Need : std::uint8_t { Everything, CudaBuilds, GpuRuns, Speed };

struct Check {
  std::string_view subject;
  Need need;
  /// Says what was found, or throws Failure with the fault and its remedy.
  std::string (*examine)();
};

std::string firstMatch(const char *pattern, llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> groups;
  return llvm::Regex(pattern, llvm::Regex::Newline).match(text, &groups) ? groups.back().str() : "";
}

std::string versionOf(const std::string &program, std::string_view package) {
  const Outcome outcome = capture({{program, "--version"}});
  if (outcome.status != 0)
    throw Failure("'{}' does not run\ninstall it: apt-get install {}", program, package);
  return firstMatch("^.+$", outcome.output);
}

Path requireNvcc() {
  if (auto nvcc = findNvcc())
    return *nvcc;
  throw Failure("not found\n{}", howToGetNvcc);
}

std::string examineRuntime() {
  for (const Path &part : {installation::runtimeLibrary("emulator"),
                           installation::runtimeLibrary("audit"), installation::runtimeSources()})
    if (!exists(part))
      throw Failure("'{}' is missing\ninstall looplift again", part.string());
  return installation::runtimeLibrary("emulator").parent_path();
}

std::string examineNvcc() {
  const Path nvcc = requireNvcc();
  if (exists(installation::runtimeLibrary("cuda")))
    if (const auto mismatch = toolkitMismatch(nvcc))
      throw Failure("{}\n{}", *mismatch, howToMatchToolkit);
  TemporaryFolder scratch;
  const Path source = scratch.fresh("trial.cu");
  writeFile(source, "#include <cuda_runtime.h>\n");
  Words words = BackEnd(Settings()).kernelCompiler(false, true);
  llvm::append_values(words, source, "-o", scratch.fresh("trial.o"));
  if (const Outcome outcome = capture({words}); outcome.status != 0)
    throw Failure("{}\ninstall a toolkit that supports this g++, or name another g++ in NVCC_CCBIN",
                  firstError(outcome.errors));
  return fmt::format("CUDA {}, {}", cudaVersionOf(nvcc), nvcc.string());
}

std::string examineDriver() {
  const Words versions = queryGpus("driver_version");
  if (versions.empty())
    throw Failure(
        "nvidia-smi finds none\ninstall NVIDIA's driver; in a container, pass the GPU in");
  const std::string supported =
      firstMatch("CUDA Version: ([0-9.]+)", capture({{"nvidia-smi"}}).output);
  const auto nvcc = findNvcc();
  const std::string needed = nvcc ? cudaVersionOf(*nvcc) : "";
  if (!supported.empty() && !needed.empty() && std::stoi(supported) < std::stoi(needed))
    throw Failure(
        "{} runs CUDA {}, but nvcc is CUDA {}\nupdate the driver, or use an older toolkit",
        versions.front(), supported, needed);
  return versions.front();
}

std::string examineGpu() {
  const Words gpus = queryGpus("name,memory.total,compute_cap");
  if (gpus.empty())
    throw Failure("none in sight\nbuild here and run where there is one, or try --emulate");
  constexpr double oldest = 7.5;
  for (const std::string &gpu : gpus)
    if (std::strtod(gpu.substr(gpu.rfind(' ') + 1).c_str(), nullptr) >= oldest)
      return gpus.size() == 1 ? gpu : fmt::format("{} (of {} GPUs)", gpu, gpus.size());
  throw Failure("{}\nuse a GPU of compute capability {} or later", gpus.front(), oldest);
}

std::string examineCache() {
  if (const auto &folder = cache::folder())
    return *folder;
  throw Failure("no private folder, so every link translates again\nset LOOPLIFT_CACHE to a folder "
                "that only you can write to");
}

constexpr std::array checks{
    Check{"C compiler", Need::Everything, [] { return versionOf("cc", "gcc"); }},
    Check{"C++ compiler", Need::Everything, [] { return versionOf("c++", "g++"); }},
    Check{"binutils", Need::Everything, [] { return versionOf("objcopy", "binutils"); }},
    Check{"Clang", Need::Everything, [] { return versionOf(installation::clang(), "clang-22"); }},
    Check{"runtime", Need::Everything, examineRuntime},
    Check{"nvcc", Need::CudaBuilds, examineNvcc},
    Check{"driver", Need::GpuRuns, examineDriver},
    Check{"GPU", Need::GpuRuns, examineGpu},
    Check{"cache", Need::Speed, examineCache},
};

/// By the first need that is not met.
constexpr std::array conclusions{
    "looplift cannot translate programs here.",
    "looplift can report, translate and build with --emulate here, but not build for a GPU.",
    "looplift can build for a GPU here. Without one, the programs run their original loops.",
    "looplift can build programs and run them on the GPU here.",
};

} // namespace

int doctorCommand(const Settings &settings) {
  if (!settings.operands.empty())
    throw Failure("'doctor' takes no file");
  Need unmet = Need::Speed;
  for (const Check &check : checks) {
    try {
      llvm::outs() << fmt::format("ok       {:<14}{}\n", check.subject, check.examine());
    } catch (const Failure &failure) {
      const auto [fault, remedy] = llvm::StringRef(failure.what()).split('\n');
      llvm::outs() << fmt::format("problem  {:<14}{}\n", check.subject, fault.str());
      if (!remedy.empty())
        llvm::outs() << fmt::format("{:23}remedy: {}\n", "", remedy.str());
      unmet = std::min(unmet, check.need);
    }
  }
  llvm::outs() << '\n' << conclusions.at(static_cast<std::size_t>(unmet)) << '\n';
  return unmet == Need::Everything ? 1 : 0;
}

} // namespace looplift::driver
