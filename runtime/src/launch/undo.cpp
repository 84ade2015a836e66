#include "launch/undo.h"

namespace looplift {
namespace {

/// The rows of an interior are one stretch, with the walls between them.
constexpr Address granuleOfStretch = 1024;
constexpr std::size_t mostStretches = 4096;

ByteSet stretchesOf(const View &view) {
  ByteSetBuilder places;
  view.mirror->layout.forEachPlace(view.footprint.written, [&](Span span, Address offset) {
    places.add({offset & -granuleOfStretch,
                (offset + span.size() + granuleOfStretch - 1) & -granuleOfStretch});
  });
  const ByteSet all = places.finish() & Span{0, view.mirrorSize};
  return all.spans().size() > mostStretches ? all.hull() : all;
}

} // namespace

void Undo::addStretches(View &view) {
  if (view.mirror->form.isTransposed()) {
    stretches.push_back({view.mirror.get(), {0, view.mirrorSize}});
    return;
  }
  if (view.writtenPlaces.empty())
    view.writtenPlaces = stretchesOf(view);
  for (const Span bytes : view.writtenPlaces.spans())
    stretches.push_back({view.mirror.get(), bytes});
}

bool Undo::save(std::span<Operand *const> operands, bool all, Workspace &workspace) {
  clean.clear();
  stretches.clear();
  for (const Operand *operand : operands) {
    if (operand->written == nullptr)
      continue;
    View &view = *operand->view;
    const ByteSet &written = view.footprint.written;
    clean.emplace_back(operand->written, view.mirror->dirty.lacking(written, view.tickets.written));
    if ((all || operand->undone) && clean.back().second != written)
      addStretches(view);
  }
  std::size_t size = 0;
  for (const Stretch &stretch : stretches)
    size += stretch.bytes.size();
  if (size == 0)
    return true;
  copies = workspace.spareScratch(size);
  if (copies != nullptr)
    copy(false);
  return copies != nullptr;
}

void Undo::copy(bool back) const {
  std::vector<backend::Move> moves;
  char *saved = copies;
  for (const auto &[mirror, bytes] : stretches) {
    char *cells = mirror->cells.get() + bytes.begin;
    moves.push_back({back ? saved : cells, back ? cells : saved, bytes.size()});
    saved += bytes.size();
  }
  backend::copy(moves);
}

void Undo::restore() {
  copy(true);
  for (const auto &[mirror, bytes] : clean) {
    mirror->invalidate(bytes);
    mirror->noteChange();
  }
}

} // namespace looplift
