// Reading, writing, copying and initialising whole objects, scalar by scalar.
#include "frontend/lower/Lowering.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/RecordLayout.h>
#include <clang/AST/StmtOpenMP.h>
#include <fmt/format.h>
#include <llvm/Support/SaveAndRestore.h>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

/// Whether gcc may take a variable for a constant, and leave it out of a closure.
bool mayBeFolded(const VarDecl *variable) {
  bool varies = isa<ParmVarDecl>(variable);
  explore(variable->getInit(), [&](const Stmt *node) {
    const auto *name = dyn_cast<DeclRefExpr>(node);
    const auto *used = name != nullptr ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    varies = varies ||
             (used != nullptr && (isa<ParmVarDecl>(used) || !used->getType().isConstQualified()));
    return !varies && !isa<UnaryExprOrTypeTraitExpr>(node);
  });
  const QualType type = variable->getType();
  return !varies && (type->isReferenceType() ||
                     (type.isConstQualified() && type->isIntegralOrEnumerationType()));
}

/// Both compilers capture a variable when they first read its name. But gcc instantiates the
/// operands of a template in no fixed order, and takes `this` in a member's call late.
bool capturesInOrderOfText(const CXXRecordDecl *closure) {
  bool isPlain = !closure->isGenericLambda();
  for (const DeclContext *scope = closure->getParent(); scope != nullptr;
       scope = scope->getParent())
    if (const auto *function = dyn_cast<FunctionDecl>(scope))
      isPlain = isPlain && function->getTemplateInstantiationPattern() == nullptr &&
                !isLambdaCallOperator(function);
  explore(closure->getLambdaCallOperator()->getBody(), [&](const Stmt *node) {
    isPlain =
        isPlain &&
        !isa<LambdaExpr, UnaryExprOrTypeTraitExpr, CXXTypeidExpr, OMPExecutableDirective>(node);
    return isPlain;
  });
  return isPlain && llvm::all_of(closure->captures(), [](const LambdaCapture &capture) {
           const auto *variable =
               capture.capturesVariable() ? dyn_cast<VarDecl>(capture.getCapturedVar()) : nullptr;
           return capture.isExplicit() || (variable != nullptr && !mayBeFolded(variable));
         });
}

/// gcc and Clang may order implicit captures differently.
bool hasAgreedLayout(const CXXRecordDecl *closure) {
  const auto isPlain = [](const LambdaCapture &capture) {
    const auto *variable =
        capture.capturesVariable() ? dyn_cast<VarDecl>(capture.getCapturedVar()) : nullptr;
    return variable == nullptr ||
           !variable->isUsableInConstantExpressions(variable->getASTContext());
  };
  return llvm::all_of(closure->captures(), isPlain) &&
         (closure->capture_size() <= 1 || closure->getLambdaCaptureDefault() == LCD_None ||
          capturesInOrderOfText(closure));
}

} // namespace

Object Lowering::objectOf(QualType type, std::string name) {
  const auto bytes = constantSize(context(), type);
  const auto spelling = [&] { return type.getAsString(context().getPrintingPolicy()); };
  if (!isQuietlyDestroyed(type))
    refuse(nullptr, ir::Reason::CallWithEffects,
           fmt::format("makes and destroys a '{}'", spelling()));
  if (bytes > maxObjectBytes)
    refuse(nullptr, ir::Reason::Limit,
           fmt::format("makes a '{}', too large for one thread", spelling()));
  auto slots = slotsOf(context(), type);
  if (!bytes || !slots)
    refuseType(nullptr, type);
  return {.name = std::move(name),
          .bytes = *bytes,
          .slots = std::move(*slots),
          .dynamicType = type->getAsCXXRecordDecl()};
}

Place Lowering::temporary(QualType type, std::string name) {
  return storage.create(objectOf(type, std::move(name)), code.tick());
}

