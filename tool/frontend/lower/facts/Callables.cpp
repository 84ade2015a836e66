#include "frontend/lower/facts/Callables.h"

#include "frontend/lower/facts/TypeNames.h"
#include "frontend/parse/Declarations.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <fmt/format.h>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

template <class Kind> Kind *find(const DeclContext *scope, StringRef name) {
  return scope == nullptr
             ? nullptr
             : scope->lookup(&scope->getParentASTContext().Idents.get(name)).find_first<Kind>();
}

const CXXMethodDecl *invokerOf(const CXXRecordDecl *holder) {
  for (const CXXMethodDecl *method : holder->methods())
    if (method->hasBody() && (method->getOverloadedOperator() == OO_Call ||
                              (method->getIdentifier() && method->getName() == "_M_invoke")))
      return method;
  return nullptr;
}

/// Whether only a cast could change it through a constant reference, and copies go unnoticed.
bool isPlainData(QualType type) {
  const CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (isStandard(record, "vector"))
    return isPlainData(
        cast<ClassTemplateSpecializationDecl>(record)->getTemplateArgs()[0].getAsType());
  if (record == nullptr || isStandard(record, "function"))
    return true;
  const auto isPlain = [](const auto &part) { return isPlainData(part.getType()); };
  const auto isImplied = [](const CXXConstructorDecl *each) {
    return !each->isCopyOrMoveConstructor() || !each->isUserProvided();
  };
  const CXXDestructorDecl *destructor = record->getDestructor();
  return !record->hasMutableFields() && llvm::all_of(record->ctors(), isImplied) &&
         (destructor == nullptr || !destructor->isUserProvided()) &&
         llvm::all_of(record->bases(), isPlain) &&
         llvm::all_of(llvm::make_pointee_range(record->fields()), isPlain);
}

/// Null if other instantiations share its text.
const CXXMethodDecl *soleCallOperator(const Program &program, const CXXRecordDecl *closure) {
  const auto isTwin = [&](const FunctionDecl *other) {
    return isLambdaCallOperator(other) && &other->getASTContext() == &closure->getASTContext() &&
           other->getParent() != closure &&
           cast<CXXRecordDecl>(other->getParent())->getLocation() == closure->getLocation();
  };
  return program.isUserCode(closure) && llvm::none_of(program.userBodies(), isTwin)
             ? closure->getLambdaCallOperator()
             : nullptr;
}

std::optional<Callable> describe(const Program &program, const CXXMethodDecl *invoker,
                                 QualType type, QualType signature) {
  const ASTContext &context = invoker->getASTContext();
  const SourceManager &sources = context.getSourceManager();
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  const bool isLambda = record != nullptr && record->isLambda();
  const SourceLocation place =
      isLambda ? record->getLocation() : sources.getLocForEndOfFile(sources.getMainFileID());
  const auto called = spellingOf(signature, context, place);
  if (!called || !isStateless(type))
    return std::nullopt;
  Callable callable{invoker, {program.unitOf(context)}};
  if (!isLambda) {
    const auto name = spellingOf(type, context, place);
    callable.key.address =
        fmt::format("::looplift_place_of_key<{}, {} >()", *called, name.value_or(""));
    return name ? std::optional(callable) : std::nullopt;
  }
  const CXXMethodDecl *body = soleCallOperator(program, record);
  callable.span =
      body != nullptr ? program.spanOfTokens(context, {place, body->getEndLoc()}) : std::nullopt;
  const std::string noted = fmt::format("::looplift_lambda<{}, {}, {}U>", *called,
                                        callable.key.unit, place.getRawEncoding());
  callable.key.address = fmt::format("&{}::key", noted);
  callable.before = fmt::format("({}::note<LOOPLIFT_UNIT, {}>(", noted,
                                context.getTypeSizeInChars(type).getQuantity());
  callable.after = "))";
  return callable.span ? std::optional(callable) : std::nullopt;
}

} // namespace

bool isStateless(QualType callable) {
  const CXXRecordDecl *record = callable->getAsCXXRecordDecl();
  if (record == nullptr)
    return callable->isFunctionPointerType();
  const auto calls =
      record->lookup(record->getASTContext().DeclarationNames.getCXXOperatorName(OO_Call));
  const auto isConstant = [](const NamedDecl *each) {
    const auto *method = dyn_cast_or_null<CXXMethodDecl>(each->getAsFunction());
    return method != nullptr && (method->isConst() || method->isStatic());
  };
  return isPlainData(callable) &&
         (record->isEmpty() || (!calls.empty() && llvm::all_of(calls, isConstant)));
}

std::vector<Callable> findCallables(const Program &program) {
  std::vector<Callable> found;
  for (const ASTContext *context : program.contexts()) {
    const auto *library = find<NamespaceDecl>(context->getTranslationUnitDecl(), "std");
    const auto *handler = find<ClassTemplateDecl>(library, "_Function_handler");
    const auto *holder =
        handler != nullptr
            ? handler
            : find<ClassTemplateDecl>(find<NamespaceDecl>(library, "__function"), "__func");
    if (holder == nullptr || holder->getTemplateParameters()->size() != 2 ||
        (handler == nullptr && !context->getLangOpts().RTTI))
      continue;
    const unsigned signature = handler != nullptr ? 0 : 1;
    for (const ClassTemplateSpecializationDecl *each : holder->specializations()) {
      const TemplateArgumentList &arguments = each->getTemplateArgs();
      const CXXMethodDecl *invoker = invokerOf(each);
      if (auto callable = invoker != nullptr
                              ? describe(program, invoker, arguments[1 - signature].getAsType(),
                                         arguments[signature].getAsType())
                              : std::nullopt) {
        callable->key.symbol = fmt::format("looplift_callable_{}", found.size());
        found.push_back(std::move(*callable));
      }
    }
  }
  return found;
}

} // namespace looplift::frontend::lower
