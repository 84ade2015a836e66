#include "guards/Summaries.h"

#include "guards/Exposure.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace looplift::guards {
namespace {

using ir::HostArgument;
using ir::HostCall;
using ir::HostFunction;
using ir::TypeSet;

/// Their functions keep no pointer to the caller's data, unless it is stored in an argument.
bool isWellBehaved(const HostFunction &function) { return function.library == ir::Library::Cxx; }

bool takesOnlyNumbers(const HostCall &call) {
  return !call.arguments.front().reach.own &&
         llvm::all_of(llvm::drop_begin(call.arguments), [](const HostArgument &argument) {
           return argument.kind == HostArgument::Kind::Integer ||
                  argument.kind == HostArgument::Kind::Real;
         });
}

llvm::StringRef lastComponent(llvm::StringRef name) { return name.substr(name.rfind(':') + 1); }

Touch touching(TypeSet types, bool writes) { return {types, writes ? types : TypeSet()}; }

/// Whether it is an allocator that may hand out memory which is still mirrored, for a constructor
/// or a library to fill without guards. What the user's own code does with it takes guards.
bool recyclesMemory(const HostFunction &function, const HostCall &call) {
  const bool byLibrary = call.where.file.empty();
  return function.recyclesMemory && (byLibrary || lastComponent(function.name) != "allocate");
}

Touch everythingIn(const HostArgument &argument) {
  return touching(argument.reach.own | argument.reach.contents, !argument.isConst) |
         touching(argument.reach.beyond, true);
}

Summary blankFor(const HostCall &call) {
  return {std::vector<Touch>(call.arguments.size()), std::vector<Touch>(call.arguments.size())};
}

void markUnseen(Summary &summary, const std::string &culprit) {
  summary.traits |= Traits::Unseen;
  if (summary.culprit.empty())
    summary.culprit = culprit;
}

void addRanges(const HostCall &call, const Description &description, Summary &summary) {
  const std::size_t count = call.arguments.size();
  for (const Range &range : description.ranges) {
    if (range.mode == Mode::Share) {
      if (range.start < count &&
          call.arguments[range.start].origin.kind != ir::Origin::Kind::Private)
        summary.traits |= Traits::SharesAll;
      continue;
    }
    if (range.mode >= Mode::KeepReading)
      summary.traits |= Traits::Unseen;
    // A datatype may name any memory.
    if (range.hasDatatype())
      summary.wild |= touching(TypeSet::numbers(), range.mode != Mode::Read);
    if (range.formula.isIndirect)
      summary.wild |= touching(TypeSet::all(), range.mode != Mode::Read);
    if (range.start < count)
      (range.extent == Range::Extent::Object ? summary.shallow : summary.deep)[range.start] |=
          touching(call.arguments[range.start].reach.own, range.mode != Mode::Read);
  }
  for (std::size_t index = description.prints.value_or(count); index < count; ++index)
    summary.deep[index] |= touching(call.arguments[index].reach.own, false);
  for (std::size_t index = description.scans.value_or(count); index < count; ++index)
    summary.deep[index] |= everythingIn(call.arguments[index]);
}

} // namespace

Summaries::Summaries(const Context &context, std::vector<bool> unguarded)
    : context(context), functions(context.program.functions), unguarded(std::move(unguarded)),
      bodies(functions.size(), {.deep = {Touch()}}) {
  findUnseenCalls();
  // Callees mostly come after their callers.
  for (bool changed = true; std::exchange(changed, false);)
    for (std::size_t index = functions.size(); index-- > 0;)
      if (functions[index].hasBody && (!functions[index].isUsers || this->unguarded[index])) {
        Summary summary = summarise(index);
        changed = changed || summary != bodies[index];
        bodies[index] = std::move(summary);
      }
  for (const HostFunction &function : functions)
    if (function.isUsers || function.isStartup)
      for (const HostCall &call : function.calls)
        everywhere |= inferred(call).traits;
  const auto wouldGain = [&](const HostFunction &function) {
    return function.isUsers &&
           llvm::any_of(function.calls, [&](const HostCall &call) { return mayBeConfined(call); });
  };
  exposed = llvm::any_of(functions, wouldGain) ? findExposure(context, *this, this->unguarded)
                                               : Exposure::Everything;
}