Value Lowering::read(const Place &from, QualType type) {
  if (type.isVolatileQualified())
    refuse(nullptr, ir::Reason::Volatile, "reads a volatile object");
  const auto part = complexPartType(context(), type);
  if (!part)
    return storage.load(from, typeOf(type));
  const ir::Expr real = storage.load(partOfComplex(from, *part, true), *part).number;
  return {real, storage.load(partOfComplex(from, *part, false), *part).number};
}

void Lowering::write(const Place &to, QualType type, const Value &value) {
  if (type.isVolatileQualified())
    refuse(nullptr, ir::Reason::Volatile, "writes a volatile object");
  const auto part = complexPartType(context(), type);
  if (!part) {
    storage.store(to, convert(value, type));
    return;
  }
  const Value parts = snapshot(code, convert(value, type));
  storage.store(partOfComplex(to, *part, true), parts.number);
  storage.store(partOfComplex(to, *part, false), parts.imaginary);
}

Place Lowering::fieldOf(const Place &object, const FieldDecl *field) {
  const Part part = partOf(field);
  const auto *closure = dyn_cast<CXXRecordDecl>(field->getParent());
  if (field->isBitField()) {
    const BitField bits = bitFieldOf(field);
    // In C, gcc computes with a wide one in just so many bits.
    const bool mayBeOddType = bits.width > 32 && bits.width < 64 &&
                              !context().getLangOpts().CPlusPlus &&
                              options().compiler != CompilerFamily::Clang;
    if (mayBeOddType || bits.bytes() > 8 || bits.width > 8 * ir::sizeOf(typeOf(part.type)))
      refuse(nullptr, ir::Reason::UnsupportedType,
             fmt::format("uses the wide bit-field '{}'", part.name()));
    return narrowedTo(member(object, part.offset, part.name()), bits);
  }
  // An unaligned SIMD load is written as a packed member, but its lanes are aligned.
  if (!isAll(object, Place::Kind::Local) && !part.type->isVectorType()) {
    const ASTContext &owner = field->getASTContext();
    const QualType element = owner.getBaseElementType(part.type).getCanonicalType();
    const std::int64_t alignment = owner.getTypeAlignInChars(element).getQuantity();
    if (part.offset % alignment != 0 ||
        owner.getASTRecordLayout(field->getParent()).getAlignment().getQuantity() < alignment)
      refuse(nullptr, ir::Reason::UnsupportedType,
             fmt::format("uses the packed member '{}'", part.name()));
    if (closure != nullptr && closure->isLambda() && options().compiler != CompilerFamily::Clang &&
        !hasAgreedLayout(closure))
      refuse(nullptr, ir::Reason::UnsupportedType,
             "uses a lambda that was made elsewhere, and whose captures are not all listed");
  }
  return member(object, part.offset, part.name());
}

void Lowering::forEachScalar(
    QualType type, const Place &to, const Place &from,
    llvm::function_ref<void(ir::Type, const Place &, const Place &)> visit) {
  const Deeper deeper(*this);
  if (type.isVolatileQualified())
    refuse(nullptr, ir::Reason::Volatile, "copies a volatile object");
  if (const auto part = complexPartType(context(), type)) {
    for (const bool isReal : {true, false})
      visit(*part, partOfComplex(to, *part, isReal), partOfComplex(from, *part, isReal));
  } else if (const ConstantArrayType *array = asFixedArray(context(), type)) {
    const ir::Expr stride = bytesOf(array->getElementType());
    code.repeat(count(array->getSExtSize()), [&](ir::Expr index) {
      forEachScalar(array->getElementType(), elementOf(to, index, stride),
                    elementOf(from, index, stride), visit);
    });
  } else if (const RecordDecl *record = type->getAsRecordDecl()) {
    const auto parts = wholePartsOf(record);
    if (!parts)
      refuseType(nullptr, type);
    for (const Part &part : *parts) {
      const auto within = [&](const Place &whole) {
        return part.field != nullptr && whole ? fieldOf(whole, part.field)
                                              : member(whole, part.offset, "");
      };
      forEachScalar(part.type, within(to), within(from), visit);
    }
  } else if (!type->isMemberFunctionPointerType() || !isAll(to, Place::Kind::Local) ||
             (from && !isAll(from, Place::Kind::Local))) {
    // A local pointer to a method is passed round, as by std::bind, but nothing may look at it.
    visit(typeOf(type), to, from);
  }
}

