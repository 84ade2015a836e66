// Arrays, and their cells by subscripts.
//   a[i][j][k + 1]          array a with two tables; strides 4, 1; cell (i, j, k + 1, 0)
//   f[(i*ny + j)*nz].im     array f with none; strides 16*ny*nz, 16*nz, 1; cell (i, j, 8)
// An array is memory, and a buffer is one way to subscript it. Nests that take a flat array apart
// differently have different buffers of it.
#pragma once

#include "ir/Polynomial.h"

#include <span>

namespace looplift::ir {

enum class Space : std::uint8_t {
  Mirror,  ///< The program's memory, of which the device holds a copy.
  Scratch, ///< Device memory that lasts for one run of a site.
};

/// A pointer hop: the pointer is at `table + index * stride + offset`.
struct Table {
  std::int64_t stride = 0;
  std::int64_t offset = 0;

  auto operator<=>(const Table &) const = default;
};

/// Different arrays are taken not to overlap, and a launch checks that.
struct Array {
  /// A variable. In scratch memory it only names the array.
  Expr root;
  /// Each selects a row. In scratch memory only their number matters.
  std::vector<Table> tables;
  Space space = Space::Mirror;

  [[nodiscard]] const std::string &name() const { return root->name; }
  auto operator<=>(const Array &) const = default;
};

struct Buffer {
  Array array;
  /// The leading subscripts, which go through the array's tables: one for each, or none if
  /// `strides` already step from row to row on the device.
  std::size_t rows = 0;
  /// In bytes, for the other subscripts.
  std::vector<Polynomial> strides;
  /// The byte at which those are all zero.
  Polynomial origin;

  [[nodiscard]] std::size_t rank() const { return rows + strides.size(); }
  auto operator<=>(const Buffer &) const = default;
};

/// What a cell keeps of the address that it stands for.
struct Provenance {
  /// The address for remarks: "a[i - 1][j]".
  std::string spelling;
  /// The subscripts name the program's cell only if this holds, as no 32-bit sum has wrapped.
  Expr holds;
  /// What the program loads on its way to the address, though it cancels out of the subscripts.
  std::vector<Expr> loads;
};

/// An address, for a Load.
Expr cell(Buffer buffer, const std::vector<Polynomial> &subscripts, Provenance provenance = {});

// Each takes a Cell, or a Load of one.
bool isCell(Expr expr);
const Buffer &bufferOf(Expr cell);
inline const Array &arrayOf(Expr cell) { return bufferOf(cell).array; }
std::vector<Polynomial> subscriptsOf(Expr cell);
/// The offset from the start of its row.
Polynomial byteOf(Expr cell);
Provenance provenanceOf(Expr cell);

} // namespace looplift::ir
