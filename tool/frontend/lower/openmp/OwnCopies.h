// What each thread has for itself, among the variables that an `omp for` uses. One launch stands
// for the team if the threads bring the same values, and take none away.
//   void relax(int n, double *u) { double t, row[99];
//     _Pragma("omp for") for (...) { t = ...; row[j] = ...; } }
// The threads compare `n` and `u` when they meet. `t` and `row` hold nothing before or afterwards.
#pragma once

#include "frontend/lower/facts/Knowledge.h"
#include "frontend/lower/facts/Site.h"

namespace looplift::frontend::lower {

/// For a site whose statements are all `omp for` loops. Null stands for `this`. Throws an
/// ir::Refusal if the threads' copies may differ in a way that they cannot compare.
ir::Input::Copies copiesOf(Knowledge &knowledge, const Site &site,
                           const clang::ValueDecl *declaration, const ir::Input &input,
                           bool isAssigned);

} // namespace looplift::frontend::lower
