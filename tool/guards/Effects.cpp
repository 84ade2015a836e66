#include "guards/Effects.h"

#include "guards/Abbreviations.h"
#include "guards/Formulas.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/MemoryBuffer.h>

#include <algorithm>

namespace looplift::guards {
namespace {

using llvm::StringRef;

struct Table {
  std::string_view file;
  std::string_view text;
};

constexpr Table shippedTables[] = {
#include "effects.inc"
};

std::optional<Traits> traitNamed(StringRef word) {
  return llvm::StringSwitch<std::optional<Traits>>(word)
      .Case("none", Traits::None)
      .Case("unseen", Traits::Unseen)
      .Case("reads-all", Traits::ReadsAll)
      .Case("synchronises", Traits::Synchronises)
      .Case("starts-thread", Traits::StartsThread | Traits::Synchronises | Traits::CallsBack)
      .Case("reads-clock", Traits::ReadsClock)
      .Case("outlives-main", Traits::OutlivesMain)
      .Case("calls-back", Traits::CallsBack)
      .Case("jumps", Traits::Jumps)
      .Case("exits", Traits::Exits)
      .Case("starts-request", Traits::StartsRequest)
      .Case("shares-all", Traits::SharesAll)
      .Case("opens-pipe", Traits::OpensPipe)
      .Case("keeps-callback", Traits::KeepsCallback)
      .Default(std::nullopt);
}

std::optional<Mode> modeNamed(StringRef word) {
  return llvm::StringSwitch<std::optional<Mode>>(word)
      .Case("reads", Mode::Read)
      .Case("writes", Mode::Write)
      .Case("overwrites", Mode::Overwrite)
      .Case("keeps-reading", Mode::KeepReading)
      .Case("keeps-writing", Mode::KeepWriting)
      .Case("shares", Mode::Share)
      .Case("waits", Mode::Wait)
      .Default(std::nullopt);
}

std::optional<Factor::Kind> mpiFactorNamed(StringRef word) {
  using enum Factor::Kind;
  return llvm::StringSwitch<std::optional<Factor::Kind>>(word)
      .Case("mpi-type", MpiType)
      .Case("mpi-ranks", MpiRanks)
      .Case("mpi-root", MpiRoot)
      .Case("mpi-member", MpiMember)
      .Case("mpi-peer", MpiPeer)
      .Case("mpi-sources", MpiSources)
      .Case("mpi-targets", MpiTargets)
      .Case("mpi-counts", MpiCounts)
      .Case("mpi-places", MpiPlaces)
      .Case("mpi-offsets", MpiOffsets)
      .Case("mpi-types", MpiTypes)
      .Default(std::nullopt);
}

/// Reads what follows an entry's `=`.
class Reader : public Scanner {
public:
  explicit Reader(StringRef text) : Scanner{text} {}

  Description description() {
    Description result;
    do
      effect(result);
    while (!rest.ltrim().empty());
    return result;
  }

private:
  unsigned enclosedArgument() {
    expect("(");
    const unsigned number = argument();
    expect(")");
    return number;
  }

  void effect(Description &result) {
    rest = rest.ltrim();
    const StringRef word = rest.take_while([](char c) { return llvm::isAlpha(c) || c == '-'; });
    const std::optional<Traits> traits = traitNamed(word);
    const std::optional<Mode> mode = modeNamed(word);
    if (!traits && !mode &&
        !llvm::is_contained({"infer", "copies", "shallow", "prints", "scans"}, word)) {
      fail("an effect such as 'reads($1, $2)' or 'none'");
      return;
    }
    rest = rest.drop_front(word.size());
    if (traits)
      result.traits |= *traits;
    else if (mode)
      result.ranges.push_back(range(*mode));
    else if (word == "infer")
      result.infers = true;
    else if (word == "copies")
      result.infers = result.copies = true;
    else if (word == "shallow")
      result.shallow.push_back(enclosedArgument());
    else
      (word == "prints" ? result.prints : result.scans) = enclosedArgument();
  }

  /// Of two mistakes, the later one is reported.
  Range range(Mode mode) {
    expect("(");
    Scanner formula = *this;
    Range plain = plainRange(mode);
    if (mistake.empty())
      return plain;
    Range computed = readFormula(formula, mode);
    formula.expect(")");
    if (formula.mistake.empty() || formula.unread < unread)
      Scanner::operator=(formula);
    return computed;
  }

  Range plainRange(Mode mode) {
    Range result{.mode = mode, .start = argument()};
    if (accept("..")) {
      result.extent = Range::Extent::Until;
      result.end = argument();
    } else if (accept(",")) {
      size(result);
    }
    expect(")");
    return result;
  }

