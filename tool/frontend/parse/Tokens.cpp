#include "frontend/parse/Tokens.h"

#include <clang/Lex/MacroArgs.h>
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>
#include <fmt/format.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <array>

using namespace clang;

namespace looplift::frontend {
namespace {

/// Installed libraries are often named with -I, as MPI's wrappers and Python's builds do. One that
/// is kept elsewhere may still show by a header without a suffix, such as <Eigen/Core>.
bool isOfLibrary(StringRef path) {
  return path.starts_with("/usr/include/") || path.starts_with("/usr/lib/") ||
         path.starts_with("/usr/local/include/") || path.contains("/site-packages/") ||
         path.contains("/dist-packages/") || path.contains("/include/python3") ||
         !llvm::sys::path::has_extension(path);
}

/// Macros whose value depends on the compiler, or on when and how often they were expanded.
bool isUnrepeatable(StringRef macro) {
  return llvm::is_contained({"__COUNTER__", "__VERSION__", "__DATE__", "__TIME__", "__TIMESTAMP__",
                             "__BASE_FILE__"},
                            macro) ||
         macro.starts_with("__GNUC") || macro.starts_with("__clang");
}

/// Whether a pragma leaves the preprocessor as it was, and its words can be quoted as they are.
bool onlyDirectsStatement(StringRef words) {
  return words.find_first_of("\"\\") == StringRef::npos &&
         llvm::any_of(std::array{"omp ", "GCC ivdep", "GCC unroll "},
                      [&](StringRef start) { return words.starts_with(start); });
}

/// Names that Clang's own headers use, and gcc does not know.
bool isClangOnly(StringRef name) {
  return name.starts_with("__tg_") || name.starts_with("__c11_") || name.starts_with("__clang") ||
         name.starts_with("__builtin_ia32_") || name == "__builtin_flt_rounds" ||
         name == "__builtin_c23_va_start";
}

/// `#define stdout stdout`
bool expandsToItself(const MacroInfo &macro, const IdentifierInfo *name) {
  return macro.getNumTokens() == 1 && macro.getReplacementToken(0).getIdentifierInfo() == name;
}

/// The parameters that stand beside `#` or `##`.
std::set<unsigned> quotedOrPasted(const MacroInfo &macro) {
  std::set<unsigned> parameters;
  const ArrayRef<Token> body = macro.tokens();
  const auto is = [&](std::size_t index, tok::TokenKind kind) {
    return index < body.size() && body[index].is(kind);
  };
  bool quotesGroup = false; // #__VA_OPT__(...)
  for (const auto [index, token] : llvm::enumerate(body)) {
    const int parameter =
        token.getIdentifierInfo() ? macro.getParameterNum(token.getIdentifierInfo()) : -1;
    // `, ## __VA_ARGS__` pastes nothing.
    const bool pasted = is(index + 1, tok::hashhash) ||
                        (is(index - 1, tok::hashhash) && !is(index - 2, tok::comma));
    if (parameter < 0)
      quotesGroup |= is(index - 1, tok::hash);
    else if (pasted || quotesGroup || is(index - 1, tok::hash))
      parameters.insert(parameter);
  }
  return parameters;
}

bool holdsDirective(StringRef invocation) {
  return llvm::any_of(llvm::drop_begin(llvm::split(invocation, '\n')),
                      [](StringRef line) { return line.ltrim().starts_with("#"); });
}

void noteSkipped(ir::UserFile &file, unsigned begin, unsigned end) {
  unsigned &first = file.skipped.try_emplace(end, begin).first->second;
  first = std::min(first, begin);
}

} // namespace

class Tokens::Listener : public PPCallbacks {
public:
  explicit Listener(Tokens &tokens) : tokens(tokens), sources(tokens.sources) {}

