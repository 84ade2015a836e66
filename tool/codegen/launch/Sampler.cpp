#include "codegen/launch/Sampler.h"

#include "codegen/launch/Loads.h"
#include "codegen/syntax/Statements.h"

#include <algorithm>

namespace looplift::codegen {
namespace {

using namespace ir;

/// Such as a limit on the trips. Addresses differ from run to run, and floats in every step.
ExprSet integerParameters(const Sampler &sampler) {
  ExprSet integers = sampler.parameters();
  std::erase_if(integers, [](Expr parameter) { return !isInteger(parameter->type); });
  return integers;
}

Code spellSlice(const Sampler &sampler, Spelling &spell) {
  const Code sample = spell.names.fresh("sample");
  const auto byRuntime = [&](Spelling &self, const Stmt &visit) {
    const Code loop = number(std::ranges::find(sampler.loops, visit.target, &Sampler::Loop::trips) -
                             sampler.loops.begin());
    if (visit.value->type == Type::Bool)
      return ifThen(prefix(Op::Not, method(sample, "trip", {loop})), {returning()});
    const Code pick = method(sample, "pick", {loop, self.widened(visit.value)});
    return visit.limit ? declaration(constant(typeOf(Type::I64)), self(visit.limit), pick)
                       : statement(pick);
  };
  loadFromSample(sample, spell);
  const Codes body = spellStatements(sampler.body, spell, {}, byRuntime);
  loadBy(Loader::Read, spell);
  return lambda({typed(runtime("Sample"), reference(sample))}, {}, body);
}

} // namespace

Codes spellSampler(const Sampler &sampler, const Code &threads, Spelling &spell) {
  const Code trips = spell.names.fresh("trips");
  Codes loops;
  for (const Sampler::Loop &loop : sampler.loops)
    loops.push_back(braces({number(loop.parent), number(loop.operations)}));
  const Code type = instance(runtime("Trips"), {number(std::ssize(loops))});
  const Code slice = spell.names.fresh("slice");
  Codes code{declaration(qualified("static thread_local", type), trips),
             declaration("const auto", slice, spellSlice(sampler, spell)),
             ifThen(method(trips, "isDue", {threads, keyOf(integerParameters(sampler), spell)}),
                    {statement(method(trips, "sample", {braces(loops), slice}))})};
  for (std::int64_t at = 0; const Sampler::Loop &loop : sampler.loops) {
    if (loop.guess)
      code.push_back(declaration(constant(typeOf(Type::F64)), spell(loop.trips),
                                 method(trips, "of", {number(at), spell(loop.guess)})));
    ++at;
  }
  return code;
}

} // namespace looplift::codegen
