#include "frontend/parse/Program.h"

#include "frontend/parse/Unit.h"
#include "ir/Parallel.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/Mangle.h>
#include <clang/AST/StmtCXX.h>
#include <clang/AST/StmtOpenMP.h>
#include <llvm/ADT/SetVector.h>

using namespace clang;

namespace looplift::frontend {
namespace {

/// Finds the functions and global variables that the user's files declare.
class Collector : public DynamicRecursiveASTVisitor {
public:
  explicit Collector(const Program &program) : program(program) {
    ShouldVisitTemplateInstantiations = true;
    ShouldVisitImplicitCode = true;
  }

  bool TraverseDecl(Decl *declaration) override {
    if (!declaration || !(isa<TranslationUnitDecl>(declaration) || program.isUserCode(declaration)))
      return true;
    return DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitFunctionDecl(FunctionDecl *function) override {
    if (function->doesThisDeclarationHaveABody() && !function->isDependentContext() &&
        !function->isImplicit() && !function->isDefaulted())
      functions.insert(function);
    return true;
  }

  bool VisitVarDecl(VarDecl *variable) override {
    if (variable->hasGlobalStorage() && !variable->isTemplated())
      variables.insert(variable);
    if (isa<ParmVarDecl>(variable) && variable->hasInit())
      defaults.push_back(variable->getInit());
    return true;
  }

  bool VisitFieldDecl(FieldDecl *field) override {
    if (const Expr *initial = field->getInClassInitializer())
      defaults.push_back(initial);
    return true;
  }

  llvm::SetVector<const FunctionDecl *> functions;
  llvm::SetVector<const VarDecl *> variables;
  std::vector<const Expr *> defaults;

private:
  const Program &program;
};

/// Of two definitions of a symbol, the linker takes the stronger.
int strengthOf(const FunctionDecl *function) {
  return function->isWeak() || function->isInlined() ? 0 : 1;
}

int strengthOf(const VarDecl *variable) { return variable->isThisDeclarationADefinition(); }

template <typename Declaration>
void offer(llvm::StringMap<const Declaration *> &symbols, const std::string &name,
           const Declaration *declaration) {
  if (name.empty())
    return;
  const Declaration *&chosen = symbols[name];
  if (!chosen || strengthOf(declaration) > strengthOf(chosen))
    chosen = declaration;
}

const VarDecl *definitionInUnit(const VarDecl *variable) {
  if (const VarDecl *definition = variable->getDefinition())
    return definition;
  const VarDecl *tentative = variable->getCanonicalDecl()->getActingDefinition();
  return tentative ? tentative : variable->getMostRecentDecl();
}

/// The statement with which this one ends, or null if it has no such part.
const Stmt *trailingPart(const Stmt *statement) {
  if (const auto *directive = dyn_cast<OMPExecutableDirective>(statement))
    return directive->isStandaloneDirective() ? nullptr : directive->getRawStmt();
  if (const auto *branch = dyn_cast<IfStmt>(statement))
    return branch->getElse() ? branch->getElse() : branch->getThen();
  if (!isa<ForStmt, WhileStmt, CXXForRangeStmt, SwitchStmt, SwitchCase, LabelStmt, AttributedStmt>(
          statement))
    return nullptr;
  const Stmt *last = nullptr;
  for (const Stmt *child : statement->children())
    last = child;
  return last;
}

SourceLocation lastToken(const Stmt *statement, const Tokens &tokens) {
  while (const Stmt *part = trailingPart(statement))
    statement = part;
  if (isa<CompoundStmt, NullStmt, DeclStmt, CXXTryStmt>(statement))
    return statement->getEndLoc();
  return tokens.next(statement->getEndLoc(), tok::semi);
}

SourceLocation firstToken(const Stmt *statement) {
  const auto *attributed = dyn_cast<AttributedStmt>(statement);
  if (attributed && isa<LoopHintAttr>(attributed->getAttrs().front()))
    return attributed->getSubStmt()->getBeginLoc();
  return statement->getBeginLoc();
}

} // namespace

Parsed parse(const std::vector<Source> &sources) {
  Parsed parsed;
  parsed.program = std::make_shared<Program>(sources, parsed.errors);
  return parsed;
}

Program::Program(const std::vector<Source> &sources, std::vector<std::string> &errors) {
  members.resize(sources.size());
  errors.resize(sources.size());
  ir::forEachInParallel(sources.size(), [&](std::size_t index) {
    members[index].name = sources[index].path;
    errors[index] = llvm::toString(Unit::parse(sources[index]).moveInto(members[index].unit));
  });
  // In the order of the sources, which gives the files their numbers.
  for (const auto [index, member] : llvm::enumerate(members)) {
    if (!member.unit)
      continue;
    member.unit->publish(files);
    member.mangler = std::make_unique<ASTNameGenerator>(member.unit->context());
    indexOfContext[&member.unit->context()] = index;
  }
  link();
}

Program::~Program() = default;

void Program::link() {
  Collector collector(*this);
  for (ASTContext *context : contexts())
    collector.TraverseAST(*context);
  bodies.assign(collector.functions.begin(), collector.functions.end());
  globals.assign(collector.variables.begin(), collector.variables.end());
  defaults = std::move(collector.defaults);
  for (const FunctionDecl *function : bodies)
    offer(functionsByName, linkageName(function), function);
  for (const VarDecl *variable : globals)
    offer(variablesByName, linkageName(variable), definitionInUnit(variable));
  llvm::copy_if(bodies, std::back_inserter(functions),
                [&](const FunctionDecl *function) { return definitionOf(function) == function; });
}

const std::vector<const FunctionDecl *> &Program::userFunctions() const { return functions; }
const std::vector<const FunctionDecl *> &Program::userBodies() const { return bodies; }
const std::vector<const VarDecl *> &Program::userGlobals() const { return globals; }
const std::vector<const Expr *> &Program::userDefaults() const { return defaults; }
const std::vector<ir::UserFile> &Program::userFiles() const { return files; }
bool Program::defines(StringRef symbol) const { return functionsByName.contains(symbol); }

std::string Program::linkageName(const NamedDecl *declaration) const {
  if (!declaration->isExternallyVisible() || declaration->isTemplated())
    return {};
  return members[unitOf(declaration->getASTContext())].mangler->getName(declaration);
}

const FunctionDecl *Program::definitionOf(const FunctionDecl *function) const {
  const auto [entry, isNew] = resolved.try_emplace(function->getCanonicalDecl(), nullptr);
  if (!isNew)
    return entry->second;
  const FunctionDecl *own = function->getDefinition();
  if (!own || isUserCode(own))
    entry->second = functionsByName.lookup(linkageName(function));
  if (!entry->second && own && (own->hasBody() || own->isDefaulted()))
    entry->second = own;
  return entry->second;
}

const VarDecl *Program::definitionOf(const VarDecl *variable) const {
  if (!variable->hasGlobalStorage())
    return variable;
  const VarDecl *own = definitionInUnit(variable);
  const std::string name = linkageName(variable);
  return name.empty() ? own : variablesByName.try_emplace(name, own).first->second;
}

std::vector<ASTContext *> Program::contexts() const {
  std::vector<ASTContext *> result;
  for (const Member &member : members)
    if (member.unit)
      result.push_back(&member.unit->context());
  return result;
}

unsigned Program::unitOf(const ASTContext &context) const { return indexOfContext.at(&context); }

const Tokens &Program::tokensOf(const ASTContext &context) const {
  return members[unitOf(context)].unit->tokens();
}

const CodeOptions &Program::optionsOf(const ASTContext &context) const {
  return members[unitOf(context)].unit->options();
}

Sema &Program::semaOf(const ASTContext &context) const {
  return members[unitOf(context)].unit->sema();
}

bool Program::isUserCode(const Decl *declaration) const {
  return tokensOf(declaration->getASTContext()).fileOf(declaration->getLocation()).has_value();
}

ir::Location Program::locate(const ASTContext &context, SourceLocation place) const {
  const SourceManager &sources = context.getSourceManager();
  const PresumedLoc presumed = sources.getPresumedLoc(sources.getExpansionLoc(place), false);
  if (presumed.isInvalid())
    return {members[unitOf(context)].name};
  StringRef file = presumed.getFilename();
  if (presumed.getFileID() != sources.getMainFileID())
    file.consume_front("./");
  return {file.str(), presumed.getLine(), presumed.getColumn()};
}

std::optional<ir::Span> Program::spanOfStatement(const ASTContext &context,
                                                 const Stmt *statement) const {
  return spanOfTokens(context, {firstToken(statement), lastToken(statement, tokensOf(context))});
}

std::optional<ir::Span> Program::spanOfTokens(const ASTContext &context, SourceRange range) const {
  const Tokens &tokens = tokensOf(context);
  const std::optional<ir::Anchor> begin = tokens.before(range.getBegin());
  const std::optional<ir::Anchor> end = tokens.after(range.getEnd());
  if (!begin || !end || begin->file != end->file || *end < *begin || !tokens.isBalanced(range))
    return std::nullopt;
  return ir::Span{*begin, *end};
}

std::vector<ir::UnitText> Program::unitTexts() const {
  std::vector<ir::UnitText> texts;
  for (const Member &member : members) {
    ir::UnitText &text = texts.emplace_back();
    text.name = member.name;
    if (!member.unit)
      continue;
    const ASTContext &context = member.unit->context();
    const SourceManager &sources = context.getSourceManager();
    const Tokens &tokens = member.unit->tokens();
    text.parsed = true;
    text.isCxx = context.getLangOpts().CPlusPlus;
    text.mainFile =
        tokens.fileOf(sources.getLocForStartOfFile(sources.getMainFileID())).value_or(0);
    text.inclusions = tokens.inclusions();
    text.usesCounter = tokens.usesCounter();
    text.givenMacros = tokens.givenMacros();
  }
  return texts;
}

} // namespace looplift::frontend
