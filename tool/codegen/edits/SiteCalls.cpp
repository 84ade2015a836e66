#include "codegen/edits/SiteCalls.h"

#include "codegen/edits/InlineWork.h"
#include "codegen/edits/Meeting.h"
#include "ir/Literal.h"
#include "ir/Spans.h"
#include "ir/site/Checks.h"
#include "ir/site/Rounding.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace looplift::codegen {
namespace {

using namespace ir;
using Kind = sites::Site::Kind;

/// A site within this many loops may run far more often than there are launches.
constexpr unsigned HotDepth = 2;

bool isStoredBack(const sites::Site &site, const Input &input) {
  const std::vector<Output> &outputs = site.plan.outputs;
  const auto output = std::ranges::find(outputs, input.variable, &Output::target);
  return site.kind != Kind::HostOnly && output != outputs.end() && output->value;
}

/// "looplift_u_copy" for `::u`.
std::string nameOfCopy(llvm::StringRef spelling, bool isOuter) {
  std::string name = spelling.str();
  std::ranges::replace_if(name, [](char letter) { return !llvm::isAlnum(letter); }, ' ');
  llvm::SmallVector<llvm::StringRef> words{"looplift"};
  llvm::SplitString(name, words);
  words.emplace_back(isOuter ? "outer_copy" : "copy");
  return llvm::join(words, "_");
}

/// One call of a site's function.
struct Branch {
  std::string condition;
  /// What follows if it returns true: lines that each begin with their break.
  std::string onSuccess;
  bool isBareCall = false; ///< The condition is nothing more.
};

/// How a site picks its way without a call; see the runtime's sites.h.
class Way {
public:
  explicit Way(const sites::Site &site)
      : site(site), lazy(site.guardsLazily()),
        work(site.byTeam || site.form == ir::SiteForm::Copy ? std::nullopt
                                                            : writeInlineWork(site)) {}

  /// False if the site always calls its function.
  [[nodiscard]] bool isChosen() const {
    return work || lazy || (mayLeaveEarly(site.plan) && !site.byTeam);
  }
  /// Whether it is worth writing the text twice, with guards and without.
  [[nodiscard]] bool wantsTwoCopies() const {
    return lazy || (work && site.coversText && site.depth >= HotDepth);
  }
  /// The way after its function has returned true.
  [[nodiscard]] std::string_view onSuccess() const {
    return lazy ? "looplift_guarded" : "looplift_done";
  }

  [[nodiscard]] std::string round(const std::string &attempt, bool twoCopies) const {
    return fmt::format("enum looplift_way looplift_way = looplift_way_of_{};\n"
                       "if (looplift_way == looplift_ask) {{\n{}\n}}\n}}\n"
                       "if (looplift_way != looplift_done) {{",
                       question(twoCopies), attempt);
  }

private:
  [[nodiscard]] std::string question(bool twoCopies) const {
    const std::string count = work.value_or("looplift_brief_work");
    const Speculation &speculation = site.plan.speculation;
    // The clock has a say in those skips.
    if (mayLeaveEarly(site.plan) && givesHostBits(site.plan))
      return fmt::format("checked({}, {}, {:d})", count, site.lines.where.line,
                         speculation.horizon || speculation.isLikelyLeft);
    const std::string_view kind = lazy ? "search" : site.kind == Kind::HostOnly ? "guard" : "nest";
    return fmt::format("{}({}, {:d})", kind, count,
                       twoCopies || site.kind == Kind::Enclosing || mayLeaveEarly(site.plan));
  }

