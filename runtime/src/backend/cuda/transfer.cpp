// Moves rows between the host and the GPU. Pageable copies are slow and a row is small, so rows are
// packed into pinned buffers, which a kernel unpacks. Each thread of a large transfer has a lane:
// a stream and two buffers, of which it fills or empties one while the other travels.
#include "backend/backend.h"
#include "backend/common.h"
#include "backend/cuda/stream.h"
#include "support/entry.h"
#include "support/parallel.h"

#include <array>
#include <cstring>
#include <utility>
#include <vector>

namespace looplift::backend {
namespace {

constexpr std::size_t bufferSize = std::size_t{1} << 20;
constexpr unsigned maxLanes = 12;
/// A further lane is worth its thread and its pinned memory for this many bytes.
constexpr std::size_t bytesPerLane = std::size_t{8} << 20;
/// To fetch a piece that lies by itself takes as long as to copy this many bytes.
constexpr std::size_t bytesOfPiece = 512;
/// The driver sends a copy this small along with its command.
constexpr std::size_t inlineSize = 16384;

/// A position within a list of pieces.
struct Cursor {
  std::size_t piece = 0;
  std::size_t offset = 0;
  bool operator==(const Cursor &) const = default;
};

/// What one buffer holds: bytes from its start, and their moves from its end.
struct Load {
  Cursor begin;
  Cursor end;
};

/// A part of a piece, and where it lies in a buffer.
struct Parcel {
  Piece piece;
  std::size_t place;
};

/// Calls `visit` on the parcels of the load that begins at `from`, and returns where it ends.
template <class Visit>
Cursor pack(std::span<const Piece> pieces, Cursor from, std::size_t room, Visit visit) {
  std::size_t place = 0;
  while (from.piece < pieces.size()) {
    const Piece &whole = pieces[from.piece];
    const Piece part{whole.host + from.offset, whole.device + from.offset,
                     std::min(whole.size - from.offset, maxMoveSize),
                     whole.snapshot != nullptr ? whole.snapshot + from.offset : nullptr};
    place += (reinterpret_cast<std::size_t>(part.device) - place) % 16;
    if (place + part.size + sizeof(Move) > room)
      break;
    room -= sizeof(Move);
    visit(Parcel{part, place});
    place += part.size;
    from.offset += part.size;
    if (from.offset == whole.size)
      from = {from.piece + 1, 0};
  }
  return from;
}

class Buffer {
public:
  bool create(char *pinned) {
    bytes = pinned;
    return cudaEventCreateWithFlags(&arrived, cudaEventDisableTiming) == cudaSuccess;
  }

  /// Waits until the device has finished with it.
  char *claim() {
    if (std::exchange(travelling, false))
      expect(cudaEventSynchronize(arrived));
    count = 0;
    return bytes;
  }

  void add(const Move &move) { *(movesEnd() - ++count) = move; }

  void send(cudaStream_t stream) {
    expect(queueMoves(movesEnd() - count, count, stream));
    expect(cudaEventRecord(arrived, stream));
    travelling = true;
  }

  /// Sends moves that are known to follow each other at both ends, by the copy engine.
  void sendAsOne(cudaStream_t stream) {
    const Move &first = *(movesEnd() - 1);
    const Move &last = *(movesEnd() - count);
    expect(cudaMemcpyAsync(first.to, first.from, last.to + last.size - first.to, cudaMemcpyDefault,
                           stream));
    expect(cudaEventRecord(arrived, stream));
    travelling = true;
  }

  /// Copies as many of the strips as it holds, and returns their number. Only a gather waits.
  std::size_t copyStrips(std::span<const Strip> strips, char *packed, Direction direction,
                         cudaStream_t stream) {
    auto *const end = reinterpret_cast<Strip *>(claim() + bufferSize);
    std::size_t taken = 0;
    for (std::size_t place = 0; taken < strips.size(); ++taken) {
      const Strip &strip = strips[taken];
      if (place + strip.size() + ((taken + 1) * sizeof(Strip)) > bufferSize)
        break;
      Strip &own = *(end - taken - 1) = strip;
      own.packed = place;
      if (direction == Direction::Scatter)
        std::memcpy(bytes + place, packed + strip.packed, strip.size());
      place += (strip.size() + 7) / 8 * 8;
    }
    expect(queueStrips(end - taken, taken, bytes, direction, stream));
    expect(cudaEventRecord(arrived, stream));
    travelling = true;
    if (direction == Direction::Gather) {
      claim();
      for (const Strip *own = end; const Strip &strip : strips.first(taken))
        std::memcpy(packed + strip.packed, bytes + (--own)->packed, strip.size());
    }
    return taken;
  }

