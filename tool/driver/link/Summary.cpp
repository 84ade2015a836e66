#include "driver/link/Summary.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

namespace looplift::driver {
namespace {

Path outputOf(const Invocation &invocation) {
  const std::string named = invocation.valueOf(Role::Output);
  return named.empty() ? "a.out" : named;
}

bool linksFortran(const Invocation &invocation) {
  const llvm::Regex compilers("fortran|flang|^ifx$|^ifort$|^mpif");
  return llvm::any_of(
             invocation.compiler,
             [&](const Path &word) { return compilers.match(word.filename().native()); }) ||
         llvm::any_of(invocation.arguments, [](const Argument &argument) {
           return argument.role == Role::Input && isFortran(argument.value);
         });
}

} // namespace

bool isProbe(const Invocation &invocation) {
  // Those of configure, CMake and Meson.
  const llvm::Regex files("/(conftest[^/]*|cmTC_[^/]*)$|/CompilerId[^/]*/|/meson-private/");
  const auto isTheirs = [&](const Path &file) {
    return files.match((invocation.directory / file).native());
  };
  const Path output = outputOf(invocation);
  return output == "/dev/null" || isTheirs(output) ||
         llvm::any_of(invocation.arguments, [&](const Argument &argument) {
           return argument.role == Role::Input && isTheirs(argument.value);
         });
}

std::string summarise(const Settings &settings, const Invocation &invocation,
                      const std::optional<NestCount> &nests) {
  const std::string device = settings.emulate ? "the emulator" : "the GPU";
  const std::string report =
      settings.reportFile.empty() ? "--report=FILE" : "'" + settings.reportFile + "'";
  std::string text = fmt::format("'{}': ", outputOf(invocation).string());
  if (!nests)
    text += fmt::format(
        "no loop nest moves to {}, since 'looplift build' compiled none of it from C or C++",
        device);
  else if (nests->calls > 0)
    text += fmt::format(
        "{} of {} loop nests and {} call{} to BLAS or FFTW can run on {}; {} says which",
        nests->moved, nests->all, nests->calls, nests->calls == 1 ? "" : "s", device, report);
  else if (nests->all == 0)
    text += fmt::format("no loop nest moves to {}, since looplift found none", device);
  else if (nests->moved == 0)
    text += fmt::format("no loop nest moves to {}; {} says why", device, report);
  else
    text += fmt::format("{} of {} loop nests can run on {}; {} says which", nests->moved,
                        nests->all, device, report);
  return linksFortran(invocation) ? text + "; loops in Fortran stay on the host" : text;
}

} // namespace looplift::driver
