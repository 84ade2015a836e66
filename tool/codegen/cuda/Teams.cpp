#include "codegen/cuda/Teams.h"

#include "codegen/cuda/General.h"
#include "codegen/cuda/Views.h"

namespace looplift::codegen {

using namespace ir;

Kernel defineTeamKernel(const Setting &setting, const Teams &teams) {
  const Box &box = setting.launch.boxes[0];
  KernelFrame frame(setting, {"Index", "space", "team", "place"});
  const Code space = instance(runtime("TeamSpace"), {number(std::ssize(teams.shared))});
  frame.parameters.push_back(typed(qualified("const __grid_constant__", space), "space"));
  const Body code = joined(teams.code);
  // What other threads have stored before a wait must be loaded anew.
  addArrays(frame, code, Aliasing::OfWritten);
  frame.addValues(code, countersOf(box));

  Codes body = frame.spell.defineTables();
  append(body, frame.start);
  body.push_back(declaration(constant(runtime("Team")), call("team", {"space"})));
  body.push_back(declaration("const auto", "place", method("team", "place", {"space"})));
  append(body, declareCounters(box, frame.spell));
  ExprSet shared;
  for (const auto &[scratch, array, cells] : teams.shared) {
    const Code layout = subscript(member("space", "arrays"), number(std::ssize(shared)));
    body.push_back(declaration("const auto", frame.spell.names.of(array),
                               method("team", instance("array", {typeOf(array->type)}), {layout})));
    shared.insert(array);
  }
  body.push_back(setting.definitions.commentOn({teams.code[0].where}));
  append(body, spellSections(teams.code, frame.spell, shared)[0]);
  const Codes bounds{runtime("blockThreads"), within(runtime("Team"), "residentBlocks")};
  return {setting.definitions.define(setting.stem + "_teams",
                                     [&](const Code &name) {
                                       return withTypeParameter(
                                           "Index", kernel(bounds, name, frame.parameters, body));
                                     }),
          frame.arguments};
}

} // namespace looplift::codegen
