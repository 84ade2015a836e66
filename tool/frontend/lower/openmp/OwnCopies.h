// What each thread has for itself, among the variables of a site that a team runs. One launch
// stands for the team if the threads bring the same values, and take none away.
//   void relax(int n, double *u) { double t, row[99];
//     _Pragma("omp for") for (...) { t = ...; row[j] = ...; } }
// The threads compare `n` and `u` when they meet. `t` and `row` hold nothing before or afterwards.
#pragma once

#include "frontend/lower/facts/Knowledge.h"
#include "frontend/lower/facts/Site.h"

namespace looplift::frontend::lower {

/// Null stands for `this`. Throws an ir::Refusal if the threads' copies may differ in a way that
/// they cannot compare.
ir::Input::Copies copiesOf(Knowledge &knowledge, const Site &site,
                           const clang::ValueDecl *declaration, const ir::Input &input,
                           bool isAssigned);

/// Whether the site is a team's call of a function that declares work space, which therefore begins
/// and ends within the site.
bool ownsWorkSpace(const Knowledge &knowledge, const Site &site);

/// Whether it is a call of omp_get_thread_num() that only picks a work space for the site.
bool picksWorkSpace(const Knowledge &knowledge, const Site &site, const clang::Expr *call);

/// The statements after an `omp for` by which each thread hands in its part of a result.
///   double part = 0;  _Pragma("omp for") for (...) part += ...;  _Pragma("omp critical") sum +=
///   part;
struct HandIn {
  std::size_t statements = 0;
  /// They start as constants, and nothing else names them.
  std::vector<const clang::VarDecl *> parts;
};

HandIn handInAfter(Knowledge &knowledge, const clang::FunctionDecl *function,
                   llvm::ArrayRef<const clang::Stmt *> block, std::size_t loop);

} // namespace looplift::frontend::lower
