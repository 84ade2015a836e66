// The figures behind LOOPLIFT_STATS and LOOPLIFT_PROFILE. Everything here needs the runtime's lock.
#ifndef LOOPLIFT_OBSERVE_STATISTICS_H
#define LOOPLIFT_OBSERVE_STATISTICS_H

#include "backend/backend.h"
#include "looplift/launch/launch.h"

#include <deque>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

namespace looplift {

struct NestFigures {
  std::int64_t deviceRuns = 0;
  std::int64_t hostRuns = 0;
  std::int64_t threads = 0;
  const char *hostReason = nullptr;
  /// When profiling. The nests of a fused site get equal shares.
  double deviceSeconds = 0;
  double hostSeconds = 0;
  double bytes = 0;
};

struct SiteFigures {
  void addDeviceRun(int nest, std::int64_t threads);
  void addDeviceRun(double seconds, double bytesTouched);
  void addHostRun(const char *reason);
  void addHostTime(double seconds);

  /// "FILE:LINE" of its first nest.
  std::string name;
  std::vector<NestFigures *> nests;
  /// Of the site as a whole, when profiling.
  NestFigures own;
};

struct CopyFigures {
  bool unseen = false;
  std::int64_t copies = 0;
  std::size_t bytesToDevice = 0;
  std::size_t bytesToHost = 0;
  double seconds = 0;
  /// Unless the cause itself names one.
  std::set<std::string> arrays = {};
};

struct Statistics {
  SiteFigures &addSite(const Site &site);

  /// Null until a site has waited for it.
  const backend::Started *device = nullptr;
  std::int64_t launches = 0;
  /// How often each of the savings on stencils and arrays of structs was made.
  std::int64_t pipelines = 0;
  std::int64_t timeTiles = 0, swaps = 0, dictionaries = 0, transpositions = 0, sorts = 0;
  std::size_t bytesToDevice = 0;
  std::size_t bytesToHost = 0;
  std::size_t peakDeviceBytes = 0;
  std::map<std::tuple<std::string, int, int>, NestFigures> nests;
  std::deque<SiteFigures> sites;
  /// By cause.
  std::map<std::string, CopyFigures, std::less<>> copies;
};

/// While it lives, copies are put down to it. Those with no cause go by their array's name.
class Cause {
public:
  enum Kind : std::uint8_t { Seen, Unseen, Access };

  Cause(const char *text, Kind kind) : text(text), kind(kind) { current = this; }
  Cause(const Cause &) = delete;
  Cause &operator=(const Cause &) = delete;
  ~Cause() { current = outer; }

  /// If set: what the code at that place calls the array that is copied next.
  const char *array = nullptr;

private:
  friend class Transfer;

  static inline constinit Cause *current = nullptr;
  const char *text;
  Kind kind;
  Cause *outer = current;
  bool hasCopied = false;
};

/// Counts a copy, which takes place while it lives.
class Transfer {
public:
  enum Direction : std::uint8_t { ToDevice, ToHost };

  Transfer(Direction direction, const char *array, std::size_t bytes);
  Transfer(const Transfer &) = delete;
  Transfer &operator=(const Transfer &) = delete;
  ~Transfer();

  /// For a copy of several arrays.
  void addArray(const char *array) const;

private:
  CopyFigures *figures = nullptr;
  double start = 0;
};

} // namespace looplift

#endif