void Lowering::copy(const Place &to, const Place &from, QualType type) {
  const Place source = snapshot(code, from).place;
  forEachScalar(type, snapshot(code, to).place, source,
                [&](ir::Type scalar, const Place &target, const Place &origin) {
                  storage.store(target, storage.load(origin, scalar));
                });
}

void Lowering::clear(const Place &object, QualType type) {
  forEachScalar(type, object, {}, [&](ir::Type scalar, const Place &target, const Place &) {
    storage.store(target,
                  scalar == ir::Type::Pointer ? Value(nullPlace()) : Value(ir::zero(scalar)));
  });
}

void Lowering::initialize(const Place &object, QualType type, const Expr *initial) {
  if (isAggregate(type))
    construct(object, initial);
  else
    write(object, type, evaluate(initial));
}

void Lowering::construct(const Place &object, const Expr *expr) {
  const Deeper deeper(*this);
  expr = unwrapped(expr);
  if (expr->isPRValue() && expr->getType()->isVectorType() && constructLanes(object, expr))
    return;
  const auto *conversion = dyn_cast<CastExpr>(expr);
  const auto *infix = dyn_cast<BinaryOperator>(expr);
  const auto *prefix = dyn_cast<UnaryOperator>(expr);
  if (expr->isGLValue() || isa<MemberExpr, StringLiteral>(expr)) {
    copy(object, isa<StringLiteral>(expr) ? evaluateOther(expr).place : place(expr),
         expr->getType());
  } else if (conversion != nullptr && conversion->getCastKind() == CK_LValueToRValueBitCast) {
    copy(object, place(conversion->getSubExpr()), expr->getType());
  } else if (conversion != nullptr && conversion->getCastKind() != CK_ToUnion) {
    if (!ASTContext::hasSameUnqualifiedType(expr->getType(), conversion->getSubExpr()->getType()))
      refuseSyntax(expr);
    construct(object, conversion->getSubExpr());
  } else if (const auto *constructor = dyn_cast<CXXConstructExpr>(expr)) {
    runConstructor(object, constructor, expr->getType());
  } else if (const auto *invocation = dyn_cast<CallExpr>(expr)) {
    call(invocation, object);
  } else if (const auto *list = dyn_cast<InitListExpr>(expr)) {
    constructFromList(object, list);
  } else if (const auto *literal = dyn_cast<CompoundLiteralExpr>(expr)) {
    construct(object, literal->getInitializer());
  } else if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(expr) ||
             (prefix != nullptr && prefix->getOpcode() == UO_AddrOf)) {
    clear(object, expr->getType());
  } else if (const auto *lambda = dyn_cast<LambdaExpr>(expr)) {
    for (const auto [field, initial] :
         llvm::zip(lambda->getLambdaClass()->fields(), lambda->capture_inits()))
      if (initial != nullptr)
        initialize(fieldOf(object, field), field->getType(), initial);
  } else if (const auto *view = dyn_cast<CXXStdInitializerListExpr>(expr)) {
    constructListView(object, view);
  } else if (const auto *elements = dyn_cast<ArrayInitLoopExpr>(expr);
             elements != nullptr && expr->getType().isTriviallyCopyableType(context())) {
    construct(object, elements->getCommonExpr()->getSourceExpr());
  } else if (const auto *ternary = dyn_cast<ConditionalOperator>(expr)) {
    choose(ternary, [&](const Expr *arm) {
      construct(object, arm);
      return Value();
    });
  } else if (infix != nullptr && infix->getOpcode() == BO_Cmp) {
    write(object, context().SignedCharTy, binary(infix, true));
  } else if (infix != nullptr && (infix->isAssignmentOp() || infix->isCommaOp())) {
    copy(object, binary(infix, true).place, expr->getType());
  } else {
    refuseSyntax(expr);
  }
}

