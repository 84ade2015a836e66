// A nest with its threads: the unit that kernels are made of.
//   for (i...) for (k...) for (j...) c[i][j] += a[i][k] * b[k][j];      threads over j and i
// A thread runs the whole body, but for each thread loop only its own iteration.
#pragma once

#include "analysis/Accesses.h"
#include "analysis/Reductions.h"
#include "plan/Division.h"

#include <memory>

namespace looplift::plan {

/// A work array of which each thread has a copy, because every iteration fills it before use.
struct PrivateArray {
  /// Its size if the copy is a local array; 0 if it lies in scratch memory.
  std::int64_t localBytes = 0;
  /// The last iteration also writes the real array.
  bool readAfterwards = true;
};

/// Pointers and analyses refer to the body, so a piece does not move.
struct Piece {
  explicit Piece(Part made) : part(std::move(made)), accesses(part.body) {}
  Piece(const Piece &) = delete;
  Piece &operator=(const Piece &) = delete;
  ~Piece() = default;

  Part part;
  analysis::Accesses accesses;

  /// The thread loops, outermost first. At most three.
  std::vector<const ir::Stmt *> threads;
  /// The same, from the one that walks memory most closely: x, y and z.
  std::vector<const ir::Stmt *> axes;
  /// What the thread loops' independence rests on.
  ir::Expr condition = ir::boolean(true);
  std::vector<analysis::Result> results;
  /// Arrays that threads add to atomically, or in source order after the kernel.
  std::set<analysis::Array> atomics;
  std::set<analysis::Array> scatters;
  std::map<analysis::Array, PrivateArray> privates;
  /// For a wavefront: the loop inside the thread loops, whose iteration is the wave's number less
  /// the weighted iterations of the others.
  const ir::Stmt *solved = nullptr;
  std::vector<int> weights;

  [[nodiscard]] bool isThread(const ir::Stmt &loop) const;
  [[nodiscard]] const analysis::Access &firstWriteTo(const analysis::Array &array) const;
  [[nodiscard]] std::vector<const analysis::Access *> accessesTo(const analysis::Array &array,
                                                                 bool writes) const;
  [[nodiscard]] bool hasLoops() const { return !accesses.loops.empty(); }
  /// Whether it needs each iteration's place in source order.
  [[nodiscard]] bool needsRank() const;
  /// Whether its threads are a plain box that can share a kernel.
  [[nodiscard]] bool isPlain() const;
};

using PiecePtr = std::unique_ptr<Piece>;

// Guesses, for choosing between plans before the sizes are known.
double guessTrips(const ir::Stmt &loop);
double guessThreads(const std::vector<const ir::Stmt *> &threads);
/// In units of one operation of one thread.
double guessTime(const Piece &piece);
double guessTime(const std::vector<PiecePtr> &pieces);
/// Arithmetic operations and accesses of the statement itself.
int operationsIn(const ir::Stmt &stmt);

/// Whether its arithmetic can do no harm, whatever values go into it.
bool takesAnyValues(ir::Expr expr);

} // namespace looplift::plan
