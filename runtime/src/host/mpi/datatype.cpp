#include "host/mpi/datatype.h"

#include <array>
#include <cstdlib>

namespace looplift {
namespace {

/// Lists the bytes of a type.
class Flattener {
public:
  /// At an offset from an element's address.
  struct Run {
    long offset;
    long size;
  };
  using Runs = std::vector<Run>;

  Runs repeated(const Runs &once, long at, long count, long stride) {
    Runs runs;
    repeat(runs, once, at, count, stride);
    return runs;
  }

  Runs flatten(const Datatype &type) {
    const Measures &measures = type.measures;
    if (measures.size == 0)
      return {};
    switch (type.combiner) {
    case looplift_combiner_basic:
      failed = failed || measures.size != measures.span;
      return {{measures.first, measures.size}};
    case looplift_combiner_same:
      return flatten(type.parts[0]);
    case looplift_combiner_contiguous:
      return elements(type.parts[0], type.integers[0]);
    case looplift_combiner_vector:
      return repeated(elements(type.parts[0], type.integers[1]), 0, type.integers[0],
                      displacement(type, 0, 2));
    case looplift_combiner_indexed:
    case looplift_combiner_indexed_block:
    case looplift_combiner_struct:
      return blocks(type);
    case looplift_combiner_subarray:
      return subarray(type);
    default:
      failed = true;
      return {};
    }
  }

  Runs elements(const Datatype &type, long count) {
    return repeated(flatten(type), 0, count, type.measures.extent);
  }

  bool failed = false;

private:
  static constexpr std::size_t maxRuns = std::size_t{1} << 21;

  static void append(Runs &runs, Run run) {
    if (!runs.empty() && runs.back().offset + runs.back().size == run.offset)
      runs.back().size += run.size;
    else
      runs.push_back(run);
  }

  void repeat(Runs &runs, const Runs &once, long at, long count, long stride) {
    if (once.empty() || count <= 0 || failed)
      return;
    if (once.size() == 1 && once[0].size == stride)
      append(runs, {at + once[0].offset, count * stride});
    else if (runs.size() + (count * once.size()) > maxRuns)
      failed = true;
    else
      for (long index = 0; index < count; ++index)
        for (const Run run : once)
          append(runs, {at + (index * stride) + run.offset, run.size});
  }

  /// In bytes. The type has it either among its addresses or among its integers.
  static long displacement(const Datatype &type, std::size_t address, std::size_t integer) {
    return type.addresses.empty() ? type.integers[integer] * type.parts[0].measures.extent
                                  : type.addresses[address];
  }

  Runs blocks(const Datatype &type) {
    const std::size_t count = type.integers[0];
    const bool hasOneLength = type.combiner == looplift_combiner_indexed_block;
    const bool hasOneType = type.combiner != looplift_combiner_struct;
    Runs runs;
    Runs once;
    for (std::size_t index = 0; index < count; ++index) {
      const Datatype &part = type.parts[hasOneType ? 0 : index];
      if (index == 0 || !hasOneType)
        once = flatten(part);
      repeat(runs, once, displacement(type, index, 1 + (hasOneLength ? 1 : count) + index),
             type.integers[hasOneLength ? 1 : 1 + index], part.measures.extent);
    }
    return runs;
  }

  Runs subarray(const Datatype &type) {
    const int rank = type.integers[0];
    const int *const sizes = &type.integers[1];
    const int *const lengths = sizes + rank;
    const int *const starts = lengths + rank;
    Runs runs = flatten(type.parts[0]);
    long stride = type.parts[0].measures.extent;
    for (int level = 0; level < rank; ++level) {
      const int axis = type.integers.back() != 0 ? rank - 1 - level : level;
      runs = repeated(runs, starts[axis] * stride, lengths[axis], stride);
      stride *= sizes[axis];
    }
    return runs;
  }
};

} // namespace

Measures Measures::of(Handle type) {
  std::array<long, 4> all{};
  looplift_mpi_measure(type, all.data());
  return {all[0], all[1], all[2], all[3]};
}

Span Measures::hull(Address address, long count) const {
  if (count <= 0 || size <= 0)
    return {};
  Span bytes{address + first, address + first + span};
  (extent < 0 ? bytes.begin : bytes.end) += static_cast<Address>(count - 1) * extent;
  return bytes;
}

bool Measures::isScattered(long count) const {
  const double reach = span + (static_cast<double>(count - 1) * std::abs(extent));
  return count > 0 && size > 0 && static_cast<double>(count) * size < reach * leastDensity;
}

Datatype Datatype::of(Handle type) {
  Datatype result;
  std::array<int, 3> counts{};
  result.measures = Measures::of(type);
  result.combiner = looplift_mpi_envelope(type, counts.data());
  if (result.combiner == looplift_combiner_basic)
    result.real = looplift_mpi_real(type);
  if (result.combiner <= looplift_combiner_other || result.measures.size == 0)
    return result;
  result.integers.resize(counts[0]);
  result.addresses.resize(counts[1]);
  std::vector<Handle> handles(counts[2]);
  looplift_mpi_contents(type, counts.data(), result.integers.data(), result.addresses.data(),
                        handles.data());
  for (const Handle handle : handles)
    if (result.parts.emplace_back(of(handle)).combiner != looplift_combiner_basic)
      looplift_mpi_free(handle);
  return result;
}

std::optional<std::vector<Span>> Datatype::runs(Address address, long count) const {
  Flattener flattener;
  std::vector<Span> spans;
  std::size_t size = 0;
  for (const auto [offset, bytes] : flattener.elements(*this, count)) {
    spans.push_back({address + offset, address + offset + bytes});
    size += bytes;
  }
  // The size of a type of 2 GiB or more is not known.
  if (flattener.failed || size != static_cast<std::size_t>(count) * measures.size)
    return std::nullopt;
  return spans;
}

bool Datatype::isMadeOf(int wanted) const {
  const auto isSo = [&](const Datatype &part) { return part.isMadeOf(wanted); };
  return parts.empty() ? real != 0 && real == wanted : std::ranges::all_of(parts, isSo);
}

} // namespace looplift
