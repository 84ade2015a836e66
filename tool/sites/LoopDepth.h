// How deep in loops a statement's work lies: the reports' guess at its cost.
//   for (t...) step();   // the nests of 'step' are one deeper than those of the set-up
#pragma once

#include "ir/Outline.h"

#include <vector>

namespace looplift::sites {

/// The most loops round anything in the statement, itself included.
unsigned loopsWithin(const ir::Statement &statement);

/// For each function, the most loops round one statement that reaches it.
std::vector<unsigned> loopsRoundCalls(const ir::Outline &outline);

} // namespace looplift::sites
