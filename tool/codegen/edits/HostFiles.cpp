#include "codegen/edits/HostFiles.h"

#include "codegen/edits/Edits.h"
#include "ir/Literal.h"
#include "ir/Paths.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <filesystem>
#include <set>

namespace looplift::codegen {
namespace {

namespace fs = std::filesystem;
using Kind = guards::Guard::Kind;

Wrap withPlainCopy(const ir::Span &loop, std::string_view condition, const ir::UserFile &file) {
  const std::string_view bytes = file.bytes;
  const std::string_view before = bytes.substr(0, loop.begin.offset);
  const std::string_view text = bytes.substr(before.size(), loop.end.offset - before.size());
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  return {loop,
          fmt::format("{{ if ({}) {{ {} }} else\n#line {}\n{}", condition, text,
                      lineAt(file, loop.begin.offset),
                      line.substr(0, line.find_first_not_of(" \t"))),
          " }"};
}

Wrap wrapOf(const guards::Guard &guard, std::size_t number, const ir::UserFile &file) {
  const std::string_view macro = guards::macroOf(guard.kind);
  const std::string arguments = fmt::to_string(fmt::join(guard.arguments, ", "));
  switch (guard.kind) {
  case Kind::Scope:
  case Kind::MainScope:
  case Kind::CallbackScope:
  case Kind::Handler:
    return {guard.span, fmt::format(" {}({});", macro, arguments), ""};
  case Kind::PlainCopy:
    return withPlainCopy(guard.span, "LOOPLIFT_NOTHING_RESIDENT", file);
  case Kind::Local:
  case Kind::Result:
    return {guard.span, "", fmt::format(" {}({});", macro, arguments)};
  case Kind::SharedScope:
  case Kind::SiteScope:
  case Kind::UnseenBlock:
  case Kind::ReadAllBlock:
    return {guard.span, fmt::format("{{ {}({}); ", macro, arguments), " }"};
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
    if (Kind::From <= guard.kind && guard.kind <= Kind::NewString)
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
      : program(program), sites(sites), wraps(program.files.size()),
        measuresMessages(llvm::any_of(llvm::make_first_range(guards.guards), [](const auto &guard) {
          return guard.kind == Kind::MpiType || guard.kind == Kind::MpiRanks;
        })) {
    // Scopes go outside sites, and sites outside the other guards.
    addGuards(guards, true);
    for (const auto [index, site] : llvm::enumerate(sites.sites))
      addSite(site, guards.twice.contains(index) ? site.twoCopies : std::nullopt);
    for (const guards::Hint &hint : sites.hints)
      wraps[hint.span.begin.file].push_back(
          {hint.span, spelledFor(hint.span.begin.file, hint.before), hint.after});
    addGuards(guards, false);
  }

  HostFiles run() {
    std::vector<std::size_t> changed;
    for (std::size_t index = 0; index < program.units.size(); ++index)
      if (isChanged(index))
        changed.push_back(index);
    root = rootOf(changed);
    HostFiles result{.sources = std::vector<std::string>(program.units.size())};
    for (const std::size_t index : changed) {
      const fs::path folder =
          canShare(index) ? fs::path("host") : fs::path(fmt::format("host{}", index + 1));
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
  void addSite(const guards::SiteText &site, const std::optional<guards::TwoCopies> &twice) {
    const unsigned file = site.span.begin.file;
    wraps[file].push_back({site.span, spelledFor(file, twice ? twice->before : site.before),
                           spelledFor(file, site.after)});
    if (twice)
      wraps[file].push_back(withPlainCopy(site.span, twice->plainIf, program.files[file]));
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

  void addGuards(const guards::Guards &guards, bool scopes) {
    const std::multiset<ir::Anchor> holders = holdersOf(guards);
    for (const auto &[guard, where] : guards.guards)
      if ((guard.kind <= Kind::SiteScope) == scopes) {
        std::vector<Wrap> &own = wraps[guard.span.begin.file];
        own.push_back(guard.kind == Kind::Hold
                          ? withHolds(guard.span, holders)
                          : wrapOf(guard, own.size() + 1, program.files[guard.span.begin.file]));
      }
  }

  [[nodiscard]] bool isChanged(std::size_t index) const {
    const ir::UnitText &unit = program.units[index];
    return unit.parsed &&
           (llvm::any_of(filesOf(unit), [&](unsigned file) { return !wraps[file].empty(); }) ||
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
    const auto differs = [&](const ir::Inclusion &theirs) {
      return llvm::any_of(unit.inclusions, [&](const ir::Inclusion &ours) {
        return ours.includer == theirs.includer && ours.begin == theirs.begin &&
               ours.included != theirs.included;
      });
    };
    return llvm::none_of(program.units, [&](const ir::UnitText &other) {
      return &other != &unit && other.parsed &&
             (filesOf(other).contains(unit.mainFile) || llvm::any_of(other.inclusions, differs));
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
    for (const auto [other, reader] : llvm::enumerate(program.units))
      if (shared && other != index && isChanged(other) && canShare(other))
        note(reader);

    const std::string line = fmt::format("#line 1 {}\n", ir::literal(name));
    const auto redirections = llvm::make_second_range(includes);
    const std::string text =
        edit(program.files[file], wraps[file], {redirections.begin(), redirections.end()},
             file == unit.mainFile ? prologue(index) + line : line);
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
    std::set<std::string> declarations;
    for (const guards::SiteText &site : sites.sites)
      if (files.contains(site.span.begin.file))
        declarations.insert(site.declarations.begin(), site.declarations.end());
    std::string text;
    // Under -Dsize=300, `size` is no name for our headers.
    for (const std::string &macro : unit.givenMacros)
      text += fmt::format("#pragma push_macro(\"{0}\")\n#undef {0}\n", macro);
    if (unit.usesCounter)
      text += "#define LOOPLIFT_LEAVE_COUNTER\n";
    text += fmt::format("#include <looplift/host/guards.h>\n#include "
                        "<looplift/host/spelling.h>\n#define LOOPLIFT_UNIT {}\n",
                        index);
    for (const std::string &declaration : declarations)
      text += fmt::format("{}\n", withCLinkage(declaration, unit));
    for (const std::string &macro : unit.givenMacros)
      text += fmt::format("#pragma pop_macro(\"{}\")\n", macro);
    return text;
  }

  [[nodiscard]] std::string epilogue(std::size_t index) const {
    std::string text = measuresMessages ? "#include <looplift/host/mpi_sizes.h>\n" : "";
    for (const ir::Export &item : sites.exports)
      if (item.unit == index)
        text += withCLinkage(fmt::format("extern void *const {0}; void *const {0} = {1};",
                                         item.symbol, item.address),
                             program.units[index]) +
                '\n';
    // The last line may lack its break, or end in a backslash.
    return text.empty() ? text : "\n\n" + text;
  }

  static std::string withCLinkage(const std::string &declaration, const ir::UnitText &unit) {
    const std::string whole = declaration.ends_with(';') ? declaration : declaration + ';';
    return unit.isCxx ? fmt::format("extern \"C\" {{ {} }}", whole) : whole;
  }

  const ir::HostProgram &program;
  const guards::SiteTexts &sites;
  std::vector<std::vector<Wrap>> wraps; ///< By file.
  bool measuresMessages;
  fs::path root;
};

} // namespace

HostFiles emitHost(const ir::HostProgram &program, const guards::SiteTexts &sites,
                   const guards::Guards &guards) {
  if (guards.guards.empty())
    return {.sources = std::vector<std::string>(program.units.size())};
  return Writer(program, sites, guards).run();
}

} // namespace looplift::codegen
