#include "codegen/edits/Edits.h"

#include "codegen/edits/Layout.h"
#include "codegen/edits/Pragmas.h"
#include "codegen/edits/UserLines.h"
#include "ir/Spans.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <set>

namespace looplift::codegen {
namespace {

using llvm::StringRef;

struct Fragment {
  std::string text;
  bool ownLines = false; ///< Otherwise it goes into the user's line.
};

/// What is inserted at one anchor.
struct Insertion {
  std::vector<Fragment> closing;
  std::vector<Fragment> whole; ///< Wraps round no text.
  std::vector<Fragment> opening;
  std::vector<Fragment> prefix; ///< Of the token that follows.
  bool opensMacro = false;

  [[nodiscard]] auto fragments() const {
    return llvm::concat<const Fragment>(closing, whole, opening, prefix);
  }
};

/// A replacement, with what is left to decide until the text before it is known.
struct Edit : Replacement {
  /// A line that is too long may be broken in front of it.
  bool mayBreak = false;
  /// It follows text that some unit skips from this offset on, with any `#line` in it.
  std::optional<unsigned> skippedFrom;
};

std::vector<ir::Span> argumentsOf(const std::vector<Wrap> &wraps) {
  std::vector<ir::Span> spans;
  for (const Wrap &wrap : wraps)
    if (wrap.isMacro())
      spans.push_back(wrap.span);
  return spans;
}

class Editor {
public:
  Editor(const ir::UserFile &file, const FileEdits &wanted)
      : file(file), bytes(file.bytes), inCopies(wanted.prefixesInCopies),
        lines(file, argumentsOf(wanted.wraps)) {
    const std::vector<Wrap> &wraps = wanted.wraps;
    for (const auto [end, begin] : file.skipped)
      edits.push_back({{end, end}, false, begin});
    for (const Replacement &replacement : wanted.replacements)
      edits.push_back({replacement});
    for (const Replacement &replacement : pragmasInArguments(bytes, wraps))
      edits.push_back({replacement});

    const auto outerFirst = [](const Wrap &first, const Wrap &second) {
      return ir::OuterFirst()(first.span, second.span);
    };
    for (const Wrap &wrap : std::multiset<Wrap, decltype(outerFirst)>(wraps.begin(), wraps.end()))
      add(wrap);
    for (const auto &[place, prefix] : wanted.prefixes)
      insertions[place].prefix.push_back({prefix});
    for (const Repeat &repeat : wanted.repeats)
      add(repeat);
    std::optional<unsigned> expanded;
    for (const auto &[anchor, insertion] : insertions) {
      if (anchor.token < 0)
        edits.push_back(insert(anchor, insertion));
      else if (std::exchange(expanded, anchor.offset) != anchor.offset)
        edits.push_back({expand(anchor, std::bind_front(&Editor::insertedAt, this))});
    }
    std::ranges::sort(edits, {}, [](const Edit &edit) {
      return std::tuple(edit.begin, edit.end, !edit.skippedFrom);
    });
  }

  [[nodiscard]] std::string write(StringRef prologue) const {
    constexpr StringRef byteOrderMark = "\xEF\xBB\xBF";
    std::size_t done = bytes.starts_with(byteOrderMark) ? byteOrderMark.size() : 0;
    std::string text = bytes.take_front(done).str() + lines.withBreaks(prologue);
    std::optional<unsigned> lastAdded;
    for (const auto [index, edit] : llvm::enumerate(edits)) {
      text += bytes.slice(done, edit.begin);
      std::string added;
      if (edit.skippedFrom && lastAdded >= edit.skippedFrom) {
        added = fmt::format("#line {}\n", lines.numberAt(edit.begin));
      } else if (edit.mayBreak && wouldOverflow(text, index)) {
        text.resize(StringRef(text).rtrim(" ").size());
        added = fmt::format("\n#line {}\n{}    ", lines.numberAt(edit.begin),
                            lines.marginAt(edit.begin).str());
      }
      text += lines.withBreaks(added) + edit.text;
      if (!added.empty() ||
          StringRef(edit.text).count('\n') > bytes.slice(edit.begin, edit.end).count('\n'))
        lastAdded = edit.begin;
      done = edit.end;
    }
    return text += bytes.substr(done);
  }

private:
  void add(const Wrap &wrap) {
    const auto [begin, end] = wrap.span;
    Insertion &first = insertions[begin];
    if (begin == end) {
      first.whole.push_back({wrap.before + wrap.after});
      return;
    }
    std::vector<Fragment> &closing = insertions[end].closing;
    const std::string copy = wrap.between.empty() ? "" : copyOf(begin, end);
    if (!wrap.ownLines) {
      first.opensMacro |= first.opening.empty() && wrap.isMacro();
      first.opening.push_back({wrap.before});
      closing.insert(closing.begin(), {wrap.after});
    } else if (lines.allowBreakAt(begin) && lines.allowBreakAt(end)) {
      while (!blocks.empty() && blocks.back().first <= begin)
        blocks.pop_back();
      unsigned depth = blocks.empty() ? 0 : blocks.back().second;
      const auto laidOut = [&](StringRef statements) {
        return Fragment{lines.withBreaks(layOut(statements, lines.marginAt(begin.offset), depth)),
                        true};
      };
      first.opening.push_back(laidOut(wrap.before));
      if (!copy.empty())
        llvm::append_values(first.opening, Fragment{copy}, laidOut(wrap.between));
      blocks.emplace_back(end, depth);
      closing.insert(closing.begin(), laidOut(wrap.after));
    } else if (!StringRef(copy).contains('#')) {
      // A directive could end up among a macro's arguments, and the edited text is right alone.
      first.opening.push_back({onOneLine(wrap.before) + ' '});
      if (!copy.empty())
        first.opening.push_back(
            {copy + ' ' + onOneLine(wrap.between) + lines.resume(begin.offset)});
      closing.insert(closing.begin(), {' ' + onOneLine(wrap.after)});
    }
  }

