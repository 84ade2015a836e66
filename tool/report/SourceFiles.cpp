#include "report/SourceFiles.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/MemoryBuffer.h>

#include <algorithm>

namespace looplift::report {
namespace {

constexpr std::size_t TabWidth = 4;

/// Without byte-order marks.
std::u32string decode(std::string_view bytes) {
  const auto *at = reinterpret_cast<const llvm::UTF8 *>(bytes.data());
  const llvm::UTF8 *end = at + bytes.size();
  std::u32string codes;
  while (at != end) {
    llvm::UTF32 code = 0;
    if (llvm::isLegalUTF8Sequence(at, end))
      llvm::convertUTF8Sequence(&at, end, &code, llvm::strictConversion);
    else
      code = *at++;
    if (code != UNI_UTF16_BYTE_ORDER_MARK_NATIVE)
      codes += static_cast<char32_t>(code);
  }
  return codes;
}

std::string encode(const std::u32string &codes) {
  std::string text;
  llvm::convertUTF32ToUTF8String(
      {reinterpret_cast<const llvm::UTF32 *>(codes.data()), codes.size()}, text);
  return text;
}

/// A line ends as it does for Clang: at LF, CR or both.
std::vector<std::string> splitLines(llvm::StringRef bytes) {
  std::vector<std::string> lines;
  while (!bytes.empty()) {
    const llvm::StringRef line = bytes.take_front(bytes.find_first_of("\r\n"));
    lines.push_back(line.str());
    bytes = bytes.drop_front(line.size());
    bytes.consume_front("\r");
    bytes.consume_front("\n");
  }
  return lines;
}

} // namespace

std::string toUtf8(std::string_view bytes) { return encode(decode(bytes)); }

std::string printable(std::string_view bytes) {
  std::u32string codes;
  for (const char32_t code : decode(bytes)) {
    if (code == '\t')
      codes.append(TabWidth - codes.size() % TabWidth, ' ');
    else
      codes += code < ' ' || (code >= 0x7F && code < 0xA0) ? U'\uFFFD' : code;
  }
  return encode(codes);
}

std::size_t countCharacters(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0) != 0x80; });
}

bool SourceFiles::isUsers(const std::string &file) const {
  return paths.contains(std::filesystem::path(file).lexically_normal());
}

std::filesystem::path SourceFiles::pathOf(const std::string &file) const {
  const auto found = paths.find(std::filesystem::path(file).lexically_normal());
  return found != paths.end() ? found->second : std::filesystem::current_path() / file;
}

const std::vector<std::string> &SourceFiles::linesOf(const std::string &file) const {
  const auto [entry, added] = read.try_emplace(file);
  if (added)
    if (const auto buffer = llvm::MemoryBuffer::getFile(pathOf(file).native()))
      entry->second = splitLines((*buffer)->getBuffer());
  return entry->second;
}

SourceFiles::SplitLine SourceFiles::lineAt(const ir::Location &where) const {
  if (where.line == 0 || where.line > linesOf(where.file).size())
    return {};
  const std::string_view line = linesOf(where.file)[where.line - 1];
  const std::size_t cut = std::min<std::size_t>(std::max(where.column, 1U) - 1, line.size());
  return {line.substr(0, cut), line.substr(cut)};
}

} // namespace looplift::report
