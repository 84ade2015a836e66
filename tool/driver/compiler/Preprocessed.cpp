#include "driver/compiler/Preprocessed.h"

#include "driver/system/Installation.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace looplift::driver {
namespace {

using llvm::StringRef;

/// "if" for "  #  if N > 2". Empty unless the line is a directive.
StringRef directiveOf(StringRef line) {
  line = line.ltrim();
  return line.consume_front("#") ? line.ltrim().take_while(llvm::isAlnum) : "";
}

/// Whether a pragma may change the arithmetic or a type's layout, or belongs to the next statement.
bool bearsOnCode(StringRef pragma) {
  static const llvm::Regex known(
      "pragma[ \t]+(omp|acc|STDC|float_control|pack|scalar_storage_order|ms_struct|(no)?unroll|"
      "GCC[ \t]+(optimize|target|[a-z]+_options|ivdep|(no)?unroll|novector)|"
      "clang[ \t]+(loop|fp|attribute))");
  return known.match(pragma);
}

/// Undoes C's escapes, up to the closing quote.
std::string unquote(StringRef &text) {
  std::string name;
  while (!text.empty() && !text.consume_front("\"")) {
    unsigned char octal = 0;
    if (text.consume_front("\\") && !text.take_front(3).getAsInteger(8, octal)) {
      name += static_cast<char>(octal);
      text = text.substr(3);
    } else {
      name += text.take_front();
      text = text.substr(1);
    }
  }
  return name;
}

/// `# 12 "grid.h" 1`
struct Marker {
  unsigned line = 0;
  std::string file;
  bool enters = false;
  bool returns = false;
  bool system = false;
};

std::optional<Marker> parseMarker(StringRef line) {
  Marker marker;
  if (!line.consume_front("# ") || line.consumeInteger(10, marker.line) ||
      !line.consume_front(" \""))
    return std::nullopt;
  marker.file = unquote(line);
  marker.enters = line.starts_with(" 1");
  marker.returns = line.starts_with(" 2");
  marker.system = line.contains(" 3");
  return marker;
}

void notePredefined(Preprocessed &result, StringRef line) {
  if (!line.consume_front("#define "))
    return;
  const auto [name, body] = line.split(' ');
  if (long long value = 0; !body.trim().rtrim("LU").getAsInteger(0, value))
    result.predefinedNumbers[name.str()] = value;
}

bool isClangs(StringRef header) {
  return header.starts_with(installation::clangHeaders().native()) ||
         header.starts_with(installation::shims().native());
}

void notePlainDefinition(Preprocessed &result, StringRef line, const Marker &place) {
  static const llvm::Regex reserved("(^|[^_a-zA-Z0-9])_[_A-Z]");
  // "typedef float real;", "enum { lanes = 8 };", "const int lanes = 8;", "using real = float;"
  static const llvm::Regex declaration(
      "^(typedef .*[ *]([_a-zA-Z0-9]+) *;|[^=(]*[ {]([_a-zA-Z0-9]+) *=)");
  StringRef name;
  if (line.consume_front("#define ")) {
    name = line.take_front(line.find_first_of(" ("));
    line = line.drop_front(name.size());
  } else if (llvm::SmallVector<StringRef, 4> parts;
             llvm::is_contained(
                 {"typedef", "using", "enum", "static", "const", "constexpr", "inline"},
                 line.take_while(llvm::isAlpha)) &&
             declaration.match(line, &parts)) {
    name = parts[2].empty() ? parts[3] : parts[2];
  }
  if (name.empty())
    return;
  std::string text = line.str();
  std::erase(text, ' ');
  if (text.empty() || isClangs(place.file) || (line.contains('_') && reserved.match(line)))
    result.plainDefinitions.erase(name.str());
  else
    result.plainDefinitions[name.str()] = {
        Path(place.file).filename().string() + ":" + std::to_string(place.line), text};
}

bool includesStandardHeader(StringRef line) {
  static const llvm::Regex standard("<([a-z_]+|(std[a-z]+|assert|complex|ctype|errno|float|"
                                    "inttypes|limits|math|string|time)\\.h)>");
  return standard.match(line);
}

} // namespace