  /// Fills all of it, or its start.
  void fetch(const char *memory, std::size_t size, cudaStream_t stream) {
    expect(cudaMemcpyAsync(claim(), memory, size, cudaMemcpyDeviceToHost, stream));
    expect(cudaEventRecord(arrived, stream));
    travelling = true;
  }

private:
  Move *movesEnd() { return reinterpret_cast<Move *>(bytes + bufferSize); }

  char *bytes = nullptr;
  std::size_t count = 0;
  cudaEvent_t arrived = nullptr;
  bool travelling = false;
};

class Lane {
public:
  bool create(cudaStream_t given) {
    stream = given;
    char *pinned = allocateShared(2 * bufferSize);
    return pinned != nullptr && buffers[0].create(pinned) &&
           buffers[1].create(pinned + bufferSize) &&
           (stream != nullptr ||
            cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
  }

  void upload(std::span<const Piece> pieces, const Load &load) {
    Buffer &buffer = next();
    char *bytes = buffer.claim();
    pack(pieces, load.begin, bufferSize, [&](const Parcel &parcel) {
      std::memcpy(bytes + parcel.place, parcel.piece.host, parcel.piece.size);
      if (parcel.piece.snapshot != nullptr)
        std::memcpy(parcel.piece.snapshot, bytes + parcel.place, parcel.piece.size);
      buffer.add({bytes + parcel.place, parcel.piece.device, parcel.piece.size});
    });
    send(buffer, load);
  }

  /// Asks for a load, and meanwhile stores the one that was asked for before.
  void download(std::span<const Piece> pieces, const Load &load) {
    Buffer &buffer = next();
    request(buffer, pieces, load);
    finishDownload(pieces);
    awaited = &buffer;
    awaitedFrom = load.begin;
  }

  void finishDownload(std::span<const Piece> pieces) {
    if (awaited == nullptr)
      return;
    const char *bytes = std::exchange(awaited, nullptr)->claim();
    pack(pieces, awaitedFrom, bufferSize, [&](const Parcel &parcel) {
      const Piece &piece = parcel.piece;
      if (piece.snapshot != nullptr)
        storeChanges(piece.host, bytes + parcel.place, piece.snapshot, piece.size);
      else
        storeIfDifferent(piece.host, bytes + parcel.place, piece.size);
    });
  }

  void readThrough(const char *memory, std::size_t size,
                   const std::function<void(std::span<const char>)> &visit) {
    const auto stretchAt = [&](std::size_t at) { return std::min(bufferSize, size - at); };
    const auto bufferOf = [&](std::size_t at) -> Buffer & { return buffers[at / bufferSize % 2]; };
    bufferOf(0).fetch(memory, stretchAt(0), stream);
    for (std::size_t at = 0; at < size; at += bufferSize) {
      if (const std::size_t next = at + bufferSize; next < size)
        bufferOf(next).fetch(memory + next, stretchAt(next), stream);
      visit({bufferOf(at).claim(), stretchAt(at)});
    }
  }

  void copy(std::span<const Move> moves) {
    Buffer &buffer = next();
    buffer.claim();
    for (const Move &move : moves)
      buffer.add(move);
    buffer.send(stream);
  }

  void copyStrips(std::span<const Strip> strips, char *packed, Direction direction) {
    while (!strips.empty())
      strips = strips.subspan(next().copyStrips(strips, packed, direction, stream));
  }

  void drain() {
    for (Buffer &buffer : buffers)
      buffer.claim();
  }

private:
  Buffer &next() { return buffers[turn++ % 2]; }

  void send(Buffer &buffer, const Load &load) {
    if (load.end.piece == load.begin.piece || load.end == Cursor{load.begin.piece + 1, 0})
      buffer.sendAsOne(stream);
    else
      buffer.send(stream);
  }

  void request(Buffer &buffer, std::span<const Piece> pieces, const Load &load) {
    char *bytes = buffer.claim();
    pack(pieces, load.begin, bufferSize, [&](const Parcel &parcel) {
      buffer.add({parcel.piece.device, bytes + parcel.place, parcel.piece.size});
    });
    send(buffer, load);
  }

  cudaStream_t stream = nullptr;
  std::array<Buffer, 2> buffers;
  unsigned turn = 0;
  Buffer *awaited = nullptr;
  Cursor awaitedFrom;
};

/// The first lane is on the main stream, so a small transfer is ordered with the kernels for free.
struct Lanes {
  std::array<Lane, maxLanes> lanes;
  std::array<bool, maxLanes> created{};

