// How text that is put into the user's source can name a type.
//   std::vector<double>     ::std::vector< double, ::std::allocator< double > >
#pragma once

#include <clang/AST/ASTContext.h>

#include <optional>
#include <string>

namespace looplift::frontend::lower {

/// One that is valid at that place, in every unit that holds it.
std::optional<std::string> spellingOf(clang::QualType type, const clang::ASTContext &context,
                                      clang::SourceLocation place);

} // namespace looplift::frontend::lower