  void LexedFileChanged(FileID file, LexedFileChangeReason reason, SrcMgr::CharacteristicKind kind,
                        FileID /*previous*/, SourceLocation /*place*/) override {
    begun |= reason == LexedFileChangeReason::ExitFile && file == sources.getMainFileID();
    const OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
    if (reason != LexedFileChangeReason::EnterFile || !entry)
      return;
    if (file == sources.getMainFileID() || isUsers(*entry, kind, sources.getIncludeLoc(file)))
      tokens.userFiles[file] = indexOf(*entry);
  }

  void FileChanged(SourceLocation place, FileChangeReason /*reason*/,
                   SrcMgr::CharacteristicKind /*kind*/, FileID /*previous*/) override {
    const std::optional<ir::Anchor> anchor = tokens.inFile(place);
    if (anchor && sources.getSLocEntry(sources.getFileID(place)).getFile().hasLineDirectives())
      tokens.ownFiles[anchor->file].lineNumbers[anchor->offset] =
          sources.getPresumedLineNumber(place);
  }

  void SourceRangeSkipped(SourceRange range, SourceLocation /*endif*/) override {
    const std::optional<ir::Anchor> begin = tokens.inFile(range.getBegin());
    if (!begin)
      return;
    ir::UserFile &file = tokens.ownFiles[begin->file];
    // The range ends on one side or the other of the break after its last directive.
    const std::size_t last = file.bytes.find('\n', sources.getFileOffset(range.getEnd()) - 1);
    if (last != std::string::npos)
      noteSkipped(file, begin->offset, last + 1);
  }

  void MacroDefined(const Token &name, const MacroDirective * /*directive*/) override {
    const StringRef macro = name.getIdentifierInfo()->getName();
    if (!begun && !macro.starts_with("_") && !sources.isInSystemHeader(name.getLocation()))
      tokens.given.insert(macro.str());
  }

  void InclusionDirective(SourceLocation hash, const Token &keyword, StringRef /*written*/,
                          bool /*angled*/, CharSourceRange name, OptionalFileEntryRef entry,
                          StringRef /*searchPath*/, StringRef /*relativePath*/,
                          const Module * /*module*/, bool /*imported*/,
                          SrcMgr::CharacteristicKind kind) override {
    const std::optional<unsigned> includer = tokens.fileOf(hash);
    if (!entry || !includer || !isUsers(*entry, kind, hash))
      return;
    const unsigned included = indexOf(*entry);
    const StringRef bytes = tokens.ownFiles[*includer].bytes;
    const unsigned begin = sources.getFileOffset(keyword.getEndLoc());
    const size_t end = name.getBegin().isFileID()
                           ? sources.getFileOffset(name.getEnd())
                           : std::min(bytes.find_first_of("\r\n", begin), bytes.size());
    tokens.includes.push_back(
        {begin, static_cast<unsigned>(end), *includer, included, nameOf(*entry, hash)});
  }

  void MacroExpands(const Token &name, const MacroDefinition &definition, SourceRange range,
                    const MacroArgs *arguments) override {
    const StringRef macro = name.getIdentifierInfo()->getName();
    tokens.counterUsed |= macro == "__COUNTER__";
    if (!tokens.fileOf(range.getBegin()))
      return;
    const SourceLocation start = sources.getExpansionLoc(range.getBegin());
    const SourceLocation last = sources.getExpansionRange(range.getEnd()).getEnd();
    const unsigned end =
        sources.getFileOffset(last) +
        Lexer::MeasureTokenLength(last, sources, tokens.preprocessor.getLangOpts());
    if (start < outermost || sources.getFileID(start) != sources.getFileID(outermost) ||
        sources.getFileOffset(start) >= tokens.expansions[outermost].end)
      outermost = start;
    ir::Expansion &expansion = tokens.expansions[outermost];
    expansion.end = std::max(expansion.end, end);
    if (isUnrepeatable(macro))
      expansion.faithful = false;
    if (macro == "__FILE__" || macro == "__FILE_NAME__")
      tokens.portableSpellings[name.getLocation()] = macro;
    else if (macro == "__LINE__")
      noteLine(name.getLocation(), sources.getPresumedLineNumber(start),
               sources.getPresumedLineNumber(last));
    if (arguments)
      for (const unsigned parameter : quotedOrPasted(*definition.getMacroInfo()))
        fix(arguments->getUnexpArgument(parameter), expansion);
  }