bool Summaries::isConfined(const HostCall &call) const {
  return exposed != Exposure::Everything && mayBeConfined(call);
}

bool Summaries::mayBeConfined(const HostCall &call) const {
  if (call.kind != HostCall::Kind::Direct)
    return false;
  const HostFunction &callee = functions[call.callee];
  // Outside a link, the function may come from a source that names the program's globals.
  return isUndescribed(call.callee) && callee.library == ir::Library::Other &&
         (callee.fromSystem || context.options.isLinked);
}

bool Summaries::isUndescribed(std::size_t index) const {
  const HostFunction &function = functions[index];
  return !function.hasBody && !function.isPure && !function.isAbstract &&
         !context.descriptionOf(index) && !isWellBehaved(function);
}

void Summaries::findUnseenCalls() {
  const GuardOptions &options = context.options;
  givesPointers = context.hasOutsiders() || context.program.sharesAddresses;
  // Fortran and C have no virtual functions, and no std::function.
  getsCode = options.open || options.unknownSymbols ||
             llvm::any_of(options.unseenSymbols,
                          [](llvm::StringRef symbol) { return symbol.starts_with("_Z"); });
  for (const auto [index, function] : llvm::enumerate(functions))
    for (const HostCall &call : function.calls) {
      const bool isDirect = call.kind == HostCall::Kind::Direct;
      if (isDirect && isUndescribed(call.callee)) {
        const HostFunction &callee = functions[call.callee];
        givesPointers = givesPointers || !takesOnlyNumbers(call) || callee.returnsAddress;
        getsCode = getsCode || callee.handsOutCode;
        hasUnseenRequests = hasUnseenRequests || callee.givesRequest;
      }
      if (!isDirect || !function.isUsers || unguarded[index])
        hasUnseenRequests =
            hasUnseenRequests || llvm::any_of(targetsOf(call), [&](std::size_t target) {
              const Description *description = context.descriptionOf(target);
              return description &&
                     (description->has(Mode::KeepReading) || description->has(Mode::KeepWriting) ||
                      has(description->traits, Traits::StartsRequest));
            });
    }
}

bool Summaries::mayRun(const HostCall &call, const HostFunction &target) const {
  if (call.kind == HostCall::Kind::Indirect) {
    // The user's C may cast one function type to another, and pass more than it takes.
    const std::size_t given = call.arguments.size() - 1;
    const bool fits = target.isUsers || !target.hasBody
                          ? target.anyArguments || target.parameters == given ||
                                (!target.isCxx && target.parameters < given)
                          : target.signature == call.signature;
    // A pointer to a virtual member runs its overriders.
    return fits && (target.addressTaken || (target.isVirtual && call.arguments.front().reach.own));
  }
  const HostFunction &named = functions[call.callee];
  if (!target.isVirtual || !(target.isUsers || target.addressTaken))
    return &target == &named;
  return named.isDestructor ? target.isDestructor
                            : lastComponent(target.name) == lastComponent(named.name) &&
                                  target.parameters == named.parameters;
}

const std::vector<std::size_t> &Summaries::targetsOf(const HostCall &call) const {
  const bool isIndirect = call.kind == HostCall::Kind::Indirect;
  const std::size_t shape =
      (2 * call.arguments.size()) + (call.arguments.front().reach.own ? 1 : 0);
  const auto [entry, isNew] =
      targets.try_emplace({call.kind, isIndirect ? shape : call.callee, call.signature});
  if (isNew && call.kind == HostCall::Kind::Direct)
    entry->second = {call.callee};
  else if (isNew && (isIndirect || call.kind == HostCall::Kind::Virtual))
    for (const auto [index, target] : llvm::enumerate(functions))
      if (!target.isAbstract && mayRun(call, target))
        entry->second.push_back(index);
  return entry->second;
}

/// Whether it may run a function whose address unseen code has made.
bool Summaries::mayBeForeign(const HostCall &call) const {
  if (call.kind == HostCall::Kind::Virtual)
    return !isWellBehaved(functions[call.callee]) && (getsCode || targetsOf(call).empty());
  // The hidden operations of a std::function are made where it is given its target.
  const llvm::StringRef signature = call.signature;
  if (call.kind != HostCall::Kind::Indirect || signature.contains("_Manager_operation"))
    return false;
  return getsCode ||
         (!signature.contains("_Any_data") && (context.hasOutsiders() || targetsOf(call).empty()));
}

