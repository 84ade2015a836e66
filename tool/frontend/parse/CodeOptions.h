// How the user's compiler makes code of a function, as far as that bears on what it computes.
//   #pragma GCC optimize("Ofast")                  what follows may reorder its sums
//   __attribute__((target("fma"))) void f(void)    a * b + c is rounded once
//   gcc -O0                                        pow(x, 2) is a call
// Clang's tree has no trace of gcc's pragmas, nor of its `optimize` attribute, so they are recorded
// here. An option that is not known to be harmless counts as one that changes the meaning.
#pragma once

#include "frontend/parse/Parse.h"

#include <clang/Basic/SourceLocation.h>

#include <cstdint>
#include <string>
#include <vector>

namespace clang {
class FunctionDecl;
class Preprocessor;
} // namespace clang

namespace looplift::frontend {

struct FunctionOptions {
  enum class Optimized : std::uint8_t { No, Perhaps, Yes };

  Optimized optimized = Optimized::No;
  /// An option that changes floating-point results, or empty.
  std::string rounding;
  /// An option that may change any result, or empty.
  std::string unknown;
};

class CodeOptions {
public:
  /// Starts to listen.
  CodeOptions(const Source &source, clang::Preprocessor &preprocessor);

  [[nodiscard]] FunctionOptions of(const clang::FunctionDecl *function) const;

  const CompilerFamily compiler;
  const bool fastArithmetic;
  /// A program that is linked with this source's flags starts with denormals flushed.
  const bool flushesAtStart;

private:
  class Listener;

  /// What the pragmas ask for from a place on.
  struct Pragmas {
    clang::SourceLocation from;
    std::vector<std::string> optimize;
    std::vector<std::string> target;
  };

  [[nodiscard]] Pragmas pragmasAt(const clang::SourceManager &sources,
                                  clang::SourceLocation place) const;

  FunctionOptions ofCommandLine;
  std::vector<Pragmas> history{{}};
  std::vector<Pragmas> pushed;
};

} // namespace looplift::frontend
