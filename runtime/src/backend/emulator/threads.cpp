// Runs a kernel's blocks, and each block's threads, one at a time in a shuffled order that is the
// same in every run. Where a kernel has barriers, each thread of a block is a fiber.
#include "backend/backend.h"
#include "backend/common.h"
#include "backend/emulator/context.h"
#include "backend/emulator/emulator.h"
#include "backend/emulator/observer.h"
#include "looplift/device/device.h"
#include "support/entry.h"
#include "support/floating_point.h"

#include <memory>
#include <numeric>
#include <utility>
#include <vector>

namespace looplift::emulator {

Extent threadIdx, blockIdx, blockDim, gridDim;
Address sharedBegin, sharedEnd;

namespace {

constexpr std::size_t fiberStackSize = std::size_t{256} * 1024;

/// Visits each number below a count once, by a stride that has no factor in common with it.
class Shuffle {
public:
  explicit Shuffle(std::uint64_t count) : count(count), step(random() % count) {
    while (std::gcd(step, count) != 1)
      ++step;
  }

  template <class Visit> void forEach(Visit visit) const {
    std::uint64_t next = random() % count;
    for (std::uint64_t done = 0; done < count; ++done) {
      visit(next);
      next += step;
      next -= next >= count ? count : 0;
    }
  }

private:
  static std::uint64_t random() {
    static std::uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return state >> 16;
  }

  std::uint64_t count;
  std::uint64_t step;
};

Extent indexAt(std::uint64_t position, const Extent &size) {
  return {static_cast<unsigned>(position % size.x),
          static_cast<unsigned>(position / size.x % size.y),
          static_cast<unsigned>(position / size.x / size.y)};
}

void synchronise() {
  if (observer != nullptr)
    observer->synchronised();
}

struct Fiber {
  Context context;
  std::unique_ptr<char[]> stack = std::make_unique_for_overwrite<char[]>(fiberStackSize);
  bool finished = false;
};

class Block {
public:
  void prepare(const KernelCall &given) {
    call = given;
    turn = {};
    ended = 0;
    started = 0;
    rounds = 0;
    indices.resize(blockDim.volume());
    for (std::size_t thread = 0; thread < indices.size(); ++thread)
      indices[thread] = indexAt(thread, blockDim);
  }

  void runStraight(const Shuffle &order) {
    ++started;
    turn.firstOfBlock = turn.firstOfRound = turn.number + 1;
    order.forEach([&](std::size_t thread) {
      beginTurn(thread, __builtin_frame_address(0));
      call.emulate(call.kernel, call.arguments);
      currentTurn = nullptr;
    });
  }

  /// Each round takes every thread that has not finished to its next barrier.
  void runAsFibers() {
    ++started;
    makeFibers();
    turn.firstOfBlock = turn.number + 1;
    for (std::size_t running = indices.size(); running > 0; ++rounds) {
      turn.firstOfRound = turn.number + 1;
      Shuffle(indices.size()).forEach([&](std::size_t thread) {
        current = &fibers[thread];
        if (current->finished)
          return;
        beginTurn(thread, current->stack.get() + fiberStackSize);
        scheduler.switchTo(current->context);
        currentTurn = nullptr;
        running -= current->finished ? 1 : 0;
      });
    }
    current = nullptr;
  }

  void yield() {
    if (current == nullptr)
      fault("a kernel reached a barrier that its Grid does not declare");
    current->context.switchTo(scheduler);
  }

  /// Counts a thread of the grid as ended. True for the last.
  bool endThread() { return ++ended == gridDim.volume() * blockDim.volume(); }

  [[nodiscard]] unsigned ordinal() const { return started - 1; }
  [[nodiscard]] std::int64_t round() const { return rounds; }

private:
  void beginTurn(std::size_t thread, const void *stackTop) {
    threadIdx = indices[thread];
    ++turn.number;
    turn.stackTop = reinterpret_cast<Address>(stackTop);
    currentTurn = &turn;
  }

  static void runFiber() {
    auto &block = instance<Block>();
    block.call.emulate(block.call.kernel, block.call.arguments);
    block.current->finished = true;
    block.yield();
  }

  void makeFiber(Fiber &fiber) {
    fiber.context.prepare({fiber.stack.get(), fiberStackSize}, runFiber);
    fiber.finished = false;
  }

  void makeFibers() {
    fibers.resize(std::max(fibers.size(), indices.size()));
    for (std::size_t thread = 0; thread < indices.size(); ++thread)
      makeFiber(fibers[thread]);
  }

  KernelCall call{};
  Turn turn;
  std::uint64_t ended = 0;
  unsigned started = 0;
  std::int64_t rounds = 0;
  std::vector<Extent> indices;
  std::vector<Fiber> fibers;
  Fiber *current = nullptr;
  Context scheduler;
};

bool fitsCudaLimits(const Grid &grid) {
  const std::uint64_t threads = grid.threads.volume();
  return threads >= 1 && threads <= 1024 && grid.threads.z <= 64 && grid.blocks.x <= INT32_MAX &&
         grid.blocks.y <= UINT16_MAX && grid.blocks.z <= UINT16_MAX &&
         grid.sharedBytes <= shape.sharedBytes;
}

void run(const KernelCall &call) {
  const Grid &grid = call.grid;
  if (!fitsCudaLimits(grid))
    fault("a launch's shape is beyond CUDA's limits");
  gridDim = grid.blocks;
  blockDim = grid.threads;
  auto &block = instance<Block>();
  block.prepare(call);
  alignas(16) static char shared[shape.sharedBytes];
  sharedBegin = reinterpret_cast<Address>(shared);
  sharedEnd = sharedBegin + grid.sharedBytes;
  const Shuffle threadOrder(blockDim.volume());
  Shuffle(gridDim.volume()).forEach([&](std::uint64_t position) {
    blockIdx = indexAt(position, gridDim);
    poison(shared, grid.sharedBytes);
    if (grid.barriers)
      block.runAsFibers();
    else
      block.runStraight(threadOrder);
  });
  synchronise();
}

} // namespace

void __syncthreads() { instance<Block>().yield(); }

bool isLastToEnd() {
  if (!instance<Block>().endThread())
    return false;
  Turn *const turn = std::exchange(currentTurn, nullptr);
  synchronise();
  currentTurn = turn;
  return true;
}

unsigned blockInOrder() { return instance<Block>().ordinal(); }

std::int64_t rounds() { return instance<Block>().round(); }

void setOrdering(Ordering ordering) { currentTurn->ordering = ordering; }

void noteLoad(Address begin, Address end) {
  if (observer != nullptr)
    observer->loaded({begin, end});
}

void fault(const char *what) {
  currentTurn = nullptr;
  backend::fault(what);
}

} // namespace looplift::emulator

namespace looplift::backend {

std::string load(const void * /*kernel*/) {
  return emulator::controls.refusesKernels ? "the program has no kernels for this device" : "";
}

bool holdsAtOnce(const void * /*kernel*/, const Grid & /*grid*/) { return false; }

void launch(const KernelCall &call) {
  // A GPU keeps denormals, whatever the thread that launches does.
  const unsigned modes = flushingModes();
  setFlushingModes(0);
  emulator::run(call);
  setFlushingModes(modes);
  noteIdle();
}

bool isSetSoon(unsigned &flag) {
  catchUp();
  return flag != 0;
}

void wait() { catchUp(); }
void beginRange(const char * /*name*/) {}
void endRange() {}

} // namespace looplift::backend
