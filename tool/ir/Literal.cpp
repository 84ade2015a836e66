#include "ir/Literal.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace looplift::ir {

std::string literal(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text)
    quoted += llvm::isPrint(letter) && letter != '"' && letter != '\\' && letter != '?'
                  ? std::string(1, letter)
                  : fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
  return quoted + "\"";
}

} // namespace looplift::ir
