#include "calls/call.h"

#include "backend/common.h"
#include "host/shapes.h"
#include "launch/attempt.h"
#include "launch/reasons.h"
#include "memory/coherence.h"
#include "support/message.h"
#include "support/settings.h"

#include <dlfcn.h>
#include <utility>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" __attribute__((weak, visibility("default"))) int omp_in_parallel();

unsigned long looplift_least_call = 0;

namespace looplift {
namespace {

/// Any positive number says that a site's bits depend on its side.
constexpr double inexact = 1e-9;

enum class Loading : std::uint8_t { Untried, Done, Failed };
constinit std::array<std::atomic<Loading>, 2> loadings{};

std::atomic<Loading> &loadingOf(backend::Library library) {
  return loadings[static_cast<std::size_t>(library)];
}

bool isLoaded(backend::Library library) {
  std::atomic<Loading> &loading = loadingOf(library);
  if (loading == Loading::Untried) {
    const std::string failure = backend::load(library);
    if (!failure.empty())
      say(formatted("%s, so calls to %s run on the host", failure.c_str(),
                    library == backend::Library::Blas ? "BLAS" : "FFTW"));
    loading = failure.empty() ? Loading::Done : Loading::Failed;
  }
  return loading == Loading::Done;
}

/// The cost model's device is a small card, which is slow only in `double`. A host with many
/// threads seldom has one, and Call::weigh() looks again at the real one.
Work workOf(const Effort &effort) {
  const bool isSingle = effort.realSize == sizeof(float);
  const double onHost = effort.flops / (effort.hostSpeed * effort.hostThreads * (isSingle ? 2 : 1));
  const double onDevice =
      effort.flops / (std::clamp(effort.hostThreads / 2.0, 1.0, 8.0) * (isSingle ? 16 : 1));
  const double operations = effort.size < double{looplift_brief_work}
                                ? effort.size
                                : std::max(onHost, double{looplift_brief_work});
  return {.operations = operations,
          .threads = effort.size,
          .bytes = effort.bytes,
          .launches = effort.steps,
          .waits = effort.waits,
          .repeated = onDevice - operations};
}

} // namespace

CallSite::CallSite(looplift_call &text)
    : text(text), site(Site::Call, {text.file, text.line, text.line}, nullptr, inexact, true),
      cause(formatted("%s:%d: %s", text.file, text.line, text.name)) {
  const bool asksAll =
      settings.offload == Offload::Always || settings.randomClock != 0 || settings.counts();
  std::atomic_ref{looplift_least_call} = asksAll ? 0 : looplift_brief_work;
}

ByteSet Region::bytes() const {
  if (stride == 0)
    return hull;
  ByteSetBuilder runs;
  for (Address begin = hull.begin; begin < hull.end; begin += stride)
    runs.add({begin, begin + width});
  return runs.finish();
}

void *findSymbol(std::initializer_list<const char *> names) {
  const Entry entry;
  void *found = nullptr;
  for (const char *name : names)
    found = found != nullptr ? found : dlsym(RTLD_DEFAULT, name);
  // The program must not take that failure for one of its own.
  dlerror();
  return found;
}

void Call::touches(const Region &region) {
  if (!region.hull.empty())
    regions.at(count++) = region;
}

void Call::touchesAnything() const { guardEverything(site.cause.c_str(), true); }

void *Call::storesOnHost(void *address, std::size_t size) {
  result = Span::of(address, size);
  return address;
}

/// What one region overwrites, another may read first.
Use Call::amongOthers(const Region &region, Use use) const {
  const auto meets = [&](const Region &other) {
    return &other != &region && other.hull.overlaps(region.hull);
  };
  return use == Overwrite && std::ranges::any_of(all(), meets) ? Write : use;
}

void Call::leave() {
  launch.reset();
  if (!anythingResident())
    return;
  if (const Span stored = std::exchange(result, {}); !stored.empty())
    looplift_write_for(site.cause.c_str(), reinterpret_cast<void *>(stored.begin), stored.size(),
                       0);
  for (const Region &region : all()) {
    const Use use = amongOthers(region, region.useOnHost);
    const auto *begin = reinterpret_cast<const void *>(region.hull.begin);
    if (region.stride > 0)
      looplift_shape_rows(site.cause.c_str(), use == Read ? 0 : 1, region.hull.begin, region.width,
                          (region.hull.size() / region.stride) + 1, region.stride);
    else if (use == Read)
      looplift_read_for(site.cause.c_str(), begin, region.hull.size());
    else
      looplift_write_for(site.cause.c_str(), begin, region.hull.size(), use == Overwrite ? 1 : 0);
  }
}

bool Call::stay(const char *reason) {
  noteHostRun(site.site, reason);
  return false;
}

bool Call::mayMove() {
  if (site.text.host_reason != nullptr)
    return stay(site.text.host_reason);
  if (enabledTraps() != 0 || settings.testsExceptions)
    return stay(reason::traps);
  // Which thread gets which call may differ from run to run.
  if (omp_in_parallel != nullptr && omp_in_parallel() != 0)
    return stay(reason::inTeam);
  return !settings.check || stay(reason::switchedOff);
}

bool Call::weigh(const Effort &effort) {
  if (loadingOf(effort.library) == Loading::Failed)
    return stay(reason::noLibrary);
  const Work work = workOf(effort);
  if (!launch.emplace(site.site).weigh(work))
    return false;
  threads = static_cast<std::int64_t>(effort.size);
  require(settings.offload != Offload::Auto ||
              effort.flops / backend::peakRate(effort.realSize) <
                  estimate::onHost(work) + estimate::roundTrip(work.bytes),
          reason::slowerOnDevice);
  require(!instance<Attempt>().isAlive() || isLoaded(effort.library), reason::noLibrary);
  return instance<Attempt>().isAlive();
}

char *Call::scratch(std::size_t bytes) {
  return bytes > 0 ? instance<Attempt>().allocate(1, bytes) : nullptr;
}

bool Call::bind() {
  // Blocks of one matrix lie among each other, and a launch's arrays must not.
  std::array<Span, mostRegions> groups;
  std::ranges::transform(all(), groups.begin(), &Region::hull);
  for (std::size_t round = 1; round < count; ++round)
    for (Span &group : std::span(groups).first(count))
      for (const Span &other : std::span(groups).first(count))
        group = group.overlaps(other) ? hullOf(group, other) : group;
  for (std::size_t index = 0; index < count; ++index) {
    const Region &region = regions[index];
    int unit = 1;
    for (std::size_t other = 0; other < count; ++other)
      unit = groups[other] == groups[index] ? std::max(unit, regions[other].alignment) : unit;
    const Address root = groups[index].begin & -static_cast<Address>(unit);
    const auto first = std::ranges::find(groups, groups[index]) - groups.begin();
    if (arrays[first] == nullptr)
      arrays[first] = &launch->array(region.name, reinterpret_cast<const void *>(root), unit, {});
    arrays[index] = arrays[first];
    arrays[index]->touch(amongOthers(region, region.use), region.certainty, {},
                         Range(region.hull.begin - root, region.hull.end - root - 1));
  }
  if (!launch->bind())
    return false;
  auto &attempt = instance<Attempt>();
  attempt.commit();
  backend::catchUp();
  backend::noteLaunching(attempt.site->figures.name.c_str());
  return true;
}

char *Call::onDevice(const char *address) const {
  const auto holds = [&](const Region &region) {
    return region.hull.contains(Span::of(address, 1));
  };
  const auto &operand =
      *static_cast<const Operand *>(arrays.at(std::ranges::find_if(all(), holds) - all().begin()));
  return operand.origin + (reinterpret_cast<Address>(address) - operand.request.root);
}

void Call::finish(std::size_t resultBytes) {
  auto &statistics = instance<Statistics>();
  ++statistics.launches;
  statistics.bytesToHost += resultBytes;
  launch->ran(0, threads);
  launch->finish();
  count = 0;
  leave();
}

} // namespace looplift
