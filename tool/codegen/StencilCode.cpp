#include "codegen/StencilCode.h"

#include "codegen/Groups.h"

#include <fmt/format.h>

namespace looplift::codegen {
namespace {

using namespace ir;

class TapPrinter : public CodePrinter {
public:
  TapPrinter(const CodePrinter &names, const StencilCode &code, std::size_t axes)
      : CodePrinter(names), code(code), axes(axes) {}

  const std::map<Expr, plan::Tap> *taps = nullptr;
  const plan::Footwork *work = nullptr;

protected:
  std::string special(Expr expr) override {
    if (expr->op != Op::Load)
      return CodePrinter::special(expr);
    const auto &[field, by] = taps->at(expr);
    const bool own = by == plan::Offset{} || work->uses.at(field).written;
    return fmt::format("{}(cell{})", code.nameOf(field), own ? "" : ", " + spell(by, axes));
  }

private:
  const StencilCode &code;
  std::size_t axes;
};

/// The thread loops are the caller's.
class CellWriter : public BodyWriter {
public:
  CellWriter(CodePrinter &printer, const plan::Piece &piece)
      : BodyWriter(printer, piece.part.body, {}, piece.part.initial) {}

protected:
  std::optional<std::string> special(const Stmt &stmt) override {
    return isLoop(stmt) ? std::optional(write(stmt.body)) : std::nullopt;
  }
};

} // namespace

std::string spell(const plan::Offset &by, std::size_t axes) {
  if (axes == 3)
    return fmt::format("{{{}, {}, {}}}", by[2], by[1], by[0]);
  return axes == 2 ? fmt::format("{{{}, {}}}", by[2], by[0]) : std::to_string(by[0]);
}

StencilCode::StencilCode(const Setting &setting)
    : tuning(*setting.phase.tuning), setting(setting), names(setting.names) {
  std::set<analysis::Array> named;
  for (const plan::Field &field : tuning.stencil.fields) {
    const std::string name = names.nameOf(field.array);
    fieldNames.push_back(named.insert(field.array).second ? name : names.claim(name));
  }
  for (const auto &[array, strides] : tuning.stencil.tableStrides)
    for (std::size_t table = 0; table < strides.size(); ++table)
      setting.host.spellAs(strides[table],
                           fmt::format("{}.stride({})", names.nameOf(array), table));
}

std::string StencilCode::templateArguments(std::size_t field) const {
  const plan::Field &made = tuning.stencil.fields[field];
  const char *spacing = made.strides[0].isZero() ? ", Spacing::Constant" : ", Spacing::Strided";
  return fmt::format("<{}{}>", ir::spell(made.type), made.isDense() ? "" : spacing);
}

std::string StencilCode::typeOf(std::size_t field) const {
  return "Field" + templateArguments(field);
}

std::string StencilCode::make(std::size_t field) const {
  const plan::Field &made = tuning.stencil.fields[field];
  std::string text =
      fmt::format("fieldOf{}({}, {}", templateArguments(field), setting.host.nameOf(made.array),
                  setting.host.print(made.origin.toExpr()));
  for (const Polynomial &stride : made.strides)
    text += ", " + setting.host.print(stride.toExpr());
  return text + ")";
}

std::string StencilCode::cellsOf(std::size_t field, std::size_t group) const {
  return fmt::format("{}, {}.within({}[{}])",
                     setting.host.nameOf(tuning.stencil.fields[field].array), make(field),
                     setting.boxes, group);
}

std::string StencilCode::writeCell(std::size_t group) {
  const std::vector<const plan::Piece *> &pieces = setting.phase.groups[group].pieces;
  const plan::Piece &first = *pieces.front();
  TapPrinter printer(names, *this, first.axes.size());
  printer.work = &tuning.stencil.groups[group];
  std::string text;
  for (std::size_t axis = first.axes.size(); axis-- > 0;)
    text +=
        fmt::format("[[maybe_unused]] const {} {} = tile.{}(cell);\n",
                    ir::spell(first.axes[axis]->target->type),
                    printer.nameOf(first.axes[axis]->target), "xyz"[plan::slotOfAxis(first, axis)]);
  for (std::size_t at = 0; at < pieces.size(); ++at) {
    const plan::Piece &piece = *pieces[at];
    printer.taps = &printer.work->taps[at];
    text += "// " + placeOf(piece.part.body[0].where) + "\n" +
            writeInGroup(setting.phase.groups[group], piece, printer, used,
                         [&] { return CellWriter(printer, piece).BodyWriter::write(); });
  }
  return text;
}

void StencilCode::addValues(Parameters &parameters) const { parameters.addValues(setting, used); }

} // namespace looplift::codegen