Summary Summaries::inferred(const HostCall &call) const {
  Summary summary = blankFor(call);
  if (call.kind == HostCall::Kind::Assembly)
    markUnseen(summary, "asm");
  if (call.kind == HostCall::Kind::OpenMP)
    markUnseen(summary, "OpenMP");
  if (call.kind == HostCall::Kind::Unknown)
    markUnseen(summary, "a construct that looplift does not know");
  if (call.kind == HostCall::Kind::Volatile)
    summary.traits |= Traits::Synchronises;
  if (mayBeForeign(call))
    markUnseen(summary, call.kind == HostCall::Kind::Virtual ? functions[call.callee].name
                                                             : "a function pointer");
  if (call.kind == HostCall::Kind::Elements)
    summary.deep[1].read = call.arguments[1].reach.own | call.arguments[1].reach.contents;
  if (call.kind == HostCall::Kind::Atomic) {
    summary.traits |= Traits::Synchronises;
    for (const auto [index, argument] : llvm::enumerate(call.arguments))
      summary.shallow[index] = touching(argument.reach.own, !argument.isConst);
  }
  for (const std::size_t target : targetsOf(call))
    addTarget(call, target, summary);
  return summary;
}

Summary Summaries::of(const HostCall &call) const {
  Summary summary = inferred(call);
  const Description *description = context.descriptionOf(call);
  if (description && !description->ranges.empty() && functions[call.callee].hasBody &&
      !sharesRange(call))
    addInferred(call, call.callee, summary);
  if (description)
    addRanges(call, *description, summary);
  return summary;
}

Summary Summaries::ignoringDescription(const HostCall &call) const {
  Summary summary = inferred(call);
  addInferred(call, call.callee, summary);
  return summary;
}

void Summaries::addTarget(const HostCall &call, std::size_t target, Summary &summary) const {
  const Description *description = context.descriptionOf(target);
  if (!description) {
    addInferred(call, target, summary);
    return;
  }
  summary.traits |= description->traits;
  if (has(description->traits, Traits::Unseen))
    markUnseen(summary, functions[target].name);
  if (call.kind != HostCall::Kind::Direct)
    addRanges(call, *description, summary);
  if (description->infers)
    addInferred(call, target, summary);
  for (const unsigned index : description->shallow)
    if (index < call.arguments.size()) {
      const HostArgument &argument = call.arguments[index];
      summary.deep[index] = {};
      if (argument.kind == HostArgument::Kind::Reference)
        summary.shallow[index] |= touching(argument.reach.own, !argument.isConst);
    }
}

void Summaries::addInferred(const HostCall &call, std::size_t target, Summary &summary) const {
  const HostFunction &function = functions[target];
  if (recyclesMemory(function, call))
    markUnseen(summary, function.name);
  if (function.isUsers && !unguarded[target]) {
    summary.traits |= Traits::CallsUser;
    return;
  }
  const Summary &body = bodies[target];
  summary.wild |= body.wild;
  summary.followsUsersPointers = summary.followsUsersPointers || body.followsUsersPointers;
  summary.followsGlobal = summary.followsGlobal || (body.followsGlobal && function.returnsAddress);
  // A description says itself whether threads meet: reference counts do not order the arrays' use.
  const Description *description = context.descriptionOf(target);
  summary.traits |= description ? body.traits & ~Traits::Synchronises : body.traits;
  if (has(body.traits, Traits::Unseen))
    markUnseen(summary, body.culprit.empty() ? function.name : body.culprit);
  // Without arguments that lead anywhere, only a pointer that was given earlier can.
  if (isUndescribed(target) && (!function.fromSystem || !takesOnlyNumbers(call) || givesPointers))
    markUnseen(summary, function.name);
  // A destructor may flush an array, and an overrider has members that its base does not show.
  if (!isWellBehaved(function) && (function.isDestructor || call.kind == HostCall::Kind::Virtual))
    summary.wild |= body.deep.front().within(TypeSet::numbers());
  if (function.isDestructor || function.isPure)
    return;
  const bool constructs = function.isConstructor && function.hasBody;
  // Any other description gets here because it does not fit the call.
  const bool takesOneNumber = description && (description->infers || function.hasBody);
  for (const auto [index, argument] : llvm::enumerate(call.arguments)) {
    // Outside the system's headers, a constructor without guards is an implicit one.
    const bool onlyReads = isWellBehaved(function) || (argument.isConst && !function.fromSystem);
    const bool copies = (constructs && onlyReads) || (description && description->copies);
    Touch deep = function.hasBody ? body.deep.front() : everythingIn(argument);
    if (index < body.shallow.size())
      summary.shallow[index] |= body.shallow[index];
    // An argument may still be moved from.
    if (copies && index > 0 && argument.kind == HostArgument::Kind::Reference && !argument.isConst)
      summary.shallow[index].written |= deep.written & ir::TypeSet(ir::Type::Pointer);
    if ((copies && index > 0) || (argument.isConst && !argument.reach.beyond))
      deep.written = {};
    summary.deep[index] |= deep;
    // As in Fortran, a reference to an element may stand for the array from there on.
    const bool isAlone = argument.origin.kind == ir::Origin::Kind::Private ||
                         (argument.origin.kind == ir::Origin::Kind::Variable &&
                          context.program.variables[argument.origin.index].scalar);
    if (argument.isNumber && !isAlone && !isWellBehaved(function) && !takesOneNumber)
      summary.wild |= deep.within(argument.reach.own);
  }
}

