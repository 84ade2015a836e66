#include "guards/Relays.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace looplift::guards {
namespace {

using ir::HostCall;
using ir::HostFunction;
using ir::LibraryCall;

/// An object of the user's may have a `dscal_` that does something else.
bool mayBeNamesake(const LibraryCall &call, const GuardOptions &options) {
  const auto defines = [&](const std::string &symbol) {
    return options.unseenSymbols.contains(symbol);
  };
  const std::string version = llvm::StringRef(call.name).split('_').first.str() + "_version";
  return defines(call.name) && !defines(call.role == LibraryCall::Role::Blas ? "xerbla_" : version);
}

/// A parameter that is a `void *` takes an array of any type, with no cast.
void addPuns(const LibraryCall &relayed, const HostCall &call, std::vector<ir::Pun> &puns) {
  for (const std::size_t index : relayed.written) {
    const ir::HostArgument &array = call.arguments[index];
    puns.push_back({array.bytewise ? std::nullopt : std::optional(array.reach.own),
                    ir::TypeSet(*relayed.numbers), true});
  }
}

class Relayer {
public:
  Relayer(const std::vector<LibraryCall> &calls, const ir::HostProgram &program,
          const GuardOptions &options)
      : program(program), options(options) {
    for (const LibraryCall &call : calls)
      byPlace.emplace(std::pair(call.where, call.name), &call);
  }

  [[nodiscard]] const LibraryCall *find(const HostFunction &caller, const HostCall &call) const {
    // The linker may keep an unseen copy of the caller.
    if (call.kind != HostCall::Kind::Direct ||
        (caller.isWeak &&
         (options.unknownSymbols || options.unseenSymbols.contains(caller.symbol))))
      return nullptr;
    const auto found = byPlace.find({call.where, program.functions[call.callee].name});
    return found != byPlace.end() ? found->second : nullptr;
  }

  /// Whether one of FFTW's functions with that in its name may run without a relay.
  [[nodiscard]] bool misses(llvm::StringRef part) const {
    const auto isOne = [&](const HostFunction &function) {
      const auto [library, name] = llvm::StringRef(function.name).split('_');
      return library.starts_with("fftw") && name.starts_with(part);
    };
    return llvm::any_of(program.functions, [&](const HostFunction &function) {
      return (function.addressTaken && isOne(function)) ||
             llvm::any_of(function.calls, [&](const HostCall &call) {
               return call.kind == HostCall::Kind::Direct &&
                      isOne(program.functions[call.callee]) && !find(function, call);
             });
    });
  }

private:
  const ir::HostProgram &program;
  const GuardOptions &options;
  std::map<std::pair<ir::Location, std::string>, const LibraryCall *> byPlace;
};

} // namespace

void relayCalls(std::vector<LibraryCall> &calls, ir::HostProgram &program,
                const GuardOptions &options) {
  std::erase_if(calls, [&](const LibraryCall &call) { return mayBeNamesake(call, options); });
  // If a plan could end unheard, and another begin so, the runtime might take one for the other.
  const Relayer first(calls, program, options);
  if (first.misses("destroy_plan") &&
      llvm::any_of(std::array{"plan_dft", "plan_many", "plan_guru", "plan_r2r"},
                   std::bind_front(&Relayer::misses, &first)))
    std::erase_if(calls,
                  [](const LibraryCall &call) { return call.role != LibraryCall::Role::Blas; });

  const Relayer relayer(calls, program, options);
  std::vector<HostFunction> relays;
  for (HostFunction &function : program.functions)
    for (HostCall &call : function.calls)
      if (const LibraryCall *found = relayer.find(function, call)) {
        addPuns(*found, call, program.puns);
        call.callee = program.functions.size() + relays.size();
        relays.push_back({.name = found->relay,
                          .parameters = found->types.size() - 1,
                          .isPure = true,
                          .returnsAddress = found->role == LibraryCall::Role::MakesPlan});
      }
  std::ranges::move(relays, std::back_inserter(program.functions));
}

} // namespace looplift::guards
