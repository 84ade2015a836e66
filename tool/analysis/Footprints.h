// Works out premises of one nest: the cells that its arrays need, and whether its subscripts are
// what the analyses took them for. What no interval bounds is left to an inspector, or to a guess.
#pragma once

#include "analysis/Ranges.h"
#include "analysis/SureStores.h"
#include "analysis/ThreadChecks.h"
#include "ir/site/SiteIR.h"

#include <deque>

namespace looplift::analysis {

class Footprints {
public:
  Footprints(const ir::Nest &nest, const Accesses &accesses, const ir::SiteIR &site)
      : nest(nest), accesses(accesses), site(site), variables(findVariableRanges(nest, accesses)) {}

  /// Whether the nest uses values that the array had before it.
  bool needsOldValues(const ir::Array &array);
  /// `fresh`: neither it nor an earlier nest of the site does.
  void touch(const ir::Array &array, bool fresh);
  /// After touch(): that its Requires hold, and that no subscript wraps. Gives the Requires that
  /// it leaves to the threads of these loops. Without a list, there will be no threads.
  Requires checkObligations(const std::optional<ir::Loops> &threads = ir::Loops());
  /// That different subscripts of the arrays that it writes name different cells, as far as a
  /// change to the order of these loops rests on that. Of the listed arrays: that no cell passes
  /// between iterations of the first loop.
  void checkDistinctCells(const ir::Loops &loops, const std::set<ir::Array> &listed = {});
  /// The same without lists, but a subscript that no interval bounds is taken to stay within its
  /// row. Gives what threads must test for that, in front of each statement.
  using RowTests = std::map<const ir::Stmt *, std::vector<ir::Expr>>;
  RowTests assumeDistinctCells(const ir::Loops &loops);
  /// All that the value is, wherever that occurs.
  ir::Interval valuesOf(const ir::Polynomial &value, const Occurrence &at, const std::string &name);

  /// The same from an inspector, which is exact.
  ir::Interval inspect(const ir::Polynomial &value, const Occurrence &at, const std::string &name);

  /// Fails if it needs an inspector that cannot be had.
  ir::OrRefusal<ir::Premises> finish() &&;
  /// The same without any inspector.
  std::optional<ir::Premises> finishByIntervals() &&;

private:
  std::vector<const Access *> footprintOf(const ir::Array &array);
  const Ranges &rangesIn(const Context &context);
  [[nodiscard]] ir::Expr whenOf(const Ranges &ranges, const ir::ExprSet &nonEmpty = {}) const;
  [[nodiscard]] std::optional<ir::ExprSet> countersIfExact(const Access &access) const;
  [[nodiscard]] std::optional<ir::ExprSet> countersIfStencil(const Access &access) const;
  [[nodiscard]] ir::Expr sizeOfObject(const Access &access, bool bounded) const;
  void touchBytes(const std::vector<const Access *> &together, bool fresh);
  void touchCells(const std::vector<const Access *> &together, bool fresh);
  ir::OrRefusal<Inspection> planBesideGuesses();
  void claimCells(const std::vector<const Access *> &all, const ir::Stmt &loop);
  ir::Interval assumeWithin(const ir::Polynomial &length, const ir::Polynomial &subscript,
                            const Access &access);
  void checkStrides(const std::vector<const Access *> &all);

  const ir::Nest &nest;
  const Accesses &accesses;
  const ir::SiteIR &site;
  VariableRanges variables;
  std::optional<SureStores> sureStores;
  std::deque<std::pair<Context, Ranges>> zones;
  std::deque<Traced> claims;
  /// Set while threads can make such tests: their loops.
  ir::Loops testers;
  RowTests rowTests;
  std::vector<Probe> probes;
  /// For the accesses that no interval bounds: what serves in place of an inspector.
  std::vector<ir::Touch> standIns;
  ir::Premises premises;
};

} // namespace looplift::analysis