  const sites::Site &site;
  bool lazy;
  std::optional<std::string> work;
};

/// The sites that instantiations of one template have for the same text.
class Wrapper {
public:
  void add(const sites::Site &site, Arithmetic arithmetic) {
    std::vector<std::string> arguments;
    std::string back;
    for (const Input &input : site.plan.inputs) {
      if (input.exported || input.firstDraw)
        continue;
      if (input.kind == Input::Kind::Address) {
        arguments.push_back(input.spelling);
      } else if (input.kind == Input::Kind::ExposedScalar) {
        arguments.push_back(fmt::format("LOOPLIFT_ADDRESS({})", input.spelling));
      } else {
        arguments.push_back("(void *)&" + copyOf(site, input));
        const bool isVariable = site.form == ir::SiteForm::Statement;
        if (isStoredBack(site, input) && isVariable && site.hasOwnText() &&
            isFloat(input.variable->type))
          splits += fmt::format("LOOPLIFT_SPLIT({});\n", input.spelling);
        if (isStoredBack(site, input))
          back += fmt::format("\n{} = {};", input.spelling, copyOf(site, input));
        if (isStoredBack(site, input) && isVariable && site.plan.hasResults() &&
            input.copies != Input::Copies::Gathered)
          checked.insert(fmt::format("LOOPLIFT_CHECK_SCALAR({}, {});\n",
                                     literal(input.variable->name), input.spelling));
      }
    }
    // Another instantiation may need no result.
    if (site.departure.declarations.size() > departureDeclarations.size())
      departureDeclarations = site.departure.declarations;
    if (site.kind != Kind::HostOnly)
      back += site.departure.statements;
    if (site.byTeam) {
      meeting.add(site, arithmetic);
      back += "\nlooplift_note_launch();";
    }
    if (Way own(site); own.isChosen() && branches.empty())
      way.emplace(std::move(own));
    if (way)
      back += fmt::format("\nlooplift_way = {};", way->onSuccess());
    const std::string selector =
        site.function->instantiations > 1 ? "(" + site.function->selector + ") && " : "";
    for (const std::string &check : site.layoutChecks)
      checks += fmt::format("(void)sizeof(char[{}!({}) ? -1 : 1]);\n", selector, check);
    const std::string precondition =
        selector + (site.precondition.empty() ? "" : site.precondition + " && ") +
        (site.form == ir::SiteForm::Copy ? "::looplift_has_room(looplift_copy) && " : "") +
        (site.kind == Kind::HostOnly && !way ? "(looplift_resident | looplift_observing) && " : "");
    branches.push_back(
        {fmt::format("{}{}({})", precondition, site.name, fmt::join(arguments, ", ")), back,
         precondition.empty()});
    text.declarations.push_back(fmt::format(
        "LOOPLIFT_CALL int {}({});", site.name,
        arguments.empty()
            ? "void"
            : fmt::format("{}",
                          fmt::join(std::vector<std::string>(arguments.size(), "void *"), ", "))));
    text.byTeam = site.byTeam;
    text.form = site.form;
    checksValue = site.hasOwnText() && site.kind != Kind::HostOnly && site.plan.hasResults();
    mayBeHostOnly = site.yieldsBelow && !site.byTeam && site.function->instantiations == 1;
    text.span = site.span;
    text.coversText = site.coversText && !site.guardsLazily() && site.form != ir::SiteForm::Copy;
    text.hasChecks = text.hasChecks || mayLeaveEarly(site.plan);
    launches = launches || site.kind != Kind::HostOnly;
    mustAsk = mustAsk || (site.kind != Kind::HostOnly && arithmetic != Arithmetic::Fast &&
                          !givesHostBits(site.plan));
  }

  guards::SiteText finish() {
    const auto opening = [&](std::string_view declarations, bool twoCopies) {
      return fmt::format("{{\nLOOPLIFT_SITE();\n{}{}{}{}{}", departureDeclarations, declarations,
                         way ? way->round(attempt(), twoCopies) : ifDeclined(),
                         splits.empty() ? "" : "\n", llvm::StringRef(splits).rtrim().str());
    };
    text.before = opening("", false);
    // Only kernels can tell whether the text would keep to its footprints.
    text.coversText = text.coversText && !text.hasChecks;
    if (way && way->wantsTwoCopies() && !text.hasChecks)
      text.twoCopies = {opening("", true), "looplift_way != looplift_guarded"};
    else if (mayBeHostOnly)
      text.twoCopies = {opening("LOOPLIFT_ALLOW_HOST_ONLY();\n", false),
                        way ? "looplift_is_host_only(looplift_way == looplift_plain)"
                            : "looplift_is_host_only(0)"};
    text.after = fmt::format("{}}}\n{}}}", splits, fmt::join(checked, ""));
    if (text.byTeam) {
      text.before = meeting.before(attempt());
      text.after = Meeting::after(llvm::join(checked, ""));
    }
    if (text.form == ir::SiteForm::Value)
      yieldValue();
    if (text.form == ir::SiteForm::Copy)
      yieldCopy();
    text.launches = launches;
    text.mustAsk = mustAsk;
    return std::move(text);
  }

private:
  /// Makes an expression of the block, with the launch's value or else the call's.
  void yieldValue() {
    const auto opening = [&](llvm::StringRef block) {
      return fmt::format(
          "::looplift_value_of(__extension__({{\n::looplift_returned looplift_result = {{}};\n"
          "bool looplift_is_due = false;{}\nlooplift_is_due = true;\n}}\n"
          "{}(!looplift_is_due ? looplift_result : (",
          block.drop_front().str(), checksValue ? "::looplift_checked(looplift_site, " : "(");
    };
    text.before = opening(text.before);
    if (text.twoCopies)
      text.twoCopies->before = opening(text.twoCopies->before);
    text.after = ")));\n}))";
  }

