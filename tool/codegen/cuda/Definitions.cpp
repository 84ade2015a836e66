#include "codegen/cuda/Definitions.h"

#include "ir/Literal.h"
#include "ir/Paths.h"

namespace looplift::codegen {

Code Definitions::define(const std::string &wanted, llvm::function_ref<Code(const Code &)> build) {
  const auto [entry, isNew] = known.try_emplace(build(""), wanted);
  if (isNew)
    all.push_back({wanted, build(wanted)});
  return entry->second;
}

Code Definitions::commentOn(const std::vector<ir::Location> &places) const {
  std::string text;
  for (const ir::Location &place : places) {
    text += text.empty() ? "" : ", ";
    if (text.empty() || place.file != places[0].file) {
      const std::string quoted = ir::literal(ir::shownName(place.file, root));
      text += quoted.substr(1, quoted.size() - 2) + ":";
    }
    text += std::to_string(place.line);
  }
  return comment(text);
}

} // namespace looplift::codegen
