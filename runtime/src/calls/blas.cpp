// Calls to CBLAS and to Fortran's BLAS. Each becomes a call on matrices by columns, which is all
// that a back end knows: a matrix by rows is the transpose of one by columns.
//   cblas_dgemm(CblasRowMajor, tA, tB, m, n, k, ..., A, lda, B, ldb, ...)
//   dgemm(tB, tA, n, m, k, ..., B, ldb, A, lda, ...)
// looplift/launch/routines.h explains the letters by which parameters go.
#include "calls/call.h"
#include "launch/reasons.h"

#include <cstring>
#include <utility>

namespace looplift {
namespace {

using backend::BlasArgument;
using routines::BlasFamily;
using routines::BlasRoutine;
using routines::Result;

constexpr std::string_view arrayLetters = "xXyYeEfFgG";
constexpr std::string_view optionLetters = "tTuds";
constexpr std::string_view sizeLetters = "mnklh";

bool isAmong(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

bool isWritten(char letter) { return isAmong(letter, "XYEFG"); }
bool isVector(char letter) { return isAmong(letter, "xXyY"); }

/// Fortran's letters, in the order of CBLAS's enumeration, and that one's first value.
struct Option {
  BlasArgument::Kind kind;
  std::string_view letters;
  int first;
};

Option optionOf(char letter) {
  switch (letter) {
  case 'u':
    return {BlasArgument::Triangle, "UL", 121};
  case 'd':
    return {BlasArgument::Diagonal, "NU", 131};
  case 's':
    return {BlasArgument::Side, "LR", 141};
  default:
    return {BlasArgument::Transposition, "NTC", 111};
  }
}

struct BlasSite : CallSite {
  explicit BlasSite(looplift_call &text)
      : CallSite(text), routine(*routines::findBlas(text.name)) {}

  BlasRoutine routine;
  /// Only tuned libraries have these.
  ThreadCount threads{"openblas_get_num_threads", "MKL_Get_Max_Threads",
                      "bli_thread_get_num_threads"};
  /// Netlib's, whose loops are plain ones.
  bool isReference = !threads.isKnown() && findSymbol({"RowMajorStrg"}) != nullptr;
};

struct Value {
  /// An option's letter, a size or an increment.
  std::int64_t integer;
  char *array;
  /// Up to five reals of the routine's type.
  alignas(16) unsigned char scalar[5 * sizeof(double)];
};

/// Of a vector, its length and one.
struct Shape {
  std::int64_t rows;
  std::int64_t columns = 1;
};

class BlasCall {
public:
  explicit BlasCall(BlasSite &site)
      : call(site), site(site), routine(site.routine), family(*routine.family),
        letters(family.parameters), elementSize(routine.realSize * (routine.isComplex ? 2 : 1)) {}

  bool run(Arguments arguments, void *result) {
    if (!read(arguments) || !measure()) {
      call.touchesAnything();
      return call.stay(reason::unusualCall);
    }
    if (routine.storesResult)
      result = call.storesOnHost(arguments.pointer(), elementSize);
    if (!call.mayMove() || !(isUsual() || call.stay(reason::unusualCall)) || !call.weigh(effort()))
      return false;
    call.require(!writesWhatItReads(), reason::overlap);
    std::array<char *, backend::mostBlasArguments> copies{};
    for (std::size_t at = 0; at < letters.size(); ++at)
      if (conjugatesVectors && isVector(letters[at]) && !isWritten(letters[at]))
        copies[at] = call.scratch(shapeOf(letters[at]).rows * elementSize);
    if (!call.bind())
      return false;
    alignas(16) std::array<char, 2 * sizeof(double)> answer{};
    runOnDevice(copies, answer.data());
    const std::size_t size = convert(answer.data());
    call.finish(size);
    std::copy_n(answer.data(), size, static_cast<char *>(result));
    return true;
  }

private:
  [[nodiscard]] bool has(char letter) const { return isAmong(letter, letters); }
  Value &valueOf(std::string_view either) { return values[letters.find_first_of(either)]; }
  std::int64_t &of(char letter) { return values[letters.find(letter)].integer; }
  [[nodiscard]] std::int64_t of(char letter) const { return values[letters.find(letter)].integer; }
  [[nodiscard]] bool hasStride(std::size_t array) const {
    return array + 1 < letters.size() && letters[array + 1] == 'i';
  }
  [[nodiscard]] bool isHermitian() const { return family.name.starts_with('h'); }

  void load(void *to, const char *from, std::size_t size) const {
    looplift_read_for(site.cause.c_str(), from, size);
    std::memcpy(to, from, size);
  }

  template <class Integer> std::int64_t loadInteger(const char *from) const {
    Integer value = 0;
    load(&value, from, sizeof value);
    return value;
  }

  std::int64_t readInteger(Arguments &arguments) const {
    const char type = arguments.nextType();
    if (!routine.isFortran)
      return arguments.integer();
    return type == 'L' ? loadInteger<std::int64_t>(arguments.pointer())
                       : loadInteger<std::int32_t>(arguments.pointer());
  }

  /// Zero if it is none of its values.
  unsigned char readOption(Arguments &arguments, const Option &option) const {
    constexpr int lowerCaseBit = 0x20;
    const std::size_t index =
        routine.isFortran
            ? option.letters.find(loadInteger<char>(arguments.pointer()) & ~lowerCaseBit)
            : arguments.integer() - option.first;
    return index < option.letters.size() ? option.letters[index] : '\0';
  }

  void readScalar(Arguments &arguments, char letter, Value &value) const {
    const int size =
        isAmong(letter, "ab") ? elementSize : routine.realSize * (letter == 'p' ? 5 : 1);
    std::ranges::fill(value.scalar, 0);
    if (!isAmong(arguments.nextType(), "fd")) {
      load(value.scalar, arguments.pointer(), size);
    } else if (const double real = arguments.real(); routine.realSize == sizeof real) {
      std::memcpy(value.scalar, &real, sizeof real);
    } else {
      const auto single = static_cast<float>(real);
      std::memcpy(value.scalar, &single, sizeof single);
    }
  }

  /// False if the library would reject an option or a size.
  bool read(Arguments &arguments) {
    constexpr int byRows = 101;
    constexpr int byColumns = 102;
    const std::int64_t layout = routine.takesLayout() ? arguments.integer() : byColumns;
    bool isValid = layout == byRows || layout == byColumns;
    for (std::size_t at = 0; at < letters.size(); ++at) {
      const char letter = letters[at];
      Value &value = values[at];
      if (isAmong(letter, arrayLetters)) {
        value.array = arguments.pointer();
      } else if (isAmong(letter, optionLetters)) {
        value.integer = readOption(arguments, optionOf(letter));
        value.integer = value.integer == 'C' && !routine.isComplex ? 'T' : value.integer;
        isValid = isValid && value.integer != 0;
      } else if (letter == 'i' || isAmong(letter, sizeLetters)) {
        value.integer = readInteger(arguments);
        const bool mayBeNegative = letter == 'i' || family.level() == 1;
        isValid = isValid && value.integer <= INT32_MAX &&
                  value.integer >= (mayBeNegative ? -INT32_MAX : 0);
      } else {
        readScalar(arguments, letter, value);
      }
    }
    if (isValid && isRankUpdate() && of('t') != 'N')
      isValid = of('t') == (isHermitian() ? 'C' : 'T');
    if (isValid && layout == byRows)
      transposeAll();
    return isValid;
  }

  [[nodiscard]] bool isRankUpdate() const { return family.level() == 3 && !has('m'); }

  void flip(char option) {
    const std::string_view both = optionOf(option).letters;
    if (has(option))
      of(option) = static_cast<unsigned char>(both[of(option) == both[0] ? 1 : 0]);
  }

  /// With their strides.
  void swapArrays(std::string_view first, std::string_view second) {
    std::swap_ranges(&valueOf(first), &valueOf(first) + 2, &valueOf(second));
  }

  void conjugateScalar(char letter) {
    constexpr unsigned char signBit = 0x80;
    if (has(letter))
      values[letters.find(letter)].scalar[elementSize - 1] ^= signBit;
  }

  void transposeAll() {
    flip('u');
    flip('s');
    if (has('m'))
      std::swap(of('m'), of('n'));
    if (has('l'))
      std::swap(of('l'), of('h'));
    if (has('T')) {
      std::swap(of('t'), of('T'));
      swapArrays("e", "f");
    } else if (isRankUpdate()) {
      const unsigned char transposed = isHermitian() ? 'C' : 'T';
      of('t') = of('t') != 'N' ? 'N' : transposed;
      if (isHermitian())
        conjugateScalar('a');
    } else if (family.level() == 2) {
      // No routine conjugates a matrix without transposing it, so all the rest is conjugated.
      const bool conjugatesMatrix = isHermitian() || (has('t') && of('t') == 'C');
      conjugatesVectors = conjugatesMatrix || family.name == "gerc";
      if (conjugatesMatrix) {
        conjugateScalar('a');
        conjugateScalar('b');
      }
      if (has('m') && has('E'))
        swapArrays("x", "y");
      flip('t');
    }
  }

  [[nodiscard]] Shape shapeOf(char array) const {
    const std::int64_t n = std::max<std::int64_t>(of('n'), 0);
    const std::int64_t m = has('m') ? of('m') : n;
    if (isVector(array)) {
      const bool isLikeColumn = isAmong(array, "xX") == (!has('t') || of('t') != 'N');
      return {isLikeColumn ? m : n};
    }
    if (family.level() == 2) {
      if (!hasStride(letters.find(array)))
        return {n * (n + 1) / 2};
      return {has('l') ? of('l') + of('h') + 1 : (has('k') ? of('k') + 1 : m), n};
    }
    if (has('s'))
      return array != 'e' ? Shape{m, n} : (of('s') == 'L' ? Shape{m, m} : Shape{n, n});
    if (array == 'G')
      return {m, n};
    if (array == 'f' && has('T'))
      return of('T') == 'N' ? Shape{of('k'), n} : Shape{n, of('k')};
    return of('t') == 'N' ? Shape{m, of('k')} : Shape{of('k'), m};
  }

  [[nodiscard]] bool isZero(std::string_view either) const {
    const std::size_t at = letters.find_first_of(either);
    if (at == std::string_view::npos)
      return false;
    // By its bits, since a comparison may trap.
    for (int byte = 0; byte < elementSize; ++byte)
      if ((values[at].scalar[byte] & ((byte + 1) % routine.realSize == 0 ? 0x7F : 0xFF)) != 0)
        return false;
    return true;
  }

  [[nodiscard]] bool hasEmptySize() const {
    return std::ranges::any_of(family.sizes, [&](char size) { return of(size) <= 0; });
  }

  [[nodiscard]] Region regionOf(std::size_t at) const {
    const char letter = letters[at];
    const auto [rows, columns] = shapeOf(letter);
    const std::size_t runs = isVector(letter) ? rows : columns;
    const std::size_t width = (isVector(letter) ? 1 : rows) * elementSize;
    const std::size_t stride = hasStride(at) ? std::abs(values[at + 1].integer) * elementSize : 0;
    const std::size_t size = rows * columns > 0 ? ((runs - 1) * stride) + width : 0;
    const bool hasGaps = runs > 1 && stride > width;
    const bool replacesAll =
        !hasGaps && !hasEmptySize() && (family.name == "copy" || (isZero("b") && !isRankUpdate()));
    constexpr std::array names{"x", "y", "A", "B", "C"};
    // Some of the host's libraries multiply by a beta of zero.
    return {.name = names[arrayLetters.find(letter) / 2],
            .hull = Span::of(values[at].array, size),
            .use = !isWritten(letter) ? Read : (replacesAll ? Overwrite : Write),
            .useOnHost = isWritten(letter) ? Write : Read,
            .alignment = elementSize,
            .width = width,
            .stride = hasGaps ? stride : 0};
  }

  /// False if the library would reject a stride.
  bool measure() {
    for (std::size_t at = 0; at < letters.size(); ++at) {
      if (!isAmong(letters[at], arrayLetters))
        continue;
      const std::int64_t stride = hasStride(at) ? values[at + 1].integer : INT64_MAX;
      if (isVector(letters[at]) ? stride == 0 && family.level() > 1
                                : stride < std::max<std::int64_t>(shapeOf(letters[at]).rows, 1))
        return false;
      call.touches(regions[regionCount++] = regionOf(at));
    }
    return true;
  }

  /// Libraries differ on the rest: whether an alpha of zero hides a NaN, for one.
  [[nodiscard]] bool isUsual() const {
    for (std::size_t at = 0; at < letters.size(); ++at)
      if (isVector(letters[at])) {
        const std::int64_t increment = values[at + 1].integer;
        if (increment == 0 ? family.name != "copy" || isWritten(letters[at])
                           : increment < 0 && !family.hasAny("yYeE"))
          return false;
      }
    const auto fits = [&](const Region &region) {
      return region.hull.begin != 0 && region.hull.begin % elementSize == 0 &&
             region.hull.size() / elementSize <= INT32_MAX;
    };
    return !hasEmptySize() && !isZero("ar") &&
           std::ranges::all_of(std::span(regions).first(regionCount), fits);
  }

  [[nodiscard]] bool writesWhatItReads() const {
    for (const Region &written : std::span(regions).first(regionCount))
      for (const Region &other : std::span(regions).first(regionCount))
        if (written.use != Read && &other != &written && written.hull.overlaps(other.hull) &&
            written.bytes().overlaps(other.bytes()))
          return true;
    return false;
  }

  [[nodiscard]] Effort effort() const {
    constexpr double cacheLine = 64;
    Effort effort{backend::Library::Blas, routine.realSize, 1, 0, 0};
    for (const char size : family.sizes)
      effort.size *= static_cast<double>(of(size));
    for (const Region &region : std::span(regions).first(regionCount)) {
      const double share =
          region.stride == 0 ? 1 : (static_cast<double>(region.width) + cacheLine) / region.stride;
      effort.bytes += static_cast<double>(region.hull.size()) * std::min(share, 1.0);
    }
    double products = effort.size;
    if (family.level() == 2 && family.hasAny("kl"))
      products = static_cast<double>(shapeOf('e').rows * of('n'));
    if (has('s'))
      products *= static_cast<double>(shapeOf('e').rows);
    const bool isHalf = has('d') || (isRankUpdate() && !has('f'));
    effort.flops = products * (isHalf ? 1 : 2) * (routine.isComplex ? 4 : 1);
    effort.hostSpeed = site.isReference ? 0.25 : 1;
    if (family.level() == 3 && site.threads.isKnown()) {
      effort.hostSpeed = 3;
      effort.hostThreads = site.threads.now();
    }
    // A triangular solve goes by rows if it is packed or banded, and otherwise by blocks.
    if (has('d') && family.name[2] == 's')
      effort.steps += static_cast<double>(has('s') ? shapeOf('e').rows : of('n')) /
                      (family.name[1] == 'r' ? 32 : 2);
    effort.steps += conjugatesVectors ? 4 : 0;
    effort.waits = family.result != Result::None;
    return effort;
  }

  static BlasArgument integer(std::int64_t value) { return {BlasArgument::Integer, value}; }
  static BlasArgument pointer(const void *address) {
    return {BlasArgument::Pointer, reinterpret_cast<std::int64_t>(address)};
  }

  void conjugate(std::int64_t length, char *vector, std::int64_t increment) const {
    static constexpr std::array scal{*routines::findBlas("sscal_"), *routines::findBlas("dscal_")};
    static constexpr float single = -1;
    static constexpr double wide = -1;
    const bool isSingle = routine.realSize == sizeof(float);
    backend::runBlas(scal[isSingle ? 0 : 1],
                     std::array{integer(length), isSingle ? pointer(&single) : pointer(&wide),
                                pointer(vector + routine.realSize),
                                integer(2 * std::abs(increment))},
                     nullptr);
  }

  /// Makes a vector's value its conjugate, in `copy` if there is one.
  void conjugate(std::size_t at, char *copy) {
    static constexpr std::array copier{*routines::findBlas("ccopy_"),
                                       *routines::findBlas("zcopy_")};
    const std::int64_t length = shapeOf(letters[at]).rows;
    std::int64_t &increment = values[at + 1].integer;
    if (copy != nullptr) {
      backend::runBlas(copier[routine.realSize == sizeof(float) ? 0 : 1],
                       std::array{integer(length), pointer(values[at].array), integer(increment),
                                  pointer(copy), integer(1)},
                       nullptr);
      values[at].array = copy;
      increment = 1;
    }
    conjugate(length, values[at].array, increment);
  }

  void runOnDevice(std::span<char *const> copies, void *answer) {
    std::array<BlasArgument, backend::mostBlasArguments> arguments{};
    for (std::size_t at = 0; at < letters.size(); ++at) {
      const char letter = letters[at];
      Value &value = values[at];
      if (isAmong(letter, arrayLetters)) {
        value.array = call.onDevice(value.array);
        if (conjugatesVectors && isVector(letter))
          conjugate(at, copies[at]);
        arguments[at] = pointer(value.array);
      } else if (isAmong(letter, optionLetters)) {
        arguments[at] = {optionOf(letter).kind, value.integer};
      } else {
        const bool isInteger = letter == 'i' || isAmong(letter, sizeLetters);
        arguments[at] = isInteger ? integer(value.integer) : pointer(value.scalar);
      }
    }
    backend::runBlas(routine, std::span(arguments).first(letters.size()), answer);
    if (conjugatesVectors && family.hasAny("XY"))
      conjugate(letters.find_first_of("XY"), nullptr);
  }

  /// To what the caller expects. Returns its size.
  std::size_t convert(char *answer) const {
    if (family.result == Result::None)
      return 0;
    if (family.result != Result::Index)
      return family.result == Result::Element ? elementSize : routine.realSize;
    std::int32_t fromOne = 0;
    std::memcpy(&fromOne, answer, sizeof fromOne);
    const std::int64_t index = routine.isFortran ? fromOne : fromOne - 1;
    std::memcpy(answer, &index, sizeof index);
    return site.text.types[0] == 'l' ? sizeof index : sizeof fromOne;
  }

  Call call;
  const BlasSite &site;
  const BlasRoutine &routine;
  const BlasFamily &family;
  std::string_view letters;
  int elementSize;
  std::array<Value, backend::mostBlasArguments> values;
  std::array<Region, 3> regions;
  std::size_t regionCount = 0;
  bool conjugatesVectors = false;
};

} // namespace
} // namespace looplift

// NOLINTNEXTLINE(modernize-avoid-variadic-functions)
int looplift_offer_blas(looplift_call *call, void *result, ...) {
  using namespace looplift;
  if (Entry::isInside())
    return 0;
  std::va_list list;
  va_start(list, result);
  const bool isDone = BlasCall(siteOf<BlasSite>(*call)).run({*call, list}, result);
  va_end(list);
  return isDone ? 1 : 0;
}
