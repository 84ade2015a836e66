#include "codegen/edits/HostFiles.h"

#include "codegen/edits/Edits.h"
#include "codegen/edits/Layout.h"
#include "codegen/edits/Relays.h"
#include "ir/Literal.h"
#include "ir/Paths.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

#include <filesystem>
#include <set>

namespace looplift::codegen {
namespace {

namespace fs = std::filesystem;
using Kind = guards::Guard::Kind;

Wrap withPlainCopy(const ir::Span &span, std::string_view condition) {
  return {span, fmt::format("if ({}) {{", condition), "}", true, "} else {"};
}

Wrap withPlainOperand(const ir::Span &span, std::string_view condition) {
  return {span, fmt::format("(({}) ? (", condition), "))", true, ") : ("};
}

/// Whether it is written as a block that begins with a declaration.
bool opensBlock(Kind kind) {
  return llvm::is_contained(
      {Kind::SharedScope, Kind::SiteScope, Kind::UnseenBlock, Kind::ReadAllBlock}, kind);
}

/// Such a block round an operand.
Wrap asExpression(const Wrap &block) {
  return {block.span, "::looplift_value_of(__extension__(" + onOneLine(block.before) + " ",
          "; }))"};
}

Wrap inBlock(Wrap wrap) {
  wrap.before.insert(0, "{\n");
  wrap.after += "\n}";
  return wrap;
}

Wrap wrapOf(const guards::Guard &guard, std::size_t number) {
  const std::string_view macro = guards::macroOf(guard.kind);
  const std::string arguments = fmt::to_string(fmt::join(guard.arguments, ", "));
  switch (guard.kind) {
  case Kind::Scope:
  case Kind::MainScope:
  case Kind::CallbackScope:
  case Kind::Handler:
    return {guard.span, fmt::format(" {}({});", macro, arguments), ""};
  case Kind::RestingCopy: {
    Wrap wrap = withPlainCopy(guard.span, "looplift_is_resting()");
    wrap.before.insert(0, fmt::format("{}({});\n", macro, arguments));
    return wrap;
  }
  case Kind::PlainCopy:
    return inBlock(withPlainCopy(guard.span, "LOOPLIFT_NOTHING_RESIDENT"));
  case Kind::Elements:
    return {guard.span, fmt::format(" {}({}, {});", macro, number, arguments), ""};
  case Kind::Local:
  case Kind::Result:
    return {guard.span, "", fmt::format(" {}({});", macro, arguments)};
  case Kind::SharedScope:
  case Kind::Member:
  case Kind::SiteScope:
  case Kind::Lending:
  case Kind::Team:
  case Kind::UnseenBlock:
  case Kind::ReadAllBlock:
    return {guard.span, fmt::format("{{\n{}({});", macro, arguments), "}", true};
  case Kind::Settle:
  case Kind::ReadAllFirst:
    return {guard.span, fmt::format("{}({}, {}); ", macro, number, arguments), ""};
  case Kind::SettleAtEnd:
    return {guard.span, "", fmt::format(" {}({}, {});", macro, number, arguments)};
  default:
    return {guard.span, fmt::format("{}({}{}", macro, arguments, arguments.empty() ? "" : ", "),
            ")"};
  }
}

/// Where the guards begin that may each take one of the holds of a `Hold` round them.
std::multiset<ir::Anchor> holdersOf(const guards::Guards &guards) {
  std::multiset<ir::Anchor> places;
  for (const guards::Guard &guard : llvm::make_first_range(guards.guards))
    if (Kind::Formulas <= guard.kind && guard.kind <= Kind::NewString)
      places.insert(guard.span.begin);
  return places;
}

Wrap withHolds(const ir::Span &span, const std::multiset<ir::Anchor> &holders) {
  const auto count = std::distance(holders.lower_bound(span.begin), holders.upper_bound(span.end));
  return {span,
          fmt::format("{}({}, ", guards::macroOf(Kind::Hold), std::max(count, std::ptrdiff_t{1})),
          ")"};
}

std::set<unsigned> filesOf(const ir::UnitText &unit) {
  std::set<unsigned> files{unit.mainFile};
  for (const ir::Inclusion &inclusion : unit.inclusions)
    files.insert(inclusion.included);
  return files;
}

class Writer {
public:
  Writer(const ir::HostProgram &program, const guards::SiteTexts &sites,
         const guards::Guards &guards)
      : program(program), sites(sites), formulas(guards.formulas), operands(sites.operands()),
        edits(program.files.size()), intercepted(guards.intercepted),
        measuresMessages(llvm::any_of(llvm::make_first_range(guards.guards), [](const auto &guard) {
          return Kind::MpiType <= guard.kind && guard.kind <= Kind::MpiTypes;
        })) {
    // Scopes go outside sites, and sites outside the other guards. But what guards an operand's
    // value goes outside its site.
    addGuards(guards, true, false);
    addSites(guards, false);
    for (const guards::Hint &hint : sites.hints)
      edits[hint.span.begin.file].wraps.push_back(
          {hint.span, spelledFor(hint.span.begin.file, hint.before), hint.after});
    addGuards(guards, false, false);
    addGuards(guards, true, true);
    addSites(guards, true);
    addGuards(guards, false, true);
    for (const ir::LibraryCall &call : sites.calls)
      edits[call.callee.begin.file].wraps.push_back(codegen::wrapOf(call));
    addClones(guards);
  }

