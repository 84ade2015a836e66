// How the bytes of a message get from where they are current into a packed buffer, and back.
//   MPI_Sendrecv(&u[1][n], 1, column, ..., &u[1][0], 1, column, ...);
// One kernel gathers the column, and one scatters the other. Neither changes which bytes a mirror
// holds, so a repeated exchange takes the host no time for each cell. Needs the runtime's lock.
#ifndef LOOPLIFT_MEMORY_ROUTE_H
#define LOOPLIFT_MEMORY_ROUTE_H

#include "memory/mirror.h"

namespace looplift {

class Route {
public:
  /// Of a packed buffer.
  static constexpr std::size_t maxSize = std::size_t{64} << 20;

  /// In the order in which they are packed.
  explicit Route(std::vector<Span> runs) : runs(runs), all(std::move(runs)) {}

  [[nodiscard]] const ByteSet &bytes() const { return all; }
  [[nodiscard]] std::size_t runCount() const { return runs.size(); }
  /// The route of its first bytes.
  [[nodiscard]] Route prefix(std::size_t size) const;

  /// Whether packing would save the host a fetch.
  bool leadsToDevice();
  void pack(char *buffer);
  /// Bytes that are dirty stay so. Their old values stay on the host too if `isGuarded`: every read
  /// of them has a guard.
  void unpack(char *buffer, bool isGuarded);

private:
  using Strips = std::vector<backend::Strip>;

  /// The bytes that go through one mirror, where they are valid and certain.
  struct Leg {
    [[nodiscard]] bool isLike(const Leg &other) const;
    bool stillHolds();

    std::shared_ptr<Mirror> mirror;
    int generation = 0;
    /// If not, they may have become so since.
    bool isDirty = false;
    ByteSet bytes;
    Ledger::Ticket valid = 0, certain = 0, dirty = 0;
    /// From the start of the mirror's cells, which may move.
    Strips onDevice = {};
    Strips onHost = {};
  };

  void update();
  void survey();
  /// Calls `visit(span, packed offset)` on each part of a run that lies in the set.
  template <class Visit> void forEachPart(const ByteSet &set, Visit visit) const;
  [[nodiscard]] Strips hostStripsOf(const ByteSet &set) const;
  [[nodiscard]] Strips deviceStripsOf(const Leg &leg) const;
  void copyOnDevice(const Strips &strips, char *buffer, backend::Direction direction) const;

  std::vector<Span> runs;
  ByteSet all;
  std::vector<Leg> legs;
  /// In no leg. These bytes go through the host's memory.
  ByteSet rest;
  Strips restOnHost;
  std::uint64_t uses = 0;
};

} // namespace looplift

#endif
