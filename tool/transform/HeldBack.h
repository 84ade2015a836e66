// What the passes share that give threads to a loop that only seems serial.
// Where the loop is independent under a launch condition, as `a[i] += a[i + m]` is for some `m`,
// the nest stays for that case, and what replaces it runs otherwise.
#pragma once

#include "transform/Pass.h"

namespace looplift::transform {

/// The outermost long loop round all of the nest's effects that has no threads, or has them only in
/// waves or under a condition. Null if there is none.
const ir::Stmt *heldBackLoop(const ir::NestPtr &nest, const ir::SiteIR &site, Context &context);

/// The variables and local arrays that the loop's iterations hand on.
ir::ExprSet carriedBy(const ir::Stmt &loop, const ir::Nest &nest);

/// Whether any such loop has some. That is much cheaper to find than the loop that is held back.
bool handsOnScalars(const ir::NestPtr &nest);

/// What it does to scalars: all but its stores, Reduces and Requires.
ir::Body withoutEffects(const ir::Body &body);

/// As Analyses::time(), but a nest also takes for ever if it needs waves or a condition, or if its
/// copy of the loop is still held back.
double timeIfFreed(const ir::Nests &nests, const ir::Stmt &loop, const ir::SiteIR &site,
                   Context &context);

struct HeldBack {
  ir::NestPtr nest;
  const ir::Stmt &loop;
  /// Nothing of it could run on the device, so a new launch condition loses nothing.
  bool mayAssume;
  ir::SiteIR &site;
  Context &context;

  [[nodiscard]] const analysis::Accesses &accesses() const {
    return context.analyses.accesses(nest);
  }
  /// Whether several nests may be worth their launches: it has few threads, it is not too long to
  /// analyse, and it is neither a search nor a time loop, which would store to the same cells again
  /// and again.
  [[nodiscard]] bool maySplit() const;
  /// Whether these nests can launch, and would be much faster.
  [[nodiscard]] bool isBeatenBy(const ir::Nests &nests) const;
};

using Replacement = std::optional<ir::Proved<ir::Nests>>;
Outcome replaceHeldBack(ir::SiteIR &site, Context &context,
                        llvm::function_ref<Replacement(const HeldBack &)> replace);

} // namespace looplift::transform
