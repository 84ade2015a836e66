// Which stretches of the user's text may stand a second time, as the user wrote them.
//   again: if (step()) goto again;        a label cannot
//   MPI_Isend(u, ...)                     its guard matters even while nothing is resident
#pragma once

#include "guards/Context.h"

namespace looplift::guards {

/// Places in the text. Instantiations share theirs, so what holds of one holds of all.
class Places {
public:
  void add(const ir::Anchor &place) { places.insert(place); }
  /// Where each statement begins for which `test(function, statement)` holds.
  void addStatements(const ir::HostProgram &program,
                     llvm::function_ref<bool(std::size_t, std::size_t)> test);
  [[nodiscard]] bool has(const ir::Anchor &place) const { return places.contains(place); }
  [[nodiscard]] bool anyIn(const ir::Span &span) const;
  [[nodiscard]] std::size_t countIn(const ir::Span &span) const;

private:
  std::set<ir::Anchor> places;
};

class Repeats {
public:
  /// `guards`: those that have been placed so far. `amongThreads`: others may launch meanwhile.
  /// Their results matter only once the threads have met, so no copy may hold a place where they
  /// can.
  Repeats(const Context &context, const Guards &guards, bool amongThreads);

  [[nodiscard]] bool allow(const ir::Span &span) const;

private:
  const ir::HostProgram &program;
  Places obstacles;
};

} // namespace looplift::guards
