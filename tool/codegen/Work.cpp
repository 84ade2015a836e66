#include "codegen/Work.h"

#include "plan/Tiles.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <ranges>

namespace looplift::codegen {
namespace {

using namespace ir;
using Loops = std::vector<const Stmt *>;

/// A sum of products of trip counts, with equal products gathered.
class Sum {
public:
  explicit Sum(CodePrinter &printer) : printer(printer) {}

  [[nodiscard]] std::string product(const plan::Piece &piece, const Loops &loops) const {
    std::vector<std::string> factors;
    for (const Stmt *loop : loops) {
      // A triangular loop is about half as long as the one that it depends on.
      const Loops &around = piece.accesses.loops.at(loop).context.loops;
      const auto outer =
          std::ranges::find_if(around.rbegin(), around.rend(), [&](const Stmt *other) {
            return piece.accesses.isRectangular(*other);
          });
      if (piece.accesses.isRectangular(*loop))
        factors.push_back(" * " + tripsOf(*loop, printer));
      else if (const Expr tile = plan::tileTrips(piece.accesses, *loop))
        factors.push_back(" * " + printer.operand(tile));
      else if (outer != around.rend() && piece.accesses.isPure(tripBound(*loop)))
        factors.push_back(" * 0.5 * " + tripsOf(**outer, printer));
      else
        factors.push_back(fmt::format(" * {}", plan::guessTrips(*loop)));
    }
    if (piece.part.guard != boolean(true))
      factors.push_back(" * " + printer.operand(piece.part.guard));
    std::ranges::sort(factors);
    return fmt::format("{}", fmt::join(factors, ""));
  }

  void add(const std::string &product, double weight) { terms[product] += weight; }

  [[nodiscard]] std::string text() const {
    std::vector<std::string> parts;
    for (const auto &[product, weight] : terms)
      if (weight > 0)
        parts.push_back(fmt::format("{:.1f}{}", weight, product));
    return parts.empty() ? "0.0" : fmt::format("{}", fmt::join(parts, " + "));
  }

private:
  CodePrinter &printer;
  std::map<std::string, double> terms;
};

void addOperations(const plan::Piece &piece, const Body &body, const Loops &loops, double repeats,
                   Sum &sum) {
  const std::string product = sum.product(piece, loops);
  for (const Stmt &stmt : body) {
    sum.add(product, repeats * plan::operationsIn(stmt));
    Loops inner = loops;
    if (stmt.kind == Stmt::Kind::For)
      inner.push_back(&stmt);
    for (const Body *part : {&stmt.body, &stmt.otherwise})
      if (!part->empty())
        addOperations(piece, *part, inner,
                      stmt.kind == Stmt::Kind::Loop ? repeats * plan::guessTrips(stmt) : repeats,
                      sum);
  }
}

Loops loopsThatMove(const plan::Piece &piece, const analysis::Access &access) {
  Loops loops;
  // Where data says that a loop starts, as for a CSR matrix's row, it starts somewhere new each
  // time.
  bool movesOn = false;
  for (const Stmt *loop : std::views::reverse(access.context.loops))
    if (movesOn || mentions(access.load, loop->target)) {
      loops.push_back(loop);
      movesOn = movesOn || !piece.accesses.isPure(loop->value);
    }
  return loops;
}

/// Tells the members of a record apart, but not a cell from its neighbours.
std::int64_t placeInCell(const analysis::Access &access, const Loops &moving) {
  std::int64_t stride = 0;
  for (const Stmt *loop : moving)
    stride = std::gcd(stride, access.byte.coefficient({loop->target}));
  return stride == 0 ? 0 : (access.byte.coefficient({}) % stride + stride) % stride;
}

} // namespace

std::string tripsOf(const Stmt &loop, CodePrinter &printer) {
  return fmt::format("trips({}, {}, {})", printer.print(loop.value), printer.print(loop.limit),
                     loop.step);
}

std::string writeThreads(const plan::SitePlan &plan, CodePrinter &printer) {
  Sum threads(printer);
  const auto busiest = std::ranges::max_element(plan.pieces, {}, [](const plan::PiecePtr &piece) {
    return plan::guessTime(*piece) * plan::guessThreads(piece->threads);
  });
  if (busiest != plan.pieces.end())
    threads.add(threads.product(**busiest, (*busiest)->threads), 1);
  return threads.text();
}

std::string writeWork(const plan::SitePlan &plan, CodePrinter &printer) {
  Sum operations(printer);
  Sum bytes(printer);

  Sum launches(printer);
  std::set<std::tuple<analysis::Array, std::string, std::int64_t>> counted;

  bool waits = false;
  for (const plan::PiecePtr &piece : plan.pieces) {
    addOperations(*piece, piece->part.body, {}, 1, operations);
    for (const analysis::Access &access : piece->accesses.all) {
      const Loops moving = loopsThatMove(*piece, access);
      const std::string cells = bytes.product(*piece, moving);
      if (counted.emplace(access.array, cells, placeInCell(access, moving)).second)
        bytes.add(cells, access.width());
    }
    if (piece->solved)
      launches.add(launches.product(*piece, {piece->solved}),
                   static_cast<double>(piece->weights.size()));
    waits = waits || !piece->results.empty();
  }

  launches.add("", static_cast<double>(plan.phases.size()));
  return fmt::format("{{{}, {}, {}, {}, {}}}", operations.text(), writeThreads(plan, printer),
                     bytes.text(), launches.text(), waits);
}

} // namespace looplift::codegen
