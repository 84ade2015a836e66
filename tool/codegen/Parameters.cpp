#include "codegen/Parameters.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace looplift::codegen {

using namespace ir;

std::string named(const std::string &text, const std::string &name) {
  return llvm::join(llvm::split(text, KernelName), name);
}

void Parameters::add(const std::string &declaration, const std::string &argument) {
  declared += ", " + declaration;
  passed += ", " + argument;
  members += declaration + ";\n";
}

void Parameters::addArrays(const Setting &setting, const std::set<analysis::Array> &arrays,
                           Aliasing aliasing) {
  std::map<std::string, analysis::Array> sorted;
  for (const analysis::Array &array : arrays)
    sorted[setting.host.nameOf(array)] = array;
  for (const auto &[name, array] : sorted) {
    const plan::ArrayUse &use = setting.plan.arrays.at(array);
    const char *access = setting.phase.writes(array) ? "Out" : "In";
    add(fmt::format("{}<{}> {}",
                    use.coincides || aliasing == Aliasing::Possible ? "Aliased" : access,
                    cellType(use), name),
        fmt::format("{}.base<{}>()", name, cellType(use)));
    const std::string stride =
        use.mayBePacked ? fmt::format("Stride<Index, {}>", cellType(use)) : "Index";
    for (std::size_t table = 0; table < array.tables.size(); ++table)
      add(fmt::format("{} {}_s{}", stride, name, table),
          fmt::format("{}.{}({})", name, use.mayBePacked ? "step" : "stride", table));
    if (use.records)
      add(fmt::format("StructForm<Index, {}> {}_form", use.records->words, name),
          name + ".transposed()");
  }
}

void Parameters::addValues(const Setting &setting, const ExprSet &values) {
  std::map<std::string, Expr> sorted;
  for (const Expr value : values)
    if (value->op == Op::Variable)
      sorted[setting.host.nameOf(value)] = value;
  for (const auto &[name, value] : sorted)
    add(fmt::format("{} {}", spell(value->type), name), name);
}

std::string_view cellType(const plan::ArrayUse &use) {
  if (!use.cell)
    return "char";
  if (use.unit == sizeOf(*use.cell))
    return spell(*use.cell);
  return use.cell == Type::F64 ? "Pair16" : "Pair8";
}

} // namespace looplift::codegen
