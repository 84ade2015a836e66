#include "memory/route.h"

#include "memory/coherence.h"
#include "observe/statistics.h"
#include "support/entry.h"

#include <bit>

namespace looplift {
namespace {

using backend::Direction;
using backend::Strip;

/// Whether it keeps each byte in one place and in the host's order, for a program's only thread.
bool isPlain(const Mirror &mirror) {
  return mirror.thread == 0 && mirror.layout.doubled.empty() && !mirror.form.isTransposed();
}

/// Adds a cell to the last strip if it can.
void addCell(std::vector<Strip> &strips, const Strip &cell) {
  Strip *const last = strips.empty() ? nullptr : &strips.back();
  if (last == nullptr || last->width != cell.width || last->packed + last->size() != cell.packed ||
      last->size() + cell.width > Strip::maxSize ||
      (last->cells > 1 && last->cell(last->cells) != cell.cell(0)))
    strips.push_back(cell);
  else if (last->cells++ == 1)
    last->stride = static_cast<std::ptrdiff_t>(cell.first - last->first);
}

void addRun(std::vector<Strip> &strips, Address first, std::size_t size, std::size_t packed) {
  for (std::size_t done = 0; done < size; done += Strip::maxSize)
    addCell(strips, {first + done, 0, static_cast<std::uint32_t>(packed + done),
                     static_cast<std::uint16_t>(std::min(size - done, Strip::maxSize)), 1});
}

void appendAt(const char *memory, const std::vector<Strip> &relative, std::vector<Strip> &strips) {
  for (Strip strip : relative) {
    strip.first += reinterpret_cast<Address>(memory);
    strips.push_back(strip);
  }
}

void copyOnHost(const std::vector<Strip> &strips, char *buffer, Direction direction) {
  for (const Strip &strip : strips)
    backend::copyStrip(strip, buffer, direction);
}

} // namespace

bool Route::Leg::isLike(const Leg &other) const {
  return mirror == other.mirror && generation == other.generation && isDirty == other.isDirty &&
         bytes == other.bytes;
}

bool Route::Leg::stillHolds() {
  return mirror->generation == generation && isPlain(*mirror) &&
         mirror->valid.holds(bytes, valid) && mirror->certain.holds(bytes, certain) &&
         (!isDirty || mirror->dirty.holds(bytes, dirty));
}

Route Route::prefix(std::size_t size) const {
  std::vector<Span> first;
  for (auto run = runs.begin(); run != runs.end() && size > 0; size -= first.back().size(), ++run)
    first.push_back({run->begin, run->begin + std::min(size, run->size())});
  return Route(std::move(first));
}

template <class Visit> void Route::forEachPart(const ByteSet &set, Visit visit) const {
  std::size_t packed = 0;
  for (const Span run : runs) {
    if (run.overlaps(set.hull()))
      for (auto spans = set.spansAfter(run.begin); !spans.empty() && spans[0].begin < run.end;
           spans = spans.subspan(1)) {
        const Span part = run & spans[0];
        visit(part, packed + (part.begin - run.begin));
      }
    packed += run.size();
  }
}

Route::Strips Route::hostStripsOf(const ByteSet &set) const {
  Strips strips;
  forEachPart(
      set, [&](Span part, std::size_t packed) { addRun(strips, part.begin, part.size(), packed); });
  return strips;
}

Route::Strips Route::deviceStripsOf(const Leg &leg) const {
  Strips strips;
  forEachPart(leg.bytes, [&](Span part, std::size_t packed) {
    leg.mirror->layout.forEachPlace(part, [&](Span span, std::int64_t offset) {
      addRun(strips, offset, span.size(), packed + (span.begin - part.begin));
    });
  });
  return strips;
}

void Route::survey() {
  std::vector<Leg> found;
  ByteSet left = all;
  instance<Coherence>().mirrors.forEachOverlapping(all.hull(), [&](const auto &mirror) {
    if (!isPlain(*mirror))
      return;
    const ByteSet held = mirror->certain.within(mirror->valid.within(left));
    const ByteSet newer = mirror->dirty.within(held);
    found.push_back({mirror, mirror->generation, true, newer});
    found.push_back({mirror, mirror->generation, false, held - newer});
    left = left - held;
  });
  std::erase_if(found, [](const Leg &leg) { return leg.bytes.empty(); });
  if (left == rest && std::ranges::equal(found, legs, &Leg::isLike))
    return;
  legs = std::move(found);
  for (Leg &leg : legs) {
    leg.onDevice = deviceStripsOf(leg);
    leg.onHost = hostStripsOf(leg.bytes);
  }
  rest = left;
  restOnHost = hostStripsOf(rest);
}

/// While its legs hold, a route is right. It looks for a better one ever more rarely.
void Route::update() {
  instance<Coherence>().hostReads({}); // This forgets the blocks that have been freed.
  if (std::has_single_bit(++uses) || !std::ranges::all_of(legs, &Leg::stillHolds))
    survey();
}

bool Route::leadsToDevice() {
  const auto anyDirtyLeg = [&] { return std::ranges::any_of(legs, &Leg::isDirty); };
  if (anyDirtyLeg())
    update();
  else if (instance<Coherence>().anyDirty(all))
    survey();
  return anyDirtyLeg();
}

void Route::copyOnDevice(const Strips &strips, char *buffer, Direction direction) const {
  if (strips.empty())
    return;
  std::size_t size = 0;
  for (const Strip &strip : strips)
    size += strip.size();
  const Transfer transfer(direction == Direction::Gather ? Transfer::ToHost : Transfer::ToDevice,
                          legs.front().mirror->name, size);
  for (const Leg &leg : legs)
    transfer.addArray(leg.mirror->name);
  backend::copyStrips(strips, buffer, direction);
}

void Route::pack(char *buffer) {
  update();
  Strips strips;
  for (const Leg &leg : legs)
    appendAt(leg.mirror->cells.get(), leg.onDevice, strips);
  copyOnDevice(strips, buffer, Direction::Gather);
  instance<Coherence>().hostReads(rest);
  copyOnHost(restOnHost, buffer, Direction::Gather);
}

void Route::unpack(char *buffer, bool isGuarded) {
  auto &coherence = instance<Coherence>();
  update();
  Strips strips;
  for (const Leg &leg : legs) {
    Mirror &mirror = *leg.mirror;
    appendAt(mirror.cells.get(), leg.onDevice, strips);
    mirror.noteChange();
    coherence.mirrors.forEachOverlapping(leg.bytes.hull(), [&](const auto &other) {
      if (!leg.isDirty && other != leg.mirror && other->valid.overlaps(leg.bytes))
        other->invalidate(leg.bytes);
    });
  }
  copyOnDevice(strips, buffer, Direction::Scatter);
  for (const Leg &leg : legs) {
    if (isGuarded && leg.isDirty)
      continue;
    copyOnHost(leg.onHost, buffer, Direction::Scatter);
    // A snapshot stands for the host's value.
    if (const Mirror &mirror = *leg.mirror; mirror.careful && mirror.snapshots) {
      strips.clear();
      appendAt(mirror.snapshots.get(), leg.onDevice, strips);
      copyOnHost(strips, buffer, Direction::Scatter);
    }
  }
  coherence.hostOverwrites(rest);
  coherence.contents.outdate(all);
  copyOnHost(restOnHost, buffer, Direction::Scatter);
}

} // namespace looplift