  void PragmaDirective(SourceLocation place, PragmaIntroducerKind introducer) override {
    // The operator's text has a lexer of its own.
    const auto *lexer = introducer == PIK__Pragma
                            ? static_cast<const Lexer *>(tokens.preprocessor.getCurrentLexer())
                            : nullptr;
    tokens.seePragma(place, lexer ? StringRef(lexer->getBufferLocation()).split('\n').first : "");
  }

private:
  void noteLine(SourceLocation name, unsigned first, unsigned last) {
    if (first != last)
      tokens.portableSpellings[name] = fmt::format("LOOPLIFT_LINE({}, {})", first, last);
  }

  void fix(const Token *argument, ir::Expansion &expansion) const {
    for (; argument->isNot(tok::eof); ++argument) {
      expansion.fixed.insert(sources.getFileOffset(sources.getFileLoc(argument->getLocation())));
      if (tokens.portableSpelling(argument->getLocation()))
        expansion.faithful = false;
    }
  }

  [[nodiscard]] std::string pathOf(FileEntryRef entry) const {
    SmallString<256> path(entry.getName());
    sources.getFileManager().makeAbsolutePath(path);
    SmallString<256> real;
    return std::string(llvm::sys::fs::real_path(path, real) ? path : real);
  }

  /// Clang calls a source's neighbour "./grid.h" where gcc says "grid.h".
  [[nodiscard]] std::string nameOf(FileEntryRef entry, SourceLocation hash) const {
    StringRef name = entry.getNameAsRequested();
    if (!sources.getFilename(hash).contains('/'))
      name.consume_front("./");
    return name.str();
  }

  [[nodiscard]] bool isUsers(FileEntryRef entry, SrcMgr::CharacteristicKind kind,
                             SourceLocation includedAt) const {
    return !SrcMgr::isSystem(kind) && tokens.fileOf(includedAt) && !isOfLibrary(pathOf(entry));
  }

  unsigned indexOf(FileEntryRef entry) {
    std::vector<ir::UserFile> &files = tokens.ownFiles;
    const std::string path = pathOf(entry);
    const auto known = std::ranges::find(files, path, &ir::UserFile::path);
    if (known != files.end())
      return known - files.begin();
    const llvm::MemoryBufferRef buffer =
        tokens.preprocessor.getSourceManager().getMemoryBufferForFileOrFake(entry);
    files.push_back({path, buffer.getBuffer().str()});
    return files.size() - 1;
  }

