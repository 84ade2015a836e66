#include "looplift/launch/draws.h"

#include "backend/backend.h"
#include "launch/reasons.h"
#include "looplift/device/skip_ahead.h"
#include "observe/statistics.h"
#include "support/settings.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace looplift {
namespace {

/// `random` adds the words that lie so far back. The first word of its state tells which lags, and
/// where in the ring of the others the nearer word is.
struct Lags {
  std::uint32_t far;
  std::uint32_t near;
};
constexpr std::array<Lags, 5> lagsByKind{{{0, 0}, {7, 3}, {15, 1}, {31, 3}, {63, 1}}};

Lags lagsOf(const std::uint32_t *state) { return lagsByKind[state[0] % lagsByKind.size()]; }

/// Advances the state, and shows `take` the numbers in stretches.
template <class Take> void generate(std::uint32_t *state, std::size_t count, Take take) {
  constexpr std::size_t longestStretch = std::size_t{1} << 17;
  const auto [far, near] = lagsOf(state);
  std::uint32_t *ring = state + 1;
  std::size_t nearer = state[0] / lagsByKind.size();
  std::vector<std::uint32_t> words(far + std::min(count, longestStretch));
  std::rotate_copy(ring, ring + ((nearer + near) % far), ring + far, words.begin());
  for (std::size_t done = 0; done < count;) {
    const std::size_t size = std::min(count - done, longestStretch);
    for (std::size_t at = far; at < far + size; ++at)
      words[at] = words[at - far] + words[at - near];
    std::array<std::uint32_t, lagsByKind.back().far> latest{};
    std::copy_n(&words[size], far, latest.begin());
    for (std::size_t at = far; at < far + size; ++at)
      words[at] /= 2;
    take(&words[far], done, size);
    std::copy_n(latest.begin(), far, words.begin());
    done += size;
  }
  nearer = (nearer + count) % far;
  for (std::size_t at = 0; at < far; ++at)
    ring[(nearer + near + at) % far] = words[at];
  state[0] = (nearer * lagsByKind.size()) + (state[0] % lagsByKind.size());
}

/// The library writes the first word of its state only when it is given another.
template <class Visit> void visitLibraryState(Visit visit) {
  std::array<std::uint32_t, 2> spare{};
  char *state = setstate(reinterpret_cast<char *>(spare.data()));
  std::uint32_t first = 0;
  std::memcpy(&first, state, sizeof first);
  visit(state, (1 + lagsOf(&first).far) * sizeof first);
  setstate(state);
}

/// Whether neither the program nor another library has taken their place.
template <class... Functions> bool areGlibcs(Functions *...functions) {
  const auto homeOf = [](auto *function) {
    Dl_info info{};
    return dladdr(reinterpret_cast<void *>(function), &info) != 0 ? info.dli_fbase : nullptr;
  };
  const void *glibc = homeOf(gnu_get_libc_version);
  return glibc != nullptr && ((homeOf(functions) == glibc) && ...);
}

bool generatesAsLibrary() {
  std::array<std::uint32_t, 32> theirs{};
  random_data data{};
  initstate_r(1, reinterpret_cast<char *>(theirs.data()), sizeof theirs, &data);
  auto ours = theirs;
  bool agrees = lagsOf(ours.data()).far + 1 == ours.size();
  if (agrees)
    generate(ours.data(), 100, [&](const std::uint32_t *numbers, std::size_t, std::size_t size) {
      for (std::size_t at = 0; at < size; ++at) {
        std::int32_t number = 0;
        random_r(&data, &number);
        agrees = agrees && static_cast<std::uint32_t>(number) == numbers[at];
      }
    });
  return agrees;
}

bool drawsAlone() { return !std::atomic_ref(settings.threaded).load(std::memory_order_relaxed); }

constexpr std::uint64_t factor48 = 0x5DEECE66D;
constexpr std::uint64_t addend48 = 0xB;
constexpr std::uint64_t period48 = std::uint64_t{1} << 48;

/// With the factor and the addend that the library has now, which `lcong48` may have changed.
std::uint64_t nextInLibrary(std::uint64_t state) {
  std::array<unsigned short, 4> parts{};
  std::memcpy(parts.data(), &state, sizeof state);
  nrand48(parts.data());
  std::memcpy(&state, parts.data(), sizeof state);
  return state;
}

} // namespace

Generator::Generator(Launch &launch) {
  static const bool isKnown =
      areGlibcs(rand, random, setstate, initstate_r, random_r) && generatesAsLibrary();
  if (isKnown && drawsAlone())
    visitLibraryState(
        [&](const char *state, std::size_t size) { std::memcpy(words, state, size); });
  launch.require(lagsOf(words).far > 0, reason::otherGenerator);
}

void Generator::send(std::int32_t *to, std::int64_t count) {
  generate(words, count, [&](std::uint32_t *numbers, std::size_t first, std::size_t size) {
    const backend::Piece piece{reinterpret_cast<char *>(numbers),
                               reinterpret_cast<char *>(to + first), size * sizeof *numbers};
    const Transfer transfer(Transfer::ToDevice, "random numbers", piece.size);
    backend::upload({&piece, 1});
  });
}

void Generator::store() const {
  visitLibraryState([&](char *state, std::size_t size) { std::memcpy(state, words, size); });
}

std::uint64_t Rand48::read(Launch &launch) {
  static const bool isKnown = areGlibcs(drand48, lrand48, mrand48, nrand48, lcong48);
  const bool isUsual = isKnown && drawsAlone() && nextInLibrary(0) == addend48 &&
                       nextInLibrary(1) == factor48 + addend48;
  launch.requireForFootprints(isUsual, reason::otherGenerator);
  if (!isUsual)
    return 0;
  // `seed48` would tell it, but overwrites what it told the program. A draw shows it too.
  static const std::uint64_t inverse = skipAhead(1, factor48, 0, period48 - 1, 0);
  const auto next = static_cast<std::uint64_t>(drand48() * period48);
  const Rand48 found{(next - addend48) * inverse % period48};
  found.store();
  return found.state;
}

void Rand48::store() const {
  const auto part = [](std::uint64_t value, int at) {
    return static_cast<unsigned short>(value >> (16 * at));
  };
  std::array parts{part(state, 0),    part(state, 1),    part(state, 2),   part(factor48, 0),
                   part(factor48, 1), part(factor48, 2), part(addend48, 0)};
  lcong48(parts.data());
}

} // namespace looplift
