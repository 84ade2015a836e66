#include "driver/commands/Project.h"

#include "codegen/fortran/Fortran.h"
#include "driver/compiler/BackEnd.h"
#include "driver/compiler/Meaning.h"
#include "driver/system/Installation.h"
#include "driver/system/Messages.h"
#include "ir/Paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace looplift::driver {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view skeleton =
    R"(# Written by 'looplift translate'. It builds without looplift:
#   cmake -S . -B build && cmake --build build
cmake_minimum_required(VERSION 3.25)
project({name} LANGUAGES {languages})

option(LOOPLIFT_EMULATE "Run the kernels on the CPU emulator, not on a GPU" {emulate})
set(CMAKE_CUDA_ARCHITECTURES "{architectures}" CACHE STRING "The GPUs to compile for")
add_subdirectory(runtime EXCLUDE_FROM_ALL)

set(kernels {kernels})
if(TARGET looplift_cuda AND NOT LOOPLIFT_EMULATE)
  enable_language(CUDA)
  set(runtime looplift_cuda)
  set(kernel_flags{cudaFlags})
else()
  if(NOT LOOPLIFT_EMULATE)
    message(WARNING "nvcc was not found, so the kernels will run on the CPU emulator.")
  endif()
  set(runtime looplift_emulator)
  set(kernel_flags{emulatorFlags})
  set_property(SOURCE ${{kernels}} PROPERTY LANGUAGE CXX)
endif()
set_property(SOURCE ${{kernels}} PROPERTY COMPILE_OPTIONS ${{kernel_flags}})
{ownDelete}
# Where the original sources lie, for headers that have no copy here.
if(NOT DEFINED LOOPLIFT_ORIGINALS)
  set(LOOPLIFT_ORIGINALS {originals})
endif()

{sourceFlags}
{target}
  {sources}
  ${{kernels}})
target_link_libraries({name} PUBLIC ${{runtime}} {libraries})
)";

constexpr std::string_view ownDelete = R"(
# The program has its own operator delete, which the runtime must not wrap.
get_target_property(wraps ${runtime} INTERFACE_LINK_OPTIONS)
list(TRANSFORM wraps REPLACE [[--wrap=(_Zd.*)]] [[--defsym=__real_\1=__wrap_\1]])
set_property(TARGET ${runtime} PROPERTY INTERFACE_LINK_OPTIONS ${wraps})
)";

/// These stand for the project's own folder, and that of the originals, until a flag is quoted.
constexpr char here = '\1';
constexpr char originals = '\2';

/// As one argument of a CMake command, in which nothing is expanded.
std::string quote(const std::string &word) {
  if (llvm::all_of(
          word, [](char c) { return llvm::isAlnum(c) || llvm::StringRef("-+_=,./").contains(c); }))
    return word;
  std::string text = "\"";
  for (const char c : word) {
    if (llvm::StringRef("\\\"$;").contains(c))
      text += '\\';
    text += c == here        ? "${CMAKE_CURRENT_SOURCE_DIR}"
            : c == originals ? "${LOOPLIFT_ORIGINALS}"
                             : std::string(1, c);
  }
  return text + '"';
}

std::string quoteAll(const Words &words, llvm::StringRef separator = " ") {
  return llvm::join(llvm::map_range(words, quote), separator);
}

/// Each on the line of the one before, if it fits there, and else on a new one.
std::string quoteFilled(const Words &words, const std::string &margin) {
  constexpr std::size_t columns = 100;
  std::string text;
  std::size_t column = columns;
  for (const std::string &word : llvm::map_range(words, quote)) {
    const bool fits = column + word.size() + 1 < columns;
    text += (fits ? " " : '\n' + margin) + word;
    column = (fits ? column + 1 : margin.size()) + word.size();
  }
  return text;
}

/// Of the program, for CMake.
std::string nameOf(const Path &source) {
  std::string name = source.stem();
  std::ranges::replace_if(name, [](char c) { return !llvm::isAlnum(c); }, '_');
  const bool reserved =
      llvm::is_contained({"all", "clean", "help", "install", "test", "runtime"}, name);
  return reserved ? name + "_lifted" : name;
}

