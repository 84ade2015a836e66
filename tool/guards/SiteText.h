// What the planning of guards and the editing of host text need to know of the sites.
#pragma once

#include "ir/LibraryCall.h"
#include "ir/Region.h"
#include "ir/SiteForm.h"
#include "ir/Source.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace looplift::guards {

struct TwoCopies {
  /// In place of the site's own.
  std::string before;
  /// The condition under which the copy without guards runs.
  std::string plainIf;
};

/// One piece of the user's text that is wrapped, whichever instantiations share it.
struct SiteText {
  ir::Span span;
  ir::SiteForm form = ir::SiteForm::Statement;
  /// Inserted at the span's ends: statements, one to a line and not indented.
  std::string before;
  std::string after;
  /// If set, the site would like its text twice, with guards and without: see PlainCopies.h.
  std::optional<TwoCopies> twoCopies;
  /// Declarations with C linkage that `before` needs at file scope.
  std::vector<std::string> declarations;
  /// The call makes current all that the text touches, so the text itself needs no guards.
  bool coversText = false;
  /// Its kernels make checks. Then its text takes guards, but is not expected to run.
  bool hasChecks = false;
  /// False for a guard hoisted out of a host loop, which needs no scope.
  bool launches = true;
  /// Its results depend on the side, so no clock may decide whether it asks the runtime.
  bool mustAsk = true;
  /// Its text is an `omp for`, and the threads of a team meet in front of it.
  bool byTeam = false;
};

/// Text round an expression, which passes its value on and has no bearing on guards.
struct Hint {
  ir::Span span;
  std::string before;
  std::string after;
};

struct SiteTexts {
  /// An enclosing site comes before those within it.
  std::vector<SiteText> sites;
  std::vector<Hint> hints;
  std::vector<ir::LibraryCall> calls;
  std::set<ir::Export> exports;
  /// The types that kernels read from memory (Pointer, for tables) and write to it.
  std::set<ir::Type> read;
  std::set<ir::Type> written;

  [[nodiscard]] bool anyLaunches() const {
    return std::ranges::any_of(sites, &SiteText::launches) ||
           std::ranges::any_of(calls, &ir::LibraryCall::moves);
  }
  /// The sites that are parts of expressions.
  [[nodiscard]] std::map<ir::Span, ir::SiteForm> operands() const {
    std::map<ir::Span, ir::SiteForm> forms;
    for (const SiteText &site : sites)
      if (site.form != ir::SiteForm::Statement)
        forms[site.span] = site.form;
    return forms;
  }
};

} // namespace looplift::guards
