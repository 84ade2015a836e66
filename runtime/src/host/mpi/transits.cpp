// Follows the messages of looplift/host/mpi_calls.h, from their calls to their waits.
//   MPI_Irecv(u, 1, face, ...); MPI_Isend(u, 1, other, ...); relax(interior); MPI_Waitall(...);
// MPI gets a packed buffer where that saves work, and so never sees `u`. What has arrived goes to
// the device in the wait. Any other message travels in place, under guards.
#include "cost/timed_choice.h"
#include "host/guards.h"
#include "host/mpi/message.h"
#include "host/process.h"
#include "host/scopes.h"
#include "host/shapes.h"
#include "memory/coherence.h"
#include "observe/statistics.h"
#include "support/entry.h"

#include <unordered_map>
#include <utility>

using namespace looplift;

/// Needs the runtime's lock.
struct looplift_transit {
  /// As looplift_name_message().
  struct Call {
    const char *cause = nullptr;
    int real = 0;
  };

  [[nodiscard]] bool fillsPackedBuffer() const { return receives && packed && isActive; }

  /// Chooses how it travels.
  void prepare() {
    if (shouldPack())
      packed = message->spare ? std::move(message->spare)
                              : std::make_unique_for_overwrite<char[]>(message->size());
  }

  void start() {
    isActive = true;
    if (packed && !receives)
      serve([&] { message->route()->pack(packed.get()); });
    else if (!packed)
      guard();
    if (!receives || manner == looplift_blocking)
      return;
    ++message->unfinished;
    if (!packed && message->inPlace++ == 0)
      beginReceiving(message->cover());
  }

  void finish(long received) {
    if (!std::exchange(isActive, false) || !receives)
      return;
    if (packed && received > 0)
      serve([&] { deliver(received); });
    if (manner == looplift_blocking)
      return;
    --message->unfinished;
    message->wasAwaited = true;
    if (!packed && --message->inPlace == 0)
      endReceiving(message->cover());
    if (!packed)
      guard();
  }

  ~looplift_transit() {
    if (packed)
      message->spare = std::move(packed);
  }

  std::shared_ptr<Message> message;
  Call call;
  bool receives = false;
  looplift_manner manner = looplift_blocking;
  /// Null if it travels in place.
  std::unique_ptr<char[]> packed;
  bool isActive = false;

private:
  [[nodiscard]] bool shouldPack() const {
    const auto &coherence = instance<Coherence>();
    // MPI keeps the buffer of a persistent request, so that cannot wait for the first launch.
    if (manner == looplift_persistent)
      return message->isScattered() && message->route() != nullptr;
    if (!coherence.anyValid(message->hull()))
      return false;
    // Some programs never wait for a send, whose packed buffer would then never be freed.
    constexpr long mostHolders = 8;
    if (!receives)
      return message.use_count() <= mostHolders && message->route() != nullptr &&
             message->route()->leadsToDevice();
    // Others never wait for a receive, and count on its having arrived.
    if (manner == looplift_nonblocking && (!message->wasAwaited || message->unfinished > 0))
      return false;
    return (message->isScattered() || coherence.anyDirty(message->hull())) &&
           message->route() != nullptr;
  }

  template <class Work> void serve(Work work) const {
    const Service service;
    std::optional<Cause> blame;
    if (call.cause != nullptr)
      blame.emplace(call.cause, Cause::Seen);
    work();
  }

  /// A message may be shorter than its buffer, so even a receive fetches.
  void guard() const {
    if (!anythingResident())
      return;
    auto &coherence = instance<Coherence>();
    const ByteSet bytes = coherence.anyValid(message->hull()) ? message->cover() : message->hull();
    serve([&] { coherence.hostReads(bytes); });
    if (receives)
      coherence.hostOverwrites(bytes);
  }

  void deliver(std::size_t size) const {
    Route &whole = *message->route();
    const bool isGuarded = message->type.isMadeOf(call.real);
    if (size >= message->size())
      whole.unpack(packed.get(), isGuarded);
    else
      whole.prefix(size).unpack(packed.get(), isGuarded);
  }
};

namespace {

constinit thread_local looplift_transit::Call messageCall;

/// A request whose handle comes back has ended. Those that end at once may all have the same.
struct Transits : std::unordered_map<Handle, std::unique_ptr<looplift_transit>> {};

} // namespace

