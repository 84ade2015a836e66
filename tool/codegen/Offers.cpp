#include "codegen/Offers.h"

#include "codegen/StencilCode.h"

#include <fmt/format.h>

namespace looplift::codegen {
namespace {

std::string offerPass(const Setting &setting, StencilCode &code,
                      llvm::function_ref<std::string(const std::string &)> definePass) {
  const auto &[step, reach, aslant] = *code.tuning.pass;
  const std::vector<plan::Field> &fields = code.tuning.stencil.fields;
  const std::string_view cell = ir::spell(fields[step.to].type);
  const std::string pass = fmt::format("TimeTile<{}, {}, {}, {}, {}, {}>", cell,
                                       setting.phase.groups[0].pieces[0]->axes.size(), reach[0],
                                       reach[1], reach[2], aslant);
  Parameters parameters;
  for (const std::size_t field : {step.from, step.to})
    parameters.add(
        fmt::format("Level<{}> {}", cell, code.parameterOf(field)),
        fmt::format("{{{}, {}}}", setting.host.nameOf(fields[field].array), code.make(field)));
  std::string views;
  for (std::size_t field = 0; field < fields.size(); ++field)
    if (field != step.from && field != step.to) {
      parameters.add(code.typeOf(field) + " " + code.parameterOf(field), code.make(field));
      views += fmt::format("const auto {} = tile.around({});\n", code.nameOf(field),
                           code.parameterOf(field));
    }
  const std::string update = views + code.writeCell(0);
  code.addValues(parameters);
  const std::string name = definePass(
      fmt::format("__global__ void __launch_bounds__({0}::threads, {0}::residentBlocks) {1}(const "
                  "__grid_constant__ TimeTiling tiles{2}) {{\n"
                  "{0}::run(tiles, {3}, {4}, [&](const auto &tile, int cell, const auto &{5}, "
                  "const auto &{6}) {{\n{7}}});\n}}\n",
                  pass, KernelName, parameters.declared, code.parameterOf(step.from),
                  code.parameterOf(step.to), code.nameOf(step.from), code.nameOf(step.to), update));
  return fmt::format("{}::offer(launch, {}, {}[0]{});\n", pass, name, setting.boxes,
                     parameters.passed);
}

} // namespace

std::string writeOffers(const Setting &setting,
                        llvm::function_ref<std::string(const std::string &)> definePass) {
  if (!setting.phase.tuning)
    return "";
  StencilCode code(setting);
  const plan::Tuning &tuning = code.tuning;
  std::string text;
  for (const std::size_t field : tuning.overwritten)
    text += fmt::format("launch.willOverwrite({});\n", code.cellsOf(field, 0));
  if (tuning.copy)
    text += fmt::format("launch.hintCopy({}, {});\n", code.cellsOf(tuning.copy->to, 0),
                        code.cellsOf(tuning.copy->from, 0));
  if (tuning.pass)
    text += offerPass(setting, code, definePass);
  return text.empty()
             ? ""
             : fmt::format("if (launch.narrow() && {}.narrow()) {{\n{}}}\n", setting.boxes, text);
}

} // namespace looplift::codegen
