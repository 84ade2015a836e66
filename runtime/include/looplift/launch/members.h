// The typed members of launch.h, each a thin layer over an untyped one. Include launch.h instead.
#ifndef LOOPLIFT_LAUNCH_TEMPLATES_H
#define LOOPLIFT_LAUNCH_TEMPLATES_H

namespace looplift {

namespace detail {
template <class T>
constexpr CellType cellTypeOf = sizeof(T) > 1 ? CellType::Integer : CellType::Bytes;
template <> inline constexpr CellType cellTypeOf<float> = CellType::Float;
template <> inline constexpr CellType cellTypeOf<Pair8> = CellType::Float;
template <> inline constexpr CellType cellTypeOf<double> = CellType::Double;
template <> inline constexpr CellType cellTypeOf<Pair16> = CellType::Double;
template <class T> inline constexpr CellType cellTypeOf<const T> = cellTypeOf<T>;

template <class... Parameters, std::size_t... At>
void runThread(void (*kernel)(Parameters...), void **arguments, std::index_sequence<At...>) {
  kernel(*static_cast<Parameters *>(arguments[At])...);
}

template <class... Parameters>
void emulate([[maybe_unused]] const void *kernel, [[maybe_unused]] void **arguments) {
#ifndef LOOPLIFT_DEVICE_CUDA_H
  runThread(reinterpret_cast<void (*)(Parameters...)>(const_cast<void *>(kernel)), arguments,
            std::index_sequence_for<Parameters...>());
#endif
}
} // namespace detail

template <std::size_t Rank, std::size_t Flat>
void Array::reads(const Box<Rank> &box, const Strides<Flat> &steps,
                  detail::Given<Offsets<Rank>> offsets) {
  touchCells(Read, box.ranges, Rank, steps.values, reinterpret_cast<const int *>(offsets.begin()),
             offsets.size());
}

template <std::size_t Rank, std::size_t Flat>
void Array::writes(const Box<Rank> &box, const Strides<Flat> &steps,
                   detail::Given<Offsets<Rank>> offsets) {
  touchCells(Write, box.ranges, Rank, steps.values, reinterpret_cast<const int *>(offsets.begin()),
             offsets.size());
}

template <std::size_t Rank, std::size_t Flat>
void Array::overwrites(const Box<Rank> &box, const Strides<Flat> &steps,
                       detail::Given<Offsets<Rank>> offsets) {
  touchCells(Overwrite, box.ranges, Rank, steps.values,
             reinterpret_cast<const int *>(offsets.begin()), offsets.size());
}

inline void Array::visit(Use use, std::initializer_list<std::int64_t> indices, std::int64_t byte,
                         int size) {
  const Range bytes{byte, byte + size - 1};
  Range &seen = flatVisits[(use & Write) != 0 ? 1 : 0];
  if (indices.size() != 0)
    visitRow(use, indices, bytes);
  else if (seen.empty())
    seen = bytes;
  else if (bytes.first < seen.first || bytes.last > seen.last)
    seen = {bytes.first < seen.first ? bytes.first : seen.first,
            bytes.last > seen.last ? bytes.last : seen.last};
}

template <class T> [[gnu::always_inline]] inline Cells<T> Array::base() const {
  cellType = detail::cellTypeOf<T>;
  return detail::makeCells<T>(origin, allocationBegin, allocationEnd);
}

[[gnu::always_inline]] inline void Launch::ensureCurrent(const void *address, std::size_t size) {
  const auto begin = reinterpret_cast<Address>(address);
  if ((begin < currentBegin || begin + size > currentEnd) &&
      __atomic_load_n(&looplift_resident, __ATOMIC_ACQUIRE) != 0)
    makeCurrent(address, size);
}

inline Address Launch::follow(const void *entry) {
  Address pointer = 0;
  if (mayLook(entry, sizeof pointer))
    __builtin_memcpy(&pointer, entry, sizeof pointer);
  return pointer;
}

template <class T> T Launch::look(const void *address) {
  if (!mayLook(address, sizeof(T)))
    return T{};
  ensureCurrent(address, sizeof(T));
  T value;
  __builtin_memcpy(&value, address, sizeof(T));
  return value;
}

template <class T> Range Launch::lookOver(const void *address, std::int64_t count) {
  const std::size_t size = count * sizeof(T);
  if (!mayLook(address, size))
    return {};
  ensureCurrent(address, size);
  Range values{INT64_MAX, INT64_MIN};
  for (std::size_t byte = 0; byte < size; byte += sizeof(T)) {
    T value;
    __builtin_memcpy(&value, static_cast<const char *>(address) + byte, sizeof(T));
    values.first = least(values.first, static_cast<std::int64_t>(value));
    values.last = greatest(values.last, static_cast<std::int64_t>(value));
  }
  return values;
}

template <class Inspector, class... Slots>
void Launch::inspect(std::initializer_list<std::int64_t> key, Inspector inspector,
                     Slots &...slots) {
  [[maybe_unused]] int at = 0;
  if (beginInspection(key)) {
    const bool holds = inspector() && footprintsHold;
    inspected(0) = holds ? 1 : 0;
    ((inspected(++at) = slots), ...);
  } else {
    ((slots = inspected(++at)), ...);
  }
  requireForFootprints(neverZero(inspected(0)), unmet::bounds);
}

template <class T> T Launch::read(const void *address) {
  note(address, sizeof(T), false);
  return look<T>(address);
}

template <class T> T Launch::peek(const void *address) {
  return isReadable(address, sizeof(T)) ? read<T>(address) : T{};
}

template <class R> Results<R> Launch::results(std::int64_t blocks, Fetching fetching) {
  const R identity{};
  const ResultMemory memory = allocateResults(blocks, &identity, sizeof(R), fetching);
  return {static_cast<R *>(memory.partials), memory.arrivals, static_cast<R *>(memory.total)};
}

template <class R> R Launch::fetch(const Results<R> &from) {
  R value{};
  awaitResults(&value, from.total, sizeof(R));
  return value;
}

template <class T> Cells<T> Launch::scratch(std::int64_t count) {
  char *memory = allocate(count, sizeof(T));
  return detail::makeCells<T>(memory, memory,
                              memory != nullptr ? memory + count * sizeof(T) : nullptr);
}

template <class... Parameters, class... Arguments>
void Launch::run(void (*kernel)(Parameters...), const Grid &grid, const Arguments &...arguments) {
  start<Parameters...>(&Launch::enqueue, kernel, grid, arguments...);
}

template <class... Parameters, class... Arguments>
void Launch::givePipelineArguments(void (*kernel)(Parameters...), const Arguments &...arguments) {
  start<Parameters...>(&Launch::keepPipelineArguments, kernel, {}, arguments...);
}

template <class... Parameters>
void Launch::start(void (Launch::*take)(const KernelCall &), void (*kernel)(Parameters...),
                   const Grid &grid, detail::Given<Parameters>... parameters) {
  static_assert((sizeof(Parameters) + ... + 0) <= 32764, "a kernel's parameters are too large");
  static constexpr unsigned sizes[] = {sizeof(Parameters)..., 0};
  void *addresses[] = {&parameters..., nullptr};
  (this->*take)({reinterpret_cast<const void *>(kernel), grid, addresses, sizes,
                 sizeof...(Parameters), detail::emulate<Parameters...>, overlaps});
}

} // namespace looplift

#endif