  Tokens &tokens;
  const SourceManager &sources;
  SourceLocation outermost;
  bool begun = false; ///< The source's own text has been reached.
};

Tokens::Tokens(Preprocessor &preprocessor)
    : preprocessor(preprocessor), sources(preprocessor.getSourceManager()) {
  preprocessor.addPPCallbacks(std::make_unique<Listener>(*this));
}

void Tokens::see(const Token &token) {
  if (token.isOneOf(tok::annot_pragma_openmp, tok::annot_pragma_openmp_end)) {
    inDirective = token.is(tok::annot_pragma_openmp);
    pendingPragma = {};
  }
  const SourceLocation place = token.getLocation();
  if (inDirective || token.isAnnotation() || !fileOf(place))
    return;
  const bool beginsLoop = token.isOneOf(tok::kw_for, tok::kw_while, tok::kw_do);
  const bool ownsPragma = beginsLoop && fileOf(pendingPragma) == fileOf(place);
  const int index = place.isMacroID() ? addToExpansion(token) : -1;
  indexOfToken[place] = seen.size();
  seen.push_back({place, token.getKind(), token.getLength(), index,
                  ownsPragma ? pendingPragma : SourceLocation()});
  pendingPragma = {};
}

int Tokens::addToExpansion(const Token &token) {
  ir::Expansion &expansion = expansions[sources.getExpansionLoc(token.getLocation())];
  if (std::exchange(afterMacroName, false) && token.is(tok::l_paren) && !expansion.tokens.empty())
    expansion.faithful = false;
  if (const IdentifierInfo *name = token.getIdentifierInfo()) {
    const MacroInfo *macro = preprocessor.getMacroInfo(name);
    afterMacroName = macro && macro->isFunctionLike();
    if (isClangOnly(name->getName()) ||
        (macro && macro->isObjectLike() && !expandsToItself(*macro, name)))
      expansion.faithful = false;
  }
  if (expansion.tokens.empty())
    origins.clear();
  const SourceLocation written = sources.getFileLoc(token.getLocation());
  if (!origins.insert({written, sources.getSpellingLoc(token.getLocation())}).second)
    expansion.fixed.insert(sources.getFileOffset(written));
  const std::string *portable = portableSpelling(token.getLocation());
  expansion.tokens.push_back(portable ? *portable : preprocessor.getSpelling(token));
  return static_cast<int>(expansion.tokens.size()) - 1;
}

const std::string *Tokens::portableSpelling(SourceLocation token) const {
  while (sources.isMacroArgExpansion(token))
    token = sources.getImmediateSpellingLoc(token);
  if (token.isFileID())
    return nullptr;
  const auto found = portableSpellings.find(sources.getImmediateExpansionRange(token).getBegin());
  return found == portableSpellings.end() ? nullptr : &found->second;
}

void Tokens::seePragma(SourceLocation place, StringRef words) {
  if (!fileOf(place))
    return;
  if (pendingPragma.isInvalid())
    pendingPragma = place;
  if (place.isMacroID()) {
    ir::Expansion &expansion = expansions[sources.getExpansionLoc(place)];
    if (!expansion.tokens.empty() && onlyDirectsStatement(words.trim())) {
      innerPragmas[place] = static_cast<int>(expansion.tokens.size());
      expansion.tokens.push_back(fmt::format("_Pragma(\"{}\")", words.trim().str()));
      return;
    }
    expansion.faithful = false;
    if (!expansion.tokens.empty())
      return;
  }
  leadingPragmas.insert(place);
}

void Tokens::moveFilesTo(std::vector<ir::UserFile> &programFiles) {
  std::vector<unsigned> indices;
  for (ir::UserFile &own : std::exchange(ownFiles, {})) {
    const auto known = std::ranges::find(programFiles, own.path, &ir::UserFile::path);
    indices.push_back(known - programFiles.begin());
    if (known == programFiles.end()) {
      programFiles.push_back(std::move(own));
      continue;
    }
    known->lineNumbers.merge(own.lineNumbers);
    for (const auto [end, begin] : own.skipped)
      noteSkipped(*known, begin, end);
  }
  for (unsigned &file : llvm::make_second_range(userFiles))
    file = indices[file];
  for (ir::Inclusion &inclusion : includes) {
    inclusion.includer = indices[inclusion.includer];
    inclusion.included = indices[inclusion.included];
  }
  files = &programFiles;
}

void Tokens::publish(std::vector<ir::UserFile> &programFiles) {
  moveFilesTo(programFiles);
  for (auto &[start, expansion] : expansions) {
    const std::optional<ir::Anchor> anchor = inFile(start);
    if (!anchor)
      continue;
    ir::UserFile &file = (*files)[anchor->file];
    // An empty one is never replaced, but another unit may find tokens there.
    if (expansion.tokens.empty())
      expansion.faithful = true;
    else if (holdsDirective(StringRef(file.bytes).slice(anchor->offset, expansion.end)))
      expansion.faithful = false;
    ir::Expansion &shared = file.expansions.try_emplace(anchor->offset, expansion).first->second;
    shared.faithful = shared.faithful && expansion.faithful && shared.tokens == expansion.tokens;
    shared.fixed.merge(expansion.fixed);
  }
}

std::optional<unsigned> Tokens::fileOf(SourceLocation place) const {
  if (place.isInvalid())
    return std::nullopt;
  const auto found = userFiles.find(sources.getFileID(sources.getExpansionLoc(place)));
  return found == userFiles.end() ? std::nullopt : std::optional(found->second);
}

const Tokens::Seen *Tokens::find(SourceLocation token) const {
  const auto found = indexOfToken.find(token);
  return found == indexOfToken.end() ? nullptr : &seen[found->second];
}

std::optional<ir::Anchor> Tokens::inFile(SourceLocation place, unsigned skip) const {
  const std::optional<unsigned> file = fileOf(place);
  if (!file)
    return std::nullopt;
  return ir::Anchor{*file, sources.getFileOffset(sources.getExpansionLoc(place)) + skip};
}

bool Tokens::isFaithful(SourceLocation token) const {
  const std::optional<ir::Anchor> anchor = inFile(token);
  return anchor && (*files)[anchor->file].expansions.at(anchor->offset).faithful;
}

std::optional<ir::Anchor> Tokens::inExpansion(SourceLocation token, int index) const {
  std::optional<ir::Anchor> anchor = inFile(token);
  if (!anchor || index == 0)
    return anchor;
  const ir::Expansion &own = expansions.at(sources.getExpansionLoc(token));
  if (std::cmp_equal(index, own.tokens.size()))
    anchor->offset = own.end;
  else if (isFaithful(token))
    anchor->token = index;
  else
    return std::nullopt;
  return anchor;
}

std::optional<ir::Anchor> Tokens::before(SourceLocation token) const {
  if (leadingPragmas.contains(token))
    return inFile(token);
  if (const auto pragma = innerPragmas.find(token); pragma != innerPragmas.end())
    return inExpansion(token, pragma->second);
  const Seen *found = find(token);
  if (!found)
    return std::nullopt;
  if (found->firstPragma.isValid())
    return before(found->firstPragma);
  return token.isFileID() ? inFile(token) : inExpansion(token, found->indexInExpansion);
}

std::optional<ir::Anchor> Tokens::after(SourceLocation token) const {
  const Seen *found = find(token);
  if (!found)
    return std::nullopt;
  return token.isFileID() ? inFile(token, found->length)
                          : inExpansion(token, found->indexInExpansion + 1);
}

std::optional<ir::Anchor> Tokens::near(SourceLocation token) const {
  if (const std::optional<ir::Anchor> exact = before(token))
    return exact;
  std::optional<ir::Anchor> anchor = inFile(token);
  if (anchor)
    anchor->token = 0;
  return anchor;
}

std::optional<ir::Span> Tokens::inArgument(SourceRange range) const {
  // An invocation that may be replaced by its tokens would lose the edit.
  if (range.getBegin().isFileID() || !find(range.getBegin()) || isFaithful(range.getBegin()) ||
      !isBalanced(range))
    return std::nullopt;
  const CharSourceRange written = Lexer::makeFileCharRange(CharSourceRange::getTokenRange(range),
                                                           sources, preprocessor.getLangOpts());
  const std::optional<ir::Anchor> begin = inFile(written.getBegin());
  const std::optional<ir::Anchor> end = inFile(written.getEnd());
  if (!begin || !end)
    return std::nullopt;
  const std::set<unsigned> &fixed =
      (*files)[begin->file].expansions.at(inFile(range.getBegin())->offset).fixed;
  if (fixed.lower_bound(begin->offset) != fixed.lower_bound(end->offset))
    return std::nullopt;
  return ir::Span{*begin, *end};
}

bool Tokens::isBalanced(SourceRange range) const {
  const Seen *const last = find(range.getEnd());
  int depth = 0;
  for (const Seen *token = find(range.getBegin()); token && last && token <= last && depth >= 0;
       ++token)
    depth += static_cast<int>(token->kind == tok::l_paren) -
             static_cast<int>(token->kind == tok::r_paren);
  return depth == 0;
}

SourceLocation Tokens::next(SourceLocation token, tok::TokenKind kind) const {
  const Seen *found = find(token);
  if (!found || found == &seen.back() || found[1].kind != kind)
    return {};
  return found[1].place;
}

} // namespace looplift::frontend
