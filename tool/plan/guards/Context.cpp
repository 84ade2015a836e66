#include "plan/guards/Context.h"

#include <algorithm>

namespace looplift::plan {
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

} // namespace

TypeSet numberTypes() {
  using enum ir::Type;
  return setOf({Bool, I8, I16, I32, I64, F32, F64});
}

Context::Context(const ir::HostProgram &program, const SiteTexts &sites, const Effects &effects,
                 const GuardOptions &options)
    : program(program), sites(sites), options(options), calledInLoops(findCalledInLoops(program)),
      kernels{setOf(sites.read), setOf(sites.written)} {
  for (const ir::HostFunction &function : program.functions) {
    const Description *found = function.isUsers ? nullptr : effects.find(function.name);
    // An unseen object may define a `read` or a `time` of its own.
    const bool namesake = found && found->builtIn && !function.fromSystem && options.unseenObjects;
    descriptions.push_back(namesake ? nullptr : found);
  }
  findAliases();
}

void Context::findAliases() {
  if (!options.strictAliasing) {
    kernels = {TypeSet::all(), kernels.written ? TypeSet::all() : TypeSet()};
    return;
  }
  const TypeSet bytes(ir::Type::I8);
  std::vector<ir::Pun> puns = program.puns;
  for (const ir::HostFunction &function : program.functions)
    for (const ir::HostCall &call : function.calls)
      if (function.isUsers && call.kind == ir::HostCall::Kind::Direct &&
          program.functions[call.callee].name.find("mem") != std::string::npos &&
          !program.functions[call.callee].isUsers)
        addPunsOf(call, program, puns);

  for (Touch before; before != kernels;) {
    before = kernels;
    if ((kernels.read | kernels.written) & program.madeFromVoid)
      kernels.read |= program.madeFromVoid;
    for (const ir::Pun &pun : puns) {
      // The host's own bytewise accesses alias everything anyway.
      const bool backwards = pun.to != bytes;
      if (kernels.read & pun.to)
        kernels.read |= pun.from;
      if (pun.writable && (kernels.written & pun.to))
        kernels.written |= pun.from;
      if (backwards && pun.writable && (kernels.read & pun.from))
        kernels.read |= pun.to;
      if (backwards && (kernels.written & pun.from))
        kernels.written |= pun.to;
    }
  }
}

std::optional<Mode> Context::need(const Touch &touch) const {
  if (touch.written & (kernels.read | kernels.written | TypeSet(ir::Type::Pointer)))
    return Mode::Write;
  if (touch.read & kernels.written)
    return Mode::Read;
  return std::nullopt;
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
  if (!variable.global)
    return isAnnounced(variable) && !variable.returned;
  return !variable.scalar || variable.addressTaken || (variable.external && hasOutsiders()) ||
         isExported(variable);
}

bool Context::isExported(const ir::HostVariable &variable) const {
  return std::ranges::any_of(sites.exports, [&](const ir::Export &exported) {
    return exported.address.find(variable.name) != std::string::npos;
  });
}

const Description *Context::descriptionOf(std::size_t function) const {
  return descriptions[function];
}

void Context::announceLocals(llvm::function_ref<bool(const ir::HostVariable &)> outlivesLaunch) {
  announced.clear();
  for (const ir::HostVariable &variable : program.variables)
    if (variable.declared && variable.holdsArray && variable.addressTaken &&
        outlivesLaunch(variable) && (variable.types & (kernels.read | kernels.written)))
      announced.emplace(*variable.declared, variable.name);
  for (const ir::HostVariable &variable : program.variables)
    if (variable.declared && !variable.announceable)
      announced.erase({*variable.declared, variable.name});
}

bool Context::isAnnounced(const ir::HostVariable &variable) const {
  return variable.declared && announced.contains({*variable.declared, variable.name});
}

} // namespace looplift::plan