bool Summaries::sharesRange(const HostCall &call) const {
  const Description *description = context.descriptionOf(call);
  return description && description->has(Mode::Share);
}

Summary Summaries::summarise(std::size_t index) const {
  const HostFunction &function = functions[index];
  Summary summary{std::vector<Touch>(function.parameters + 1), std::vector<Touch>(1)};
  // The user's code follows pointers that no library would know of.
  const bool isUsers = function.isUsers || function.isStartup;
  Touch &deep = isUsers ? summary.wild : summary.deep.front();
  summary.followsUsersPointers = function.followsUsersPointers;
  summary.followsGlobal = !isWellBehaved(function) && function.followsGlobal;
  const auto add = [&](const ir::Origin &origin, const Touch &touch) {
    if (origin.kind == ir::Origin::Kind::Parameter && origin.index < summary.shallow.size() &&
        !function.isUsers)
      summary.shallow[origin.index] |= touch;
    else if (origin.kind == ir::Origin::Kind::Parameter || origin.kind == ir::Origin::Kind::Unknown)
      deep |= touch;
    else if (origin.kind == ir::Origin::Kind::HandedOut ||
             (context.isMirrorable(origin) && !context.program.variables[origin.index].isStandard))
      summary.wild |= touch;
  };
  for (const ir::HostAccess &access : function.accesses)
    add(access.origin, isUsers ? context.touchOf(access)
                               : Touch{access.reads ? access.types : TypeSet(),
                                       access.writes ? access.types : TypeSet()});
  for (const HostCall &call : function.calls) {
    const Summary called = of(call);
    summary.wild |= called.wild;
    // The standard streams hand their own buffers to each other.
    summary.traits |= isWellBehaved(function) && sharesRange(call)
                          ? called.traits & ~Traits::SharesAll
                          : called.traits;
    summary.followsUsersPointers = summary.followsUsersPointers || called.followsUsersPointers;
    summary.followsGlobal = summary.followsGlobal || called.followsGlobal;
    if (summary.culprit.empty())
      summary.culprit = called.culprit;
    for (const auto [position, argument] : llvm::enumerate(call.arguments)) {
      const ir::Reach &reach = argument.reach;
      const Touch &further = called.deep[position];
      add(argument.origin, called.shallow[position]);
      add(argument.kind == HostArgument::Kind::Cursor &&
                  argument.origin.kind == ir::Origin::Kind::Parameter
              ? ir::Origin()
              : argument.origin,
          further.within(reach.own));
      deep |= isUsers ? context.inContents(further, reach) | context.beyond(further, reach)
                      : further.within(reach.contents | reach.beyond);
    }
  }
  if (summary.followsGlobal)
    summary.wild |= deep;
  if (summary.followsUsersPointers)
    summary.wild |= deep.within(TypeSet::numbers());
  if (!bodies[index].culprit.empty())
    summary.culprit = bodies[index].culprit;
  return summary;
}

} // namespace looplift::guards
