#include "launch/check.h"

#include "looplift/site.h"
#include "observe/host_runs.h"
#include "support/entry.h"
#include "support/message.h"

#include <cmath>
#include <cstring>
#include <set>
#include <utility>

namespace looplift {
namespace {

/// Under fast math, and where later nests may use a sum that was reordered.
constexpr double looseTolerance = 1e-3;
/// A value far below its array's largest may be a difference of large ones, and has their error.
constexpr double leastRelativeSize = 0.01;

struct Tolerance {
  double relative;
  /// Smaller values are allowed the error of this one.
  double floor;
};

struct KeptArray {
  const char *name;
  Request request;
  CellType type;
  std::size_t cellSize;
  ByteSet written;
  /// Bytes that are only Possible, or that another thread may store. One of these that the kernel
  /// left alone says nothing.
  ByteSet doubtful;
  /// The written bytes, one span after another.
  std::vector<char> device = {};
  std::vector<char> before = {};
};

struct KeptSite {
  Site *site;
  double tolerance;
  std::vector<KeptArray> arrays = {};
  std::vector<ExpectedScalar> scalars = {};
  /// What looplift_site_depth was in front of its text, and the kept site round that.
  int token = 0;
  KeptSite *outer = nullptr;
};

thread_local KeptSite *innermostKept = nullptr;

/// The sites whose rounding has been remarked on.
struct Remarked : std::set<const Site *> {};

/// Zeros of both signs are alike, since fmax may give either.
bool isClose(double a, double b, Tolerance tolerance) {
  const double size = std::max({std::abs(a), std::abs(b), tolerance.floor});
  return a == b || (std::isnan(a) && std::isnan(b)) ||
         (tolerance.relative > 0 && std::isfinite(size) &&
          std::abs(a - b) <= tolerance.relative * size);
}

template <class T> double largestIn(const ByteSet &cells) {
  double largest = 0;
  for (const Span span : cells.spans())
    for (Address cell = span.begin; cell + sizeof(T) <= span.end; cell += sizeof(T))
      if (const double size = std::abs(valueAt<T>(reinterpret_cast<const char *>(cell)));
          std::isfinite(size))
        largest = std::max(largest, size);
  return largest;
}

double floorOf(const KeptArray &array) {
  const ByteSet cells = array.written - array.doubtful;
  if (array.type == CellType::Float)
    return leastRelativeSize * largestIn<float>(cells);
  return array.type == CellType::Double ? leastRelativeSize * largestIn<double>(cells) : 0;
}

template <class T>
bool agreeAs(const char *a, const char *b, std::size_t size, Tolerance tolerance) {
  for (std::size_t at = 0; at < size; at += sizeof(T))
    if (size % sizeof(T) != 0 || (std::memcmp(a + at, b + at, sizeof(T)) != 0 &&
                                  !isClose(valueAt<T>(a + at), valueAt<T>(b + at), tolerance)))
      return false;
  return true;
}

/// The members of a struct are not known, so its bytes may agree as either kind of number.
bool agree(CellType type, const char *a, const char *b, std::size_t size, Tolerance tolerance) {
  return std::memcmp(a, b, size) == 0 ||
         (type != CellType::Integer &&
          ((type != CellType::Double && agreeAs<float>(a, b, size, tolerance)) ||
           (type != CellType::Float && agreeAs<double>(a, b, size, tolerance))));
}

std::string textOf(CellType type, const char *bytes, std::size_t size) {
  if (type == CellType::Float && size == sizeof(float))
    return formatted("%.9g", valueAt<float>(bytes));
  if (type == CellType::Double && size == sizeof(double))
    return formatted("%.17g", valueAt<double>(bytes));
  std::int64_t bits = 0;
  std::memcpy(&bits, bytes, size);
  const std::size_t spare = 64 - 8 * size;
  return type == CellType::Integer ? formatted("%ld", bits << spare >> spare)
                                   : formatted("0x%0*lx", static_cast<int>(2 * size), bits);
}

std::string subscriptsOf(const KeptArray &array, Address cell) {
  const Layout layout = walk(array.request).value().layout;
  std::string text;
  Address pointer = array.request.root;
  const auto row = std::ranges::find_if(
      layout.rows, [&](const Row &each) { return each.bytes.contains({cell, cell + 1}); });
  if (array.request.rank > 0 && row != layout.rows.end()) {
    pointer = row->pointer;
    const Indices indices = layout.box.indicesOf(row->slot);
    for (int level = 0; level < array.request.rank; ++level)
      text += formatted("[%ld]", indices[level]);
  }
  const auto offset = static_cast<std::int64_t>(cell - pointer);
  if (array.type == CellType::Bytes)
    return text + formatted(" at byte %ld", offset);
  return text + formatted("[%ld]", offset / array.request.unit);
}

std::string differenceIn(const KeptSite &kept, const std::string &name, CellType type,
                         const char *device, const char *host, std::size_t size) {
  return formatted("the %s %s: %s is %s on the device, but %s on the host",
                   kept.site->kind == Site::Enclosing ? "fused nests from" : "nest at",
                   SiteState::of(*kept.site).figures.name.c_str(), name.c_str(),
                   textOf(type, device, size).c_str(), textOf(type, host, size).c_str());
}

void compare(const KeptSite &kept, const ExpectedScalar &scalar, const void *value) {
  const char *host = static_cast<const char *>(value);
  const bool exact = scalar.agreement == Agreement::Exactly && kept.site->tolerance == 0;
  if (agree(scalar.type, scalar.value, host, scalar.size, {exact ? 0 : looseTolerance, 0}))
    return;
  const std::string difference =
      differenceIn(kept, scalar.name, scalar.type, scalar.value, host, scalar.size);
  if (exact)
    die("check failed in " + difference);
  if (instance<Remarked>().insert(kept.site).second)
    say("rounding matters in " + difference + "; --fp=exact rounds as the host does");
}

void compare(const KeptSite &kept, const KeptArray &array) {
  const Tolerance tolerance{kept.tolerance, kept.tolerance > 0 ? floorOf(array) : 0};
  std::size_t position = 0;
  for (const Span span : array.written.spans())
    for (Address cell = span.begin; cell < span.end;) {
      const std::size_t size = std::min(array.cellSize - (cell % array.cellSize), span.end - cell);
      const char *device = &array.device[position];
      const char *host = reinterpret_cast<const char *>(cell);
      const bool untouched = std::memcmp(device, &array.before[position], size) == 0;
      if (!(untouched && array.doubtful.overlaps(Span{cell, cell + size})) &&
          !agree(array.type, device, host, size, tolerance))
        die("check failed in " + differenceIn(kept, array.name + subscriptsOf(array, cell),
                                              array.type, device, host, size));
      cell += size;
      position += size;
    }
}

std::size_t cellSizeOf(const Operand &operand) {
  if (operand.cellType == CellType::Float)
    return sizeof(float);
  return operand.cellType == CellType::Integer ? std::min(operand.unit, 8) : sizeof(double);
}

KeptArray keep(const Operand &operand) {
  const View &view = *operand.view;
  const ByteSet &written = view.footprint.written;
  KeptArray kept{operand.name,        operand.request, operand.cellType,
                 cellSizeOf(operand), written,         view.mirror->snapshotted(written)};
  std::vector<backend::Piece> pieces;
  view.mirror->appendPieces(written, pieces);
  kept.device.resize(written.bytes());
  for (backend::Piece &piece : pieces) {
    char *aside = &kept.device[kept.before.size()];
    kept.before.insert(kept.before.end(), piece.host, piece.host + piece.size);
    piece.host = aside;
  }
  const Transfer transfer(Transfer::ToHost, operand.name, written.bytes());
  backend::download(pieces);
  return kept;
}

} // namespace

void keepForCheck(Site &site, const Arrays &arrays, bool reduces) {
  const bool loose = site.tolerance < 0 || (reduces && site.kind == Site::Enclosing);
  const auto kept =
      std::make_shared<KeptSite>(KeptSite{&site, loose ? looseTolerance : site.tolerance});
  for (const Operand *operand : arrays.distinct())
    if (const ByteSet &written = operand->footprint().written;
        operand->needsMirror && !written.empty()) {
      kept->arrays.push_back(keep(*operand));
      operand->view->mirror->invalidate(written);
    }
  kept->token = looplift_site_depth;
  kept->outer = std::exchange(innermostKept, kept.get());
  beginHostRun(SiteState::of(site).figures, [kept] {
    innermostKept = kept->outer;
    for (const KeptArray &array : kept->arrays)
      compare(*kept, array);
    for (const ExpectedScalar &scalar : kept->scalars)
      if (scalar.place != nullptr)
        compare(*kept, scalar, scalar.place);
  });
}

void expectNothing(const Site &site, const char *array) {
  if (innermostKept == nullptr || innermostKept->site != &site)
    return;
  std::erase_if(innermostKept->arrays,
                [&](const KeptArray &kept) { return std::strcmp(kept.name, array) == 0; });
}

void expect(const Site &site, const ExpectedScalar &scalar) {
  if (innermostKept != nullptr && innermostKept->site == &site)
    innermostKept->scalars.push_back(scalar);
}

} // namespace looplift

void looplift_check_scalar(int token, const char *name, const void *value) {
  using namespace looplift;
  if (innermostKept == nullptr || innermostKept->token != token)
    return;
  const Entry entry;
  for (const ExpectedScalar &scalar : innermostKept->scalars)
    if (scalar.place == nullptr && std::strcmp(scalar.name, name) == 0)
      compare(*innermostKept, scalar, value);
}
