#include "codegen/launch/Traces.h"

#include "codegen/launch/Loads.h"
#include "codegen/syntax/Statements.h"
#include "ir/site/Nest.h"

#include <llvm/Support/SaveAndRestore.h>

namespace looplift::codegen {

using namespace ir;

Code spellTrace(const Body &trace, std::string_view rule, Spelling &spell, Codes &before) {
  const Code name = spell.names.fresh("trace");
  before.push_back(declaration(qualified("static", runtime("Trace")),
                               call(name, {within(runtime("Trace"), std::string(rule))})));
  std::map<Array, std::int64_t> numbers;
  const auto visit = [&](Spelling &self, const Stmt &stmt) {
    if (stmt.kind == Stmt::Kind::Require)
      return ifThen(self(unary(Op::Not, stmt.value)), {returning(truth(false))});
    const auto array = numbers.try_emplace(arrayOf(stmt.target), std::ssize(numbers)).first;
    Codes arguments{number(array->second), self.widened(byteOf(stmt.target))};
    if (stmt.limit)
      arguments.push_back(self.widened(stmt.limit));
    const Code holds = method(name, stmt.value == boolean(true) ? "write" : "read", arguments);
    return ifThen(prefix(Op::Not, holds), {returning(truth(false))});
  };
  const Code key = keyOf(parametersOf(trace), spell);
  const llvm::SaveAndRestore ahead(spell.side, Spelling::Side::Ahead);
  Codes slice = spellStatements(trace, spell, {}, visit);
  slice.push_back(returning(truth(true)));
  return method(name, "holds", {"launch", key, lambda({}, {}, slice)});
}

} // namespace looplift::codegen
