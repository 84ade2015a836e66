#include "driver/compiler/Flags.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <array>
#include <optional>

namespace looplift::driver {
namespace {

struct Flags {
  Role role;
  /// "-c" is that word; "-O*" takes a value in the same word; "-Xlinker:" takes the next word;
  /// "-I+" takes either. The longest name that fits a word wins.
  llvm::StringLiteral spellings;
};

constexpr std::array table{
    Flags{Role::Output, "-o+"},
    Flags{Role::Language, "-x+"},
    Flags{Role::CompileOnly, "-c"},
    Flags{Role::NoCode, "-E -S -M -MM -r -Wl,-r -fsyntax-only -### --version --help* -print-* "
                        "--print-* -dumpversion -dumpfullversion -dumpmachine -dumpspecs "
                        "-emit-llvm --analyze --precompile -show* -compile-info -link-info"},
    Flags{Role::Parsing,
          "-D+ -U+ -I+ -iquote+ -isystem+ -idirafter+ -include+ -imacros+ -iprefix+ -iwithprefix+ "
          "-iwithprefixbefore+ -Wp,-D* -Wp,-U* -Wp,-I* -undef -trigraphs -pthread -O* -ffast-math "
          "-fno-fast-math -ffinite-math-only -fno-finite-math-only -fno-math-errno -fmath-errno "
          "-fpic -fPIC -fpie -fPIE -fno-pic -fno-PIC -fno-pie -fno-PIE -fsigned-char "
          "-funsigned-char -fno-signed-char -fno-unsigned-char -fshort-enums -fshort-wchar "
          "-fpack-struct* -fexceptions -fno-exceptions -frtti -fno-rtti -fcommon -fno-common "
          "-fbuiltin -fno-builtin* -fgnu89-inline -fms-extensions -fchar8_t -fno-char8_t "
          "-fno-operator-names -fno-access-control -ftemplate-depth=* -fconstexpr-depth=* "
          "-fopenmp-simd -fsized-deallocation -fno-sized-deallocation -faligned-new* "
          "-fwrapv -fno-strict-overflow"},
    Flags{Role::Target, "-std=* --std=* --std: -ansi -ffreestanding -m*"},
    Flags{Role::Toolchain, "-nostdinc -nostdinc++ -stdlib=* --sysroot=* --sysroot: -isysroot+ -B+ "
                           "--target=* -target: --gcc-toolchain=* -specs=* -cc=* -cxx=*"},
    Flags{Role::OpenMP, "-fopenmp -fopenmp=* -fno-openmp -fopenmp-version=*"},
    Flags{Role::Warning, "-W* -pedantic*"},
    Flags{Role::Dependencies, "-MD -MMD -MP -MG -MF+ -MT+ -MQ+ -MJ+ -Wp,-MD,* -Wp,-MMD,*"},
    Flags{Role::SideFile, "-save-temps* -gsplit-dwarf* -fdump-* -fstack-usage -ftime-trace* "
                          "-fopt-info* -aux-info: -dumpbase: -dumpbase-ext: -dumpdir:"},
    Flags{Role::Unhonoured,
          "-fsingle-precision-constant -mfpmath=* -mlong-double-64 -mdaz-ftz -mms-bitfields "
          "-ftrapv -fcx-limited-range -fcx-fortran-rules "
          "-funsigned-bitfields -fsso-struct=* -fexec-charset=* -fnon-call-exceptions -fopenacc "
          "-fgnu-tm -fmodules* -traditional* -I- -Wp,* -Xpreprocessor:"},
    Flags{Role::Foreign,
          "-m16 -m32 -mx32 -fsanitize=* --coverage -fprofile-arcs -fprofile-generate* "
          "-fprofile-instr-generate* -finstrument-functions*"},
    Flags{Role::Linking, "-Wl,* -Xlinker: -u+ -z+ -T+ -e: -s -pie -no-pie -fuse-ld=* -static-lib* "
                         "-shared-libgcc"},
    Flags{Role::Library, "-l+"},
    Flags{Role::LibraryFolder, "-L+"},
    Flags{Role::Exporting, "-shared --shared -rdynamic -export-dynamic"},
    Flags{Role::PlainLink, "-static --static -static-pie -nostdlib -nostartfiles -nodefaultlibs "
                           "-Wl,--wrap* -Wl,-wrap* -Wl,--defsym*"},
    Flags{Role::Other, "-mfpmath=sse -Wa,* -Xassembler: -Xclang: -mllvm: --param: -J+ -A+ "
                       "-imultilib: -include-pch: -wrapper: -fintrinsic-modules-path:"},
};

/// gcc's long names. Their values follow a `=`, or are the next word.
constexpr std::array<std::pair<llvm::StringLiteral, llvm::StringLiteral>, 20> longNames{{
    {"--ansi", "-ansi"},
    {"--assemble", "-S"},
    {"--compile", "-c"},
    {"--define-macro", "-D"},
    {"--dependencies", "-M"},
    {"--imacros", "-imacros"},
    {"--include", "-include"},
    {"--include-directory", "-I"},
    {"--include-directory-after", "-idirafter"},
    {"--language", "-x"},
    {"--library-directory", "-L"},
    {"--no-standard-includes", "-nostdinc"},
    {"--optimize", "-O"},
    {"--output", "-o"},
    {"--preprocess", "-E"},
    {"--trigraphs", "-trigraphs"},
    {"--undefine-macro", "-U"},
    {"--user-dependencies", "-MM"},
    {"--write-dependencies", "-MD"},
    {"--write-user-dependencies", "-MMD"},
}};

/// "-DN=8" for "--define-macro=N=8".
std::string shorten(llvm::StringRef word) {
  const auto [name, value] = word.split('=');
  for (const auto &[longName, shortName] : longNames)
    if (name == longName)
      return (shortName + value).str();
  return word.str();
}

struct Match {
  Role role = Role::Other;
  llvm::StringRef name;
  bool takesNext = false;
};

std::optional<Match> match(llvm::StringRef word, Role role, llvm::StringRef spelling) {
  // "-nostdinc++" is the one name that ends in a mark.
  const bool marked = llvm::StringRef("*:+").contains(spelling.back()) && !spelling.ends_with("++");
  const char mark = marked ? spelling.back() : ' ';
  const llvm::StringRef name = spelling.drop_back(marked ? 1 : 0);
  if (word == name)
    return Match{role, name, mark == ':' || mark == '+'};
  if ((mark == '*' || mark == '+') && word.starts_with(name))
    return Match{role, name, false};
  return std::nullopt;
}

Match lookUp(llvm::StringRef word) {
  if (!word.starts_with("-") || word == "-")
    return {.role = Role::Input};
  Match best;
  for (const Flags &row : table)
    for (const llvm::StringRef spelling : llvm::split(row.spellings, ' '))
      if (auto found = match(word, row.role, spelling);
          found && found->name.size() > best.name.size())
        best = *found;
  return best;
}

} // namespace

std::vector<Argument> classify(llvm::ArrayRef<std::string> words) {
  std::vector<Argument> arguments;
  while (!words.empty()) {
    const std::string first = shorten(words.front());
    const Match found = lookUp(first);
    const bool pair = found.takesNext && words.size() > 1;
    const Words own = pair ? Words{first, words[1]} : Words{first};
    arguments.push_back({found.role, own, found.name.str(),
                         pair ? own.back() : own.front().substr(found.name.size())});
    words = words.drop_front(own.size());
  }
  return arguments;
}

Words wordsOf(const std::vector<Argument> &arguments, std::initializer_list<Role> roles) {
  Words words;
  for (const Argument &argument : arguments)
    if (llvm::is_contained(roles, argument.role))
      llvm::append_range(words, argument.words);
  return words;
}

std::string lastOf(const Words &words, std::initializer_list<std::string_view> prefixes) {
  for (const std::string &word : llvm::reverse(words))
    if (llvm::any_of(prefixes, [&](std::string_view prefix) { return word.starts_with(prefix); }))
      return word;
  return {};
}

} // namespace looplift::driver
