// The lines of one of the user's files, and where more can be added without changing their numbers.
//   if (flag)
//   {                  added
//   #line 12           added, and the loop keeps its column too
//             for (...)
// Only a copy of the user's text, which cannot do without, adds lines among a macro's arguments,
// or to a file with a `#line` of its own, whose numbers may differ from unit to unit.
#pragma once

#include "ir/HostText.h"
#include "ir/Source.h"

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace looplift::codegen {

class UserLines {
public:
  /// `arguments`: the text that the edits make an argument of a macro.
  UserLines(const ir::UserFile &file, std::vector<ir::Span> arguments);

  [[nodiscard]] bool allowBreakAt(const ir::Anchor &anchor) const;
  /// The value of `__LINE__`.
  [[nodiscard]] unsigned numberAt(unsigned offset) const;
  /// The parts of the line, without its break.
  [[nodiscard]] llvm::StringRef before(unsigned offset) const;
  [[nodiscard]] llvm::StringRef after(unsigned offset) const;
  /// The line's indentation.
  [[nodiscard]] llvm::StringRef marginAt(unsigned offset) const;
  /// Whether nothing but a comment follows, and the next line is not joined to this one.
  [[nodiscard]] bool endAt(unsigned offset) const;
  /// Begins a line on which the user's text goes on from `offset`, with its number and column.
  [[nodiscard]] std::string resume(unsigned offset) const;
  /// Generated lines, with the file's kind of break.
  [[nodiscard]] std::string withBreaks(llvm::StringRef text) const;

private:
  const ir::UserFile &file;
  llvm::StringRef bytes;
  std::vector<unsigned> starts{0};
  /// The outermost, in order.
  std::vector<ir::Span> arguments;
  bool hasPlainNumbers;
};

} // namespace looplift::codegen