Path located(const Unit &unit, const Path &file) {
  return (unit.directory / file).lexically_normal();
}

std::string below(char folder, const Path &path) {
  return path == "." ? std::string(1, folder) : fmt::format("{}/{}", folder, path.string());
}

/// Such headers get no copies, so their paths stay absolute, and hold wherever the project moves.
bool needsOriginals(const Unit &unit) {
  return llvm::any_of(classify(unit.flags), [](const Argument &argument) {
    return llvm::is_contained({"-isystem", "-idirafter", "-include", "-imacros"}, argument.name);
  });
}

class Project {
public:
  Project(const Settings &settings, const Named &named, const Translation &translation)
      : settings(settings), named(named), translation(translation) {}

  Tree assemble() && {
    for (const GeneratedFile &file : translation.files)
      tree[file.path] = file.text;
    const Path runtime = installation::runtimeSources();
    for (const auto &entry : fs::recursive_directory_iterator(runtime))
      if (entry.is_regular_file())
        tree["runtime" / entry.path().lexically_relative(runtime)] = readFile(entry);
    copyUnchanged();
    findOriginals();
    for (const auto &[snapshot, translated] : llvm::zip(named.sources, translation.hostSources))
      addSource(snapshot.unit, translated);
    if (settings.fortranModule)
      tree["looplift.f90"] = codegen::fortranModule(translation.interface.routines);
    if (settings.fortranModule && !named.fortran.empty())
      sources.emplace_back("looplift.f90");
    for (const Path &file : named.fortran)
      sources.push_back(copyOf(file));
    tree[std::string(projectFile)] = projectText();
    return std::move(tree);
  }

private:
  /// The copies lie to each other as the originals do, so their includes still work.
  void copyUnchanged() {
    std::vector<Path> files = named.fortran;
    for (const auto &[snapshot, translated] : llvm::zip(named.sources, translation.hostSources))
      if (translated.empty())
        for (const auto &[file, digest] : snapshot.files)
          files.push_back(located(snapshot.unit, file));
    root = ir::commonFolder(files);
    for (const Path &file : files)
      tree[copyOf(file)] = readFile(file);
  }

  /// Installed libraries do not move with the sources, so they do not count.
  void findOriginals() {
    std::vector<Path> files;
    for (const Snapshot &snapshot : named.sources)
      for (const auto &[file, digest] : snapshot.files)
        if (const Path path = located(snapshot.unit, file);
            !ir::isInside(path, "/usr") || file == snapshot.unit.source)
          files.push_back(path);
    originalFolder = ir::commonFolder(files);
  }

  /// So that the project and the sources can move together, unless they share only the root.
  [[nodiscard]] std::string wayToOriginals() const {
    const Path output = fs::weakly_canonical(fs::absolute(settings.outputFolder));
    const Path sources = fs::weakly_canonical(originalFolder);
    if (ir::commonFolder({output / projectFile, sources / projectFile}) == output.root_path())
      return originalFolder;
    return below(here, sources.lexically_relative(output));
  }

  [[nodiscard]] Path copyOf(const Path &original) const {
    return ("unchanged" / original.lexically_relative(root)).lexically_normal();
  }

  void addSource(const Unit &unit, const std::string &translated) {
    const Path source = translated.empty() ? copyOf(located(unit, unit.source)) : Path(translated);
    Words flags;
    for (const Argument &argument : classify(unit.flags))
      addFlag(flags, unit, argument, translated.empty());
    if (needsContractionOff(settings, unit))
      flags.emplace_back("-ffp-contract=off");
    flags.push_back(fmt::format("-fmacro-prefix-map={}/{}={}", here, source.string(), unit.source));
    if (!translated.empty())
      for (const Argument &argument : classify(unit.translationFlags()))
        addFlag(flags, unit, argument, false);
    sources.push_back(source);
    const std::string file = quote(source);
    if (languageOf(source, {}) != unit.language)
      sourceFlags += fmt::format("set_property(SOURCE {} PROPERTY LANGUAGE {})\n", file,
                                 unit.language == Language::C ? "C" : "CXX");
    sourceFlags += fmt::format("set_property(SOURCE {} PROPERTY COMPILE_OPTIONS{})\n", file,
                               quoteFilled(flags, "  "));
  }

