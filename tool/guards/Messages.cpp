#include "guards/Messages.h"

#include "guards/Causes.h"
#include "guards/Context.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <array>

namespace looplift::guards {
namespace {

using ir::HostCall;
using ir::HostFunction;

struct Intercepted {
  std::string_view name;
  /// The argument that it fills, if any.
  unsigned buffer = 0;
};

constexpr auto blockingCalls = std::to_array<Intercepted>({{"MPI_Send"},
                                                           {"MPI_Bsend"},
                                                           {"MPI_Rsend"},
                                                           {"MPI_Ssend"},
                                                           {"MPI_Recv", 1},
                                                           {"MPI_Sendrecv", 6},
                                                           {"MPI_Pack"},
                                                           {"MPI_Unpack", 4},
                                                           {"MPI_Neighbor_alltoallw", 5}});

constexpr auto requestCalls = std::to_array<Intercepted>(
    {{"MPI_Isend"},        {"MPI_Ibsend"},       {"MPI_Irsend"},     {"MPI_Issend"},
     {"MPI_Irecv", 1},     {"MPI_Send_init"},    {"MPI_Bsend_init"}, {"MPI_Rsend_init"},
     {"MPI_Ssend_init"},   {"MPI_Recv_init", 1}, {"MPI_Start"},      {"MPI_Startall"},
     {"MPI_Request_free"}, {"MPI_Wait"},         {"MPI_Waitall"},    {"MPI_Waitany"},
     {"MPI_Waitsome"},     {"MPI_Test"},         {"MPI_Testall"},    {"MPI_Testany"},
     {"MPI_Testsome"}});

const Intercepted *findIn(llvm::ArrayRef<Intercepted> group, const HostFunction &function) {
  const Intercepted *found = std::ranges::find(group, function.name, &Intercepted::name);
  return found != group.end() ? found : nullptr;
}

/// Whether the group's names mean MPI's own functions, and only text that is rewritten uses them.
bool seesEveryCall(llvm::ArrayRef<Intercepted> group, const Context &context) {
  const std::vector<HostFunction> &functions = context.program.functions;
  const GuardOptions &options = context.options;
  for (const auto [index, function] : llvm::enumerate(functions)) {
    const Description *description = context.descriptionOf(index);
    if (findIn(group, function) && (!description || !description->builtIn || function.addressTaken))
      return false;
    const bool isReplaceable = function.isWeak && (options.unknownSymbols ||
                                                   options.unseenSymbols.contains(function.symbol));
    for (const HostCall &call : function.calls)
      if (call.kind == HostCall::Kind::Direct && findIn(group, functions[call.callee]) &&
          (!function.isUsers || isReplaceable || !function.body))
        return false;
  }
  return true;
}

/// Whether a function that is not intercepted may start, end or look at the program's requests.
bool mayHandleRequests(const HostFunction &function, const Description *description) {
  if (function.hasBody || findIn(requestCalls, function))
    return false;
  if (description)
    return !description->builtIn && (function.givesRequest || description->has(Mode::Wait));
  const bool isOwnLibrary = function.library == ir::Library::Other && !function.fromSystem &&
                            !function.isPure && !function.isAbstract;
  return isOwnLibrary || function.givesRequest ||
         llvm::StringRef(function.name).contains("MPI_Request_");
}

/// `countsRequests`: other calls keep buffers until no request at all is under way.
Description withoutBuffers(Description description, llvm::StringRef name, bool countsRequests) {
  std::erase_if(description.ranges, [&](const Range &range) {
    return range.hasDatatype() || (range.mode == Mode::Wait && !countsRequests);
  });
  description.traits &= ~Traits::Unseen;
  // A persistent request never becomes null, by which waits count those that have ended.
  if (!countsRequests || name.ends_with("_init"))
    description.traits &= ~Traits::StartsRequest;
  return description;
}

/// As looplift_name_message() takes it.
unsigned guardedRealsOf(const HostCall &call, const Context &context) {
  const HostFunction &callee = context.program.functions[call.callee];
  const Intercepted *entry = findIn(blockingCalls, callee);
  const unsigned buffer = (entry ? entry : findIn(requestCalls, callee))->buffer;
  if (buffer == 0 || buffer >= call.arguments.size())
    return 0;
  const ir::TypeSet types = call.arguments[buffer].reach.own;
  for (const ir::Type real : {ir::Type::F32, ir::Type::F64})
    if (types == ir::TypeSet(real) && context.need({types}))
      return ir::sizeOf(real);
  return 0;
}

} // namespace

std::map<std::size_t, Description> interceptMessages(const Context &context) {
  const std::vector<HostFunction> &functions = context.program.functions;
  const bool takesBlocking = seesEveryCall(blockingCalls, context);
  bool takesRequests = !context.hasOutsiders() && seesEveryCall(requestCalls, context);
  bool countsRequests = false;
  for (const auto [index, function] : llvm::enumerate(functions)) {
    const Description *description = context.descriptionOf(index);
    takesRequests = takesRequests && !mayHandleRequests(function, description);
    if (description && !findIn(requestCalls, function))
      countsRequests = countsRequests || description->has(Mode::KeepReading) ||
                       description->has(Mode::KeepWriting);
  }
  std::map<std::size_t, Description> intercepted;
  for (const auto [index, function] : llvm::enumerate(functions))
    if ((takesBlocking && findIn(blockingCalls, function)) ||
        (takesRequests && findIn(requestCalls, function)))
      intercepted[index] =
          withoutBuffers(*context.descriptionOf(index), function.name, countsRequests);
  return intercepted;
}

void addMessageGuards(const Context &context, Guards &guards) {
  const std::vector<HostFunction> &functions = context.program.functions;
  // Instantiations share their text, but not their types.
  std::map<ir::Span, std::pair<const HostCall *, unsigned>> calls;
  for (const HostFunction &function : functions)
    for (const HostCall &call : function.calls)
      if (call.kind == HostCall::Kind::Direct && context.isIntercepted(call.callee)) {
        guards.intercepted.functions.insert(functions[call.callee].name);
        guards.intercepted.files.insert(function.body->begin.file);
        if (!call.span || function.isConstexpr)
          continue;
        const unsigned reals = guardedRealsOf(call, context);
        unsigned &shared = calls.try_emplace(*call.span, &call, reals).first->second.second;
        shared = shared == reals ? reals : 0;
      }
  for (const auto &[span, use] : calls) {
    const auto [call, reals] = use;
    const Cause cause{call->where, functions[call->callee].name};
    guards.guards.try_emplace(
        {span, Guard::Kind::Message, {cause.literal(), std::to_string(reals)}}, call->where);
  }
}

} // namespace looplift::guards