  /// Runs `work(lane, load)` on each load of the pieces, and then `finish(lane)` on each lane.
  template <class Work, class Finish>
  void spread(std::span<const Piece> pieces, Work work, Finish finish) {
    mainStream();
    std::vector<Load> loads;
    for (Cursor from; from.piece < pieces.size(); from = loads.back().end)
      loads.push_back({from, pack(pieces, from, bufferSize, [](const Parcel &) {})});
    const unsigned count = prepare(std::min(
        loads.size(), (loads.size() * bufferSize + pieces.size() * bytesOfPiece) / bytesPerLane));
    if (count > 1)
      wait();
    forEachInParallel(loads.size(), count, [&](std::size_t load, unsigned lane) {
      mainStream();
      work(lanes[lane], loads[load]);
    });
    for (unsigned lane = 0; lane < count; ++lane) {
      finish(lanes[lane]);
      if (lane > 0)
        lanes[lane].drain();
    }
  }

  unsigned prepare(std::size_t wanted) {
    if (wanted > 1)
      wanted = std::min<std::size_t>({wanted, maxLanes, availableThreads()});
    unsigned count = 1;
    while (count < wanted && (created[count] || (created[count] = lanes[count].create(nullptr))))
      ++count;
    return count;
  }
};

} // namespace

bool prepareTransfers(bool large) {
  auto &lanes = instance<Lanes>();
  if (!lanes.lanes[0].create(mainStream()))
    return false;
  lanes.prepare(large ? maxLanes : 1);
  return true;
}

void upload(std::span<const Piece> pieces) {
  if (pieces.size() == 1 && pieces[0].size <= inlineSize) {
    const auto &[host, device, size, snapshot] = pieces[0];
    const void *from = snapshot != nullptr ? std::memcpy(snapshot, host, size) : host;
    expect(cudaMemcpyAsync(device, from, size, cudaMemcpyHostToDevice, mainStream()));
    return;
  }
  instance<Lanes>().spread(
      pieces, [&](Lane &lane, const Load &load) { lane.upload(pieces, load); }, [](Lane &) {});
}

void download(std::span<const Piece> pieces) {
  instance<Lanes>().spread(
      pieces, [&](Lane &lane, const Load &load) { lane.download(pieces, load); },
      [&](Lane &lane) { lane.finishDownload(pieces); });
  noteIdle();
}

void takeSnapshots(std::span<const Piece> pieces) {
  std::vector<Piece> aside;
  for (const Piece &piece : pieces)
    aside.push_back({piece.snapshot, piece.device, piece.size});
  download(aside);
}

void copyStrips(std::span<const Strip> strips, char *buffer, Direction direction) {
  mainStream();
  instance<Lanes>().lanes[0].copyStrips(strips, buffer, direction);
  if (direction == Direction::Gather && !strips.empty())
    noteIdle();
}

void readThrough(const char *memory, std::size_t size,
                 const std::function<void(std::span<const char>)> &visit) {
  mainStream();
  instance<Lanes>().lanes[0].readThrough(memory, size, visit);
  noteIdle();
}

void copy(std::span<const Move> moves) {
  std::vector<Move> small;
  for (const Move &move : moves) {
    if (move.size > bufferSize)
      expect(
          cudaMemcpyAsync(move.to, move.from, move.size, cudaMemcpyDeviceToDevice, mainStream()));
    else
      for (std::size_t done = 0; done < move.size; done += maxMoveSize)
        small.push_back(
            {move.from + done, move.to + done, std::min(maxMoveSize, move.size - done)});
  }
  mainStream();
  constexpr std::size_t perBuffer = bufferSize / sizeof(Move);
  for (std::size_t done = 0; done < small.size(); done += perBuffer)
    instance<Lanes>().lanes[0].copy(
        std::span(small).subspan(done, std::min(perBuffer, small.size() - done)));
}

} // namespace looplift::backend
