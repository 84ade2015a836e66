// Asks HDF5 which bytes of a buffer a transfer will use. The references are weak, since a static
// library supplies only the functions that the program itself calls.
#include "host/shapes.h"

#include <array>
#include <optional>

extern "C" {
[[gnu::weak]] int H5Iget_type(long object);
[[gnu::weak]] long H5Aget_space(long attribute);
[[gnu::weak]] long H5Dget_space(long dataset);
[[gnu::weak]] int H5Sclose(long space);
[[gnu::weak]] int H5Sget_simple_extent_dims(long space, long *extents, long *limits);
[[gnu::weak]] long H5Sget_select_npoints(long space);
[[gnu::weak]] int H5Sget_select_bounds(long space, long *first, long *last);
[[gnu::weak]] int H5Tdetect_class(long type, int kind);
[[gnu::weak]] int H5Tget_class(long type);
[[gnu::weak]] long H5Tget_size(long type);
[[gnu::weak]] int H5Tis_variable_str(long type);
}

using namespace looplift;

namespace {

constexpr long wholeSpace = 0; // H5S_ALL
constexpr int stringClass = 3;
constexpr int referenceClass = 7;
constexpr int listClass = 9;
using Index = std::array<long, 32>; // H5S_MAX_RANK

template <class... Functions> bool areLinked(Functions... functions) {
  return ((functions != nullptr) && ...);
}

/// A question about a bad identifier would print an error that the plain program does not.
bool canAskAbout(long object) {
  return areLinked(H5Iget_type, H5Sclose, H5Sget_simple_extent_dims, H5Sget_select_npoints,
                   H5Sget_select_bounds, H5Tdetect_class, H5Tget_class, H5Tget_size,
                   H5Tis_variable_str) &&
         H5Iget_type(object) > 0;
}

bool mayHoldPointers(long type) {
  if (H5Tget_class(type) == stringClass)
    return H5Tis_variable_str(type) != 0;
  return H5Tdetect_class(type, stringClass) != 0 || H5Tdetect_class(type, referenceClass) != 0 ||
         H5Tdetect_class(type, listClass) != 0;
}

struct Selection {
  /// Rows with short gaps between them count as one.
  void addRows(ByteSetBuilder &rows, Address start, int axis) const {
    constexpr long leastGap = 256;
    long bytes = cell;
    for (int inner = axis; inner < rank; ++inner)
      bytes += (last[inner] - first[inner]) * strides[inner];
    if (axis + 1 >= rank || strides[axis] < leastGap) {
      rows.add({start, start + bytes});
      return;
    }
    for (long row = 0; row <= last[axis] - first[axis]; ++row)
      addRows(rows, start + row * strides[axis], axis + 1);
  }

  long cell = 0;
  int rank = 0;
  Index first{};
  Index last{};
  Index strides{};
};

std::optional<ByteSet> selected(Address start, long type, long space) {
  if (!canAskAbout(type) || !canAskAbout(space) || mayHoldPointers(type))
    return std::nullopt;
  if (H5Sget_select_npoints(space) == 0)
    return ByteSet();
  Index extents{};
  Selection box{H5Tget_size(type), H5Sget_simple_extent_dims(space, extents.data(), nullptr)};
  if (box.rank < 0 ||
      (box.rank > 0 && H5Sget_select_bounds(space, box.first.data(), box.last.data()) < 0))
    return std::nullopt;
  long stride = box.cell;
  for (int axis = box.rank; axis-- > 0; stride *= extents[axis]) {
    if (box.first[axis] < 0 || box.last[axis] >= extents[axis])
      return std::nullopt;
    box.strides[axis] = stride;
    start += box.first[axis] * stride;
  }
  ByteSetBuilder rows;
  box.addRows(rows, start, 0);
  return rows.finish();
}

/// All the cells of a dataset or an attribute.
std::optional<ByteSet> allOf(Address start, long type, long object, long (*spaceOf)(long)) {
  if (spaceOf == nullptr || !canAskAbout(object))
    return std::nullopt;
  const long space = spaceOf(object);
  std::optional<ByteSet> bytes = selected(start, type, space);
  if (canAskAbout(space))
    H5Sclose(space);
  return bytes;
}

void guardBytes(const char *cause, int writes, const std::optional<ByteSet> &bytes) {
  if (bytes)
    guardSet(cause, writes != 0, *bytes);
  else
    guardEverything(cause, writes != 0);
}

} // namespace

LOOPLIFT_SHAPE(hdf5_dataset, long dataset, long type, long in_memory, long in_file) {
  const long space = in_memory != wholeSpace ? in_memory : in_file;
  guardBytes(cause, writes,
             space != wholeSpace ? selected(address, type, space)
                                 : allOf(address, type, dataset, H5Dget_space));
}

LOOPLIFT_SHAPE(hdf5_attribute, long attribute, long type) {
  guardBytes(cause, writes, allOf(address, type, attribute, H5Aget_space));
}

LOOPLIFT_SHAPE(hdf5_index, long space) {
  if (canAskAbout(space))
    looplift_shape_bytes(cause, writes, address,
                         H5Sget_simple_extent_dims(space, nullptr, nullptr) * sizeof(long));
  else
    guardEverything(cause, writes != 0);
}
