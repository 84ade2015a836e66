// One call to a library that the device has too. It is a launch whose kernels are the library's:
//   Call call(site);
//   call.touches(x);
//   if (!call.mayMove() || !call.weigh(effort) || !call.bind()) return 0;
//   ... call.onDevice(x.hull.begin) ...
//   call.finish();
// One that ends in any other way makes its regions current for the host's library.
#ifndef LOOPLIFT_CALLS_CALL_H
#define LOOPLIFT_CALLS_CALL_H

#include "backend/libraries.h"
#include "looplift/host/calls.h"
#include "looplift/launch/launch.h"
#include "support/byte_set.h"
#include "support/entry.h"

#include <cstdarg>

namespace looplift {

/// The same in every run of one call in the user's text.
struct CallSite {
  explicit CallSite(looplift_call &text);

  looplift_call &text;
  Site site;
  /// "FILE:LINE: NAME"
  std::string cause;
};

/// `Kind` is a CallSite that is made from the text.
template <class Kind> Kind &siteOf(looplift_call &text) {
  const std::atomic_ref<void *> state(text.state);
  if (state.load(std::memory_order_acquire) == nullptr) {
    const Entry entry;
    if (state == nullptr)
      state = new Kind(text);
  }
  return *static_cast<Kind *>(state.load(std::memory_order_acquire));
}

/// The arguments that follow a relay's own.
class Arguments {
public:
  Arguments(const looplift_call &text, std::va_list &list) : types(text.types + 1), list(list) {}

  [[nodiscard]] char nextType() const { return *types; }
  std::int64_t integer() { return *types++ == 'l' ? va_arg(list, long) : va_arg(list, int); }
  double real() { return ++types, va_arg(list, double); }
  char *pointer() { return ++types, va_arg(list, char *); }

private:
  const char *types;
  std::va_list &list;
};

/// The bytes of one array that a call touches.
struct Region {
  const char *name = "";
  Span hull;
  /// The same on the host, where it may be more.
  Use use = Read;
  Use useOnHost = use;
  /// The device's library needs the array aligned to this.
  int alignment = 1;
  /// If there is a stride, only so many bytes at the start of each are touched.
  std::size_t width = 0;
  std::size_t stride = 0;
  Certainty certainty = Certain;

  [[nodiscard]] ByteSet bytes() const;
};

/// What a call does, for the cost model.
struct Effort {
  backend::Library library;
  int realSize;
  /// Under looplift_brief_work, the call is brief.
  double size;
  double flops;
  double bytes;
  /// How many times as quick as plain vectorised code one thread of the host's library is.
  double hostSpeed = 1;
  int hostThreads = 1;
  /// Steps that each wait for the one before, on the device.
  double steps = 1;
  bool waits = false;
};

/// The first of these that a loaded library exports, or null.
void *findSymbol(std::initializer_list<const char *> names);

/// How many threads the host's library uses, if it has one of these functions to tell.
class ThreadCount {
public:
  explicit ThreadCount(std::initializer_list<const char *> names)
      : ask(reinterpret_cast<int (*)()>(findSymbol(names))) {}

  [[nodiscard]] bool isKnown() const { return ask != nullptr; }
  [[nodiscard]] int now() const { return isKnown() ? std::max(ask(), 1) : 1; }

private:
  int (*ask)();
};

class Call {
public:
  explicit Call(CallSite &site) : site(site) {}
  Call(const Call &) = delete;
  Call &operator=(const Call &) = delete;
  ~Call() { leave(); }

  void touches(const Region &region);
  /// What it touches is not known, as after an argument that the library will reject.
  void touchesAnything() const;
  /// Either side leaves a result there, after finish(). Returns the address.
  void *storesOnHost(void *address, std::size_t size);
  /// Counts a run on the host. Returns false.
  bool stay(const char *reason);

  /// Comes before any floating-point arithmetic, which might trap.
  bool mayMove();
  /// Loads the library if the device is chosen.
  bool weigh(const Effort &effort);
  /// After weigh().
  void require(bool holds, const char *reason) { launch->require(holds, reason); }
  char *scratch(std::size_t bytes);
  /// If it is true, the device must do the call.
  bool bind();
  [[nodiscard]] char *onDevice(const char *address) const;
  void finish(std::size_t resultBytes = 0);

private:
  static constexpr std::size_t mostRegions = 4;

  [[nodiscard]] std::span<const Region> all() const { return {regions.data(), count}; }
  [[nodiscard]] Use amongOthers(const Region &region, Use use) const;
  void leave();

  CallSite &site;
  std::array<Region, mostRegions> regions;
  std::size_t count = 0;
  std::optional<Launch> launch;
  /// By region. Those whose hulls overlap share one.
  std::array<Array *, mostRegions> arrays{};
  Span result;
  std::int64_t threads = 0;
};

} // namespace looplift

#endif
