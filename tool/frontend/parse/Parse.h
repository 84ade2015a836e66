// Parses the program's sources and keeps their ASTs side by side, so that calls can be followed
// from one file into another. This header shows nothing of Clang.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace looplift::frontend {

enum class CompilerFamily : std::uint8_t { Gcc, Clang, Other };

struct Source {
  std::string path;      ///< As the compiler was given it.
  std::string directory; ///< Where the compiler ran.
  /// For Clang: -x, -std, -D, the include folders. Without the program's name and the path.
  std::vector<std::string> arguments;
  CompilerFamily compiler = CompilerFamily::Other;
  std::vector<std::string> flags; ///< Those of the user's compiler.
  bool fastArithmetic = false;    ///< Its kernels need not round as its host code does.
};

class Program;

struct Parsed {
  std::shared_ptr<Program> program;
  /// One a source: Clang's messages if it could not be parsed, and is therefore unseen code.
  std::vector<std::string> errors;
};

Parsed parse(const std::vector<Source> &sources);

} // namespace looplift::frontend
