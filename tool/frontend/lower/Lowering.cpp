#include "frontend/lower/Lowering.h"

#include <clang/Basic/SourceManager.h>
#include <fmt/format.h>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

constexpr unsigned maxDepth = 600;

bool computesInFloatingPoint(const ir::Body &body) {
  const auto computes = [](ir::Expr part) {
    return llvm::any_of(part->operands, [](ir::Expr each) { return ir::isFloat(each->type); });
  };
  bool found = false;
  ir::forEachStmt(body, [&](const ir::Stmt &each) {
    for (const ir::Expr operand : ir::operandsOf(each))
      found = found || ir::anyOf(operand, computes);
  });
  return found;
}

bool computesResults(const ir::Region &region) {
  const ir::Effects effects = ir::effectsOf(region.body);
  return !effects.stored.empty() || llvm::any_of(ir::liveInputs(region), [&](ir::Expr input) {
    return ir::isFloat(input->type) && effects.assigned.contains(input);
  });
}

} // namespace

ir::Lowered lowerSite(Knowledge &knowledge, const Site &site) {
  try {
    Lowering lowering(knowledge, site);
    ir::Region region = lowering.run();
    if (const std::optional<Site> search = lowering.withDepartures(region))
      if (ir::Lowered whole = lowerSite(knowledge, *search);
          std::holds_alternative<ir::Region>(whole))
        return whole;
    return region;
  } catch (const ir::Refusal &refusal) {
    return refusal;
  }
}

Lowering::Lowering(Knowledge &knowledge, const Site &site)
    : knowledge(knowledge), site(site),
      pointers(code, [this](const FunctionDecl *function) { return inputs.addressOf(function); }),
      storage(code, pointers), inputs(knowledge, site, code, storage) {
  frames.push_back({.function = site.function, .isUserCode = true});
}

Lowering::Deeper::Deeper(Lowering &lowering) : depth(lowering.depth) {
  if (depth >= maxDepth)
    lowering.code.refuse(ir::Reason::Limit, "its expressions and calls are nested too deeply");
  ++depth;
}

ir::Region Lowering::run() {
  moveTo(site.statements.front());
  checkOptions();
  Constructs team;
  constructs = &team;
  inParallel = hasTeam = site.byTeam;
  for (const VarDecl *part : site.parts)
    declareVariable(part);
  for (const FreshVector &vector : site.fresh)
    refill(vector);
  if (site.form != ir::SiteForm::Statement)
    operand(llvm::cast<Expr>(site.statements.front()));
  else if (site.followsReturns || site.followsJumps)
    inBlock(false, [&](unsigned label) {
      endOfRegion = label;
      sequence(site.statements);
    });
  else
    sequence(site.statements);
  checkEntrances();
  checkDeclarations();
  ir::Body body = code.finish();
  if (!assumedSteady.empty()) {
    const ir::ExprSet assigned = ir::effectsOf(body).assigned;
    for (const auto &[condition, refusal] : assumedSteady)
      if (ir::mentionsAny(condition, assigned))
        throw ir::Refusal(refusal);
  }
  if (unhonouredRounding && computesInFloatingPoint(body))
    throw ir::Refusal(*unhonouredRounding);
  ir::Region region = inputs.finish(std::move(body));
  if (listing && !computesResults(region))
    throw ir::Refusal(*listing);
  checkCopies(region, team);
  region.departure = departure;
  region.omitsLoads = waits;
  region.anyOrder = std::move(anyOrder);
  if (knowledge.optionsOf(site.function).optimized != FunctionOptions::Optimized::No)
    region.optimizer = knowledge.program.optionsOf(site.function->getASTContext()).compiler ==
                               CompilerFamily::Clang
                           ? ir::Optimizer::Clang
                           : ir::Optimizer::Gcc;
  region.mayFlush = knowledge.mayFlush();
  region.hasTeam = hasTeam || hasWorkers;
  region.mayLimitTeam = mayLimitTeam;
  return region;
}

void Lowering::checkOptions() {
  if (!frame().isUserCode)
    return;
  const FunctionOptions &own = knowledge.optionsOf(frame().function);
  if (!own.unknown.empty())
    refuse(nullptr, ir::Reason::UnsupportedConstruct,
           fmt::format("is compiled with '{}', which a kernel would not honour", own.unknown));
  if (!own.rounding.empty() && !options().fastArithmetic && !unhonouredRounding)
    unhonouredRounding = {
        ir::Reason::ExactArithmetic, code.where,
        fmt::format("{} is compiled with '{}', so only --fp=fast lets a kernel round otherwise",
                    subject(), own.rounding)};
}

