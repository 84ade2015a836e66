#include "sites/LibraryCalls.h"

#include "looplift/launch/routines.h"
#include "sites/Exclusion.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <map>

namespace looplift::sites {
namespace {

using ir::LibraryCall;
using llvm::StringRef;
using routines::Result;

/// For the result and each parameter, the letters of the types that it may have.
using Signature = std::vector<StringRef>;

constexpr StringRef integer = "il";
constexpr StringRef pointer = "pIL";

bool fits(const LibraryCall &call, const Signature &signature) {
  return llvm::equal(signature, call.types,
                     [](StringRef allowed, char type) { return allowed.contains(type); });
}

std::optional<ir::Type> typeOf(int realSize) {
  if (realSize > int{sizeof(double)})
    return std::nullopt;
  return realSize == sizeof(float) ? ir::Type::F32 : ir::Type::F64;
}

StringRef resultOf(const routines::BlasRoutine &routine) {
  const Result result = routine.storesResult ? Result::None : routine.family->result;
  const bool isComplex = result == Result::Element && routine.isComplex;
  // Headers made by f2c give subroutines a result, which has no meaning.
  if (result == Result::None)
    return routine.isFortran ? "vi" : "v";
  if (result == Result::Index)
    return integer;
  return routine.realSize == sizeof(float) ? (isComplex ? "c" : "f") : (isComplex ? "z" : "d");
}

bool complete(LibraryCall &call, const routines::BlasRoutine &routine) {
  const StringRef parameters = routine.family->parameters;
  Signature signature{resultOf(routine)};
  signature.resize(routine.takesLayout() ? 2 : 1, integer);
  for (const char size : routine.family->sizes)
    call.sizes.push_back(signature.size() + parameters.find(size));
  std::size_t options = 0;
  for (const char letter : parameters) {
    const bool isOption = StringRef("tTuds").contains(letter);
    const bool isReal = StringRef(routine.isComplex ? "rqc" : "abc").contains(letter);
    options += isOption ? 1 : 0;
    if (StringRef("XYEFG").contains(letter))
      call.written.push_back(signature.size());
    if (StringRef("mnklhi").contains(letter))
      signature.push_back(routine.isFortran ? "IL" : integer);
    else if (routine.isFortran || !(isOption || isReal))
      signature.push_back(pointer);
    else
      signature.push_back(isOption ? integer : (routine.realSize == sizeof(float) ? "f" : "d"));
  }
  if (routine.storesResult)
    signature.push_back(pointer);
  // The lengths of Fortran's strings may follow.
  if (routine.isFortran && call.types.size() > signature.size())
    signature.resize(signature.size() + options, integer);
  call.numbers = typeOf(routine.realSize);
  return fits(call, signature);
}

bool complete(LibraryCall &call, const routines::FftwRoutine &routine) {
  using enum LibraryCall::Role;
  const routines::FftwFunction &function = *routine.function;
  call.role = function.executes() ? Executes : (function.makesPlan() ? MakesPlan : EndsPlan);
  if (function.executes() && function.transform != routines::Transform::RealToReal)
    call.numbers = typeOf(routine.realSize);
  Signature signature{function.makesPlan() ? "p" : "v"};
  for (const char letter : function.parameters)
    signature.push_back(StringRef("nrhsdRgkf").contains(letter) ? integer : pointer);
  return fits(call, signature);
}

std::optional<ir::Refusal> refusalOf(const LibraryCall &call, const ir::Options &options) {
  if (std::optional<ir::Refusal> excluded = exclusionOf(call.where, call.where.line, options))
    return excluded;
  if (options.arithmetic == ir::Arithmetic::Exact)
    return ir::Refusal{ir::Reason::ExactArithmetic, call.where,
                       fmt::format("the device would round '{}' differently", call.name)};
  return std::nullopt;
}

} // namespace

bool isLibraryRoutine(std::string_view name) {
  return (name.starts_with("cblas_") || name.ends_with('_')) ? routines::findBlas(name).has_value()
                                                             : routines::findFftw(name).has_value();
}

std::vector<LibraryCall> chooseLibraryCalls(std::vector<LibraryCall> calls,
                                            const ir::Options &options) {
  std::vector<LibraryCall> chosen;
  std::map<std::string, unsigned> namesakes;
  for (LibraryCall &call : calls) {
    const auto blas = routines::findBlas(call.name);
    if (blas ? complete(call, *blas) : complete(call, *routines::findFftw(call.name))) {
      call.refusal = call.numbers ? refusalOf(call, options) : std::nullopt;
      call.relay =
          fmt::format("looplift_{}_{}", StringRef(call.name).rtrim('_').str(), call.where.line);
      if (const unsigned earlier = namesakes[call.relay]++; earlier > 0)
        call.relay += fmt::format("_{}", earlier + 1);
      chosen.push_back(std::move(call));
    }
  }
  return chosen;
}

void addVerdicts(const std::vector<LibraryCall> &calls, std::vector<ir::Verdict> &verdicts) {
  std::erase_if(verdicts, [&](const ir::Verdict &nest) {
    return nest.refusal && llvm::any_of(calls, [&](const LibraryCall &call) {
             return call.moves() && call.where == nest.refusal->where;
           });
  });
  for (const LibraryCall &call : calls)
    if (call.numbers)
      verdicts.push_back({.where = call.where,
                          .endLine = call.where.line,
                          .function = call.function,
                          .refusal = call.refusal,
                          .mapping = fmt::format(
                              "'{}' through {}, whose last bits differ from the host's", call.name,
                              call.role == LibraryCall::Role::Blas ? "cuBLAS" : "cuFFT"),
                          .site = call.relay,
                          .depth = call.loops + std::max<unsigned>(call.sizes.size(), 1),
                          .isCall = true});
  std::ranges::sort(verdicts, {},
                    [](const ir::Verdict &each) { return std::tie(each.where, each.site); });
}

} // namespace looplift::sites
