// Asks netCDF or PnetCDF how much of a buffer a call will use. The references are weak, since a
// static library supplies only the functions that the program itself calls.
#include "host/shapes.h"

#include <optional>

extern "C" {
[[gnu::weak]] int nc_inq_varndims(int file, int variable, int *rank);
[[gnu::weak]] int nc_inq_vardimid(int file, int variable, int *dimensions);
[[gnu::weak]] int nc_inq_vartype(int file, int variable, int *type);
[[gnu::weak]] int nc_inq_dimlen(int file, int dimension, long *length);
[[gnu::weak]] int ncmpi_inq_varndims(int file, int variable, int *rank);
[[gnu::weak]] int ncmpi_inq_vardimid(int file, int variable, int *dimensions);
[[gnu::weak]] int ncmpi_inq_vartype(int file, int variable, int *type);
[[gnu::weak]] int ncmpi_inq_dimlen(int file, int dimension, long *length);
}

using namespace looplift;

namespace {

struct Inquiries {
  int (*rank)(int, int, int *);
  int (*dimensions)(int, int, int *);
  int (*type)(int, int, int *);
  int (*length)(int, int, long *);
};

constexpr Inquiries serial{nc_inq_varndims, nc_inq_vardimid, nc_inq_vartype, nc_inq_dimlen};
constexpr Inquiries parallel{ncmpi_inq_varndims, ncmpi_inq_vardimid, ncmpi_inq_vartype,
                             ncmpi_inq_dimlen};

/// Each size is in bytes, and empty if the library does not tell.
struct Variable {
  [[nodiscard]] std::optional<long> index() const {
    int rank = 0;
    if (ask.rank == nullptr || ask.rank(file, number, &rank) != 0)
      return std::nullopt;
    return rank * sizeof(long);
  }

  [[nodiscard]] std::optional<long> cell(long given) const {
    // From NC_BYTE to NC_UINT64. Later types may hold pointers.
    constexpr long sizes[] = {1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    int type = 0;
    if (given > 0)
      return given;
    if (ask.type == nullptr || ask.type(file, number, &type) != 0 || type < 1 ||
        type > std::ssize(sizes))
      return std::nullopt;
    return sizes[type - 1];
  }

  [[nodiscard]] std::optional<long> slab(const long *counts, long given) const {
    const std::optional<long> indexSize = index();
    std::optional<long> size = cell(given);
    if (!indexSize || !size)
      return std::nullopt;
    std::vector<int> dimensions(*indexSize / sizeof(long));
    if (counts != nullptr)
      looplift_read_for(nullptr, counts, *indexSize);
    else if (ask.dimensions == nullptr || ask.length == nullptr ||
             ask.dimensions(file, number, dimensions.data()) != 0)
      return std::nullopt;
    for (std::size_t axis = 0; axis < dimensions.size(); ++axis) {
      long count = counts != nullptr ? counts[axis] : 0;
      if ((counts == nullptr && ask.length(file, dimensions[axis], &count) != 0) || count < 0 ||
          __builtin_mul_overflow(*size, count, &*size))
        return std::nullopt;
    }
    return size;
  }

  const Inquiries &ask;
  long file;
  long number;
};

void guardSize(const char *cause, int writes, long address, std::optional<long> size) {
  if (size)
    looplift_shape_bytes(cause, writes, address, *size);
  else
    guardEverything(cause, writes != 0);
}

} // namespace

LOOPLIFT_SHAPE(netcdf_index, long file, long variable) {
  guardSize(cause, writes, address, Variable{serial, file, variable}.index());
}

LOOPLIFT_SHAPE(pnetcdf_index, long file, long variable) {
  guardSize(cause, writes, address, Variable{parallel, file, variable}.index());
}

LOOPLIFT_SHAPE(netcdf_slab, long file, long variable, long counts, long bytes) {
  guardSize(cause, writes, address,
            Variable{serial, file, variable}.slab(reinterpret_cast<const long *>(counts), bytes));
}

LOOPLIFT_SHAPE(pnetcdf_slab, long file, long variable, long counts, long bytes) {
  guardSize(cause, writes, address,
            Variable{parallel, file, variable}.slab(reinterpret_cast<const long *>(counts), bytes));
}

LOOPLIFT_SHAPE(netcdf_cell, long file, long variable, long bytes) {
  guardSize(cause, writes, address, Variable{serial, file, variable}.cell(bytes));
}
