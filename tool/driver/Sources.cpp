#include "driver/Sources.h"

#include "driver/Invocation.h"
#include "driver/Meaning.h"
#include "driver/Messages.h"

#include <llvm/Support/raw_ostream.h>

namespace looplift::driver {

std::vector<Unit> namedUnits(const Settings &settings) {
  std::vector<Unit> units;
  for (const std::string &file : settings.operands) {
    readFile(file);
    Words words{languageOf(file, {}) == Language::C ? "cc" : "c++"};
    llvm::append_range(words, settings.flags);
    words.push_back(file);
    for (auto &[index, unit] : Invocation::parse(words, std::filesystem::current_path()).units())
      units.push_back(unit);
  }
  if (units.empty())
    throw Failure("no input files");
  return units;
}

Translation translateNamed(const Settings &settings, const std::vector<Unit> &units) {
  Translation translation = translate(requestFor(settings, units));
  for (const std::string &errors : translation.errors)
    if (!errors.empty()) {
      llvm::errs() << errors;
      throw Failure("a source could not be parsed");
    }
  return translation;
}

} // namespace looplift::driver
