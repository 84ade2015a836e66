// The two ways to save text in a file of effects.
//   cblas_{s,d}copy = ...                           stands for two names
//   vector(x, n) := x, n * element                  and then: reads(vector($2, $1))
#pragma once

#include "guards/Scanner.h"

#include <map>
#include <string>
#include <vector>

namespace looplift::guards {

std::vector<std::string> expandBraces(llvm::StringRef name);

class Macros {
public:
  /// Reads `NAME := TEXT` or `NAME(PARAMETER, ...) := TEXT`. The text may use earlier macros.
  void define(Scanner &text);
  /// Reads all the text.
  [[nodiscard]] std::string expand(Scanner &text) const;

private:
  struct Macro {
    std::vector<std::string> parameters;
    std::string body;
  };

  std::map<std::string, Macro, std::less<>> macros;
};

} // namespace looplift::guards
