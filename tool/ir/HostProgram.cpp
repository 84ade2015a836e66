#include "ir/HostProgram.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

namespace looplift::ir {
namespace {

constexpr std::array distinctTypes{Type::Bool, Type::I8,  Type::I16, Type::I32,
                                   Type::I64,  Type::F32, Type::F64, Type::Pointer};

std::string print(TypeSet types) {
  std::vector<std::string_view> names;
  for (const Type type : distinctTypes)
    if (types & TypeSet(type))
      names.push_back(spell(type));
  return fmt::format("{{{}}}", fmt::join(names, ", "));
}

std::string print(const Origin &origin, const HostProgram &program) {
  if (origin.kind == Origin::Kind::Variable)
    return fmt::format("in '{}'", program.variables[origin.index].name);
  if (origin.kind == Origin::Kind::Parameter)
    return fmt::format("in argument {}", origin.index);
  return "anywhere";
}

std::string print(const HostCall &call, const HostProgram &program) {
  switch (call.kind) {
  case HostCall::Kind::Direct:
    return "calls " + program.functions[call.callee].name;
  case HostCall::Kind::Virtual:
    return "calls virtual " + program.functions[call.callee].name;
  case HostCall::Kind::Indirect:
    return "calls a pointer to " + call.signature;
  case HostCall::Kind::Elements:
    return "copies each element";
  case HostCall::Kind::Atomic:
    return "runs an atomic operation";
  case HostCall::Kind::Volatile:
    return "uses a volatile integer";
  case HostCall::Kind::Unknown:
    return "runs a construct that is not understood";
  case HostCall::Kind::Assembly:
    return "runs assembly";
  case HostCall::Kind::OpenMP:
    return "runs OpenMP";
  }
  return {};
}

} // namespace

TypeSet::TypeSet(Type type) {
  for (std::size_t index = 0; index < distinctTypes.size(); ++index) {
    const Type other = distinctTypes[index];
    if (other == type || (isInteger(other) && isInteger(type) && sizeOf(other) == sizeOf(type) &&
                          other != Type::Bool && type != Type::Bool))
      bits = 1U << index;
  }
}

TypeSet TypeSet::all() { return withBits((2U << distinctTypes.size()) - 1); }

TypeSet TypeSet::numbers() {
  return withBits(all().bits & ~(TypeSet(Type::Pointer) | others()).bits);
}

TypeSet TypeSet::others() { return withBits(1U << distinctTypes.size()); }

TypeSet TypeSet::withBits(unsigned bits) {
  TypeSet types;
  types.bits = bits;
  return types;
}

std::string print(const HostProgram &program) {
  std::string text;
  for (const HostFunction &function : program.functions) {
    if (!function.isUsers)
      continue;
    text += fmt::format("function {}\n", function.name);
    for (const HostAccess &access : function.accesses)
      text += fmt::format("  line {}: {} {} {}\n", function.statements[access.statement].where.line,
                          access.writes ? "writes" : "reads", print(access.types),
                          print(access.origin, program));
    for (const HostCall &call : function.calls)
      text += fmt::format("  line {}: {}\n", call.where.line, print(call, program));
  }
  return text;
}

} // namespace looplift::ir
