#include "driver/compiler/KernelHeader.h"

#include "driver/cache/Cache.h"
#include "driver/compiler/Compiler.h"
#include "driver/system/Messages.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::driver {
namespace {

/// It holds the text of its headers, so it stays usable when one of the system's is replaced.
std::string precompile(Words words, const Path &include) {
  llvm::append_values(words, "-fpch-instantiate-templates", "-Xclang", "-fmodules-embed-all-files",
                      "-I", include, "-x", "c++-header", include / "looplift/site.h", "-o", "-");
  Outcome outcome = capture({words});
  if (outcome.status != 0)
    throw Failure("the runtime's headers did not compile: {}", firstError(outcome.errors));
  return std::move(outcome.output);
}

} // namespace

Words precompileKernelHeader(const Words &compiler, const Path &include, const std::string &digest,
                             TemporaryFolder &scratch) {
  Fields key = identityOf({compiler.front()});
  key.addAll("precompiler", compiler).add("folder", include.string()).add("runtime", digest);
  const Path file = scratch.fresh("site.pch");
  writeFile(file, cache::findOrMake(key, [&] { return precompile(compiler, include); }));
  return {"-include-pch", file, "-Xclang", "-fno-validate-pch"};
}

} // namespace looplift::driver