void Lowering::constructArray(const Place &object, const InitListExpr *list) {
  const ConstantArrayType *array = context().getAsConstantArrayType(list->getType());
  if (array == nullptr)
    refuseType(list, list->getType());
  const QualType element = array->getElementType();
  const ir::Expr stride = bytesOf(element);
  const std::int64_t given = list->getNumInits();
  for (std::int64_t index = 0; index < given; ++index)
    initialize(elementOf(object, count(index), stride), element, list->getInit(index));
  if (list->hasArrayFiller())
    code.repeat(count(array->getSExtSize() - given), [&](ir::Expr index) {
      initialize(elementOf(object, ir::binary(ir::Op::Add, index, count(given)), stride), element,
                 list->getArrayFiller());
    });
}

void Lowering::constructFromList(const Place &object, const InitListExpr *list) {
  if (list->isStringLiteralInit() || list->isTransparent()) {
    construct(object, list->getInit(0));
    return;
  }
  if (list->getType()->isArrayType()) {
    constructArray(object, list);
    return;
  }
  auto parts = partsOf(list->getType()->getAsRecordDecl());
  if (!parts)
    refuseType(list, list->getType());
  if (list->getType()->isUnionType()) {
    clear(object, list->getType());
    if (const FieldDecl *chosen = list->getInitializedFieldInUnion())
      parts = {partOf(chosen)};
  }
  for (const auto [part, initial] : llvm::zip(*parts, list->inits())) {
    const llvm::SaveAndRestore self(frame().self,
                                    isa<CXXDefaultInitExpr>(initial) ? object : frame().self);
    const bool isBitField = part.field != nullptr && part.field->isBitField();
    initialize(isBitField ? fieldOf(object, part.field) : member(object, part.offset, part.name()),
               part.type, initial);
  }
}

void Lowering::constructListView(const Place &object, const CXXStdInitializerListExpr *view) {
  const ConstantArrayType *array = context().getAsConstantArrayType(view->getSubExpr()->getType());
  const auto parts = partsOf(view->getType()->getAsRecordDecl());
  if (array == nullptr || !parts || parts->size() != 2 || !parts->back().type->isIntegerType())
    refuseType(view, view->getType());
  storage.store(member(object, parts->front().offset, ""),
                firstElement(place(view->getSubExpr()), bytesOf(array->getElementType())));
  write(member(object, parts->back().offset, ""), parts->back().type, count(array->getSExtSize()));
}

void Lowering::runConstructor(const Place &object, const CXXConstructExpr *expr, QualType type) {
  const CXXConstructorDecl *constructor = expr->getConstructor();
  if (expr->requiresZeroInitialization())
    clear(object, type);
  if (constructor->isTrivial() && constructor->isDefaultConstructor())
    return;
  const auto *elided =
      expr->isElidable()
          ? dyn_cast<MaterializeTemporaryExpr>(expr->getArg(0)->IgnoreParenNoopCasts(context()))
          : nullptr;
  if (const ConstantArrayType *array = context().getAsConstantArrayType(type))
    code.repeat(count(array->getSExtSize()), [&](ir::Expr index) {
      const QualType element = array->getElementType();
      runConstructor(elementOf(object, index, bytesOf(element)), expr, element);
    });
  else if (elided != nullptr)
    construct(object, elided->getSubExpr());
  else if (constructor->isTrivial())
    copy(object, place(expr->getArg(0)), type);
  else
    invoke(
        {expr, constructor, object, operandsOf(expr, {expr->getArgs(), expr->getNumArgs()}), {}});
}

} // namespace looplift::frontend::lower
