// An open scope in which every site launches, and arrays with a plain model of their contents.
#ifndef LOOPLIFT_TESTS_RUNTIME_FIXTURE_H
#define LOOPLIFT_TESTS_RUNTIME_FIXTURE_H

#include "observe/statistics.h"
#include "sites.h"
#include "support/entry.h"
#include "support/settings.h"

#include <gtest/gtest.h>
#include <vector>

namespace sites {

using looplift::settings;
using looplift::Site;

inline looplift::Statistics &statistics() { return looplift::instance<looplift::Statistics>(); }

/// The bytes that have moved since it was made.
class Traffic {
public:
  [[nodiscard]] std::size_t up() const { return statistics().bytesToDevice - upBefore; }
  [[nodiscard]] std::size_t down() const { return statistics().bytesToHost - downBefore; }
  [[nodiscard]] std::size_t both() const { return up() + down(); }

private:
  std::size_t upBefore = statistics().bytesToDevice;
  std::size_t downBefore = statistics().bytesToHost;
};

/// `cells[i][j][k]`, with tables of its own.
struct Field {
  [[nodiscard]] Path path() { return {planes.data(), 2}; }
  Cell **operator[](std::size_t i) const { return planes[i]; }

  std::vector<Cell *> rows;
  std::vector<Cell **> planes;
};

class RuntimeTest : public testing::Test {
protected:
  RuntimeTest() {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    settings = {};
    settings.offload = looplift::Offload::Always;
    settings.statisticsPath = "";
    looplift_begin_scope_in(nullptr);
  }
  ~RuntimeTest() override {
    looplift_end_scope();
    settings = {};
  }

  /// Cells of the arena, followed by `gap` that belong to no array, as a malloc header does.
  Cell *allocate(std::size_t count, std::size_t gap = 2) {
    Cell *cells = &arena.at(used + count + gap) - count - gap;
    for (std::size_t cell = 0; cell < count + gap; ++cell)
      cells[cell] = model[used + cell] = static_cast<Cell>((used + cell) * 2654435761U);
    used += count + gap;
    return cells;
  }

  Field field(int ni, int nj, int nk, std::size_t gap = 2) {
    Field made{std::vector<Cell *>(static_cast<std::size_t>(ni) * nj), {}};
    for (Cell *&row : made.rows)
      row = allocate(nk, gap);
    for (std::size_t i = 0; i < static_cast<std::size_t>(ni); ++i)
      made.planes.push_back(&made.rows[i * nj]);
    return made;
  }

  /// Starts afresh, with room for this many cells.
  void resetArena(std::size_t cells) {
    looplift_end_scope();
    arena.assign(cells, 0);
    model.assign(cells, 0);
    used = 64;
    looplift_begin_scope();
  }

  Cell &modelOf(const Cell *cell) { return model[cell - arena.data()]; }

  /// Runs the loops both as a site and on the model. True if they ran on the device.
  bool run(Site &at, const Sweep &loops) {
    loops.runOn([&](Cell *cell) -> Cell & { return modelOf(cell); });
    return sweep(at, loops);
  }
  bool run(const Sweep &loops) { return run(site, loops); }

  void expectCurrent(const Cell *cells, std::size_t count = 1) {
    looplift_read(cells, count * sizeof(Cell));
    const auto wrong = std::mismatch(cells, cells + count, &modelOf(cells));
    ASSERT_EQ(wrong.first - cells, count) << "at cell " << wrong.first - arena.data();
  }
  void expectAllCurrent() { expectCurrent(arena.data(), arena.size()); }

  void store(Cell *cell, Cell value) {
    looplift_write(cell, sizeof(Cell));
    *cell = modelOf(cell) = value;
  }

  [[nodiscard]] std::string hostReason() const {
    const char *reason = statistics().nests[{nest.file, nest.line, nest.endLine}].hostReason;
    return reason != nullptr ? reason : "";
  }

  looplift::Nest nest{"test.c", 7, 9};
  Site site{Site::Single, &nest, 1};
  std::vector<Cell> arena = std::vector<Cell>(1 << 16);
  std::vector<Cell> model = arena;
  std::size_t used = 64;
};

} // namespace sites

#endif
