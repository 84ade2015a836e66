#include "driver/link/LinkInputs.h"

#include "driver/compiler/Record.h"
#include "driver/link/Imports.h"
#include "driver/system/Archive.h"
#include "driver/system/Installation.h"
#include "driver/system/Messages.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Support/Process.h>

#include <set>

namespace looplift::driver {
namespace {

namespace fs = std::filesystem;

/// The file that `-l` names, if it lies in a folder that the user gave.
std::optional<Path> findLibrary(const Invocation &invocation, std::size_t index) {
  Words folders;
  bool staticOnly = false;
  for (const auto &[position, argument] : llvm::enumerate(invocation.arguments)) {
    const llvm::StringRef last = argument.words.back();
    if (argument.role == Role::LibraryFolder)
      folders.push_back(argument.value);
    if (position < index && argument.role == Role::Linking)
      staticOnly = last.ends_with("-Bstatic") || (staticOnly && !last.ends_with("-Bdynamic"));
  }
  const std::string inherited = llvm::sys::Process::GetEnv("LIBRARY_PATH").value_or("");
  for (const llvm::StringRef folder : llvm::split(inherited, ':'))
    if (!folder.empty())
      folders.push_back(folder.str());

  const std::string &name = invocation.arguments[index].value;
  const Words files = name.starts_with(':') ? Words{name.substr(1)}
                      : staticOnly          ? Words{"lib" + name + ".a"}
                                            : Words{"lib" + name + ".so", "lib" + name + ".a"};
  for (const Path folder : folders)
    for (const std::string &file : files)
      if (fs::exists(folder / file))
        return folder / file;
  return std::nullopt;
}

llvm::file_magic kindOf(const Path &path) {
  llvm::file_magic kind;
  if (const std::error_code error = llvm::identify_magic(path.string(), kind))
    throw Failure("cannot read '{}': {}", path.string(), error.message());
  return kind;
}

class Gatherer {
public:
  explicit Gatherer(const Invocation &invocation) : invocation(invocation) {}

  LinkInputs gather() && {
    const std::map<std::size_t, Unit> units = invocation.units();
    for (const auto &[index, argument] : llvm::enumerate(invocation.arguments)) {
      if (const auto unit = units.find(index); unit != units.end())
        inputs.parts.push_back({{unit->second}, index});
      else if (argument.role == Role::Input)
        addFile(argument.value, index);
      else if (argument.role == Role::Linking)
        addHiddenFiles(argument);
      else if (argument.role == Role::Library)
        if (const auto library = findLibrary(invocation, index))
          addFile(*library, index);
    }
    snapshotSources(units);
    inputs.open = exportsSymbols(invocation);
    if (!inputs.parts.empty())
      inputs.importedSymbols = importedSymbols(invocation, inputs.unseen);
    return std::move(inputs);
  }

private:
  void snapshotSources(const std::map<std::size_t, Unit> &units) {
    const auto listed = llvm::make_second_range(units);
    const std::vector<Snapshot> snapshots = Snapshot::take({listed.begin(), listed.end()});
    auto next = snapshots.begin();
    for (Part &part : inputs.parts)
      if (units.contains(part.argument))
        part.snapshot = *next++;
  }

  void addFile(const Path &path, std::size_t index) {
    if (isSystemLibrary(path))
      return;
    const llvm::file_magic kind = kindOf(path);
    const bool first = seen.insert(fs::canonical(path)).second;
    if (kind == llvm::file_magic::archive)
      inputs.archives[index] = fs::canonical(path);
    if (!first)
      return;
    if (kind == llvm::file_magic::archive)
      addArchive(path, index);
    else if (kind == llvm::file_magic::elf_shared_object)
      inputs.unseen.push_back({path, "it is a shared library"});
    else
      addObject(path, readRecord(readFile(path)), {.argument = index});
  }

  /// -Wl,--whole-archive,libgrid.a
  void addHiddenFiles(const Argument &argument) {
    for (const llvm::StringRef word : llvm::split(argument.words.back(), ',')) {
      const Path path = word.str();
      const bool isCode = path.extension() == ".a" || path.extension() == ".o";
      if (word.starts_with("-l") || word.starts_with("@") ||
          (isCode && fs::exists(path) && !isSystemLibrary(path)))
        inputs.unseen.push_back({path, "it is named inside an option for the linker"});
    }
  }