void Lowering::checkEntrances() {
  const Uses &uses = knowledge.uses.of(site.function);
  if (uses.jumps.empty() && !uses.hasSwitch)
    return;
  llvm::SmallVector<const Stmt *> labels;
  llvm::DenseMap<const LabelDecl *, unsigned> jumpsWithin;
  llvm::DenseSet<const Stmt *> casesWithin;
  for (const Stmt *root : site.statements)
    explore(root, [&](const Stmt *node) {
      if (afterLabel(node) != nullptr)
        labels.push_back(node);
      else if (const auto *jump = dyn_cast<GotoStmt>(node))
        ++jumpsWithin[jump->getLabel()];
      else if (const auto *choice = dyn_cast<SwitchStmt>(node))
        for (const SwitchCase *each = choice->getSwitchCaseList(); each != nullptr;
             each = each->getNextSwitchCase())
          casesWithin.insert(each);
      return !isa<Expr>(node);
    });
  for (const Stmt *label : labels) {
    const auto *named = dyn_cast<LabelStmt>(label);
    if (named != nullptr
            ? jumpsWithin.lookup(named->getDecl()) != uses.jumps.lookup(named->getDecl())
            : !casesWithin.contains(label))
      refuse(label, ir::Reason::UnsupportedConstruct, "holds a label that is reached from outside");
  }
}

void Lowering::checkDeclarations() {
  for (const Stmt *node : site.statements)
    if (const auto *declarations = dyn_cast<DeclStmt>(node))
      for (const Decl *declaration : declarations->decls())
        // A later use may be in a type or a constant, where the syntax tree does not show it.
        if (!site.following.empty() &&
            (!isa<VarDecl>(declaration) || isa<DecompositionDecl>(declaration) ||
             llvm::cast<VarDecl>(declaration)->getType().isConstQualified() ||
             isMentionedIn(site.following, declaration) ||
             llvm::any_of(site.following, containsStatement<DeclStmt>)))
          refuse(node, ir::Reason::UnsupportedConstruct,
                 "holds a declaration that later code may use");
}

void Lowering::moveTo(const Stmt *node) {
  if (frame().isUserCode && node->getBeginLoc().isValid())
    code.where = knowledge.program.locate(context(), node->getBeginLoc());
}

unsigned Lowering::endLineOf(const Stmt *node) {
  // A library's loop stands where the user has called it.
  auto own = frames.rbegin();
  for (; !own->isUserCode; ++own)
    node = own->call;
  const ASTContext &there = own->function->getASTContext();
  const SourceLocation end = there.getSourceManager().getExpansionRange(node->getEndLoc()).getEnd();
  return end.isValid() ? knowledge.program.locate(there, end).line : code.where.line;
}

std::string Lowering::subject() {
  // In library code, the function that the user called.
  auto known = frames.rbegin();
  while (!known->isUserCode && !std::next(known)->isUserCode)
    ++known;
  if (std::next(known) == frames.rend())
    return "it";
  const auto *method = dyn_cast<CXXMethodDecl>(known->function);
  if (method != nullptr && method->getParent()->isLambda())
    return "a lambda";
  return "'" + known->function->getNameAsString() + "'";
}

void Lowering::refuse(const Stmt *node, ir::Reason reason, const std::string &action) {
  if (node != nullptr)
    moveTo(node);
  code.refuse(reason, subject() + " " + action);
}

void Lowering::refuseType(const Stmt *node, QualType type) {
  refuse(node, ir::Reason::UnsupportedType,
         fmt::format("uses the type '{}'", type.getAsString(context().getPrintingPolicy())));
}

void Lowering::refuseSyntax(const Stmt *node) {
  if (isa<CXXThrowExpr>(node))
    refuse(node, ir::Reason::EarlyExit, "throws an exception");
  if (isa<CXXNewExpr, CXXDeleteExpr>(node))
    refuse(node, ir::Reason::CallWithEffects, "allocates or frees memory");
  if (isa<AsmStmt>(node))
    refuse(node, ir::Reason::InlineAssembly, "holds inline assembly");
  if (isa<AtomicExpr>(node))
    refuse(node, ir::Reason::Volatile, "holds an atomic operation");
  refuse(node, ir::Reason::UnsupportedConstruct,
         fmt::format("holds syntax that is not translated ({})", node->getStmtClassName()));
}

} // namespace looplift::frontend::lower
