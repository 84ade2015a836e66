// Lets a site reach a scalar that is `static` in another function, which no other text can name.
//   static unsigned seed = 1; LOOPLIFT_EXPORT(SECTION, (void *)&seed);
// That puts its address into a section of its own, whose start the linker has a symbol for.
#pragma once

#include "frontend/parse/Parse.h"
#include "ir/Region.h"

namespace clang {
class VarDecl;
} // namespace clang

namespace looplift::frontend::lower {

struct StaticExport {
  ir::Export exported;
  /// The statement that declares it, and the text to follow that.
  ir::Span declaration;
  std::string text;
};

/// None unless it is such a scalar, and its declaration declares no other in another unit or
/// instantiation.
std::optional<StaticExport> exportOfStatic(const Program &program, const clang::VarDecl *variable);
/// Those among the exports.
std::vector<StaticExport> staticsAmong(const Program &program, std::set<ir::Export> exports);

} // namespace looplift::frontend::lower
