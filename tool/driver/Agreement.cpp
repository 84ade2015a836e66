#include "driver/Agreement.h"

#include "driver/Cache.h"
#include "driver/Compiler.h"
#include "driver/Installation.h"
#include "driver/Meaning.h"
#include "driver/Messages.h"
#include "driver/Preprocessed.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace looplift::driver {
namespace {

using llvm::StringRef;

std::optional<std::string> differentStretch(const UserText &text, const Preprocessed &theirs,
                                            const Preprocessed &clangs) {
  std::vector<Stretch> different;
  std::ranges::set_symmetric_difference(theirs.live, clangs.live, std::back_inserter(different));
  if (different.empty())
    return std::nullopt;
  return fmt::format("the conditional at {}:{} goes another way under Clang",
                     text.nameOf(different.front().file), different.front().firstLine);
}

bool mentions(StringRef code, const std::set<std::string> &names) {
  const auto isWordCharacter = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  while (!(code = code.drop_until(isWordCharacter)).empty()) {
    const StringRef word = code.take_while(isWordCharacter);
    if (names.contains(word.str()))
      return true;
    code = code.drop_front(word.size());
  }
  return false;
}

/// The predefined numbers on which the two differ, and the user's macros that are made of them.
std::set<std::string> differentMacros(const Preprocessed &theirs, const Preprocessed &clangs) {
  std::set<std::string> names;
  for (const auto &[name, value] : theirs.predefinedNumbers)
    if (const auto other = clangs.predefinedNumbers.find(name);
        other != clangs.predefinedNumbers.end() && other->second != value)
      names.insert(name);
  for (bool grew = true; grew;) {
    grew = false;
    for (const auto &[name, body] : theirs.userMacros)
      grew |= mentions(body, names) && names.insert(name).second;
  }
  return names;
}

std::string compare(const UserText &text, const Outcome &theirOutput, const Outcome &clangsOutput) {
  if (theirOutput.status != 0)
    throw Failure("{}", firstError(theirOutput.errors));
  if (clangsOutput.status != 0)
    return "Clang cannot preprocess it: " + firstError(clangsOutput.errors);
  const Preprocessed theirs = text.read(theirOutput.output);
  const Preprocessed clangs = text.read(clangsOutput.output);
  if (auto why = differentStretch(text, theirs, clangs))
    return *why;
  const std::set<std::string> macros = differentMacros(theirs, clangs);
  for (const Stretch &stretch : theirs.live)
    for (const auto &[line, code] : text.codeOf(stretch))
      if (mentions(code, macros))
        return fmt::format("{}:{} uses a macro that has another value under Clang",
                           text.nameOf(stretch.file), line);
  return {};
}

Command preprocessWithClang(const Unit &unit, bool disguised, const Words &flags) {
  Words words{installation::clang()};
  llvm::append_range(words, sourceForClang(unit, disguised).arguments);
  llvm::append_range(words, flags);
  words.push_back(unit.source);
  return {words, unit.directory};
}

Reading findReading(const Snapshot &source) {
  const UserText text(source);
  if (!text.mayDependOnCompiler())
    return {};
  const Words flags{"-w", "-E", "-dD", "-dI"};
  const std::vector<Outcome> outputs =
      captureAll({source.unit.command(flags), preprocessWithClang(source.unit, false, flags)});
  if (compare(text, outputs.front(), outputs.back()).empty())
    return {};
  return {compare(text, outputs.front(), capture(preprocessWithClang(source.unit, true, flags))),
          true};
}

Reading chooseReading(const Snapshot &source) {
  if (const auto flag = unhonouredFlag(source.unit))
    return {fmt::format("a kernel would not honour '{}'", *flag)};
  const Fields kept =
      Fields::parse(cache::findOrMake(Fields().add("reading", source.digest()), [&] {
        const Reading found = findReading(source);
        return Fields()
            .add("obstacle", found.obstacle)
            .addFlag("disguised", found.disguised)
            .text();
      }));
  return {kept.one("obstacle"), kept.flag("disguised")};
}

} // namespace

std::vector<Reading> chooseReadings(const std::vector<Snapshot> &sources) {
  std::vector<Reading> readings;
  std::ranges::transform(sources, std::back_inserter(readings), chooseReading);
  return readings;
}

} // namespace looplift::driver
