#include "codegen/launch/Loads.h"

#include "ir/Buffer.h"

#include <array>

namespace looplift::codegen {
namespace {

using namespace ir;

/// A cell's address in the program's own memory.
Expr hostAddressOf(Expr cell) {
  const Array &array = arrayOf(cell);
  Expr address = array.root;
  for (std::size_t row = 0; const auto &[stride, offset] : array.tables)
    address = load(Type::Pointer,
                   field(index(address, cell[0][row++], ir::constant(stride)), offset, ""));
  return index(address, byteOf(cell).toExpr(), ir::constant(1));
}

Code pointerTo(Expr load, Spelling &spell) {
  return call(runtime("pointer"), {spell(isCell(load) ? hostAddressOf(load) : load[0])});
}

} // namespace

void loadBy(Loader loader, Spelling &spell) {
  // An inspector must follow the kernel, whose complex functions are not the library's.
  spell.side = loader == Loader::Look ? Spelling::Side::Ahead : Spelling::Side::Host;
  spell.load = [loader](Spelling &self, Expr load) {
    static constexpr std::array members{"read", "peek", "look"};
    const Codes type{typeOf(load->type)};
    // The tables that an inspector follows are the ones that the mirrors watch.
    if (loader == Loader::Look && !isCell(load))
      return method("launch", "follow", {pointerTo(load, self)});
    return method("launch", instance(members.at(static_cast<std::size_t>(loader)), type),
                  {pointerTo(load, self)});
  };
  spell.lookOver = [](Spelling &self, Expr cells) {
    const Code first = pointerTo(cells[0], self);
    return method("launch", instance("lookOver", {typeOf(cells[0]->type)}),
                  {first, self.widened(cells[1])});
  };
}

void loadFromSample(const Code &sample, Spelling &spell) {
  spell.side = Spelling::Side::Host;
  spell.load = [sample](Spelling &self, Expr load) {
    const Code cell = instance("cell", {typeOf(load->type)});
    if (!isCell(load) || arrayOf(load).space == Space::Mirror)
      return method(sample, cell, {self(isCell(load) ? hostAddressOf(load) : load[0])});
    Codes rows;
    for (std::size_t row = 0; row < bufferOf(load).rows; ++row)
      rows.push_back(self.widened(load[0][row]));
    return method(sample, cell,
                  {text(arrayOf(load).name()), braces(rows), self.widened(byteOf(load))});
  };
}

Code keyOf(const std::set<Expr> &values, Spelling &spell) {
  Codes keys;
  for (const Expr value : values)
    keys.push_back(call(runtime("keyOf"), {spell(value)}));
  return braces(keys);
}

} // namespace looplift::codegen
