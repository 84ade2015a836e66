#include "codegen/Cells.h"

#include <fmt/format.h>

#include <algorithm>

namespace looplift::codegen {

using namespace ir;

namespace {

/// The access's offset within elements of that size.
std::int64_t memberOf(const analysis::Access &access, std::int64_t size) {
  return (access.byte.coefficient({}) % size + size) % size;
}

} // namespace

void CellPrinter::enter(const plan::Piece &next) {
  piece = &next;
  accesses.clear();
  for (const analysis::Access &access : next.accesses.all)
    accesses[access.load] = &access;
}

/// In the kernel's Index type. A lone `int` needs no cast, which keeps the usual subscripts plain.
std::string CellPrinter::index(const Polynomial &value) {
  const bool lone = value.terms().size() - (value.coefficient({}) ? 1 : 0) == 1;
  Polynomial cast;
  for (const auto &[monomial, coefficient] : value.terms()) {
    Monomial atoms = monomial;
    const bool plain = atoms.size() == 1 && std::abs(coefficient) == 1 &&
                       (lone || piece->accesses.isCounter(atoms[0]));
    for (Expr &atom : atoms) {
      const bool casts = atom->type != Type::I32 || (!plain && &atom == atoms.data());
      atom = casts ? call("Index", Type::I32, {atom}) : atom;
    }
    cast += Polynomial(atoms, coefficient);
  }
  const bool fits = std::ranges::all_of(
      cast.terms(), [](const auto &term) { return std::abs(term.second) <= INT32_MAX; });
  return print(fits ? cast.toExpr(Type::I32) : value.toExpr());
}

std::string CellPrinter::inRecord(const analysis::Access &access, const plan::ArrayUse &use) {
  const auto [words, wordSize] = *use.records;
  const int size = words * wordSize;
  const std::int64_t member = memberOf(access, size);
  const std::string word =
      fmt::format("{}_form({}, {})", nameOf(access.array),
                  index((access.byte - member).dividedBy(size)), member / wordSize);
  return use.unit == wordSize
             ? word
             : fmt::format("{} * {} + {}", word, wordSize / use.unit, member % wordSize / use.unit);
}

std::string CellPrinter::subscript(const analysis::Access &access) {
  usedArrays.insert(access.array);
  const plan::ArrayUse &use = plan.arrays.at(access.array);
  if (use.records)
    return inRecord(access, use);
  std::string flat;
  for (std::size_t table = 0; table < access.rows.size(); ++table) {
    const std::string row = index(access.rows[table]);
    // Even row 0 of a packed array has to be looked up.
    const bool looksUp = use.mayBePacked && flat.empty() && table + 1 == access.rows.size();
    if (!access.rows[table].isZero() || looksUp)
      flat +=
          fmt::format("{} * {}_s{} + ", row.find(' ') == std::string::npos ? row : "(" + row + ")",
                      nameOf(access.array), table);
  }
  const std::string column = index((access.byte - memberOf(access, use.unit)).dividedBy(use.unit));
  const bool loose = column.find_first_of("?&|^<>") != std::string::npos && !flat.empty();
  return flat + (loose ? "(" + column + ")" : column);
}

std::string CellPrinter::cellAt(const analysis::Access &access, const std::string &place) {
  const plan::ArrayUse &use = plan.arrays.at(access.array);
  if (!use.cell)
    return fmt::format("at<{}>({}, {})", spell(access.load->type), nameOf(access.array), place);
  const char *half = memberOf(access, use.unit) ? ".second" : ".first";
  return fmt::format("{}[{}]{}", nameOf(access.array), place,
                     use.unit == access.width() ? "" : half);
}

std::string CellPrinter::mirrored(const analysis::Access &access) {
  return cellAt(access, subscript(access));
}

bool CellPrinter::choosesCell(Expr choice) const {
  if (choice->op != Op::Select || choice[1]->op != Op::Load || choice[2]->op != Op::Load)
    return false;
  const analysis::Access &first = accessOf(choice[1]);
  return first.array == accessOf(choice[2]).array && !piece->privates.contains(first.array) &&
         plan.arrays.at(first.array).unit <= first.width();
}

/// Copies in scratch memory are interleaved, so that neighbouring threads touch neighbouring cells.
std::string CellPrinter::copied(const analysis::Access &access, const plan::PrivateArray &copy) {
  const std::string name = nameOf(access.array);
  const std::string cell = index(access.byte.dividedBy(access.width()));
  return copy.localBytes
             ? fmt::format("{}_own[{}]", name, cell)
             : fmt::format("{0}_own[(({1}) - {0}_from) * place.cells() + rank]", name, cell);
}

std::string CellPrinter::special(Expr expr) {
  if (choosesCell(expr)) {
    const std::string test = operand(expr[0]);
    const std::string then = subscript(accessOf(expr[1]));
    return cellAt(accessOf(expr[1]),
                  fmt::format("{} ? {} : {}", test, then, subscript(accessOf(expr[2]))));
  }
  if (expr->op != Op::Load)
    return CodePrinter::special(expr);
  const analysis::Access &access = accessOf(expr);
  const auto copy = piece->privates.find(access.array);
  return copy == piece->privates.end() ? mirrored(access) : copied(access, copy->second);
}

} // namespace looplift::codegen
