// Lays out the statements that go into the user's text, which come one to a line and unindented.
//   "if (looplift_step_12(a, b)) {\nx = y;\n}"      if (looplift_step_12(a,
//                                                                        b)) {
//                                                     x = y;
//                                                   }
// Only spaces change. clang-format would also join tokens, such as the `> >` that C++98 needs.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace looplift::codegen {

constexpr std::size_t ColumnLimit = 100;

/// The column at which `text` ends, if it begins at `column`.
std::size_t columnAfter(llvm::StringRef text, std::size_t column = 0);

/// Indents by `margin` and the open braces, and breaks long lines. `depth` counts the braces that
/// are open before the lines, and then those after them.
std::string layOut(llvm::StringRef lines, llvm::StringRef margin, unsigned &depth);

/// For a place where no line may be added.
std::string onOneLine(llvm::StringRef lines);

} // namespace looplift::codegen
