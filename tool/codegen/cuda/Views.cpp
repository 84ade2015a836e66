#include "codegen/cuda/Views.h"

#include "ir/Intrinsic.h"

#include <llvm/Support/SaveAndRestore.h>

#include <algorithm>
#include <limits>

namespace looplift::codegen {
namespace {

using namespace ir;

bool sumFitsInt(const Spelling &spell, Expr atom, std::int64_t offset) {
  const auto known = spell.limits.find(atom);
  return atom->type == Type::I32 &&
         (offset == 0 || (known != spell.limits.end() &&
                          (offset < 0 ? known->second.first + offset >= INT32_MIN
                                      : known->second.second + offset <= INT32_MAX)));
}

/// In the kernel's Index type. `i - 1` needs no cast where it cannot overflow.
Code asIndex(Spelling &spell, const Polynomial &value) {
  const bool isLone = value.terms().size() - (value.coefficient({}) ? 1 : 0) == 1;
  Polynomial cast;
  for (const auto &[monomial, coefficient] : value.terms()) {
    if (std::abs(coefficient) > std::numeric_limits<std::int32_t>::max())
      return spell(value.toExpr());
    Monomial atoms = monomial;
    const bool isPlain = isLone && atoms.size() == 1 && coefficient == 1;
    for (Expr &atom : atoms)
      if (!isPlain || !sumFitsInt(spell, atom, value.coefficient({})))
        atom = call(Intrinsic::ToIndex, Type::I32, {atom});
    cast += Polynomial(atoms, coefficient);
  }
  return spell(cast.toExpr(Type::I32));
}

/// The cell's offset within elements of that size.
std::int64_t memberOf(const Polynomial &byte, std::int64_t size) {
  return (byte.coefficient({}) % size + size) % size;
}

/// A buffer's strides after its rows, in units. The last is 1.
std::vector<Polynomial> stridesIn(int unit, const Buffer &buffer) {
  std::vector<Polynomial> strides;
  for (const Polynomial &stride : std::span(buffer.strides).first(buffer.strides.size() - 1)) {
    if (stride.content() % unit != 0)
      return {1};
    strides.push_back(stride.dividedBy(unit));
  }
  if (strides.empty() || strides.back() != 1)
    strides.emplace_back(1);
  return strides;
}

/// An array of the kernel, under one list of strides.
struct View {
  const Layout *layout;
  Code name;
  std::vector<Polynomial> strides;
  /// False if it is the pointer itself.
  bool hasSubscripts;

  /// The last takes whatever the others leave.
  [[nodiscard]] Codes subscripts(Spelling &spell, Expr cell) const {
    Polynomial rest = byteOf(cell);
    if (const auto &structs = layout->structs) {
      const int size = structs->words * structs->wordSize;
      const std::int64_t member = memberOf(rest, size);
      return {asIndex(spell, (rest - member).dividedBy(size)), number(member / structs->wordSize)};
    }
    rest = (rest - memberOf(rest, layout->unit)).dividedBy(layout->unit);
    const std::vector<Polynomial> all = subscriptsOf(cell);
    const std::size_t rows = bufferOf(cell).rows;
    Codes codes;
    for (std::size_t at = 0; at + 1 < rows + strides.size(); ++at) {
      codes.push_back(asIndex(spell, all[at]));
      rest = at < rows ? rest : rest - (all[at] * strides[at - rows]);
    }
    codes.push_back(asIndex(spell, rest));
    return codes;
  }

  /// Whether a struct's word is more than the unit.
  [[nodiscard]] bool splitsWords() const {
    return layout->structs && layout->structs->wordSize != layout->unit;
  }

  /// The cell's place among the array's units.
  [[nodiscard]] Code place(Spelling &spell, Expr cell) const {
    if (cell->op == Op::Select) {
      const Code test = spell(cell[0]);
      const Code then = place(spell, cell[1]);
      return conditional(test, then, place(spell, cell[2]));
    }
    const Codes indices = subscripts(spell, cell);
    Code index = hasSubscripts ? method(name, "index", indices) : indices[0];
    if (!splitsWords())
      return index;
    const int word = layout->structs->wordSize;
    return infix(infix(index, Op::Multiply, number(word / layout->unit)), Op::Add,
                 number(memberOf(byteOf(cell), word) / layout->unit));
  }

