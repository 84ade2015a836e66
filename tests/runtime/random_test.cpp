// Random launches, guards, frees and table changes, against a plain model of memory.
#include "fixture.h"
#include "memory/heap.h"
#include "support/entry.h"

#ifdef LOOPLIFT_EMULATE
#include "backend/emulator/emulator.h"
#endif

#include <random>

namespace sites {
namespace {

class RandomRun : public RuntimeTest {
protected:
  static constexpr int ni = 4, nj = 5, nk = 12;
  ~RandomRun() override { failAllocation(-1); }

  /// Returns how many sweeps ran on the device.
  int play(unsigned seed, int steps) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    resetArena(1 << 13);
    random.seed(seed);
    build();
    int launched = 0;
    for (int step = 0; step < steps && !HasFailure(); ++step) {
      const int kind = below(100);
      if (kind < 55)
        launched += launch() ? 1 : 0;
      else if (kind < 90)
        accessOnHost();
      else
        disturb();
    }
    looplift_guard_kept(1);
    looplift_end_scope();
    looplift_begin_scope();
    expectAllCurrent();
    return launched;
  }

private:
  int below(std::size_t count) { return static_cast<int>(random() % count); }
  Range within(int first, int last) {
    if (below(2) == 0)
      return {first, last};
    const int from = first + below(last - first + 1);
    return {from, from + below(last - from + 1)};
  }

  /// Two fields of separate rows, two whose rows lie among each other, and one over a block.
  void build() {
    fields.clear();
    strangers.clear();
    history.clear();
    for (int count = 0; count < 2; ++count)
      fields.push_back(field(ni, nj, nk));
    Field pair = field(2 * ni, nj, nk);
    for (int half = 0; half < 2; ++half) {
      fields.push_back(field(ni, nj, 0, 0));
      for (int row = 0; row < ni * nj; ++row)
        fields.back().rows[row] = pair.rows[2 * row + half];
    }
    for (const Field &each : fields)
      for (Cell *row : each.rows)
        strangers.push_back(row + nk + 1);
    fields.push_back(field(ni, nj, nk, 0));
    block = fields.back().rows[0];
    allocate(8);
    kinds = {{Site::Single, &nest, 1},
             {Site::Single, &nest, 1},
             {Site::Single, &nest, 1},
             {Site::Follower, &nest, 1},
             {Site::HostOnly, &nest, 1, "dependence"}};
  }

  Cell *&anyEntry() { return fields[below(fields.size())].rows[below(std::size_t{ni} * nj)]; }

  Path anyPath(int tables) {
    Field &chosen = fields[below(fields.size())];
    if (tables == 2)
      return chosen.path();
    return tables == 1 ? Path{chosen[below(ni)], 1} : Path{anyEntry(), 0};
  }

  Sweep anySweep() {
    Sweep loops;
    const int tables = std::min(below(5), 2);
    loops.out = anyPath(tables);
    loops.dj = tables > 0 ? below(2) : 0;
    loops.dk = below(2);
    loops.i = tables == 2 ? within(0, ni - 1) : 0;
    loops.j = tables > 0 ? within(0, nj - 1 - loops.dj) : 0;
    loops.k = within(0, nk - 1 - loops.dk);
    if (below(4) > 0)
      loops.in = anyPath(below(4) > 0 ? tables : below(tables + 1));
    if (tables == 0 && below(3) == 0) {
      loops.out = {block};
      loops.in = {};
      loops.k = within(0, ni * nj * nk - 1);
    } else if (tables == 2 && loops.i.first > 0 && below(3) == 0 && loops.in.root == nullptr) {
      loops.out.root = static_cast<Cell ***>(loops.out.root) + 1;
      loops.i = {loops.i.first - 1, loops.i.last - 1};
    }
    loops.overwrites = below(3) == 0;
    loops.fringe = below(4) == 0 ? 1 + below(4) : 0;
    loops.canInspect = below(2) == 0;
    loops.mayCoincide = loops.dj == 0 && loops.dk == 0;
    return loops;
  }

  /// Mostly one that has run before, so that what the runtime remembers is put to use.
  bool launch() {
    if (history.size() < 3 || below(4) == 0)
      history.emplace_back(below(kinds.size()), anySweep());
    auto &[kind, loops] =
        history[history.size() - 1 - below(std::min<std::size_t>(history.size(), 5))];
    loops.seed = random();
    return run(kinds[kind], loops);
  }

  void accessOnHost() {
    Cell *row = anyEntry();
    const int kind = below(6);
    if (kind < 2) {
      expectCurrent(row + below(nk));
    } else if (kind == 2) {
      expectCurrent(row, nk);
    } else if (kind == 3) {
      store(row + below(nk), random());
    } else if (kind == 4) {
      looplift_overwrite(row, nk * sizeof(Cell));
      refill(row);
    } else {
      Cell *stranger = strangers[below(strangers.size())];
      *stranger = modelOf(stranger) = random();
    }
  }

  void refill(Cell *row) {
    for (int k = 0; k < nk; ++k)
      row[k] = modelOf(row + k) = random();
  }

  void point(Cell *&entry, Cell *row) {
    looplift_write(&entry, sizeof entry);
    entry = row;
  }

  void disturb() {
    Cell *&entry = anyEntry();
    Cell *const row = entry;
    Cell *&other = anyEntry();
    switch (below(12)) {
    case 0:
    case 1:
      point(entry, other);
      point(other, row);
      break;
    case 2:
      point(entry, other);
      break;
    case 3:
    case 4:
    case 5:
      looplift_end_local(row, nk * sizeof(Cell), 0);
      refill(row);
      break;
    case 6:
      looplift_end_unseen(looplift_begin_unseen("test.c:3: library"));
      break;
    case 7:
      looplift_keep(row, nk * sizeof(Cell), 1);
      break;
    case 8:
      looplift_guard_kept(1);
      break;
    case 9:
      for (Cell *each : fields[below(fields.size())].rows)
        for (int k = 0; k < nk; ++k)
          expectCurrent(each + k);
      break;
    default:
      failAllocation(below(3));
    }
  }

  static void failAllocation([[maybe_unused]] int position) {
#ifdef LOOPLIFT_EMULATE
    looplift::emulator::controls.allocationsBeforeFailure = position;
#endif
  }

  std::mt19937 random;
  std::vector<Field> fields;
  Cell *block = nullptr;
  /// Cells between rows, which the host changes with no guard.
  std::vector<Cell *> strangers;
  std::vector<Site> kinds;
  std::vector<std::pair<int, Sweep>> history;
};

TEST_F(RandomRun, AgreesWithTheModel) {
  int launched = 0;
  for (unsigned seed = 0; seed < 400 && !HasFailure(); ++seed)
    launched += play(seed, 200);
  EXPECT_GT(launched, 400 * 50);
}

TEST_F(RandomRun, AgreesWhenMemoryIsShort) {
  // The cells for results stay from earlier tests.
  settings.memoryLimit = looplift::instance<looplift::Heap>().inUse() + 6000;
  int launched = 0;
  for (unsigned seed = 1000; seed < 1150 && !HasFailure(); ++seed)
    launched += play(seed, 200);
  EXPECT_GT(launched, 150 * 30);
}

using ThreadsExpected = RandomRun;

TEST_F(ThreadsExpected, AgreesWithTheModel) {
  looplift_threads_ahead();
  for (unsigned seed = 2000; seed < 2100 && !HasFailure(); ++seed)
    play(seed, 200);
}

} // namespace
} // namespace sites
