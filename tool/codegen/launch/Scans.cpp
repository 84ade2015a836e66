#include "codegen/launch/Scans.h"

namespace looplift::codegen {
namespace {

using namespace ir;

Code joinOf(Op op) {
  static const std::map<Op, const char *> names{{Op::Add, "Add"},
                                                {Op::Multiply, "Multiply"},
                                                {Op::BitAnd, "BitAnd"},
                                                {Op::BitOr, "BitOr"},
                                                {Op::BitXor, "BitXor"},
                                                {Op::Less, "Less"},
                                                {Op::LessEqual, "LessEqual"},
                                                {Op::Greater, "Greater"},
                                                {Op::GreaterEqual, "GreaterEqual"}};
  return within(runtime("Join"), names.at(op));
}

} // namespace

void addScans(const Setting &setting, LaunchCode &code) {
  Spelling &spell = setting.host.spell;
  const std::map<Array, Code> &arrays = setting.host.arrays;
  for (const Scan *scan : setting.site.scansAfter(setting.launch)) {
    const Code name = spell.names.fresh("scan");
    Codes shape{"launch", spell.widened(scan->count)};
    Codes arguments{arrays.at(scan->values)};
    if (const auto &classes = scan->classes) {
      append(shape, {arrays.at(classes->counters), number(sizeOf(classes->counter))});
      arguments.push_back(arrays.at(classes->keys));
      code.checks.push_back(statement(method(name, "check", {"launch"})));
    } else {
      append(arguments, {joinOf(scan->op), spell(scan->identity)});
    }
    code.preparation.push_back(
        declaration(constant(runtime(scan->classes ? "ClassScan" : "Scan")), call(name, shape)));
    code.start.push_back(
        statement(method(name, instance("run", {typeOf(scan->identity->type)}), arguments)));
  }
}

} // namespace looplift::codegen
