#include "guards/Context.h"

#include "guards/Messages.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/GlobPattern.h>

#include <algorithm>

namespace looplift::guards {
namespace {

using ir::TypeSet;

TypeSet setOf(const std::set<ir::Type> &types) {
  TypeSet result;
  for (const ir::Type type : types)
    result |= TypeSet(type);
  return result;
}

/// A kernel may do the work of memset or memcpy byte by byte, or in the type of the other array.
void addPunsOf(const ir::HostCall &call, const ir::HostProgram &program,
               std::vector<ir::Pun> &puns) {
  const auto isTypedArray = [&](const ir::HostArgument &argument) {
    const bool scalar = argument.origin.kind == ir::Origin::Kind::Variable &&
                        program.variables[argument.origin.index].scalar;
    return argument.kind == ir::HostArgument::Kind::Cursor && !argument.bytewise && !scalar;
  };
  for (const ir::HostArgument &argument : call.arguments) {
    puns.push_back({argument.reach.own, TypeSet(ir::Type::I8), !argument.isConst});
    for (const ir::HostArgument &other : call.arguments)
      if (isTypedArray(argument) && isTypedArray(other) && argument.reach.own != other.reach.own)
        puns.push_back({argument.reach.own, other.reach.own, true});
  }
}

bool worksOnBytes(const ir::HostFunction &function) {
  llvm::StringRef name = function.name;
  name.consume_front("__builtin_");
  return function.library != ir::Library::Other &&
         llvm::is_contained({"memcpy", "memmove", "mempcpy", "memset", "bcopy", "bzero",
                             "__memcpy_chk", "__memmove_chk", "__memset_chk"},
                            name);
}

/// The types of the objects whose bytes a store of one of `written` may change.
TypeSet withAliases(TypeSet written, const ir::HostProgram &program) {
  const TypeSet bytes(ir::Type::I8);
  std::vector<ir::Pun> puns = program.puns;
  for (const ir::HostFunction &function : program.functions)
    for (const ir::HostCall &call : function.calls)
      if (function.isUsers && call.kind == ir::HostCall::Kind::Direct &&
          worksOnBytes(program.functions[call.callee]))
        addPunsOf(call, program, puns);

  TypeSet types = written & bytes ? TypeSet::numbers() | TypeSet::others() : written;
  for (TypeSet before; before != types;) {
    before = types;
    for (const ir::Pun &pun : puns) {
      if (pun.from && pun.writable && (types & pun.to))
        types |= *pun.from;
      // The host's own bytewise accesses alias everything anyway.
      if (pun.to != bytes && (types & pun.from.value_or(types)))
        types |= pun.from ? pun.to : pun.to & TypeSet::numbers();
      // The pointer that has lost its type may be one that a kernel stores through.
      if (!pun.from && pun.writable && (written & pun.to))
        types |= program.erased & TypeSet::numbers();
    }
  }
  return types;
}

/// The characters that an object points to may be the bytes of any number.
Touch seenThrough(const ir::Reach &reach, const Touch &touch) {
  const auto widen = [&](TypeSet types) {
    return reach.viewsBytes && (types & TypeSet(ir::Type::I8)) ? types | TypeSet::numbers() : types;
  };
  return {widen(touch.read), widen(touch.written)};
}

std::set<std::size_t> findCalledInLoops(const ir::HostProgram &program) {
  std::vector<std::size_t> pending;
  const auto addCallees = [&](const ir::HostFunction &caller, bool repeats) {
    for (const ir::HostCall &call : caller.calls)
      if (caller.isUsers && call.kind == ir::HostCall::Kind::Direct &&
          (repeats || caller.statements[call.statement].inLoop))
        pending.push_back(call.callee);
  };
  for (const ir::HostFunction &function : program.functions)
    addCallees(function, false);
  std::set<std::size_t> found;
  while (!pending.empty()) {
    const std::size_t callee = pending.back();
    pending.pop_back();
    if (found.insert(callee).second)
      addCallees(program.functions[callee], true);
  }
  return found;
}

/// False for a namesake.
bool describes(const Description &description, const ir::HostFunction &function,
               const GuardOptions &options) {
  if (description.headers.empty())
    return !description.builtIn || function.library != ir::Library::Other;
  return !function.header.empty() && llvm::any_of(description.headers, [&](llvm::StringRef glob) {
    const auto pattern = llvm::expectedToOptional(llvm::GlobPattern::create(glob));
    // With no header to go by, a function in the user's own Fortran may do anything.
    return pattern && pattern->match(function.header) &&
           (glob != "*" || !options.unseenSymbols.contains(function.name));
  });
}

} // namespace

Context::Context(const ir::HostProgram &program, const SiteTexts &sites, const Effects &effects,
                 const GuardOptions &options)
    : program(program), sites(sites), options(options), calledInLoops(findCalledInLoops(program)),
      stale(withAliases(setOf(sites.written), program)),
      used(stale | withAliases(setOf(sites.read), program)), text(ir::Type::I8) {
  for (const ir::HostFunction &function : program.functions) {
    const Description *found = function.isUsers ? nullptr : effects.find(function.name);
    descriptions.push_back(found && describes(*found, function, options) ? found : nullptr);
    if (!function.isCxx && function.body)
      bodiesInC.insert(*function.body);
  }
  intercepted = interceptMessages(*this);
  for (const auto &[index, description] : intercepted)
    descriptions[index] = &description;
  if (options.everywhere || (!options.strictAliasing && stale))
    stale = used = TypeSet::all();
  for (const ir::Pun &pun : program.puns)
    if (pun.to & TypeSet(ir::Type::I8))
      text |= pun.from.value_or(TypeSet::numbers());
}

std::optional<Mode> Context::need(const Touch &touch) const {
  if (touch.written)
    return Mode::Write;
  if (touch.read & stale)
    return Mode::Read;
  return std::nullopt;
}

Touch Context::inContents(const Touch &touch, const ir::Reach &reach) const {
  return seenThrough(reach,
                     touch.within(reach.containsNumbers ? reach.contents & used : reach.contents));
}

Touch Context::beyond(const Touch &touch, const ir::Reach &reach) const {
  return seenThrough(reach, touch.within(reach.beyond - (reach.exclusive - used)));
}

Touch Context::touchOf(const ir::HostAccess &access) const {
  TypeSet types = access.types;
  if (access.origin.kind == ir::Origin::Kind::Variable && access.bytewise)
    types |= program.variables[access.origin.index].types;
  else if (access.bytewise)
    types = TypeSet::all();
  return {access.reads ? types : TypeSet(), access.writes ? types : TypeSet()};
}

bool Context::isMirrorable(const ir::Origin &origin) const {
  if (origin.kind != ir::Origin::Kind::Variable)
    return origin.kind != ir::Origin::Kind::Private;
  const ir::HostVariable &variable = program.variables[origin.index];
  if (variable.isFlag)
    return false;
  if (!variable.global)
    return isAnnounced(variable) && !variable.isCallers;
  return !variable.scalar || variable.addressTaken || options.everywhere ||
         (variable.external && hasOutsiders()) || isExported(variable);
}

bool Context::isExported(const ir::HostVariable &variable) const {
  return std::ranges::any_of(sites.exports, [&](const ir::Export &exported) {
    llvm::StringRef address = llvm::StringRef(exported.address).rtrim(')');
    return address.consume_back(variable.name) && llvm::StringRef("&(:").contains(address.back());
  });
}

const Description *Context::descriptionOf(std::size_t function) const {
  return descriptions[function];
}

const ir::HostVariable *
Context::announceLocals(llvm::function_ref<bool(const ir::HostVariable &)> outlivesLaunch) {
  const auto matters = [&](const ir::HostVariable &variable) {
    const bool isUsed = static_cast<bool>(variable.types & used);
    return variable.addressTaken &&
           (variable.isCallers ? variable.holdsArray || isUsed
                               : variable.declared && variable.holdsArray && isUsed) &&
           outlivesLaunch(variable);
  };
  announced.clear();
  for (const ir::HostVariable &variable : program.variables)
    if (variable.declared && matters(variable))
      announced.emplace(*variable.declared, variable.name);
  for (const ir::HostVariable &variable : program.variables)
    if (variable.declared && !variable.announceable)
      announced.erase({*variable.declared, variable.name});
  const auto lost = llvm::find_if(program.variables, [&](const ir::HostVariable &variable) {
    return variable.isCallers && variable.holdsArray && matters(variable) && !isAnnounced(variable);
  });
  return lost == program.variables.end() ? nullptr : &*lost;
}

bool Context::isAnnounced(const ir::HostVariable &variable) const {
  return variable.declared && announced.contains({*variable.declared, variable.name});
}

} // namespace looplift::guards
