#include "driver/compiler/Agreement.h"

#include "driver/cache/Cache.h"
#include "driver/compiler/Compiler.h"
#include "driver/compiler/Meaning.h"
#include "driver/compiler/Preprocessed.h"
#include "driver/system/Installation.h"
#include "driver/system/Messages.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace looplift::driver {
namespace {

using llvm::StringRef;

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

template <class Value>
void addDifferent(const std::map<std::string, Value> &theirs,
                  const std::map<std::string, Value> &clangs, std::set<std::string> &names) {
  for (const auto &[name, value] : theirs)
    if (const auto other = clangs.find(name); other != clangs.end() && other->second != value)
      names.insert(name);
}

/// The names that the two define differently, and the macros that are made of them.
std::set<std::string> differentNames(const Preprocessed &theirs, const Preprocessed &clangs) {
  std::set<std::string> names;
  addDifferent(theirs.predefinedNumbers, clangs.predefinedNumbers, names);
  addDifferent(theirs.plainDefinitions, clangs.plainDefinitions, names);
  for (bool grew = true; grew;) {
    grew = false;
    for (const auto &[name, body] : theirs.macros)
      grew |= mentions(body, names) && names.insert(name).second;
  }
  return names;
}

struct Comparison {
  std::string obstacle;
  /// A conditional goes another way in a library's header. Most of those only pick a spelling.
  bool librariesDiffer = false;

  [[nodiscard]] bool isPerfect() const { return obstacle.empty() && !librariesDiffer; }
};

Comparison compare(const UserText &text, const Preprocessed &theirs, const Outcome &clangsOutput) {
  if (clangsOutput.status != 0)
    return {"Clang cannot preprocess it: " + firstError(clangsOutput.errors)};
  const Preprocessed clangs = text.read(clangsOutput.output);
  const auto isUsers = [&](const Stretch &stretch) {
    return !theirs.libraries.contains(stretch.file) && !clangs.libraries.contains(stretch.file);
  };
  std::vector<Stretch> different;
  std::ranges::set_symmetric_difference(theirs.live, clangs.live, std::back_inserter(different));
  if (const auto stretch = llvm::find_if(different, isUsers); stretch != different.end())
    return {fmt::format("the conditional at {}:{} goes another way under Clang",
                        text.nameOf(stretch->file), stretch->firstLine)};
  const std::set<std::string> names = differentNames(theirs, clangs);
  for (const Stretch &stretch : llvm::make_filter_range(theirs.live, isUsers))
    for (const auto &[line, code] : text.codeOf(stretch))
      if (mentions(code, names))
        return {fmt::format("{}:{} uses a name that has another value under Clang",
                            text.nameOf(stretch.file), line)};
  return {.librariesDiffer = !different.empty()};
}

Command runClang(const Unit &unit, bool disguised, const Words &flags) {
  Words words{installation::clang()};
  llvm::append_range(words, sourceForClang(unit, disguised).arguments);
  llvm::append_range(words, flags);
  words.push_back(unit.source);
  return {words, unit.directory, Words(includeVariables.begin(), includeVariables.end())};
}

Reading findReading(const Snapshot &source) {
  const UserText text(source);
  if (!text.mayDependOnCompiler())
    return {};
  const Unit &unit = source.unit;
  const Words flags{"-w", "-E", "-dD", "-dI"};
  const std::vector<Outcome> outputs =
      captureAll({unit.command(flags), runClang(unit, false, flags)});
  if (outputs.front().status != 0)
    throw Failure("{}", firstError(outputs.front().errors));
  const Preprocessed theirs = text.read(outputs.front().output);
  const Comparison plain = compare(text, theirs, outputs.back());
  if (plain.isPerfect())
    return {};
  const Comparison disguised = compare(text, theirs, capture(runClang(unit, true, flags)));
  if (!plain.obstacle.empty())
    return {disguised.obstacle, true};
  return {.disguised = disguised.isPerfect() &&
                       capture(runClang(unit, true, {"-fsyntax-only"})).status == 0};
}

Fields keyOf(const Snapshot &source) { return Fields().add("reading", source.digest()); }

std::string pack(const Reading &reading) {
  return Fields().add("obstacle", reading.obstacle).addFlag("disguised", reading.disguised).text();
}

Reading unpack(const std::string &text) {
  const Fields fields = Fields::parse(text);
  return {fields.one("obstacle"), fields.flag("disguised")};
}

} // namespace

std::vector<Reading> chooseReadings(const std::vector<Snapshot> &sources) {
  std::vector<Reading> readings(sources.size());
  std::vector<std::size_t> unknown;
  for (const auto &[index, source] : llvm::enumerate(sources)) {
    if (const auto flag = unhonouredFlag(source.unit)) {
      readings[index] = {fmt::format("a kernel would not honour '{}'", *flag)};
    } else if (const auto kept = cache::find(keyOf(source))) {
      readings[index] = unpack(*kept);
    } else {
      compilerOf(source.unit); // Once here, and not in each child.
      unknown.push_back(index);
    }
  }
  const std::vector<Outcome> outcomes = isolateAll(unknown.size(), [&](std::size_t number) {
    const Snapshot &source = sources[unknown[number]];
    return cache::findOrMake(keyOf(source), [&] { return pack(findReading(source)); });
  });
  for (const auto &[index, outcome] : llvm::zip(unknown, outcomes)) {
    if (outcome.status != 0)
      throw Failure("{}", outcome.errors);
    readings[index] = unpack(outcome.output);
  }
  return readings;
}

} // namespace looplift::driver