  /// A path must not depend on the folder in which the compiler runs.
  void addFlag(Words &flags, const Unit &unit, const Argument &argument, bool copied) const {
    const Path path = located(unit, argument.value);
    const bool takesPath = llvm::is_contained(
        {"-I", "-iquote", "-isystem", "-idirafter", "-include", "-imacros"}, argument.name);
    if (!takesPath || !fs::exists(path)) {
      llvm::append_range(flags, argument.words);
      return;
    }
    if (copied && ir::isInside(path, root))
      flags.push_back(argument.name + below(here, copyOf(path)));
    else if (!needsOriginals(unit) && ir::isInside(path, originalFolder))
      flags.push_back(argument.name + below(originals, path.lexically_relative(originalFolder)));
    else
      flags.push_back(argument.name + path.string());
  }

  [[nodiscard]] Words libraries() const {
    Words words{"m"};
    for (const Argument &argument : classify(settings.flags)) {
      if (argument.role == Role::LibraryFolder)
        words.push_back("-L" + fs::absolute(argument.value).string());
      else if (argument.role == Role::Input)
        words.push_back(fs::absolute(argument.value));
      else if (argument.role == Role::Library)
        words.push_back("-l" + argument.value);
      else if (argument.role == Role::Linking)
        words.push_back(llvm::join(argument.words, " "));
    }
    for (const Snapshot &snapshot : named.sources)
      for (const std::string &flag :
           wordsOf(classify(snapshot.unit.flags), {Role::OpenMP, Role::Foreign}))
        if (!llvm::is_contained(words, flag))
          words.push_back(flag);
    return words;
  }

  [[nodiscard]] std::string architectures() const {
    Words numbers;
    for (const std::string &name : settings.architectures)
      numbers.push_back(name.substr(name.find('_') + 1));
    return numbers.empty() ? "75-real;80-real;86-real;89-real;90;100-real;120-real"
                           : llvm::join(numbers, ";");
  }

  [[nodiscard]] std::string projectText() const {
    const std::string name = nameOf(named.sources.front().unit.source);
    const bool isProgram = translation.interface.hasMain || !named.fortran.empty();
    const bool fast = arithmeticOf(settings, named.sources) == ir::Arithmetic::Fast;
    return fmt::format(skeleton, fmt::arg("name", name),
                       fmt::arg("languages", named.fortran.empty() ? "C CXX" : "C CXX Fortran"),
                       fmt::arg("emulate", settings.emulate ? "ON" : "OFF"),
                       fmt::arg("kernels", quoteAll(translation.kernelSources)),
                       fmt::arg("emulatorFlags", quoteFilled(emulatorFlags(), "    ")),
                       fmt::arg("architectures", architectures()),
                       fmt::arg("cudaFlags", quoteFilled(cudaFlags(fast), "    ")),
                       fmt::arg("originals", quote(wayToOriginals())),
                       fmt::arg("sourceFlags", sourceFlags),
                       fmt::arg("target", isProgram ? "add_executable(" + name
                                                    : "add_library(" + name + " STATIC"),
                       fmt::arg("sources", quoteAll(sources, "\n  ")),
                       fmt::arg("libraries", quoteAll(libraries())),
                       fmt::arg("ownDelete", translation.replacesDelete ? ownDelete : ""));
  }

  const Settings &settings;
  const Named &named;
  const Translation &translation;
  Tree tree;
  Path root;
  Path originalFolder;
  Words sources;
  std::string sourceFlags;
};

} // namespace

Tree projectOf(const Settings &settings, const Named &named, const Translation &translation) {
  return Project(settings, named, translation).assemble();
}

} // namespace looplift::driver
