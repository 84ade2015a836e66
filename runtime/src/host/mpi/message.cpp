#include "host/mpi/message.h"

#include "support/entry.h"

#include <unordered_map>
#include <utility>

namespace looplift {
namespace {

constexpr std::size_t fewMessages = 4096;
constexpr std::size_t littleWeight = std::size_t{256} << 20;

struct KnownMessages {
  /// By a hash of their hulls.
  std::unordered_multimap<Address, std::shared_ptr<Message>> all;
  /// Past either, those that no request uses are forgotten.
  std::size_t mostMessages = fewMessages;
  std::size_t mostWeight = littleWeight;
};

} // namespace

std::shared_ptr<Message> Message::find(Address address, long count, Datatype type) {
  auto &known = instance<KnownMessages>();
  const Span hull = type.measures.hull(address, count);
  const Address key = hull.begin ^ (hull.end << 16);
  for (auto [entry, end] = known.all.equal_range(key); entry != end; ++entry)
    if (const Message &message = *entry->second;
        message.address == address && message.count == count && message.type == type)
      return entry->second;
  if (known.all.size() >= known.mostMessages || allWeight >= known.mostWeight) {
    std::erase_if(known.all, [](const auto &entry) {
      return entry.second.use_count() == 1 && entry.second->unfinished == 0;
    });
    known.mostMessages = fewMessages + (2 * known.all.size());
    known.mostWeight = littleWeight + (2 * allWeight);
  }
  return known.all.emplace(key, std::make_shared<Message>(address, count, std::move(type)))->second;
}

Route *Message::anyRoute() {
  if (!std::exchange(isFlattened, true))
    if (auto runs = type.runs(address, count)) {
      found.emplace(std::move(*runs));
      weight = (4 * sizeof(Span) * found->runCount()) + (size() <= Route::maxSize ? size() : 0);
      allWeight += weight;
    }
  return found ? &*found : nullptr;
}

ByteSet Message::cover() {
  const Route *const listed = isScattered() ? anyRoute() : nullptr;
  return listed != nullptr ? listed->bytes() : hull();
}

} // namespace looplift
