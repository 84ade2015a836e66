#include "ir/Intrinsic.h"

#include "ir/Arena.h"
#include "ir/Fold.h"

#include <algorithm>
#include <array>

namespace looplift::ir {
namespace {

using Form = IntrinsicFacts::Form;

constexpr std::array table = std::to_array<IntrinsicFacts>({
#define INTRINSIC(Enumerator, Shape, Name, Exactness, Library)                                     \
  {Form::Shape, Name, Accuracy::Exactness, Library},
#include "ir/Intrinsics.def"
});

std::optional<Intrinsic> find(Form form, std::string_view library) {
  const auto *found = std::ranges::find_if(table, [&](const IntrinsicFacts &facts) {
    return facts.form == form && facts.library == library;
  });
  return found == table.end() ? std::nullopt : std::optional(Intrinsic(found - table.begin()));
}

bool takesFloat(Expr call) {
  return std::ranges::any_of(call->operands,
                             [](Expr operand) { return operand->type == Type::F32; });
}

} // namespace

const IntrinsicFacts &factsOf(Intrinsic function) {
  return table.at(static_cast<std::size_t>(function));
}

std::optional<Intrinsic> libmFunction(std::string_view name) {
  if (const auto function = find(Form::Libm, name))
    return function;
  return name.ends_with('f') ? find(Form::Libm, name.substr(0, name.size() - 1)) : std::nullopt;
}

std::optional<std::pair<Intrinsic, Intrinsic>> complexFunction(std::string_view name) {
  const std::optional<Intrinsic> real = find(Form::RealPart, name);
  return real ? std::optional(std::pair(*real, *find(Form::ImaginaryPart, name))) : std::nullopt;
}

std::optional<Intrinsic> glibcTwinOf(Intrinsic function) {
  const IntrinsicFacts &own = factsOf(function);
  if (own.accuracy != Accuracy::Rounded)
    return std::nullopt;
  if (own.library == factsOf(Intrinsic::Pow).library)
    return Intrinsic::GlibcPow;
  const auto *found = std::ranges::find_if(table, [&](const IntrinsicFacts &facts) {
    return facts.accuracy == Accuracy::Glibc && facts.form == own.form &&
           facts.library == own.library;
  });
  return found == table.end() ? std::nullopt : std::optional(Intrinsic(found - table.begin()));
}

Expr call(Intrinsic function, Type type, std::vector<Expr> arguments) {
  if (const Expr folded = foldCall(function, arguments))
    return folded;
  return Arena::current().intern({.op = Op::Call,
                                  .type = type,
                                  .operands = std::move(arguments),
                                  .integer = static_cast<std::int64_t>(function)});
}

std::optional<Intrinsic> calleeOf(Expr expr) {
  return expr->op == Op::Call ? std::optional(Intrinsic(expr->integer)) : std::nullopt;
}

std::string calleeName(Expr call) {
  const IntrinsicFacts &facts = factsOf(*calleeOf(call));
  return std::string(facts.name) + (facts.form == Form::Libm && takesFloat(call) ? "f" : "");
}

std::string libraryName(Expr call) {
  const std::string_view name = factsOf(*calleeOf(call)).library;
  return std::string(name) + (!name.empty() && takesFloat(call) ? "f" : "");
}

} // namespace looplift::ir