  void addObject(const std::string &name, std::variant<Snapshot, Unusable> record, Part part) {
    if (const auto *unusable = std::get_if<Unusable>(&record)) {
      inputs.unseen.push_back({name, unusable->why});
      if (!unusable->expected)
        inputs.surprises.push_back(inputs.unseen.back());
      return;
    }
    part.snapshot = std::get<Snapshot>(std::move(record));
    inputs.parts.push_back(std::move(part));
  }

  void addArchive(const Path &path, std::size_t index) {
    const std::vector<Member> members = readArchive(path);
    std::vector<std::variant<Snapshot, Unusable>> records;
    records.reserve(members.size());
    for (const Member &member : members)
      records.push_back(readRecord(member.bytes));
    if (llvm::all_of(records, [](const auto &record) {
          const auto *unusable = std::get_if<Unusable>(&record);
          return unusable != nullptr && unusable->expected;
        })) {
      inputs.unseen.push_back({path, "'looplift build' compiled none of its members"});
      return;
    }
    for (const auto &[position, member] : llvm::enumerate(members)) {
      const std::size_t taken = timesTaken(path, member.name);
      const auto namesakes = std::ranges::count(members, member.name, &Member::name);
      const std::string name = fmt::format("{}({})", path.string(), member.name);
      if (std::cmp_greater_equal(taken, namesakes))
        addObject(name, records[position], {.argument = index, .member = position});
      else if (taken > 0)
        addObject(name, Unusable{"the linker takes only some of the members of this name"}, {});
    }
  }

  /// GNU ld writes "(libgrid.a)grid.o", other linkers "libgrid.a(grid.o)". The member of a thin
  /// archive may stand by its own path.
  std::size_t timesTaken(const Path &archive, const std::string &member) {
    if (!trace)
      trace = traceLink();
    const auto isSame = [](llvm::StringRef name, const Path &file) {
      std::error_code ignored;
      return fs::equivalent(name.str(), file, ignored);
    };
    return llvm::count_if(llvm::split(*trace, '\n'), [&](llvm::StringRef line) {
      line.consume_front("trace: ");
      if (!line.contains(Path(member).filename().string()))
        return false;
      if (line.consume_back(")" + member))
        return line.consume_front("(") && isSame(line, archive);
      if (line.consume_back("(" + member + ")"))
        return isSame(line, archive);
      return readFile(archive).starts_with("!<thin>") &&
             isSame(line, archive.parent_path() / member);
    });
  }

  [[nodiscard]] std::string traceLink() const {
    TemporaryFolder scratch;
    Words words;
    for (const Argument &argument : invocation.arguments)
      if (argument.role != Role::Output && argument.role != Role::Dependencies)
        llvm::append_range(words, argument.words);
    llvm::append_range(words, idleRuntimeFor(invocation));
    llvm::append_values(words, "-Wl,--trace,--trace", "-o", scratch.fresh("trial"));
    const Outcome outcome = capture(invocation.with(words, scratch));
    if (outcome.status != 0)
      throw Failure("{}", firstError(outcome.errors));
    return outcome.output;
  }

  const Invocation &invocation;
  LinkInputs inputs;
  std::set<Path> seen;
  std::optional<std::string> trace;
};

} // namespace

LinkInputs gatherInputs(const Invocation &invocation) { return Gatherer(invocation).gather(); }

Words idleRuntimeFor(const Invocation &invocation) {
  for (const auto &[index, argument] : llvm::enumerate(invocation.arguments)) {
    const std::optional<Path> file = argument.role == Role::Input ? argument.value
                                     : argument.role == Role::Library
                                         ? findLibrary(invocation, index)
                                         : std::optional<Path>();
    if (file && llvm::StringRef(tryReadFile(*file).value_or("")).lower().find("looplift_") !=
                    std::string::npos)
      return {"-Xlinker", installation::runtimeLibrary("idle")};
  }
  return {};
}

} // namespace looplift::driver
