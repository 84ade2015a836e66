#include "codegen/fortran/Fortran.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace looplift::codegen {
namespace {

using Kind = ir::Parameter::Kind;
using Passing = ir::Parameter::Passing;

constexpr std::string_view opening = R"(! Written by 'looplift translate --fortran-module'.
module looplift
  use, intrinsic :: iso_c_binding
  implicit none

  interface
    ! Between these two calls the routines below leave their arrays on the device. The Fortran code
    ! must then announce each of its own accesses to those arrays, and must not deallocate them.
    subroutine looplift_begin_scope() bind(C, name="looplift_begin_scope")
    end subroutine

    subroutine looplift_end_scope() bind(C, name="looplift_end_scope")
    end subroutine

    ! Before reading `bytes` bytes from an array, or from one of its elements on.
    subroutine looplift_read(first, bytes) bind(C, name="looplift_read")
      import
      type(*) :: first(*)
      integer(c_size_t), value :: bytes
    end subroutine

    ! Before changing them.
    subroutine looplift_write(first, bytes) bind(C, name="looplift_write")
      import
      type(*) :: first(*)
      integer(c_size_t), value :: bytes
    end subroutine
)";

/// Fortran's names begin with a letter, are short, and are the same in either case.
class Names {
public:
  std::string add(llvm::StringRef wanted) {
    constexpr std::size_t longest = 56;
    std::string stem = wanted.trim('_').take_front(longest).str();
    std::erase_if(stem, [](char c) { return !llvm::isAlnum(c) && c != '_'; });
    // The kinds of ISO_C_BINDING all begin with "c_".
    if (stem.empty() || !llvm::isAlpha(stem.front()) ||
        llvm::StringRef(stem).starts_with_insensitive("c_"))
      stem.insert(0, "x");
    std::string name = stem;
    for (int copy = 2; !taken.insert(llvm::StringRef(name).lower()).second; ++copy)
      name = fmt::format("{}_{}", stem, copy);
    return name;
  }

private:
  std::set<std::string> taken{"looplift"};
};

std::string floatingKind(unsigned bytes) {
  if (bytes == sizeof(float))
    return "c_float";
  return bytes == sizeof(double) ? "c_double" : "c_long_double";
}

std::string typeOf(const ir::Parameter &parameter) {
  switch (parameter.kind) {
  case Kind::Integer:
    return parameter.bytes == sizeof(int) ? "integer(c_int)"
                                          : fmt::format("integer(c_int{}_t)", 8 * parameter.bytes);
  case Kind::Real:
    return fmt::format("real({})", floatingKind(parameter.bytes));
  case Kind::Complex:
    return fmt::format("complex({}_complex)", floatingKind(parameter.bytes / 2));
  case Kind::Logical:
    return "logical(c_bool)";
  case Kind::Character:
    return "character(kind=c_char)";
  case Kind::Pointer:
    return "type(c_ptr)";
  case Kind::Function:
    return "type(c_funptr)";
  }
  llvm_unreachable("a parameter of no kind");
}

std::string declare(const ir::Parameter &parameter, const std::string &name) {
  std::string text = "      " + typeOf(parameter);
  if (parameter.passing == Passing::Value)
    text += ", value";
  else if (parameter.constant)
    text += ", intent(in)";
  return fmt::format("{} :: {}{}\n", text, name, parameter.passing == Passing::Array ? "(*)" : "");
}

/// Continues a statement on further lines, at its spaces.
std::string wrap(llvm::StringRef statement) {
  constexpr std::size_t width = 96;
  std::string text;
  std::string line = "   ";
  for (const llvm::StringRef word : llvm::split(statement, ' ')) {
    if (line.size() + word.size() > width)
      text += std::exchange(line, "       ") + " &\n";
    line += " " + word.str();
  }
  return text + line + "\n";
}

std::string interfaceOf(const ir::Routine &routine, Names &moduleNames) {
  if (!routine.describable)
    return fmt::format("\n    ! '{}' is left out: Fortran has no type for one of its arguments.\n",
                       routine.name);
  const std::string name = moduleNames.add(routine.name);
  Names names;
  names.add(name);
  std::vector<std::string> dummies;
  std::string declarations;
  for (const ir::Parameter &parameter : routine.parameters)
    declarations += declare(parameter, dummies.emplace_back(names.add(parameter.name)));
  if (routine.result)
    declarations += fmt::format("      {} :: {}\n", typeOf(*routine.result), name);
  const std::string_view sort = routine.result ? "function" : "subroutine";
  return fmt::format("\n{}      import\n{}    end {}\n",
                     wrap(fmt::format("{} {}({}) bind(C, name=\"{}\")", sort, name,
                                      llvm::join(dummies, ", "), routine.name)),
                     declarations, sort);
}

} // namespace

std::string fortranModule(const std::vector<ir::Routine> &routines) {
  std::string text(opening);
  Names names;
  for (const ir::Routine &routine : routines)
    text += interfaceOf(routine, names);
  return text + "  end interface\nend module\n";
}

} // namespace looplift::codegen
