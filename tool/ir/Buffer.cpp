#include "ir/Buffer.h"

#include "ir/Arena.h"

#include <cassert>

namespace looplift::ir {
namespace {

Expr addressOf(Expr cell) { return cell->op == Op::Load ? cell[0] : cell; }

} // namespace

Expr cell(Buffer buffer, const std::vector<Polynomial> &subscripts, Provenance provenance) {
  assert(subscripts.size() == buffer.rank());
  Arena &arena = Arena::current();
  Node node{.op = Op::Cell,
            .type = Type::Pointer,
            .name = std::move(provenance.spelling),
            .buffer = arena.intern(std::move(buffer))};
  for (const Polynomial &subscript : subscripts)
    node.operands.push_back(subscript.toExpr());
  node.operands.push_back(provenance.holds ? provenance.holds : boolean(true));
  node.operands.insert(node.operands.end(), provenance.loads.begin(), provenance.loads.end());
  return arena.intern(std::move(node));
}

bool isCell(Expr expr) { return addressOf(expr)->op == Op::Cell; }

const Buffer &bufferOf(Expr cell) { return *addressOf(cell)->buffer; }

std::vector<Polynomial> subscriptsOf(Expr cell) {
  std::vector<Polynomial> subscripts;
  for (std::size_t at = 0; at < bufferOf(cell).rank(); ++at)
    subscripts.push_back(polynomialOf(addressOf(cell)[at]));
  return subscripts;
}

Polynomial byteOf(Expr cell) {
  const Buffer &buffer = bufferOf(cell);
  Polynomial byte = buffer.origin;
  for (std::size_t at = 0; at < buffer.strides.size(); ++at)
    byte += polynomialOf(addressOf(cell)[buffer.rows + at]) * buffer.strides[at];
  return byte;
}

Provenance provenanceOf(Expr cell) {
  const Expr address = addressOf(cell);
  const auto holds = address->operands.begin() + static_cast<std::ptrdiff_t>(bufferOf(cell).rank());
  return {address->name, *holds, {holds + 1, address->operands.end()}};
}

} // namespace looplift::ir
