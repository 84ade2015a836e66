// Coefficient arrays with few distinct values, as one byte a cell.
//   ez[i][j] = ca[i][j] * ez[i][j] + cb[i][j] * (...);       // air, glass and metal: three rows
// Once the arrays have stood still for some launches, the runtime numbers the distinct tuples of
// their bits. Any change to one of their mirrors ends that, and the kernel reads the arrays again.
#ifndef LOOPLIFT_DICTIONARY_H
#define LOOPLIFT_DICTIONARY_H

#include "looplift/templates/fields.h"

namespace looplift {

template <class T, int Columns> struct alignas(16) DictionaryRow {
  T values[Columns];
};

/// The kernel's parameter.
template <class T, int Columns> struct Dictionary {
  Field<unsigned char> index;
  Cells<DictionaryRow<T, Columns>> rows;

  /// What stands for `tile.around(field)`, if the field is the dictionary's column of that number.
  template <class Tile>
  [[nodiscard]] __device__ __forceinline__ auto column(int number, const Tile &tile) const {
    return subscripted([number, all = rows, row = tile.around(index).cells](int cell, Offset by) {
      constexpr int width = 16 / sizeof(T);
      return laneOf<width, T>(cellsAs<T>(all + row(cell, by)) + (number - (number % width)),
                              number % width);
    });
  }
};

struct DictionaryColumn {
  const Array &array;
  CellBlock cells;
};

struct DictionaryState;

/// The part of DictionaryKeeper that does not depend on the type.
class LOOPLIFT_LOCAL DictionaryMemory {
protected:
  bool prepare(const Launch &launch, const TiledBox &box,
               std::initializer_list<DictionaryColumn> columns, int rowBytes);

  /// The rows, and after them the index.
  char *begin = nullptr;
  char *end = nullptr;
  int origin = 0, strideY = 0, strideZ = 0;

private:
  DictionaryState *state = nullptr;
};

/// Static in the launch code.
template <class T, int Columns> class DictionaryKeeper : DictionaryMemory {
public:
  /// After bind(). True if the dictionary holds the columns' cells as they are now.
  bool prepare(const Launch &launch, const TiledBox &box,
               std::initializer_list<DictionaryColumn> columns) {
    return DictionaryMemory::prepare(launch, box, columns, sizeof(DictionaryRow<T, Columns>));
  }

  operator Dictionary<T, Columns>() const {
    return {{detail::makeCells<unsigned char>(begin, begin, end), origin, 1, strideY, strideZ},
            detail::makeCells<DictionaryRow<T, Columns>>(begin, begin, end)};
  }
};

} // namespace looplift

#endif
