#include "plan/Piece.h"

#include <algorithm>

namespace looplift::plan {
namespace {

using namespace ir;

constexpr double UsualTrips = 256;
constexpr double TripsFromData = 16;
constexpr double ThreadsThatFillDevice = 65536;
constexpr double LaunchTime = 100;

double guessWork(const Body &body) {
  double work = 0;
  for (const Stmt &stmt : body)
    work += operationsIn(stmt) + guessWork(stmt.otherwise) +
            guessWork(stmt.body) * (isLoop(stmt) ? guessTrips(stmt) : 1);
  return work;
}

} // namespace

bool Piece::isThread(const Stmt &loop) const {
  return std::ranges::find(threads, &loop) != threads.end();
}

const analysis::Access &Piece::firstWriteTo(const analysis::Array &array) const {
  return *std::ranges::find_if(accesses.all, [&](const analysis::Access &access) {
    return access.writes && access.array == array;
  });
}

std::vector<const analysis::Access *> Piece::accessesTo(const analysis::Array &array,
                                                        bool writes) const {
  std::vector<const analysis::Access *> found;
  for (const analysis::Access &access : accesses.all)
    if (access.array == array && access.writes == writes)
      found.push_back(&access);
  return found;
}

bool Piece::needsRank() const {
  return !scatters.empty() || !privates.empty() ||
         std::ranges::any_of(results, [](const analysis::Result &result) {
           return result.kind != analysis::Result::Kind::Fold;
         });
}

bool Piece::isPlain() const {
  return !solved && atomics.empty() && scatters.empty() && privates.empty() &&
         std::ranges::all_of(threads,
                             [&](const Stmt *loop) { return accesses.isRectangular(*loop); });
}

double guessTrips(const Stmt &loop) {
  if (loop.kind != Stmt::Kind::For)
    return TripsFromData;
  if (const auto trips = asInteger(tripCount(loop)))
    return static_cast<double>(*trips);
  return hasLoad(loop.value) ? TripsFromData : UsualTrips;
}

double guessThreads(const std::vector<const Stmt *> &threads) {
  double count = 1;
  for (const Stmt *loop : threads)
    count *= guessTrips(*loop);
  return count;
}

double guessTime(const Piece &piece) {
  const double launches = piece.solved ? 3 * guessTrips(*piece.solved) : 1;
  const double sorting = piece.scatters.empty() ? 1 : 30;
  return launches * LaunchTime +
         sorting * guessWork(piece.part.body) /
             std::clamp(guessThreads(piece.threads), 1.0, ThreadsThatFillDevice);
}

double guessTime(const std::vector<PiecePtr> &pieces) {
  double time = 0;
  for (const PiecePtr &piece : pieces)
    time += guessTime(*piece);
  return time;
}

int operationsIn(const Stmt &stmt) {
  constexpr int CallOperations = 15;
  int count = isStore(stmt);
  if (stmt.value && stmt.kind != Stmt::Kind::For)
    explore(stmt.value, [&](Expr part) {
      count += part->op == Op::Call ? CallOperations : !part->operands.empty();
      return part->op != Op::Load;
    });
  return count;
}

bool takesAnyValues(Expr expr) {
  return !anyOf(expr, [](Expr part) {
    const bool divides =
        (part->op == Op::Divide || part->op == Op::Remainder) && !isFloat(part->type);
    return part->op == Op::Element || (divides && asInteger(part[1]).value_or(0) <= 0);
  });
}

} // namespace looplift::plan