  HostFiles run() {
    std::vector<std::size_t> changed;
    for (std::size_t index = 0; index < program.units.size(); ++index)
      if (isChanged(index))
        changed.push_back(index);
    llvm::copy_if(changed, std::back_inserter(sharers),
                  [&](std::size_t index) { return canShare(index); });
    root = rootOf(changed);
    HostFiles result{.sources = std::vector<std::string>(program.units.size())};
    for (const std::size_t index : changed) {
      const fs::path folder = llvm::is_contained(sharers, index)
                                  ? fs::path("host")
                                  : fs::path(fmt::format("host{}", index + 1));
      for (const unsigned file : filesOf(program.units[index])) {
        const std::string path = folder / placeOf(file);
        if (!result.files.contains(path))
          result.files[path] = rewrite(file, index, folder == "host");
      }
      result.sources[index] = folder / placeOf(program.units[index].mainFile);
    }
    return result;
  }

private:
  void addSites(const guards::Guards &guards, bool ofOperands) {
    for (const auto [index, site] : llvm::enumerate(sites.sites)) {
      if (operands.contains(site.span) != ofOperands)
        continue;
      const auto twice = guards.twice.contains(index) ? site.twoCopies : std::nullopt;
      const unsigned file = site.span.begin.file;
      edits[file].wraps.push_back({site.span, spelledFor(file, twice ? twice->before : site.before),
                                   spelledFor(file, site.after), true});
      if (twice)
        edits[file].wraps.push_back(
            (ofOperands ? withPlainOperand : withPlainCopy)(site.span, twice->plainIf));
    }
  }

  /// A site's text for C++ names a global as `::u`, which must also get past a C compiler.
  [[nodiscard]] std::string spelledFor(unsigned file, llvm::StringRef text) const {
    const auto readsAsC = [&](const ir::UnitText &unit) {
      return unit.parsed && !unit.isCxx && filesOf(unit).contains(file);
    };
    if (!text.contains("::") || llvm::none_of(program.units, readsAsC))
      return text.str();
    return llvm::join(llvm::split(text, "::"), " LOOPLIFT_QUALIFIER ");
  }

  void addGuards(const guards::Guards &guards, bool scopes, bool ofOperands) {
    const std::multiset<ir::Anchor> holders = holdersOf(guards);
    for (const auto &[guard, where] : guards.guards)
      if ((guard.kind <= Kind::SiteScope) == scopes &&
          (opensBlock(guard.kind) && operands.contains(guard.span)) == ofOperands) {
        std::vector<Wrap> &own = edits[guard.span.begin.file].wraps;
        const Wrap wrap = guard.kind == Kind::Hold ? withHolds(guard.span, holders)
                                                   : wrapOf(guard, own.size() + 1);
        own.push_back(ofOperands ? asExpression(wrap) : wrap);
      }
  }

