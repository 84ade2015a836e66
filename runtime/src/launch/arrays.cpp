#include "launch/arrays.h"

#include "host/stacks.h"
#include "launch/reasons.h"
#include "memory/sharing.h"
#include "support/disturbances.h"
#include "support/settings.h"

#include <utility>

namespace looplift {
namespace {

constexpr std::size_t maxKeys = 16;
constexpr std::size_t maxApart = 64;
constexpr int viewsOfMovingBox = 8;
constexpr std::int64_t granuleOfMovingBox = 512;

/// The first obstacle is the one that is reported, unless a later one has worse consequences.
void keepWorst(Obstacle &worst, const Obstacle &found) {
  if (worst.reason == nullptr || (found.voidsFootprints && !worst.voidsFootprints))
    worst = found;
}

/// `a` and `b` may be the same.
Obstacle clashOf(const Operand &a, const Operand &b) {
  const Footprint &first = a.footprint();
  const Footprint &second = b.footprint();
  const bool possible = first.hasPossible || second.hasPossible;
  if (first.written.overlaps(second.tables) || second.written.overlaps(first.tables))
    return {reason::overlap, true, possible};
  if (a.request.hostOnly || (&a != &b && a.scatter != 0 && a.scatter == b.scatter))
    return {};
  if (&a == &b ? first.written.overlaps(a.view->doubled)
               : first.written.overlaps(second.all) || second.written.overlaps(first.all))
    return {reason::overlap, false, possible};
  return {};
}

/// Remembers the answer where it takes long: the rows of two arrays may lie among each other.
Obstacle checkPair(const Operand &a, const Operand &b) {
  if (a.request.rank == 0 || b.request.rank == 0)
    return clashOf(a, b);
  std::vector<std::uint64_t> &apart = a.view->apartFrom;
  if (std::ranges::find(apart, b.view->number) != apart.end())
    return {};
  const Obstacle found = clashOf(a, b);
  if (found.reason == nullptr && apart.size() < maxApart)
    apart.push_back(b.view->number);
  return found;
}

void rememberTouches(Operand &operand) {
  std::vector<KeyedTouches> &keyed = operand.state->keyed;
  if (keyed.size() == maxKeys)
    keyed.erase(keyed.begin());
  keyed.push_back({operand.key, std::make_shared<const TouchList>(operand.request.touches)});
  operand.request.touches.clear();
  operand.share(keyed.back().touches);
}

Obstacle checkValues(std::span<const HostValue> values) {
  for (const HostValue &store : values)
    if (store.stored)
      for (const HostValue &other : values)
        if (&other != &store && other.bytes.overlaps(store.bytes))
          return {reason::overlap, true};
  return {};
}

} // namespace

void Arrays::begin(SiteState &state, bool hostOnly, int launchingThread, Exits kind) {
  site = &state;
  neverLaunches = hostOnly;
  thread = launchingThread;
  exits = kind;
  if (inspecting)
    endInspection();
  kept = &sites[site];
  calmAt = std::exchange(kept->disturbances, 0);
  if (const auto epoch = Sharing::epoch(); std::exchange(kept->sharingEpoch, epoch) != epoch)
    calmAt = 0;
  count = 0;
  owners.clear();
  changed.clear();
  inspections.clear();
}

Operand &Arrays::add(const char *name, const void *root, int unit, std::span<const Table> tables) {
  auto &operands = kept->operands;
  if (count == operands.size())
    operands.push_back(std::make_unique<Operand>());
  if (count == site->arrays.size())
    site->arrays.push_back(std::make_unique<ArrayState>());
  Operand &operand = *operands[count];
  operand.state = site->arrays[count++].get();
  operand.keyed = false;
  operand.name = name;
  operand.unit = unit;
  operand.group = 0;
  operand.scatter = 0;
  operand.structs = {};
  operand.steers = false;
  operand.needsMirror = true;
  operand.undone = false;
  operand.spares = false;
  operand.sameAs = nullptr;
  operand.lastView = std::exchange(operand.view, nullptr);
  operand.steady = false;
  operand.guessed.clear();
  operand.guess = nullptr;
  Request &request = operand.request;
  request.root = reinterpret_cast<Address>(root);
  request.unit = unit;
  request.thread = thread;
  request.joint = false;
  request.exits = exits;
  request.mayBePacked = false;
  request.hostOnly = neverLaunches;
  request.rank = static_cast<int>(tables.size());
  for (int level = 0; level < request.rank; ++level)
    request.tables[level] = tables[level];
  request.touches.clear();
  operand.sharedCount = 0;
  return operand;
}

bool Arrays::beginInspection(std::span<const std::int64_t> key, bool mayLaunch) {
  if (inspecting)
    endInspection();
  inspectionKey.assign(key.begin(), key.end());
  inspectionKey.push_back(static_cast<std::int64_t>(inspections.size()));
  for (const auto &operand : all()) {
    // What it finds of a flat array that it does not read holds wherever that array lies.
    const Request &request = operand->request;
    inspectionKey.push_back(
        operand->steers || request.rank > 0 ? static_cast<std::int64_t>(request.root) : 0);
    operand->followsClaims = mayLaunch;
  }
  auto &known = site->inspections;
  std::erase_if(known, [&](const auto &inspection) {
    return !inspection->isCurrent() || (mayLaunch && inspection->skippedClaims);
  });
  const auto found = std::ranges::find(known, inspectionKey, &Inspection::key);
  inspecting = found == known.end();
  site->inspecting.preference.noteUse(inspecting);
  if (inspecting) {
    inspections.push_back(std::make_shared<Inspection>());
    inspections.back()->key = inspectionKey;
    site->inspecting.noteInspection();
  } else {
    inspections.push_back(*found);
    std::rotate(found, std::next(found), known.end());
  }
  return inspecting;
}

Range &Arrays::inspected(int index) {
  std::deque<Range> &ranges = inspections.back()->ranges;
  if (ranges.size() <= static_cast<std::size_t>(index))
    ranges.resize(index + 1);
  return ranges[index];
}

void Arrays::endInspection() {
  Inspection &inspection = *inspections.back();
  for (const auto &operand : all()) {
    inspection.visits.push_back(operand->takeVisits());
    inspection.claimsClash |= std::exchange(operand->claims, {}).clash();
    inspection.skippedClaims |= std::exchange(operand->skippedClaims, false);
  }
  inspecting = false;
}

void Arrays::joinCoinciding() {
  for (const auto &operand : all()) {
    Request &request = operand->request;
    if (request.shared.size() > operand->sharedCount)
      request.shared.resize(operand->sharedCount);
    const auto same =
        operand->group <= 0
            ? owners.end()
            : std::ranges::find_if(owners, [&](const Operand *earlier) {
                return earlier->group == operand->group && earlier->request.hasSamePath(request);
              });
    if (same == owners.end()) {
      owners.push_back(operand.get());
      continue;
    }
    operand->sameAs = *same;
    (*same)->steers |= operand->steers;
    (*same)->undone |= operand->undone;
    (*same)->spares = false;
    Request &both = (*same)->request;
    both.joint = true;
    both.mayBePacked &= request.mayBePacked;
    both.unit = std::max(both.unit, request.unit);
    both.touches.append(request.touches);
    both.shared.insert(both.shared.end(), request.shared.begin(), request.shared.end());
  }
}

/// A box that moves along the rows of a table would need a walk for each launch, and questions to
/// the system about each row. What is only Possible may as well be wider, and then serves many
/// launches.
std::vector<std::pair<Operand *, TouchList>> Arrays::widenMovingBoxes() {
  std::vector<std::pair<Operand *, TouchList>> exact;
  for (Operand *operand : owners) {
    Request &request = operand->request;
    if (std::exchange(operand->state->root, request.root) != request.root)
      operand->state->misses = 0;
    if (request.rank == 0 || operand->state->misses < viewsOfMovingBox || neverLaunches ||
        !inspections.empty() || !request.shared.empty() ||
        std::ranges::any_of(request.allTouches(), &Touch::certain))
      continue;
    exact.emplace_back(operand, request.touches);
    request.touches.widenTo(granuleOfMovingBox, request.rank);
  }
  return exact;
}

void Arrays::findViews(bool calm) {
  newViews.clear();
  changed.clear();
  for (Operand *operand : owners) {
    operand->steady = calm && operand->lastView != nullptr && operand->structs.words == 0 &&
                      operand->lastView->request == operand->request;
    if (operand->steady) {
      operand->view = operand->lastView;
      operand->view->fresh = false;
      continue;
    }
    changed.push_back(operand);
    if (neverLaunches && operand->request.rank == 0) {
      operand->hostFootprint = walk(operand->request).value().footprint;
      continue;
    }
    ViewCache &views = operand->state->views;
    operand->view = views.find(operand->request);
    if (int &misses = operand->state->misses; misses < viewsOfMovingBox)
      misses = operand->view == nullptr ? misses + 1 : 0;
    if (operand->view == nullptr)
      operand->view = newViews.emplace_back(&views.insert(operand->request));
  }
  if (!newViews.empty())
    walkViews(newViews);
  for (Operand *operand : changed) {
    operand->hull = operand->footprint().hull;
    View *view = operand->view;
    if (view != nullptr)
      view->classify();
    operand->mayLeave =
        view != nullptr && operand->needsMirror && !(view->onStack.empty() && view->shared.empty());
  }
}

void Arrays::watchInspections() {
  for (const auto &inspection : inspections) {
    if (inspection->complete)
      continue;
    ByteSet watched;
    for (const Operand *operand : owners) {
      watched |= operand->footprint().tables;
      if (operand->steers)
        (operand->spares ? watched : inspection->steering) |= operand->footprint().all;
      if (operand->footprint().failure != nullptr)
        return;
    }
    // Code that only a host loop runs may change these bytes unguarded.
    if (neverLaunches)
      continue;
    watched |= inspection->steering;
    instance<Coherence>().hostReads(watched);
    inspection->watch = instance<Coherence>().contents.add(watched);
    inspection->complete = true;
    if (site->inspections.size() == maxInspections)
      site->inspections.erase(site->inspections.begin());
    site->inspections.push_back(inspection);
  }
}

Obstacle Arrays::checkOne(const Operand &operand, std::span<const HostValue> values,
                          Span hullOfValues) const {
  const Footprint &footprint = operand.footprint();
  if (footprint.failure != nullptr)
    return {footprint.failure, true, footprint.hasPossible};
  const Obstacle clash{reason::overlap, true, footprint.hasPossible};
  if (operand.view != nullptr && operand.view->writesAlias)
    return clash;
  const auto meets = [&](const HostValue &value) {
    return footprint.hull.overlaps(value.bytes) &&
           (value.stored
                ? footprint.all.overlaps(value.bytes) || footprint.tables.overlaps(value.bytes)
                : footprint.written.overlaps(value.bytes));
  };
  if (footprint.hull.overlaps(hullOfValues) && std::ranges::any_of(values, meets))
    return clash;
  if (footprint.written.empty())
    return {};
  for (const auto &inspection : inspections)
    if (footprint.written.overlaps(inspection->steering))
      return clash;
  // Under another name, any member may be written.
  for (const Operand *list : owners)
    if (list->spares && list != &operand && footprint.written.overlaps(list->footprint().all))
      return clash;
  return {};
}

/// Only pairs with a view that has changed since the site's last launch are looked at.
Obstacle Arrays::checkPairs() {
  Obstacle worst;
  for (const Operand *operand : changed) {
    if (operand->view != nullptr && operand->state->checked == operand->view->number)
      continue;
    for (const Operand *other : owners)
      if (operand->hull.overlaps(other->hull))
        keepWorst(worst, checkPair(*operand, *other));
  }
  for (std::size_t index = 0; index < site->arrays.size(); ++index) {
    if (index < count && all()[index]->steady && worst.reason == nullptr)
      continue;
    const View *view = index < count ? all()[index]->view : nullptr;
    site->arrays[index]->checked = view != nullptr && worst.reason == nullptr ? view->number : 0;
  }
  return worst;
}

Obstacle Arrays::resolve(std::span<const HostValue> values) {
  if (inspecting)
    endInspection();
  for (const auto &operand : all())
    if (operand->keyed)
      rememberTouches(*operand);
  for (const auto &inspection : inspections)
    for (std::size_t index = 0; index < std::min(count, inspection->visits.size()); ++index)
      if (inspection->visits[index])
        all()[index]->share(inspection->visits[index]);
  joinCoinciding();
  const bool calm = calmAt == disturbances && inspections == kept->inspections &&
                    std::ranges::none_of(owners, &Operand::spares) &&
                    std::ranges::equal(values, kept->values);
  kept->values.assign(values.begin(), values.end());
  kept->inspections = inspections;
  auto exact = widenMovingBoxes();
  const Obstacle found = examine(values, calm);
  if (found.reason == nullptr || exact.empty())
    return found;
  for (auto &[operand, touches] : exact) {
    operand->request.touches = std::move(touches);
    operand->state->misses = 0;
  }
  return examine(values, false);
}

Obstacle Arrays::examine(std::span<const HostValue> values, bool calm) {
  findViews(calm);
  watchInspections();
  Obstacle worst = checkValues(values);
  Span hullOfValues;
  for (const HostValue &value : values)
    hullOfValues = hullOf(hullOfValues, value.bytes);
  for (const Operand *operand : changed)
    keepWorst(worst, checkOne(*operand, values, hullOfValues));
  keepWorst(worst, checkPairs());
  for (const auto &inspection : inspections)
    if (inspection->claimsClash || inspection->skippedClaims)
      keepWorst(worst, {reason::repeatedCells});
  return worst;
}

void Arrays::chooseForm(const Operand &operand) const {
  const View &view = operand.placed();
  const auto shares = [&](const auto &other) {
    return other.get() != &operand && other->placed().mirror == view.mirror;
  };
  if (operand.structs.words == 0 || view.mirror->layout.box.rank > 0 ||
      std::ranges::any_of(all(), shares))
    view.mirror->restoreOrder();
  else
    view.mirror->preferStructOfArrays(operand.structs, view.place.origin);
}

bool Arrays::reconsider() {
  if (calmAt == disturbances || changed.size() == owners.size())
    return false;
  changed = owners;
  for (Operand *operand : owners)
    operand->steady = false;
  return true;
}

void Arrays::commit() {
  kept->disturbances = presentedAt;
  for (const Operand *operand : owners)
    if (operand->written != nullptr)
      operand->written->noteChange();
}

void Arrays::renewInspections() {
  if (inspections.empty() || std::ranges::none_of(owners, &Operand::spares))
    return;
  for (const auto &inspection : inspections) {
    if (!holds(inspection->watch))
      inspection->watch = instance<Coherence>().contents.add(inspection->watch->bytes);
    inspection->versions.clear();
    for (const Operand *operand : owners)
      if (operand->spares && operand->view->mirror)
        inspection->versions.emplace_back(operand->view->mirror, operand->view->mirror->version);
  }
}

void Arrays::present() {
  narrow = true;
  for (const auto &operand : all()) {
    if (!operand->steady) {
      if (operand->placed().mirror)
        chooseForm(*operand);
      operand->point();
      operand->narrow = operand->isNarrow();
      const View &view = operand->placed();
      operand->written = view.footprint.written.empty() ? nullptr : view.mirror.get();
    }
    narrow = narrow && operand->narrow;
  }
  presentedAt = disturbances;
}

void Arrays::leave() const {
  auto &coherence = instance<Coherence>();
  if (settings.allShared || !runsOnKnownStack()) {
    coherence.writeBackAll();
    coherence.forgetAll();
    return;
  }
  const auto withdraw = [&](const ByteSet &onStack, ByteSet bytes) {
    if (!onStack.empty())
      bytes |= unannounced(onStack);
    if (!bytes.empty())
      coherence.withdraw(bytes);
  };
  for (const Operand *operand : owners)
    if (operand->mayLeave)
      withdraw(operand->view->onStack, operand->view->shared);
  for (const auto &inspection : inspections)
    if (const auto &watch = inspection->watch)
      withdraw(watch->bytes & knownStacks(), instance<Sharing>().partOf(watch->bytes));
  if (const ByteSet &displaced = displacedLocals(); !displaced.empty())
    coherence.withdraw(displaced);
}

} // namespace looplift
