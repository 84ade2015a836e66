// The kernels and structs of one file. Sites whose kernels come out the same share them.
#pragma once

#include "codegen/syntax/Code.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <filesystem>
#include <map>
#include <set>

namespace looplift::codegen {

class Definitions {
public:
  struct Definition {
    std::string name;
    Code code;
  };

  /// Comments name the user's files from `root`.
  explicit Definitions(std::filesystem::path root) : root(std::move(root)) {}

  /// `build` gives the definition under a name. The answer is the one that it has in the file.
  Code define(const std::string &wanted, llvm::function_ref<Code(const Code &name)> build);
  /// "heat.c:54, 61"
  [[nodiscard]] Code commentOn(const std::vector<ir::Location> &places) const;

  std::vector<Definition> all;
  /// The user's names in the file.
  std::set<std::string> usersNames;

private:
  std::filesystem::path root;
  std::map<Code, std::string> known;
};

} // namespace looplift::codegen
