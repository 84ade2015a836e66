#include "codegen/edits/InlineWork.h"

#include "codegen/syntax/Print.h"
#include "codegen/syntax/Spelling.h"

namespace looplift::codegen {
namespace {

using namespace ir;

/// Addresses are numbers.
Code typeInC(Type type) { return type == Type::Pointer ? "looplift_size" : typeOf(type); }

Code spellInput(const Input &input) {
  const Code type = typeInC(input.variable->type);
  if (input.kind == Input::Kind::ExposedScalar && input.variable->type == Type::Pointer)
    return call("LOOPLIFT_LOAD", {type, cast(type, call("LOOPLIFT_ADDRESS", {input.spelling}))});
  // A name binds tightly, and anything else may not.
  const bool isName = input.spelling == input.variable->name;
  return cast(type, {Form::Word, input.spelling, {}, isName ? precedence::Primary : 0});
}

} // namespace

std::optional<std::string> writeInlineWork(const sites::Site &site) {
  if (site.function->instantiations > 1 || !site.plan.work.inlineOperations)
    return std::nullopt;
  const Arena::Scope scope(*site.arena);
  std::set<std::string> none;
  Spelling spell(Names(none), Spelling::Side::Text);
  for (const Input &input : site.plan.inputs)
    spell.bound[input.variable] = spellInput(input);
  spell.load = [](Spelling &self, Expr load) {
    return call("LOOPLIFT_LOAD", {typeInC(load->type), self(load[0])});
  };
  return printExpression(spell(site.plan.work.inlineOperations));
}

} // namespace looplift::codegen