  void size(Range &range) {
    if (accept("string")) {
      range.extent = Range::Extent::String;
    } else if (accept("?")) {
      range.extent = Range::Extent::Unknown;
    } else {
      range.extent = Range::Extent::Product;
      do
        factor(range);
      while (accept("*"));
      if (range.has(Factor::Kind::MpiRoot) && !range.has(Factor::Kind::MpiRanks))
        fail("'* mpi-ranks($N)' with 'mpi-root'");
      const auto needsDatatype = [](const Factor &factor) {
        return factor.kind >= Factor::Kind::MpiPeer;
      };
      if (!range.hasDatatype() && std::ranges::any_of(range.factors, needsDatatype))
        fail("'* mpi-type($N)'");
    }
  }

  void factor(Range &range) {
    using Kind = Factor::Kind;
    std::uint64_t number = 0;
    if (accept("element")) {
      range.factors.push_back({Kind::Element, range.start});
    } else if (const std::optional<Kind> kind = mpiFactorNamed(peekName())) {
      accept(peekName());
      range.factors.push_back({*kind, enclosedArgument()});
    } else if (!rest.consumeInteger(10, number)) {
      range.constant *= number;
    } else if (!rest.starts_with("$")) {
      fail("a size such as '$2 * 8'");
    } else {
      const unsigned first = argument();
      range.factors.push_back(accept("..") ? Factor{Kind::Distance, first, argument()}
                                           : Factor{Kind::Argument, first});
    }
  }
};

struct Entry {
  unsigned line;
  std::string text;
};

/// Drops comments, and joins each indented line to the one before.
std::vector<Entry> entriesOf(StringRef text) {
  std::vector<Entry> entries;
  text.consume_front("\xEF\xBB\xBF");
  unsigned number = 0;
  for (const StringRef whole : llvm::split(text, '\n')) {
    ++number;
    const StringRef line = whole.split('#').first;
    if (line.trim().empty())
      continue;
    if (entries.empty() || !llvm::isSpace(line.front()))
      entries.push_back({number, {}});
    for (const char c : line)
      entries.back().text += llvm::isSpace(c) ? ' ' : c;
    entries.back().text += ' ';
  }
  return entries;
}

std::vector<std::string> wordsOf(StringRef text) {
  std::vector<std::string> words;
  for (const StringRef word : llvm::split(text, ' '))
    if (!word.empty())
      llvm::append_range(words, expandBraces(word));
  return words;
}

} // namespace

llvm::Expected<Effects> Effects::load(const std::vector<std::string> &paths) {
  Effects effects;
  llvm::cantFail(effects.add(libraryEffects(), "built-in effects", true));
  for (const Table &table : shippedTables)
    if (llvm::Error failure = effects.add(table.text, table.file, true))
      return failure;
  for (const std::string &path : paths) {
    const auto file = llvm::MemoryBuffer::getFile(path);
    if (!file)
      return llvm::createFileError(path, file.getError());
    if (llvm::Error failure = effects.add((*file)->getBuffer(), path, false))
      return failure;
  }
  return effects;
}

llvm::Error Effects::add(std::string_view text, std::string_view file, bool builtIn) {
  Macros macros;
  std::vector<std::string> headers;
  const auto addEntry = [&](StringRef entry) -> std::string {
    Scanner whole{entry};
    if (whole.accept("[")) {
      headers = wordsOf(whole.rest.split(']').first);
      return whole.rest.rtrim().ends_with("]") ? "" : "expected ']' at the end";
    }
    if (entry.contains(" := ")) {
      macros.define(whole);
      return whole.mistake;
    }
    const auto [listed, written] = entry.split(" = ");
    if (listed.size() == entry.size() || listed.trim().empty())
      return "expected 'NAME = EFFECTS', with spaces round the '='";
    whole.rest = written;
    const std::string effects = macros.expand(whole);
    Reader reader(effects);
    Description description = reader.description();
    description.builtIn = builtIn;
    description.headers = headers;
    for (StringRef name : wordsOf(listed)) {
      const bool isPrefix = !name.ends_with("operator*") && name.consume_back("*");
      (isPrefix ? prefixes : names)[name.str()] = description;
    }
    return whole.mistake.empty() ? reader.mistake : whole.mistake;
  };
  for (const Entry &entry : entriesOf(text))
    if (const std::string mistake = addEntry(entry.text); !mistake.empty())
      return llvm::createStringError(fmt::format("{}:{}: {}", file, entry.line, mistake));
  return llvm::Error::success();
}

const Description *Effects::find(std::string_view function) const {
  std::string name(function);
  std::ranges::replace(name, ' ', '-');
  if (const auto exact = names.find(name); exact != names.end())
    return &exact->second;
  for (std::string_view start = name; !start.empty(); start.remove_suffix(1))
    if (const auto found = prefixes.find(start); found != prefixes.end())
      return &found->second;
  constexpr std::string_view builtin = "__builtin_";
  return function.starts_with(builtin) ? find(function.substr(builtin.size())) : nullptr;
}

} // namespace looplift::guards
