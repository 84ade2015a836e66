// The device, as the rest of the runtime sees it. The CUDA and the emulator library each define it.
// Operations take effect in the order of their calls. Each but start() needs the runtime's lock.
#ifndef LOOPLIFT_BACKEND_BACKEND_H
#define LOOPLIFT_BACKEND_BACKEND_H

#include "backend/kernels.h"
#include "backend/rearranging.h"
#include "backend/strips.h"
#include "looplift/device/grid.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

namespace looplift::backend {

extern const bool isEmulator;

/// The device's name, or why there is none.
struct Started {
  bool usable = false;
  std::string text;
  /// Its memory's peak, in bytes a second. Zero if it is not known.
  double bandwidth = 0;
  DeviceShape shape = {};
};

/// With none, start() also does what the first large copy would have to.
enum class Hurry : std::uint8_t { None, Awaited };

/// Takes the device of that number, or if it is negative the one for the local rank.
Started start(std::int64_t device, std::int64_t localRank, Hurry hurry);

/// Device memory aligned to 256 bytes, or null.
char *allocate(std::size_t size);
void release(char *memory);
/// Called whenever device memory gets a new owner.
void markUninitialised(char *memory, std::size_t size);
/// Host memory that kernels can write, or null. It is never released.
char *allocateShared(std::size_t size);

struct Piece {
  char *host;
  char *device;
  std::size_t size;
  /// If set: host memory of the runtime's own, for an earlier value of the device's bytes.
  char *snapshot = nullptr;
};

/// Has read the host's bytes when it returns, and left them in the snapshots too.
void upload(std::span<const Piece> pieces);
/// Waits. A piece that has not changed is not stored, because its memory may be read-only. Of one
/// with a snapshot, only the bytes that differ from that are.
void download(std::span<const Piece> pieces);
/// Waits, and fills only the snapshots.
void takeSnapshots(std::span<const Piece> pieces);
/// Between the device's strips and a buffer of the host's, with which it is done when it returns.
void copyStrips(std::span<const Strip> strips, char *buffer, Direction direction);
/// Waits, and shows `visit` device memory from first to last, in stretches of whole megabytes.
void readThrough(const char *memory, std::size_t size,
                 const std::function<void(std::span<const char>)> &visit);
/// On the emulator, poisons the host's copy of each cell of `unit` bytes that a kernel has changed.
void markStale(std::span<const Piece> pieces, std::size_t unit);
void copy(std::span<const Move> moves);
void zero(char *memory, std::size_t size);
void mendShell(const Shell &shell);
void transpose(const Transposition &job);
/// Waits. False if there are too many tuples.
bool buildDictionary(const DictionaryJob &job);

/// Empty if the kernel is ready to run, else why this device cannot run it.
std::string load(const void *kernel);
/// Whether all the blocks of a loaded kernel can run at one time.
bool holdsAtOnce(const void *kernel, const Grid &grid);
void launch(const KernelCall &call);
void wait();
/// Whether a kernel sets that word of shared memory soon. This can end some microseconds before
/// wait() would.
bool isSetSoon(unsigned &flag);

/// Ranges for Nsight.
void beginRange(const char *name);
void endRange();

} // namespace looplift::backend

#endif
