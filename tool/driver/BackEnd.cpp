#include "driver/BackEnd.h"

#include "driver/Installation.h"
#include "driver/Messages.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Process.h>

#include <set>

namespace looplift::driver {
namespace {

Words linesOf(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::SplitString(text, lines, "\n");
  return {lines.begin(), lines.end()};
}

/// Of the GPUs in sight, those that `nvcc` can compile for.
Words architecturesInSight(const Path &nvcc) {
  std::set<std::string> seen;
  for (std::string capability : queryGpus("compute_cap")) {
    std::erase(capability, '.');
    seen.insert("sm_" + capability);
  }
  if (seen.empty())
    return {};
  Words known = linesOf(capture({{nvcc, "--list-gpu-code"}}).output);
  std::erase_if(known, [&](const std::string &name) { return !seen.contains(name); });
  return known;
}

/// Machine code, and PTX for the GPUs that come later.
Words codeFlags(const Words &architectures) {
  if (architectures.empty())
    return {"-gencode=arch=compute_75,code=[sm_75,sm_80,sm_90,compute_75]"};
  Words flags;
  for (const std::string &name : architectures)
    flags.push_back(
        fmt::format("-gencode=arch=compute_{0},code=[sm_{0},compute_{0}]", name.substr(3)));
  return flags;
}

} // namespace

std::optional<Path> findNvcc() {
  using llvm::sys::Process;
  if (const auto chosen = Process::GetEnv("CUDACXX"))
    return findProgram(*chosen);
  if (auto onPath = findProgram("nvcc"))
    return onPath;
  return findProgram(Process::GetEnv("CUDA_HOME").value_or("/usr/local/cuda") + "/bin/nvcc");
}

std::optional<Path> findCudaRuntime(const Path &nvcc) {
  const Path toolkit = canonical(nvcc).parent_path().parent_path();
  for (const char *folder : {"lib64", "lib", "targets/x86_64-linux/lib", "targets/sbsa-linux/lib",
                             "lib/x86_64-linux-gnu"})
    if (Path library = toolkit / folder / "libcudart_static.a"; exists(library))
      return library;
  return std::nullopt;
}

Words queryGpus(const std::string &properties) {
  if (!findProgram("nvidia-smi"))
    return {};
  const Outcome outcome =
      capture({{"nvidia-smi", "--query-gpu=" + properties, "--format=csv,noheader"}});
  return outcome.status == 0 ? linesOf(outcome.output) : Words();
}

Words cudaFlags(bool fast) {
  return {"-std=c++17", "-O3", fast ? "--fmad=true" : "--fmad=false",
          "-lineinfo",  "-w",  "-Xcompiler=-O1,-fPIC,-ffp-contract=off,-fvisibility=hidden"};
}

Words emulatorFlags() {
  return {"-std=c++17",
          "-O1",
          "-DLOOPLIFT_EMULATE",
          "-ffp-contract=off",
          "-fwrapv",
          "-fno-strict-aliasing",
          "-fPIC",
          "-fvisibility=hidden",
          "-w"};
}

Words wrapFlags(bool replacesDelete) {
  Words flags;
  for (const std::string &symbol :
       linesOf(readFile(installation::runtimeSources() / "wrapped_symbols.txt")))
    // A wrapper that is never called must link all the same.
    flags.push_back(replacesDelete && symbol.starts_with("_Zd")
                        ? fmt::format("-Wl,--defsym=__real_{0}=__wrap_{0}", symbol)
                        : "-Wl,--wrap=" + symbol);
  return flags;
}

BackEnd::BackEnd(const Settings &settings)
    : architectures(settings.architectures),
      archives{installation::runtimeLibrary(settings.emulate ? "emulator" : "cuda")} {
  if (settings.emulate)
    return;
  nvcc = findNvcc();
  if (!nvcc)
    throw Failure("nvcc was not found ({}; or use --emulate)", howToGetNvcc);
  if (!std::filesystem::exists(archives.front()))
    throw Failure("this looplift was built without the CUDA toolkit (build it again, now that "
                  "nvcc is there)");
  const auto cudaRuntime = findCudaRuntime(*nvcc);
  if (!cudaRuntime)
    throw Failure("libcudart_static.a was not found beside '{}'", nvcc->string());
  archives.push_back(*cudaRuntime);
}

Words BackEnd::kernelCompiler(bool fast) const {
  Words words{nvcc.value_or("c++")};
  if (nvcc) {
    llvm::append_range(words, cudaFlags(fast));
    llvm::append_range(
        words, codeFlags(architectures.empty() ? architecturesInSight(*nvcc) : architectures));
  } else {
    llvm::append_range(words, emulatorFlags());
    llvm::append_values(words, "-x", "c++");
  }
  words.emplace_back("-c");
  return words;
}

Words BackEnd::libraries() const {
  Words words = archives;
  // A program and a shared library each keep a runtime of their own, unseen by the other.
  for (const Path archive : archives)
    words.push_back("-Wl,--exclude-libs," + archive.filename().string());
  llvm::append_values(words, "-lstdc++", "-lm", "-lpthread", "-ldl", "-lrt");
  return words;
}

} // namespace looplift::driver