  /// `load` is of a cell, or of one of two.
  [[nodiscard]] Code spellLoad(Spelling &spell, Expr load) const {
    const bool isDirect = hasSubscripts && isCell(load) && !splitsWords();
    if (!layout->cell) {
      Codes arguments{isDirect || !hasSubscripts ? name : member(name, "cells")};
      append(arguments, isDirect ? subscripts(spell, load[0]) : Codes{place(spell, load[0])});
      return call(instance(runtime("at"), {typeOf(load->type)}), arguments);
    }
    Code unit =
        isDirect ? call(name, subscripts(spell, load[0])) : subscript(name, place(spell, load[0]));
    if (layout->unit == sizeOf(load->type))
      return unit;
    return member(unit, memberOf(byteOf(load), layout->unit) ? "second" : "first");
  }
};

class ArrayAdder {
public:
  ArrayAdder(KernelFrame &frame, const Body &code, Aliasing aliasing)
      : frame(frame), aliasing(aliasing) {
    forEachStmt(code, [&](const Stmt &stmt) {
      if (isStore(stmt))
        written.insert(arrayOf(stmt.target));
    });
  }

  void add(const Array &array, const std::vector<const Buffer *> &buffers) {
    const Layout &layout = frame.setting.site.arrays.at(array);
    const auto stridesOf = [&](const Buffer *buffer) {
      return layout.structs ? std::vector<Polynomial>() : stridesIn(layout.unit, *buffer);
    };
    const auto needsView = [&](const Buffer *buffer) {
      return buffer->rows > 0 || stridesOf(buffer).size() != 1;
    };
    Names &names = frame.spell.names;
    const Code cells = std::ranges::any_of(buffers, needsView)
                           ? names.fresh(array.name() + "_cells")
                           : names.borrow(array.name());
    const Codes shape = addParameters(array, layout, cells);

    std::map<std::vector<Polynomial>, View> byStrides;
    for (const Buffer *buffer : buffers) {
      const auto [entry, isNew] = byStrides.try_emplace(stridesOf(buffer), &layout, cells,
                                                        stridesOf(buffer), needsView(buffer));
      if (View &view = entry->second; isNew && view.hasSubscripts)
        declare(view, array, shape);
      views.emplace(buffer, entry->second);
    }
  }

  std::map<const Buffer *, View> views;

private:
  /// Gives those that say how its rows or structs lie.
  Codes addParameters(const Array &array, const Layout &layout, const Code &cells) {
    const Code &handle = frame.setting.host.arrays.at(array);
    const char *access = written.contains(array) ? "Out" : "In";
    const bool isAliased = aliasing == Aliasing::Possible ||
                           (aliasing != Aliasing::None && layout.coincides != 0) ||
                           (aliasing == Aliasing::OfWritten && written.contains(array));
    frame.addParameter(instance(runtime(isAliased ? "Aliased" : access), {unitOf(layout)}), cells,
                       handle);
    Codes shape;
    for (std::int64_t row = 0; const Expr stride : layout.rowStrides)
      frame.addParameter(layout.mayBePacked ? instance(runtime("Stride"), {"Index", unitOf(layout)})
                                            : "Index",
                         shape.emplace_back(frame.spell.names.fresh(stride->name)),
                         method(handle, layout.mayBePacked ? "step" : "stride", {number(row++)}));
    if (layout.structs)
      frame.addParameter(instance(runtime("StructForm"), {"Index", number(layout.structs->words)}),
                         shape.emplace_back(frame.spell.names.fresh(array.name() + "_form")),
                         method(handle, "transposed"));
    return shape;
  }

  void declare(View &view, const Array &array, const Codes &shape) {
    Codes arguments{view.name};
    append(arguments, shape);
    const llvm::SaveAndRestore ahead(frame.spell.side, Spelling::Side::Ahead);
    for (const Polynomial &stride : view.strides)
      arguments.push_back(asIndex(frame.spell, stride));
    view.name = frame.spell.names.borrow(array.name());
    frame.start.push_back(declaration(
        "const auto", view.name,
        call(view.layout->structs ? runtime("viewBy") : instance(runtime("view"), {"Index"}),
             arguments)));
  }

  KernelFrame &frame;
  Aliasing aliasing;
  std::set<Array> written;
};

} // namespace

void addArrays(KernelFrame &frame, const Body &code, Aliasing aliasing) {
  // In the order of their names, so that equal kernels of different sites come out equal.
  std::map<std::pair<std::string, Array>, std::vector<const Buffer *>> arrays;
  for (const Buffer *buffer : buffersOf(code))
    arrays[{buffer->array.name(), buffer->array}].push_back(buffer);
  ArrayAdder adder(frame, code, aliasing);
  for (const auto &[key, buffers] : arrays)
    adder.add(key.second, buffers);
  frame.spell.load = [views = std::make_shared<const decltype(adder.views)>(
                          std::move(adder.views))](Spelling &spell, Expr load) {
    return views->at(&bufferOf(isCell(load) ? load : load[0][1])).spellLoad(spell, load);
  };
}

Code unitOf(const Layout &layout) {
  if (!layout.cell)
    return "char";
  if (layout.unit == sizeOf(*layout.cell))
    return typeOf(*layout.cell);
  return runtime(layout.cell == Type::F64 ? "Pair16" : "Pair8");
}

} // namespace looplift::codegen