  void addClones(const guards::Guards &guards) {
    const auto isOperator = [](const guards::Clone &clone) { return clone.name == "operator()"; };
    const auto textOf = [&](const guards::Clone &clone) {
      return clone.prefix + (isOperator(clone) ? "operator" : "");
    };
    for (const guards::Clone &clone : guards.clones)
      for (const auto &[text, name] : clone.declarations)
        edits[text.begin.file].repeats.push_back(
            {text, {name.begin.offset, name.end.offset, textOf(clone)}});
    for (const auto &[place, rename] : guards.renames) {
      const guards::Clone &clone = guards.clones[rename.clone];
      const std::string prefix = (isOperator(clone) ? "." : "") + textOf(clone);
      edits[place.file].prefixesInCopies[place] = prefix;
      if (rename.inPlace)
        edits[place.file].prefixes[place] = prefix;
    }
  }

  [[nodiscard]] bool isChanged(std::size_t index) const {
    const ir::UnitText &unit = program.units[index];
    return unit.parsed &&
           (llvm::any_of(filesOf(unit),
                         [&](unsigned file) {
                           return !edits[file].empty() || intercepted.files.contains(file);
                         }) ||
            llvm::any_of(sites.exports,
                         [&](const ir::Export &item) { return item.unit == index; }));
  }

  /// The copies keep their places below the deepest folder that holds them all.
  [[nodiscard]] fs::path rootOf(const std::vector<std::size_t> &changed) const {
    std::vector<fs::path> paths;
    for (const std::size_t index : changed)
      for (const unsigned file : filesOf(program.units[index]))
        paths.emplace_back(program.files[file].path);
    return ir::commonFolder(paths);
  }

  [[nodiscard]] fs::path placeOf(unsigned file) const {
    return fs::path(program.files[file].path).lexically_relative(root);
  }

  /// False if another unit reads this source too, or resolves one of its includes otherwise.
  [[nodiscard]] bool canShare(std::size_t index) const {
    const ir::UnitText &unit = program.units[index];
    std::multimap<std::pair<unsigned, unsigned>, unsigned> ours;
    for (const ir::Inclusion &inclusion : unit.inclusions)
      ours.emplace(std::pair(inclusion.includer, inclusion.begin), inclusion.included);
    const auto conflicts = [&](const ir::Inclusion &theirs) {
      return theirs.included == unit.mainFile ||
             llvm::any_of(llvm::make_range(ours.equal_range({theirs.includer, theirs.begin})),
                          [&](const auto &entry) { return entry.second != theirs.included; });
    };
    return llvm::none_of(program.units, [&](const ir::UnitText &other) {
      return &other != &unit && other.parsed &&
             (other.mainFile == unit.mainFile || llvm::any_of(other.inclusions, conflicts));
    });
  }

  [[nodiscard]] std::string rewrite(unsigned file, std::size_t index, bool shared) const {
    const ir::UnitText &unit = program.units[index];
    std::map<unsigned, Replacement> includes;
    std::string name = file == unit.mainFile ? unit.name : std::string();
    const auto note = [&](const ir::UnitText &reader) {
      for (const ir::Inclusion &inclusion : reader.inclusions) {
        if (inclusion.included == file && name.empty())
          name = inclusion.name;
        if (inclusion.includer == file)
          includes.try_emplace(inclusion.begin, redirect(inclusion));
      }
    };
    note(unit);
    // Other units may take branches of a shared header that this one skips.
    for (const std::size_t other : sharers)
      if (shared && other != index)
        note(program.units[other]);

    const std::string line = fmt::format("#line 1 {}\n", ir::literal(name));
    FileEdits all = edits[file];
    llvm::append_range(all.replacements, llvm::make_second_range(includes));
    const std::string text =
        edit(program.files[file], all, file == unit.mainFile ? prologue(index) + line : line);
    return file == unit.mainFile ? text + epilogue(index) : text;
  }

  [[nodiscard]] Replacement redirect(const ir::Inclusion &inclusion) const {
    const fs::path path =
        placeOf(inclusion.included).lexically_relative(placeOf(inclusion.includer).parent_path());
    return {inclusion.begin, inclusion.end, fmt::format(" \"{}\"", path.string())};
  }

