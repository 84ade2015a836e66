#include "driver/compiler/BackEnd.h"

#include "driver/compiler/Compiler.h"
#include "driver/system/Installation.h"
#include "driver/system/Messages.h"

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

Words architecturesOf(const Path &nvcc) {
  return linesOf(capture({{nvcc, "--list-gpu-code"}}).output);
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
  Words known = architecturesOf(nvcc);
  std::erase_if(known, [&](const std::string &name) { return !seen.contains(name); });
  return known;
}

/// Turing to Blackwell, as far as `nvcc` knows them. The kernels' source differs only from 80 and
/// from 90 on, and each further PTX would take nvcc longer than the machine code does.
Words flagsForAllGpus(const Path &nvcc) {
  const std::pair<int, Words> generations[] = {
      {75, {"sm_75"}}, {80, {"sm_80", "sm_86", "sm_89"}}, {90, {"sm_90", "sm_100", "sm_120"}}};
  const Words known = architecturesOf(nvcc);
  Words flags;
  for (auto [ptx, codes] : generations) {
    std::erase_if(codes, [&](const std::string &name) { return !llvm::is_contained(known, name); });
    if (ptx == std::rbegin(generations)->first)
      codes.push_back(fmt::format("compute_{}", ptx));
    if (!codes.empty())
      flags.push_back(
          fmt::format("-gencode=arch=compute_{},code=[{}]", ptx, llvm::join(codes, ",")));
  }
  return flags;
}

/// Machine code, and PTX for the GPUs that come later.
Words codeFlags(const Path &nvcc, const Words &named) {
  Words flags;
  for (const std::string &name : named.empty() ? architecturesInSight(nvcc) : named)
    flags.push_back(
        fmt::format("-gencode=arch=compute_{0},code=[sm_{0},compute_{0}]", name.substr(3)));
  if (flags.empty())
    flags = flagsForAllGpus(nvcc);
  if (flags.size() > 1)
    flags.emplace_back("--threads=0");
  return flags;
}

/// Makes the compiler call runtime/audit/hooks.cpp before each load and store. ThreadSanitizer's
/// own library is not linked. Unlike AddressSanitizer, it leaves out no store that follows a load.
Words instrumentationFlags(bool isClang) {
  Words flags{"-fsanitize=thread", "-U__SANITIZE_THREAD__"};
  if (isClang)
    llvm::append_values(flags, "-fno-sanitize-thread-func-entry-exit",
                        "-fno-sanitize-thread-atomics", "-mllvm",
                        "-tsan-instrument-read-before-write");
  else
    flags.emplace_back("--param=tsan-instrument-func-entry-exit=0");
  return flags;
}

Words auditedFunctions() {
  return linesOf(readFile(installation::runtimeSources() / "audit/wrapped_symbols.txt"));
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

std::string cudaVersionOf(const Path &nvcc) {
  const std::string text = capture({{nvcc, "--version"}}).output;
  return llvm::StringRef(text).split("release ").second.split(',').first.str();
}

std::optional<std::string> toolkitMismatch(const Path &nvcc) {
  const auto majorOf = [](const std::string &version) {
    return version.substr(0, version.find('.'));
  };
  const std::string ours = majorOf(installation::cudaVersion());
  const std::string theirs = cudaVersionOf(nvcc);
  if (majorOf(theirs) == ours)
    return std::nullopt;
  return fmt::format("this looplift's runtime was built with CUDA {}, but '{}' {}", ours,
                     nvcc.string(), theirs.empty() ? "gives no version" : "is CUDA " + theirs);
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
    : audit(settings.audit), architectures(settings.architectures),
      archives{installation::runtimeLibrary(settings.emulate ? "emulator" : "cuda")} {
  if (audit)
    archives.insert(archives.begin(), installation::runtimeLibrary("audit"));
  if (settings.emulate)
    return;
  nvcc = findNvcc();
  if (!nvcc)
    throw Failure("nvcc was not found ({}; or use --emulate)", howToGetNvcc);
  if (!std::filesystem::exists(archives.front()))
    throw Failure("this looplift was built without the CUDA toolkit (build it again, now that "
                  "nvcc is there)");
  if (const auto mismatch = toolkitMismatch(*nvcc))
    throw Failure("{} ({})", *mismatch, howToMatchToolkit);
  const auto cudaRuntime = findCudaRuntime(*nvcc);
  if (!cudaRuntime)
    throw Failure("libcudart_static.a was not found beside '{}'", nvcc->string());
  archives.push_back(*cudaRuntime);
}

Words BackEnd::kernelCompiler(bool fast, bool optimises) const {
  Words words{nvcc.value_or(installation::clang())};
  if (nvcc) {
    llvm::append_range(words, cudaFlags(fast));
    llvm::append_range(words, codeFlags(*nvcc, architectures));
  } else {
    llvm::append_range(words, emulatorFlags());
    if (!optimises)
      words.emplace_back("-O0");
    // Clang would turn pow(2, x) into exp2(x), which rounds differently.
    llvm::append_values(words, "-fno-builtin-pow", "-fno-builtin-powf", "-fno-exceptions");
    if (audit)
      llvm::append_range(words, instrumentationFlags(true));
    llvm::append_values(words, "-x", "c++");
  }
  words.emplace_back("-c");
  return words;
}

Words BackEnd::hostFlags(const Unit &unit) const {
  if (!audit)
    return {};
  const bool isClang = compilerOf(unit).isClang();
  Words flags = instrumentationFlags(isClang);
  llvm::append_values(flags, "-g1", "-fno-lto", "-U_FORTIFY_SOURCE");
  for (const std::string &function : auditedFunctions())
    flags.push_back("-fno-builtin-" + function);
  // gcc would make loads that the program does not, before it instruments them.
  if (!isClang)
    llvm::append_values(flags, "-fno-hoist-adjacent-loads", "-fno-tree-loop-im");
  return flags;
}

Words BackEnd::libraries(bool isShared) const {
  Words words;
  if (isShared)
    words = {"-Wl,-u,looplift_begin_scope", installation::runtimeLibrary("exported")};
  llvm::append_range(words, archives);
  // A program and a shared library each keep a runtime of their own, unseen by the other. Only a
  // program's wrappers must show (see runtime/src/host/allocator.cpp).
  for (const Path archive : archives)
    if (isShared || !archive.filename().string().starts_with("liblooplift_"))
      words.push_back("-Wl,--exclude-libs," + archive.filename().string());
  if (audit)
    for (const std::string &function : auditedFunctions())
      words.push_back("-Wl,--wrap=" + function);
  // Clang reads the first as the program's own C++ library. If that is libc++, it must come before
  // the runtime's, or its exceptions would be thrown by one library and caught by the other.
  llvm::append_values(words, "-lstdc++", "-Wl,-lstdc++", "-lm", "-lpthread", "-ldl", "-lrt");
  return words;
}

} // namespace looplift::driver
