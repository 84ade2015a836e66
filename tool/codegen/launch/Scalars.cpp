#include "codegen/launch/Scalars.h"

#include "codegen/launch/Loads.h"

#include <algorithm>

namespace looplift::codegen {
namespace {

using namespace ir;

/// How LOOPLIFT_CHECK is to compare the outputs with the host's.
const char *agreementOf(const SiteIR &site) {
  for (const NestPtr &nest : site.nests())
    for (const Stmt *result : resultsOf(*nest))
      if (result->reduction.order != Reduction::Order::Source && isFloat(result->target->type))
        return "Agreement::Roughly";
  return site.hasResults() ? "Agreement::Exactly" : "Agreement::Unchecked";
}

Code placeOf(const Export &exported) {
  return mayBeAbsent(exported.symbol)
             ? call(runtime("placeOfStatic"), {Code(Form::Prefix, "&", {exported.symbol})})
             : Code(exported.symbol);
}

} // namespace

bool mayBeAbsent(const std::string &symbol) { return symbol.starts_with("__start_"); }

ScalarCode::ScalarCode(const SiteIR &site, Spelling &spell) : site(site), spell(spell) {
  for (const Output &output : site.outputs)
    spell.names.of(output.entry, output.entry->name + "_before");
  for (const Input &input : site.inputs) {
    spell.names.of(input.variable);
    if (input.kind == Input::Kind::Rand48)
      continue;
    Code &place = places[input.variable];
    place =
        input.exported ? placeOf(*input.exported) : spell.names.fresh(input.variable->name + "_at");
    if (input.exported)
      continue;
    parameters.push_back(typed("void", {Form::Prefix, "*", {place}}));
    arguments.push_back(place);
  }
}

bool ScalarCode::isOutput(Expr target) const {
  return std::ranges::find(site.outputs, target, &Output::target) != site.outputs.end();
}

Code ScalarCode::valueOf(const Input &input) const {
  if (input.kind == Input::Kind::Rand48)
    return call(runtime("Rand48::read"), {"launch"});
  const Code &place = places.at(input.variable);
  const Codes type{typeOf(input.variable->type)};
  if (input.kind == Input::Kind::Address)
    return call(runtime("addressOf"), {place});
  if (input.kind == Input::Kind::Scalar)
    return call(instance(runtime("valueAt"), type), {place});
  return isOutput(input.variable) ? call(instance(runtime("beforeStore"), type), {"launch", place})
                                  : method("launch", instance("read", type), {place});
}

Codes ScalarCode::define(const std::vector<Definition> &definitions) const {
  Codes code;
  for (const auto &[variable, value, certain] : definitions) {
    loadBy(certain ? Loader::Read : Loader::Peek, spell);
    const Code type = typeOf(variable->type);
    const Code spelled =
        isOutput(value) && value->op == Op::Load
            ? call(instance(runtime("beforeStoreThrough"), {type}), {"launch", spell(value[0])})
            : spell(value);
    code.push_back(declaration(constant(type), spell.names.of(variable), spelled));
  }
  return code;
}

Code ScalarCode::describe(const Output &output) const {
  const Code name = text(output.entry->name);
  const auto make = [&](const char *how, const Codes &arguments) {
    // The spelling of a constant or of a narrow sum need not have the variable's type.
    const Code function = runtime(how);
    return call(output.value->op == Op::Variable
                    ? function
                    : instance(function, {typeOf(output.target->type)}),
                arguments);
  };
  if (output.target->op == Op::Load)
    return make("changed",
                {name, spell(output.target[0]), spell(output.entry), spell(output.value)});
  const auto input = std::ranges::find(site.inputs, output.target, &Input::variable);
  if (input->kind == Input::Kind::Rand48)
    return braces({spell(output.value)}, runtime("Rand48"));
  return make(input->kind == Input::Kind::Scalar ? "copied" : "assigned",
              {name, places.at(output.target), spell(output.value)});
}

Code ScalarCode::finish() const {
  Codes outputs;
  for (const Output &output : site.outputs)
    if (output.value)
      outputs.push_back(describe(output));
  for (const auto &[array, layout] : site.arrays)
    if (layout.abandoned)
      outputs.push_back(braces({text(array.name())}, runtime("Abandoned")));
  if (site.draws)
    outputs.emplace_back("generator");
  if (outputs.empty())
    return returning(method("launch", "finish"));
  Codes arguments{"launch", "site", runtime(agreementOf(site))};
  append(arguments, outputs);
  return returning(call(runtime("finish"), arguments));
}

} // namespace looplift::codegen