void UserText::File::scan(std::string_view text) {
  bool inDirective = false;
  unsigned number = 0;
  for (const StringRef line : llvm::split(text, '\n')) {
    ++number;
    const StringRef directive = directiveOf(number == 1 ? line.ltrim("\xEF\xBB\xBF") : line);
    if (directive.starts_with("if") || directive.starts_with("el") || directive == "endif")
      firstLines.insert(number);
    renumbered |= directive == "line" || (!directive.empty() && llvm::isDigit(directive.front()));
    isExposed |= line.contains("__") || (directive == "include" && !includesStandardHeader(line));
    inDirective |= !directive.empty();
    if (!inDirective)
      code[number] = line;
    inDirective &= line.rtrim().ends_with("\\");
  }
}

unsigned UserText::File::startOf(unsigned line) const {
  return renumbered && firstLines.size() > 1
             ? line
             : *std::prev(firstLines.upper_bound(std::max(line, 1U)));
}

UserText::UserText(const Snapshot &snapshot)
    : directory(snapshot.unit.directory),
      hasExposingFlag(llvm::any_of(snapshot.unit.flags, [](StringRef flag) {
        return flag.contains("__") || flag.starts_with("-i");
      })) {
  for (const auto &[name, digest] : snapshot.files)
    if (indices.emplace(weakly_canonical(directory / name), files.size()).second)
      files.emplace_back(File{.name = name}).scan(readFile(directory / name));
}

bool UserText::mayDependOnCompiler() const {
  return hasExposingFlag || llvm::any_of(files, [](const File &file) {
           return file.firstLines.size() > 1 || file.isExposed;
         });
}

std::optional<std::size_t> UserText::find(const std::string &name) const {
  std::error_code ignored;
  const auto found = indices.find(canonical(directory / name, ignored));
  return found == indices.end() ? std::nullopt : std::optional(found->second);
}

Preprocessed UserText::read(std::string_view output) const {
  Preprocessed result;
  // The files that are open. A `#line` changes the name in the markers, but not the file.
  std::vector<std::optional<std::size_t>> open;
  Marker place;
  for (const StringRef line : llvm::split(output, '\n')) {
    if (const auto marker = parseMarker(line)) {
      place = *marker;
      if (open.empty() || place.enters) {
        const bool isOfLibrary =
            place.system || !Path(place.file).has_extension() ||
            (!open.empty() && open.back() && result.libraries.contains(*open.back()));
        open.push_back(find(place.file));
        if (open.back() && isOfLibrary && place.enters)
          result.libraries.insert(*open.back());
      } else if (place.returns && open.size() > 1) {
        open.pop_back();
      }
      continue;
    }
    const unsigned number = place.line++;
    if (line.trim().empty() || (directiveOf(line) == "pragma" && !bearsOnCode(line)))
      continue;
    if (StringRef rest = line; rest.consume_front("#define "))
      result.macros.emplace_back(rest.take_front(rest.find_first_of(" (")), rest);
    if (place.file.starts_with('<')) {
      notePredefined(result, line);
      continue;
    }
    if (const auto file = open.empty() ? std::nullopt : open.back())
      result.live.insert({*file, files[*file].startOf(number)});
    notePlainDefinition(result, line, place);
  }
  return result;
}

std::map<unsigned, std::string> UserText::codeOf(const Stretch &stretch) const {
  const File &file = files[stretch.file];
  if (file.renumbered)
    return file.code;
  const auto next = file.firstLines.upper_bound(stretch.firstLine);
  return {file.code.lower_bound(stretch.firstLine),
          next == file.firstLines.end() ? file.code.end() : file.code.lower_bound(*next)};
}

} // namespace looplift::driver