  void add(const Repeat &repeat) {
    const auto [begin, end] = repeat.span;
    insertions[end].whole.push_back({lines.resume(begin.offset) +
                                     copyOf(begin, {begin.file, repeat.name.begin}) +
                                     repeat.name.text + copyOf({begin.file, repeat.name.end}, end) +
                                     (lines.endAt(end.offset) ? "" : lines.resume(end.offset))});
  }

  [[nodiscard]] std::string copyOf(const ir::Anchor &begin, const ir::Anchor &end) const {
    const auto addedAt = [&](const ir::Anchor &place) {
      const auto found = inCopies.find(place);
      return found == inCopies.end() ? "" : found->second;
    };
    std::string text;
    unsigned done = begin.offset;
    for (const auto &[place, added] :
         llvm::make_range(inCopies.lower_bound(begin), inCopies.lower_bound(end)))
      if (place.offset >= done) {
        const Replacement part = place.token < 0 ? Replacement{place.offset, place.offset, added}
                                                 : expand(place, addedAt);
        text += bytes.slice(done, part.begin).str() + part.text;
        done = part.end;
      }
    return text += bytes.slice(done, end.offset);
  }

  [[nodiscard]] std::string insertedAt(const ir::Anchor &place) const {
    std::string text;
    if (const auto found = insertions.find(place); found != insertions.end())
      for (const Fragment &fragment : found->second.fragments())
        text += fragment.text;
    return text;
  }

  /// The invocation's tokens with `addedAt` each of them, on as many lines as it had.
  [[nodiscard]] Replacement
  expand(ir::Anchor start, llvm::function_ref<std::string(const ir::Anchor &)> addedAt) const {
    const ir::Expansion &expansion = file.expansions.at(start.offset);
    std::string text = " ";
    for (const auto [index, token] : llvm::enumerate(expansion.tokens)) {
      start.token = static_cast<int>(index);
      text += addedAt(start) + token + ' ';
    }
    const std::size_t breaks = bytes.slice(start.offset, expansion.end).count('\n');
    text.append(breaks - std::min(breaks, StringRef(text).count('\n')), '\n');
    return {start.offset, expansion.end, text};
  }

  [[nodiscard]] Edit insert(const ir::Anchor &anchor, const Insertion &insertion) const {
    const unsigned offset = anchor.offset;
    Edit edit{{offset, offset}};
    bool isInUsersLine = true;
    for (const Fragment &fragment : insertion.fragments()) {
      if (fragment.ownLines && isInUsersLine)
        leaveLine(edit, offset);
      else if (fragment.ownLines)
        edit.text += lines.withBreaks("\n");
      else if (!isInUsersLine)
        edit.text += lines.resume(offset);
      edit.text += fragment.text;
      isInUsersLine = !fragment.ownLines;
    }
    if (!isInUsersLine && lines.endAt(offset))
      edit.text += lines.withBreaks(fmt::format("\n#line {}", lines.numberAt(offset) + 1));
    else if (!isInUsersLine || bytes.substr(offset).starts_with("#"))
      edit.text += lines.resume(offset);

    const StringRef before = lines.before(edit.begin);
    if (!before.empty() && (llvm::isAlnum(before.back()) || before.back() == '_') &&
        !edit.text.empty() && llvm::isAlpha(edit.text.front()))
      edit.text.insert(0, " ");
    edit.mayBreak = insertion.opensMacro && insertion.closing.empty() && before.ends_with(" ") &&
                    before != lines.marginAt(offset) && lines.allowBreakAt(anchor);
    return edit;
  }

  /// Ends the user's line, after any comment that closes it, or takes the place of its margin.
  void leaveLine(Edit &edit, unsigned offset) const {
    const StringRef before = lines.before(offset).rtrim(" \t");
    if (edit.text.empty())
      edit.begin -= lines.before(offset).size() - before.size();
    if (edit.end == offset && lines.endAt(offset)) {
      edit.text += lines.after(offset);
      edit.end += lines.after(offset).size();
    }
    if (!before.empty() || !edit.text.empty())
      edit.text += lines.withBreaks("\n");
  }

  /// Whether the last line of `text` would pass the limit before its next chance to break.
  [[nodiscard]] bool wouldOverflow(StringRef text, std::size_t index) const {
    const std::size_t lineEnd = edits[index].begin + lines.after(edits[index].begin).size();
    std::string rest;
    do {
      const Edit &edit = edits[index++];
      rest += edit.text;
      rest += bytes.slice(
          edit.end,
          std::min<std::size_t>(index < edits.size() ? edits[index].begin : lineEnd, lineEnd));
    } while (index < edits.size() && !edits[index].mayBreak && edits[index].begin <= lineEnd);
    return columnAfter(StringRef(rest).split('\n').first.rtrim(),
                       columnAfter(text.rsplit('\n').second)) > ColumnLimit;
  }

  const ir::UserFile &file;
  StringRef bytes;
  const std::map<ir::Anchor, std::string> &inCopies;
  UserLines lines;
  std::map<ir::Anchor, Insertion> insertions;
  /// The wraps with lines of their own round the latest one: their ends, and the braces open.
  std::vector<std::pair<ir::Anchor, unsigned>> blocks;
  std::vector<Edit> edits;
};

} // namespace

std::string edit(const ir::UserFile &file, const FileEdits &edits, const std::string &prologue) {
  return Editor(file, edits).write(prologue);
}

} // namespace looplift::codegen