  /// The text gives the vector that is to be copied, and the block comes after it.
  void yieldCopy() {
    text.after = fmt::format(");\nauto looplift_copy = ::looplift_room_for(looplift_source);\n{}\n"
                             "LOOPLIFT_COPY_ON_HOST(looplift_copy, looplift_source);\n{}\n"
                             "static_cast<decltype(looplift_copy) &&>(looplift_copy);\n}}))",
                             text.before, text.after);
    text.before = "::looplift_value_of(__extension__({\nconst auto &looplift_source = (";
  }

  /// Leaves the block of the last branch open.
  [[nodiscard]] std::string attempt() const {
    std::vector<std::string> texts;
    for (const Branch &branch : branches)
      texts.push_back(fmt::format("if ({}) {{{}", branch.condition, branch.onSuccess));
    return copyText + checks + llvm::join(texts, "\n} else ");
  }

  /// The attempt, and the start of a block that runs if it fails.
  [[nodiscard]] std::string ifDeclined() const {
    if (branches.size() > 1 || !branches.front().onSuccess.empty())
      return attempt() + "\n} else {";
    const Branch &only = branches.front();
    return fmt::format("{}{}if (!{}) {{", copyText, checks,
                       only.isBareCall ? only.condition : '(' + only.condition + ')');
  }

  /// To read a dead value would keep the compiler from dropping it.
  std::string copyOf(const sites::Site &site, const Input &input) {
    const std::string &spelling = input.spelling;
    if (const auto known = copies.find(spelling); known != copies.end())
      return known->second;
    std::string name = nameOfCopy(spelling, site.kind == Kind::Enclosing);
    if (llvm::is_contained(llvm::make_second_range(copies), name))
      name += std::to_string(copies.size());
    const bool isDead = site.hasOwnText() && site.deadInputs.contains(input.variable);
    copyText += fmt::format("__typeof__({}) {} = {};\n", spelling, name,
                            isDead ? fmt::format("(__typeof__({}))0", spelling) : spelling);
    return copies[spelling] = name;
  }

  guards::SiteText text;
  std::optional<Way> way;
  Meeting meeting;
  std::map<std::string, std::string> copies;
  std::string copyText;
  std::string checks;
  std::string splits;
  /// What hands the host's results to LOOPLIFT_CHECK.
  std::set<std::string> checked;
  std::vector<Branch> branches;
  bool launches = false;
  bool mustAsk = false;
  bool mayBeHostOnly = false;
  /// Whether the value of an operand is handed to LOOPLIFT_CHECK.
  bool checksValue = false;
  std::string departureDeclarations;
};

void addTypes(const SiteIR &plan, guards::SiteTexts &texts) {
  for (const auto &[array, layout] : plan.arrays) {
    texts.read.insert(layout.loaded.begin(), layout.loaded.end());
    texts.written.insert(layout.stored.begin(), layout.stored.end());
    if (array.space == Space::Mirror && !array.tables.empty())
      texts.read.insert(Type::Pointer);
  }
}

} // namespace

guards::SiteTexts writeSiteCalls(const std::vector<sites::Site> &sites, Arithmetic arithmetic) {
  guards::SiteTexts texts;
  std::map<Span, Wrapper, OuterFirst> wrappers;
  for (const sites::Site &site : sites) {
    wrappers[site.span].add(site, arithmetic);
    for (const Input &input : site.plan.inputs)
      if (input.exported)
        texts.exports.insert(*input.exported);
    if (site.kind != Kind::HostOnly)
      addTypes(site.plan, texts);
  }
  for (auto &[span, wrapper] : wrappers)
    texts.sites.push_back(wrapper.finish());
  return texts;
}

void addTimeLoops(const std::vector<TimeLoop> &loops, guards::SiteTexts &texts) {
  constexpr std::size_t testsOfALoop = 4;
  for (const auto &[number, loop] : llvm::enumerate(loops)) {
    if (loop.size() > testsOfALoop)
      continue;
    for (const auto &[index, test] : llvm::enumerate(loop)) {
      const std::string which = fmt::format("{}, {}, ", number * testsOfALoop + index, loop.size());
      texts.hints.push_back(
          {test.lower, (test.counts ? "LOOPLIFT_COUNTER(" : "LOOPLIFT_LOWER(") + which, ")"});
      texts.hints.push_back({test.upper, "LOOPLIFT_UPPER(" + which, ")"});
    }
  }
}

} // namespace looplift::codegen