/// It holds the transits meanwhile: once a request has ended, another thread may get its handle.
struct looplift_awaited {
  std::vector<Transits::node_type> transits;
  std::vector<char> room;
};

void looplift_name_message(const char *cause, int real) { messageCall = {cause, real}; }

int looplift_open_message(void **buffer, int *count, std::size_t type, int receives,
                          looplift_manner manner, looplift_transit **transit) {
  const bool outlastsCall =
      manner == looplift_persistent || (manner == looplift_nonblocking && receives != 0);
  if (!anythingResident() &&
      (!outlastsCall || looplift_rest == looplift_rest_for_good || deviceIsGone()))
    return 0;
  const auto address = reinterpret_cast<Address>(*buffer);
  const Measures measures = Measures::of(type);
  const Span hull = measures.hull(address, *count);
  if (hull.empty())
    return 0;
  if (!outlastsCall && receives == 0 && !measures.isScattered(*count)) {
    guardSet(messageCall.cause, false, hull);
    return 0;
  }
  Datatype described = Datatype::of(type);
  const Entry entry;
  auto *const own = *transit = new looplift_transit{
      Message::find(address, *count, std::move(described)), messageCall, receives != 0, manner};
  own->prepare();
  if (manner != looplift_persistent)
    own->start();
  if (!own->packed)
    return 0;
  *buffer = own->packed.get();
  *count = static_cast<int>(own->message->size());
  return 1;
}

void looplift_close_message(looplift_transit *transit, long bytes_received) {
  messageCall = {};
  if (transit == nullptr)
    return;
  {
    const Entry entry;
    transit->finish(bytes_received);
    delete transit;
  }
  endLostTrial();
}

void looplift_attach_message(looplift_transit *transit, std::size_t request) {
  messageCall = {};
  if (transit == nullptr)
    return;
  const Entry entry;
  instance<Transits>()[request].reset(transit);
}

void looplift_start_message(std::size_t request) {
  messageCall = {};
  const Entry entry;
  auto &transits = instance<Transits>();
  if (const auto found = transits.find(request);
      found != transits.end() && found->second->manner == looplift_persistent)
    found->second->start();
}

void looplift_abandon_message(std::size_t request) {
  const Entry entry;
  auto &transits = instance<Transits>();
  const auto found = transits.find(request);
  if (found == transits.end())
    return;
  // MPI may use a packed buffer until the handle comes back, and one in place for ever.
  if (looplift_transit &transit = *found->second;
      std::exchange(transit.isActive, false) && transit.packed)
    transit.manner = looplift_nonblocking;
  else
    transits.erase(found);
}

looplift_awaited *looplift_begin_awaiting(const void *requests, int count) {
  messageCall = {};
  const Entry entry;
  auto &transits = instance<Transits>();
  looplift_awaited *awaited = nullptr;
  for (int index = 0; index < count && !transits.empty(); ++index)
    if (auto transit = transits.extract(looplift_mpi_request_at(requests, index))) {
      if (awaited == nullptr)
        (awaited = new looplift_awaited)->transits.resize(count);
      awaited->transits[index] = std::move(transit);
    }
  return awaited;
}

void *looplift_spare_room(looplift_awaited *awaited, std::size_t bytes) {
  awaited->room.resize(bytes);
  return awaited->room.data();
}

void looplift_end_awaiting(looplift_awaited *awaited, int result, int complete, const int *indices,
                           void *statuses) {
  const std::size_t count = awaited->transits.size();
  for (int status = 0; status < std::min<long>(complete, count); ++status) {
    const std::size_t index = indices != nullptr ? indices[status] : status;
    if (index >= count || awaited->transits[index].empty() ||
        looplift_mpi_is_pending(result, statuses, status) != 0)
      continue;
    looplift_transit &transit = *awaited->transits[index].mapped();
    const long received = transit.fillsPackedBuffer() ? looplift_mpi_received(statuses, status) : 0;
    const Entry entry;
    transit.finish(received);
    if (transit.manner != looplift_persistent)
      awaited->transits[index] = {};
  }
  {
    const Entry entry;
    for (Transits::node_type &transit : awaited->transits)
      instance<Transits>().insert(std::move(transit));
    delete awaited;
  }
  endLostTrial();
}
