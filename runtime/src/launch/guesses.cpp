#include "launch/guesses.h"

#include "support/blocks.h"
#include "support/probe.h"

namespace looplift {
namespace {

constexpr std::size_t maxGuessedRoots = 32;
/// An array's mirror may end so much short of its block, which is rounded up.
constexpr Address blockSpare = 32;
constexpr Address mappedBlock = 128 << 10;
constexpr std::int64_t furthestMiss = std::int64_t{1} << 46;

bool covers(Range outer, Range inner) {
  return inner.empty() || (outer.first <= inner.first && inner.last <= outer.last);
}

Span spanFrom(Address pointer, Range bytes) {
  return bytes.empty() ? Span{pointer, pointer}
                       : Span{pointer + bytes.first, pointer + bytes.last + 1};
}

Range bytesFrom(Address pointer, Span span) {
  return span.empty() ? Range()
                      : Range(static_cast<std::int64_t>(span.begin - pointer),
                              static_cast<std::int64_t>(span.end - pointer) - 1);
}

Range rangeOf(const Touch &touch, int level, int rank) {
  return level < rank ? touch.indices(level) : touch.bytes();
}

std::vector<Touch> guessedTouchesOf(const Operand &operand) {
  std::vector<Touch> touches;
  operand.guessed.appendTo(touches, operand.request.rank);
  return touches;
}

/// The object that a pointer seems to lead into: its block, or as much as a mirror holds of it.
Range objectAt(Address pointer, Range needed) {
  Span mirrored;
  instance<Coherence>().mirrors.forEachOverlapping(
      {pointer, pointer + blockSpare}, [&](const auto &mirror) {
        const auto spans = mirror->layout.bytes.spansAfter(pointer);
        if (!spans.empty() && spans[0].begin < pointer + blockSpare)
          mirrored = hullOf(mirrored, spans[0]);
      });
  const Span block = likelyBlockAt(pointer);
  if (block.empty())
    return bytesFrom(pointer, mirrored);
  const Range held = bytesFrom(pointer, mirrored & block);
  const Address spare = blockSpare + (block.size() < mappedBlock ? 0 : pageSize);
  return !held.empty() && covers(held, needed) && mirrored.end + spare >= block.end
             ? held
             : bytesFrom(pointer, block);
}

Range guessFlat(Address root, Range needed, Range last, double allowance) {
  const Range known = hull(needed, last);
  const auto slack = static_cast<std::int64_t>(std::min<double>(
      std::max(static_cast<double>(hull(known, 0).size()), allowance), furthestMiss));
  if (const Range object = objectAt(root, needed); !object.empty() && covers(object, needed))
    return hull(known, overlap(object, hull(known, 0) + Range(-slack, slack)));
  if (known.empty())
    return known;
  // To double it each time keeps the tries few.
  const std::int64_t more = known.first >= 0 ? known.last + 1 : known.size();
  const Range wanted{known.first >= 0 ? 0 : known.first - more, known.last + more};
  return bytesFrom(root, readableRound(spanFrom(root, known), spanFrom(root, wanted) & userMemory));
}

Address entryOf(Address table, const Table &hop, std::int64_t index) {
  Address pointer = 0;
  const Address entry = table + (static_cast<Address>(index) * hop.stride) + hop.offset;
  return copyIfReadable({entry, entry + sizeof pointer}, &pointer) ? pointer : 0;
}

/// Goes down through one entry of each table, and takes all rows to be like that one.
void guessTables(const Operand &operand, Guess &guess, double allowance) {
  const Request &request = operand.request;
  Address pointer = request.root;
  Address next = 0;
  for (int level = 0; level <= request.rank; ++level) {
    const bool isRow = level == request.rank;
    const Range needed = guess.needed[level];
    Range object = isRow ? objectAt(pointer, needed) : bytesFrom(pointer, likelyBlockAt(pointer));
    // Rows that are cut from one block end where the next begins.
    if (const Range between = bytesFrom(pointer, {pointer, next});
        !between.empty() && static_cast<double>(between.size()) < allowance)
      object = object.empty() ? between : overlap(object, between);
    if (isRow) {
      guess.window[level] = hull(guess.window[level], hull(needed, atLeast(object, 0)));
      return;
    }
    const Table &hop = request.tables[level];
    Range entries{0, (object.size() / hop.stride) - 1};
    entries.last -= entryOf(pointer, hop, entries.last) == 0 ? 1 : 0;
    guess.window[level] = hull(guess.window[level], hull(needed, entries));
    const Range given = guessedTouchesOf(operand).front().indices(level);
    const std::int64_t index =
        detail::isBounded(given) ? given.first : (needed.empty() ? 0 : needed.first);
    next = entryOf(pointer, hop, index + 1);
    pointer = entryOf(pointer, hop, index);
  }
}

void improve(const Operand &operand, Guess &guess, double allowance) {
  if (guess.isTight)
    guess.window = guess.needed;
  else if (operand.request.rank == 0)
    guess.window[0] = guessFlat(guess.root, guess.needed[0], guess.window[0], allowance);
  else
    guessTables(operand, guess, allowance);
}

Guess &guessFor(const Operand &operand, double allowance) {
  const Request &request = operand.request;
  std::vector<Guess> &known = operand.state->guesses;
  if (const auto found = std::ranges::find(known, request.root, &Guess::root); found != known.end())
    return *found;
  if (known.size() == maxGuessedRoots)
    known.erase(known.begin());
  Guess &guess = known.emplace_back(Guess{request.root});
  // Threads test the array's other cells too.
  for (const Touch &touch : request.allTouches())
    for (int level = 0; level <= request.rank && touch.certain(); ++level)
      guess.needed[level] = hull(guess.needed[level], rangeOf(touch, level, request.rank));
  improve(operand, guess, allowance);
  return guess;
}

bool guessesStores(const Operand &operand) {
  return std::ranges::any_of(guessedTouchesOf(operand), &Touch::writes);
}

bool isFlatGuess(const Operand &operand) {
  return operand.guess != nullptr && operand.request.rank == 0;
}

Span coreOf(const Operand &operand) {
  return spanFrom(operand.guess->root, operand.guess->needed[0]);
}

/// The bytes that a flat array's guess must keep out of. Another guess counts from where it is
/// needed, and `toItsEnd` or no further than that.
ByteSet bytesInTheWay(const Operand &operand, const Arrays &arrays,
                      std::span<const HostValue> values, bool toItsEnd) {
  const bool writes = guessesStores(operand);
  ByteSet taken;
  for (const auto &[bytes, stored] : values)
    if (stored || writes)
      taken |= bytes;
  for (const Operand *other : arrays.distinct()) {
    const Footprint &footprint = other->footprint();
    if (other == &operand)
      continue;
    if (!isFlatGuess(*other) || (!writes && !guessesStores(*other))) {
      taken |= writes ? footprint.all : footprint.written;
      taken |= writes ? footprint.tables : ByteSet();
      continue;
    }
    const Span core = coreOf(*other);
    const Span window = spanFrom(other->guess->root, other->guess->window[0]);
    taken |= Span{core.begin, std::max({core.begin + 1, core.end, toItsEnd ? window.end : 0})};
  }
  return taken;
}

} // namespace

void Guesses::gather(const Arrays &arrays) {
  for (const auto &operand : arrays.all())
    if (!operand->guessed.empty())
      guessing.push_back(operand.get());
}

bool Guesses::anyStores() const {
  return std::ranges::any_of(guessing, [](const Operand *each) { return guessesStores(*each); });
}

bool Guesses::areFlat() const {
  return std::ranges::all_of(guessing, [](const Operand *each) { return each->request.rank == 0; });
}

void Guesses::apply(double bytes) {
  allowance = bytes;
  for (Operand *operand : guessing) {
    operand->guess = &guessFor(*operand, allowance);
    const int rank = operand->request.rank;
    const std::vector<Touch> touches = guessedTouchesOf(*operand);
    for (int level = 0; level <= rank; ++level) {
      const bool isKnown = std::ranges::all_of(touches, [&](const Touch &touch) {
        return detail::isBounded(rangeOf(touch, level, rank));
      });
      operand->window[level] = isKnown ? anything() : operand->guess->window[level];
    }
    for (const Touch &touch : touches) {
      Reach box;
      for (int level = 0; level <= rank; ++level)
        box[level] = overlap(rangeOf(touch, level, rank), operand->window[level]);
      operand->request.touches.add(touch.writes() ? Write : Read, Possible,
                                   std::span(box).first(rank), box[rank]);
    }
  }
}

bool Guesses::present() {
  if (missed == nullptr) {
    missed = reinterpret_cast<int *>(backend::allocateShared(sizeof *missed));
    if (missed == nullptr)
      return false;
    *missed = 0;
  }
  std::size_t count = 0;
  for (const Operand *operand : guessing)
    count += operand->request.rank + 1;
  if (count > roomForMisses) {
    misses = instance<Coherence>().allocate(static_cast<double>(count * sizeof(Misses)));
    roomForMisses = misses ? count : 0;
    if (!misses)
      return false;
    backend::zero(misses.get(), count * sizeof(Misses));
  }
  auto *next = reinterpret_cast<Misses *>(misses.get());
  for (Operand *operand : guessing) {
    const int rank = operand->request.rank;
    operand->misses = std::exchange(next, next + rank + 1);
    operand->missed = missed;
    // What cannot be read has no place on the device.
    if (const Span held = operand->placed().footprint.all.hull(); rank == 0 || held.empty())
      operand->window[rank] =
          overlap(operand->window[rank], bytesFrom(operand->request.root, held));
  }
  return true;
}

bool Guesses::keepClear(const Arrays &arrays, std::span<const HostValue> values) {
  bool changed = false;
  // What lies between two guesses goes to the lower.
  for (const bool below : {false, true})
    for (Operand *operand : guessing) {
      Guess &guess = *operand->guess;
      if (!isFlatGuess(*operand) || guess.window[0].empty())
        continue;
      const ByteSet taken = bytesInTheWay(*operand, arrays, values, below);
      const Span core = coreOf(*operand);
      const Span wide = spanFrom(guess.root, guess.window[0]);
      Span clear = wide;
      if (const auto spans = taken.spansAfter(core.end); !below && !spans.empty())
        clear.end = std::min(wide.end, std::max(core.end, spans.front().begin));
      if (const auto spans = taken.spansBefore(core.begin); below && !spans.empty())
        clear.begin = std::max(wide.begin, std::min(core.begin, spans.back().end));
      guess.window[0] = bytesFrom(guess.root, clear);
      changed = changed || clear != wide;
    }
  return changed;
}

bool Guesses::tighten(bool behindTables) {
  bool changed = false;
  for (Operand *operand : guessing)
    if (Guess &guess = *operand->guess; !guess.isTight && isFlatGuess(*operand) != behindTables) {
      guess.isTight = changed = true;
      guess.window = guess.needed;
    }
  return changed;
}

bool Guesses::narrow(const Arrays &arrays, std::span<const HostValue> values) {
  return tighten(true) || keepClear(arrays, values) || tighten(false);
}

bool Guesses::widen() {
  std::vector<Misses> seen(roomForMisses);
  const std::size_t size = seen.size() * sizeof(Misses);
  const backend::Piece piece{reinterpret_cast<char *>(seen.data()), misses.get(), size};
  backend::download({&piece, 1});
  instance<Statistics>().bytesToHost += size;
  backend::zero(misses.get(), size);
  *missed = 0;
  bool isBetter = false;
  for (auto next = seen.begin(); Operand *operand : guessing) {
    Guess &guess = *operand->guess;
    bool isOutside = false;
    for (int level = 0; level <= operand->request.rank; ++level, ++next) {
      if (next->aboveBottom == 0)
        continue;
      const Range outside{Misses::end - next->belowTop, next->aboveBottom - Misses::end};
      if (!covers({-furthestMiss, furthestMiss}, outside))
        return false;
      isOutside = isOutside || !covers(guess.window[level], outside);
      guess.needed[level] = hull(guess.needed[level], outside);
    }
    if (isOutside)
      improve(*operand, guess, allowance);
    isBetter = isBetter || isOutside;
  }
  return isBetter;
}

void Guesses::forget() {
  for (Operand *operand : guessing) {
    std::erase_if(operand->state->guesses,
                  [&](const Guess &guess) { return guess.root == operand->request.root; });
    operand->guess = nullptr;
  }
}

} // namespace looplift
