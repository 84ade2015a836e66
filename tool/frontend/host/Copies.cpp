#include "frontend/host/Copies.h"

#include "frontend/parse/Syntax.h"
#include "frontend/parse/Tokens.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Lex/Lexer.h>

using namespace clang;

namespace looplift::frontend {
namespace {

/// Without optimisation, each copy of a body may have its own part of the frame.
constexpr std::int64_t LargestFrame = 512 << 10;

const FunctionDecl *patternOf(const FunctionDecl *function) {
  const FunctionDecl *pattern = function->getTemplateInstantiationPattern();
  return pattern ? pattern : function;
}

bool namesItself(const FunctionDecl *function) {
  bool found = false;
  explore(function->getBody(), [&](const Stmt *node) {
    found = found || isa<PredefinedExpr, SourceLocExpr>(node);
    return !found;
  });
  return found;
}

/// An ordinary function with an ordinary name, or a call operator.
bool mayTakeOtherName(const FunctionDecl *function) {
  const auto *method = dyn_cast<CXXMethodDecl>(function);
  const TemplateSpecializationKind kind = function->getTemplateSpecializationKind();
  // In C, an inline function may rest on a definition in another unit.
  const bool isInlineC = !function->getASTContext().getLangOpts().CPlusPlus &&
                         function->isInlined() && function->isExternallyVisible();
  return (kind == TSK_Undeclared || kind == TSK_ImplicitInstantiation) &&
         (function->getIdentifier() || function->getOverloadedOperator() == OO_Call) &&
         !function->isMain() && function->getBuiltinID() == 0 && !isInlineC &&
         !(method && (method->isVirtual() || method->getParent()->isLambda() ||
                      method->getParent()->isLocalClass()));
}

/// A class may befriend one instantiation, as in `friend T peek<T>(const Grid &)`.
bool isFriend(const FunctionDecl *function) {
  return llvm::any_of(function->redecls(), [](const FunctionDecl *declaration) {
    return declaration->getFriendObjectKind() != Decl::FOK_None;
  });
}

/// `template struct Grid<Text>;` would instantiate a clone too, even where the member's own text
/// has given way to a specialisation.
bool isInExplicitInstantiation(const FunctionDecl *pattern) {
  for (const DeclContext *scope = pattern->getParent(); scope; scope = scope->getParent()) {
    const auto *record = dyn_cast<CXXRecordDecl>(scope);
    const auto *partial = dyn_cast<ClassTemplatePartialSpecializationDecl>(scope);
    const ClassTemplateDecl *described = partial  ? partial->getSpecializedTemplate()
                                         : record ? record->getDescribedClassTemplate()
                                                  : nullptr;
    if (described && llvm::any_of(described->specializations(), [](const auto *instance) {
          return instance->getSpecializationKind() == TSK_ExplicitInstantiationDefinition;
        }))
      return true;
  }
  return false;
}

bool isPlainDeclaration(const FunctionDecl *declaration) {
  const auto *linkage = dyn_cast<LinkageSpecDecl>(declaration->getLexicalDeclContext());
  return !declaration->isImplicit() && !declaration->isLocalExternDecl() &&
         (!linkage || linkage->hasBraces()) && declaration->getLocation().isFileID() &&
         llvm::all_of(
             declaration->attrs(),
             llvm::IsaPred<AlwaysInlineAttr, NoInlineAttr, FlattenAttr, HotAttr, ColdAttr, PureAttr,
                           ConstAttr, NoThrowAttr, NonNullAttr, UnusedAttr, WarnUnusedResultAttr>);
}

SourceLocation beginOf(const FunctionDecl *declaration) {
  const FunctionTemplateDecl *described = declaration->getDescribedFunctionTemplate();
  return described && declaration->getNumTemplateParameterLists() == 0 &&
                 described->getTemplateParameters()->getTemplateLoc().isValid()
             ? described->getBeginLoc()
             : declaration->getOuterLocStart();
}

/// Whether the text between the specifiers' start and the name declares nothing else.
bool declaresOneName(StringRef head) {
  int depth = 0;
  for (const char letter : head) {
    depth += static_cast<int>(letter == '<' || letter == '(') -
             static_cast<int>(letter == '>' || letter == ')');
    if (letter == '{' || letter == '=' || (letter == ',' && depth <= 0))
      return false;
  }
  return true;
}

std::optional<ir::HostDeclaration> textOf(const FunctionDecl *declaration, const Program &program) {
  const Tokens &tokens = program.tokensOf(declaration->getASTContext());
  const bool isDefinition = declaration->doesThisDeclarationHaveABody();
  const auto begin = tokens.before(beginOf(declaration));
  const auto specifiers = tokens.before(declaration->getInnerLocStart());
  const auto name = tokens.before(declaration->getLocation());
  const auto nameEnd =
      declaration->getIdentifier() ? name : tokens.after(declaration->getNameInfo().getEndLoc());
  const auto end = tokens.after(isDefinition ? declaration->getEndLoc()
                                             : tokens.next(declaration->getEndLoc(), tok::semi));
  for (const auto &anchor : {begin, specifiers, name, nameEnd, end})
    if (!anchor || anchor->token >= 0 || anchor->file != begin->file)
      return std::nullopt;
  const StringRef bytes = program.userFiles()[begin->file].bytes;
  // The copy would lack an attribute in front that only gcc knows.
  const StringRef before = bytes.take_front(begin->offset).rtrim();
  if ((before.ends_with("]]") && !before.ends_with("[[nodiscard]]")) ||
      !declaresOneName(bytes.slice(specifiers->offset, name->offset)))
    return std::nullopt;
  return ir::HostDeclaration{{*begin, *end}, {*name, *nameEnd}};
}

/// Before a token, also if it is the first of an expansion.
std::optional<ir::Anchor> justBefore(SourceLocation token, const Tokens &tokens) {
  if (token.isFileID())
    return tokens.before(token);
  std::optional<ir::Anchor> anchor = tokens.after(token);
  if (!anchor || anchor->token <= 0)
    return std::nullopt;
  --anchor->token;
  return anchor;
}

/// Other operators and conversions end where an operand does, which may be a call.
bool hasParentheses(const CallExpr *call) {
  if (const auto *operation = dyn_cast<CXXOperatorCallExpr>(call))
    return operation->getOperator() == OO_Call;
  return call->getRParenLoc().isValid() &&
         !isa_and_nonnull<CXXConversionDecl>(call->getCalleeDecl());
}

/// `u(y, x)` becomes `u.name(y, x)`, whose operands a compiler may evaluate in another order.
std::optional<ir::Anchor> parenthesisOf(const CXXOperatorCallExpr *call, const Tokens &tokens) {
  const auto *method = dyn_cast<CXXMethodDecl>(call->getDirectCallee());
  if (call->getOperator() != OO_Call || !method)
    return std::nullopt;
  const Expr *object = call->getArg(0)->IgnoreImpCasts();
  const CXXRecordDecl *record = object->getType()->getAsCXXRecordDecl();
  if (!record || record->getCanonicalDecl() != method->getParent()->getCanonicalDecl() ||
      llvm::any_of(call->arguments(), [&](const Expr *operand) {
        return operand->HasSideEffects(method->getASTContext());
      }))
    return std::nullopt;
  const SourceLocation parenthesis = tokens.next(object->getEndLoc(), tok::l_paren);
  return parenthesis.isValid() ? justBefore(parenthesis, tokens) : std::nullopt;
}

} // namespace

bool isUnique(const Stmt *node) {
  if (const auto *group = dyn_cast<DeclStmt>(node))
    return llvm::any_of(group->decls(), [](const Decl *member) {
      const auto *variable = dyn_cast<VarDecl>(member);
      return isa<TagDecl>(member) || (variable && variable->isStaticLocal());
    });
  return isa<AsmStmt, LabelStmt, AddrLabelExpr, LambdaExpr>(node);
}

bool mayRepeatBody(const FunctionDecl *function) {
  const ASTContext &context = function->getASTContext();
  std::int64_t frame = 0;
  // With two variables to return, gcc would build neither in the caller's place.
  bool returnsLocal = false;
  explore(function->getBody(), [&](const Stmt *node) {
    if (const auto *group = dyn_cast<DeclStmt>(node))
      for (const Decl *member : group->decls())
        if (const auto *variable = dyn_cast<VarDecl>(member);
            variable && !variable->getType()->isReferenceType() &&
            !variable->getType()->isUndeducedType()) {
          frame += context.getTypeSizeInCharsIfKnown(variable->getType())
                       .value_or(CharUnits::Zero())
                       .getQuantity();
          returnsLocal |=
              !variable->getType().isTriviallyCopyableType(context) &&
              ASTContext::hasSameUnqualifiedType(variable->getType(), function->getReturnType());
        }
    return true;
  });
  return !returnsLocal && frame <= LargestFrame;
}

std::vector<ir::HostDeclaration> declarationsOf(const FunctionDecl *function,
                                                const Program &program) {
  const FunctionDecl *pattern = patternOf(function);
  if (!mayTakeOtherName(function) || namesItself(function) || isFriend(function) ||
      isFriend(pattern) || isInExplicitInstantiation(pattern))
    return {};
  std::vector<ir::HostDeclaration> texts;
  for (const FunctionDecl *declaration : pattern->redecls()) {
    const std::optional<ir::HostDeclaration> text =
        isPlainDeclaration(declaration) ? textOf(declaration, program) : std::nullopt;
    if (!text)
      return {};
    texts.insert(declaration->doesThisDeclarationHaveABody() ? texts.begin() : texts.end(), *text);
  }
  return texts;
}

CalleeNames::CalleeNames(const FunctionDecl *caller, const Program &program) : program(program) {
  llvm::DenseMap<SourceLocation, const CallExpr *> byEnd;
  explore(caller ? caller->getBody() : nullptr, [&](const Stmt *node) {
    const auto *call = dyn_cast<CallExpr>(node);
    if (call && hasParentheses(call) &&
        byEnd.try_emplace(call->getRParenLoc(), call).first->second != call)
      expanded.insert(call->getRParenLoc());
    return true;
  });
}

std::optional<ir::Anchor> CalleeNames::of(const CallExpr *call) const {
  const FunctionDecl *callee = call->getDirectCallee();
  if (expanded.contains(call->getRParenLoc()) || !callee->hasBody() ||
      !program.isUserCode(callee) || !mayTakeOtherName(callee) || call->usesADL() ||
      isa<UserDefinedLiteral>(call))
    return std::nullopt;
  const Tokens &tokens = program.tokensOf(callee->getASTContext());
  if (const auto *operation = dyn_cast<CXXOperatorCallExpr>(call))
    return parenthesisOf(operation, tokens);
  // A using-declaration brings in only the one name.
  const Expr *target = call->getCallee()->IgnoreParenImpCasts();
  const auto *name = dyn_cast<DeclRefExpr>(target);
  const auto *member = dyn_cast<MemberExpr>(target);
  const NamedDecl *found = name     ? name->getFoundDecl()
                           : member ? member->getFoundDecl().getDecl()
                                    : nullptr;
  if (!found || !isa<FunctionDecl, FunctionTemplateDecl>(found) || !callee->getIdentifier())
    return std::nullopt;
  // The compiler makes up the calls to `begin` and `get`, and places them at other text.
  const SourceLocation place = name ? name->getLocation() : member->getMemberLoc();
  const SourceManager &sources = callee->getASTContext().getSourceManager();
  SmallString<32> buffer;
  if (place.isInvalid() ||
      Lexer::getSpelling(sources.getSpellingLoc(place), buffer, sources,
                         callee->getASTContext().getLangOpts()) != callee->getName())
    return std::nullopt;
  return justBefore(place, tokens);
}

} // namespace looplift::frontend
