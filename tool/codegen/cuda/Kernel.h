// What all the kernels of a launch are built from, and how values get into one.
//   declared:  ll::In<float> u_cells, Index u_s0, float r
//   passed:    u, u.stride(0), r
#pragma once

#include "codegen/cuda/Definitions.h"
#include "codegen/syntax/Statements.h"
#include "ir/site/SiteIR.h"

namespace looplift::codegen {

/// The launch code's side of a kernel's arguments.
struct Host {
  Spelling spell;
  /// Its handle for each array.
  std::map<ir::Array, Code> arrays;
  /// If the site has checks: where kernels report.
  Code checks;
};

/// The struct in which threads hand in their results.
struct ResultsType {
  Code name;
  /// For each member's `own`.
  std::map<ir::Expr, Code> members;
};

struct Setting {
  const ir::SiteIR &site;
  const ir::Launch &launch;
  Host &host;
  Definitions &definitions;
  /// What the names of its kernels start with.
  std::string stem;
  /// If it has results: their type, and the launch code's place for them.
  ResultsType resultsType;
  Code results;
  /// The launch code's place for each of its ordered sums.
  Codes sums;
};

/// A kernel of the file, and the arguments that follow its boxes or tiles.
struct Kernel {
  Code name;
  Codes arguments;
};

/// The parameters, names and first statements of one kernel.
class KernelFrame {
public:
  /// `own` are the names that the kernel's builder writes as they are.
  KernelFrame(const Setting &setting, std::initializer_list<const char *> own);

  void addParameter(Code type, Code name, Code argument);
  /// A parameter for each value of the host that the code uses, but for those that it is `given`.
  void addValues(const ir::Body &code, const ir::ExprSet &given);
  /// Declares `mine`, for the variables that the launch reduces, and gives those.
  ir::ExprSet addResults();
  /// What hands in `mine`, if there is one.
  [[nodiscard]] Codes end() const;

  const Setting &setting;
  Spelling spell;
  Codes parameters;
  Codes arguments;
  Codes start;
};

ir::ExprSet countersOf(const ir::Box &box);

/// Code that several boxes of a launch may have in common, each part with all its lines.
class SharedBodies {
public:
  explicit SharedBodies(const Definitions &definitions) : definitions(definitions) {}

  /// A box has some code of its own, and then that of each section. Gives the number of its body.
  int add(const Codes &own, const ir::ThreadCode &code, const std::vector<Codes> &sections);

  struct Body {
    Codes own;
    /// With comments.
    Codes sections;
  };

  [[nodiscard]] std::vector<Body> all() const;

private:
  struct Shared {
    Codes own;
    std::vector<Codes> sections;
    std::vector<std::vector<ir::Location>> places;
  };

  const Definitions &definitions;
  std::vector<Shared> bodies;
};

/// Each in a scope of its own, if there are several and it has variables.
std::vector<Codes> spellSections(const ir::ThreadCode &code, Spelling &spell,
                                 const ir::ExprSet &outer = {},
                                 const RuntimeStatement &byRuntime = {});

} // namespace looplift::codegen