  [[nodiscard]] std::string prologue(std::size_t index) const {
    const ir::UnitText &unit = program.units[index];
    const std::set<unsigned> files = filesOf(unit);
    llvm::SetVector<llvm::StringRef> declarations;
    for (const guards::SiteText &site : sites.sites)
      if (files.contains(site.span.begin.file))
        declarations.insert_range(site.declarations);
    std::string text;
    // Under -Dsize=300, `size` is no name for our headers.
    for (const std::string &macro : unit.givenMacros)
      text += fmt::format("#pragma push_macro(\"{0}\")\n#undef {0}\n", macro);
    if (unit.usesCounter)
      text += "#define LOOPLIFT_LEAVE_COUNTER\n";
    text += fmt::format("#define LOOPLIFT_UNIT {}\n#include <looplift/host/guards.h>\n", index);
    for (const std::string &name : intercepted.functions)
      text += fmt::format("#pragma redefine_extname {0} looplift_{0}\n", name);
    if (!declarations.empty())
      text += "\n/* In kernels/. Each returns 0 if the text that follows its call is to run. */\n" +
              withCLinkage(llvm::join(declarations, "\n"), unit);
    std::set<std::string> described;
    for (const auto &[file, definitions] : formulas)
      if (files.contains(file))
        described.insert(definitions.begin(), definitions.end());
    for (const std::string &definition : described)
      text += '\n' + definition;
    text += relaysIn(files);
    for (const std::string &macro : unit.givenMacros)
      text += fmt::format("#pragma pop_macro(\"{}\")\n", macro);
    return text + '\n';
  }

  [[nodiscard]] std::string relaysIn(const std::set<unsigned> &files) const {
    std::string text;
    for (const ir::LibraryCall &call : sites.calls)
      if (unsigned depth = 0; files.contains(call.callee.begin.file))
        text += '\n' + layOut(relayOf(call), "", depth) + '\n';
    return text.empty() ? text : "\n#include <looplift/host/calls.h>\n" + text;
  }

  [[nodiscard]] std::string epilogue(std::size_t index) const {
    std::string text = measuresMessages ? "#include <looplift/host/mpi_sizes.h>\n" : "";
    if (!intercepted.functions.empty())
      text = "#include <looplift/host/mpi_calls.h>\n";
    const auto namesCallable = [](const ir::Export &item) {
      return item.symbol.starts_with("looplift_callable_");
    };
    if (program.units[index].isCxx && llvm::any_of(sites.exports, namesCallable))
      text += "#include <looplift/host/callable_keys.h>\n";
    std::vector<std::string> definitions;
    for (const ir::Export &item : sites.exports)
      // The linker defines the start of a section.
      if (item.unit == index && !item.symbol.starts_with("__start_"))
        definitions.push_back(fmt::format("extern void *const {0};\nvoid *const {0} = {1};",
                                          item.symbol, item.address));
    if (!definitions.empty())
      text += withCLinkage(llvm::join(definitions, "\n"), program.units[index]);
    // The last line may lack its break, or end in a backslash.
    return text.empty() ? text : "\n\n" + text;
  }

  static std::string withCLinkage(llvm::StringRef declarations, const ir::UnitText &unit) {
    unsigned depth = 0;
    const std::string text = layOut(declarations, "", depth) + '\n';
    return unit.isCxx ? fmt::format("extern \"C\" {{\n{}}}\n", text) : text;
  }

  const ir::HostProgram &program;
  const guards::SiteTexts &sites;
  const std::map<unsigned, std::set<std::string>> &formulas;
  std::map<ir::Span, ir::SiteForm> operands;
  std::vector<FileEdits> edits; ///< By file.
  const guards::Interception &intercepted;
  bool measuresMessages;
  fs::path root;
  /// The changed units whose copies lie in one folder.
  std::vector<std::size_t> sharers;
};

} // namespace

HostFiles emitHost(const ir::HostProgram &program, const guards::SiteTexts &sites,
                   const guards::Guards &guards) {
  if (guards.guards.empty())
    return {.sources = std::vector<std::string>(program.units.size())};
  return Writer(program, sites, guards).run();
}

} // namespace looplift::codegen
