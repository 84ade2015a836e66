#include "observe/statistics.h"

#include "observe/user_text.h"
#include "support/clock.h"
#include "support/entry.h"
#include "support/message.h"
#include "support/settings.h"

#include <utility>

namespace looplift {
namespace {

void share(SiteFigures &site, double NestFigures::*figure, double amount) {
  site.own.*figure += amount;
  for (NestFigures *nest : site.nests)
    nest->*figure += amount / static_cast<double>(site.nests.size());
}

} // namespace

void SiteFigures::addDeviceRun(int nest, std::int64_t threads) {
  NestFigures &figures = *nests.at(nest);
  ++figures.deviceRuns;
  figures.threads = std::max(figures.threads, threads);
}

void SiteFigures::addDeviceRun(double seconds, double bytesTouched) {
  ++own.deviceRuns;
  share(*this, &NestFigures::deviceSeconds, seconds);
  share(*this, &NestFigures::bytes, bytesTouched);
}

void SiteFigures::addHostRun(const char *reason) {
  for (NestFigures *nest : nests) {
    ++nest->hostRuns;
    nest->hostReason = reason;
  }
  ++own.hostRuns;
  own.hostReason = reason;
}

void SiteFigures::addHostTime(double seconds) { share(*this, &NestFigures::hostSeconds, seconds); }

SiteFigures &Statistics::addSite(const Site &site) {
  SiteFigures &figures = sites.emplace_back();
  figures.name =
      site.nestCount > 0 ? formatted("%s:%d", site.nests->file, site.nests->line) : "a statement";
  for (const Nest &nest : std::span(site.nests, site.nestCount))
    figures.nests.push_back(&nests[{nest.file, nest.line, nest.endLine}]);
  return figures;
}

Transfer::Transfer(Direction direction, const char *array, std::size_t bytes) {
  auto &statistics = instance<Statistics>();
  (direction == ToHost ? statistics.bytesToHost : statistics.bytesToDevice) += bytes;
  if (!settings.counts())
    return;
  Cause *cause = Cause::current;
  if (cause == nullptr) {
    figures = &statistics.copies[formatted("host code using '%s'", array)];
  } else if (cause->kind == Cause::Access) {
    figures = &statistics.copies[withoutGuards(cause->text)];
  } else {
    figures = &statistics.copies[cause->text];
    addArray(cause->array != nullptr ? cause->array : array);
  }
  figures->unseen = cause != nullptr && cause->kind == Cause::Unseen;
  if (cause == nullptr || !std::exchange(cause->hasCopied, true))
    ++figures->copies;
  (direction == ToHost ? figures->bytesToHost : figures->bytesToDevice) += bytes;
  start = now();
}

void Transfer::addArray(const char *array) const {
  if (figures != nullptr && array != nullptr && *array != '\0')
    figures->arrays.insert(array);
}

Transfer::~Transfer() {
  if (!settings.profile)
    return;
  backend::wait();
  figures->seconds += now() - start;
}

} // namespace looplift
