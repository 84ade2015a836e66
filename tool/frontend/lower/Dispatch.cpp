// Indirect calls become a chain of branches over the functions that they may run. Each branch tests
// the pointer, or the object's type_info, so an unforeseen function only stops the launch.
#include "frontend/lower/Lowering.h"

#include <fmt/format.h>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

constexpr std::size_t maxTargets = 32;

/// The class itself, then its bases, for as long as each is the only one: `this` is then the same.
llvm::SmallVector<const CXXRecordDecl *> lineageOf(const CXXRecordDecl *record) {
  llvm::SmallVector<const CXXRecordDecl *> lineage{record};
  while (lineage.back()->getNumBases() == 1 && lineage.back()->getNumVBases() == 0)
    lineage.push_back(lineage.back()->bases_begin()->getType()->getAsCXXRecordDecl());
  return lineage;
}

/// What a call of `method` runs on an object of the class, which may be of another unit; or null.
const CXXMethodDecl *overriderIn(const Program &program, const CXXRecordDecl *record,
                                 const CXXMethodDecl *method) {
  for (const CXXRecordDecl *level : lineageOf(record))
    for (const CXXMethodDecl *each : level->methods())
      if (each->getCanonicalDecl() == method->getCanonicalDecl() ||
          (each->isVirtual() && !isa<CXXDestructorDecl>(each) &&
           !program.linkageName(each).empty() &&
           program.linkageName(each) == program.linkageName(method)))
        return each->getCorrespondingMethodInClass(record);
  return nullptr;
}

} // namespace

Value Lowering::callVirtual(const Expr *object, Call call) {
  const auto *method = llvm::cast<CXXMethodDecl>(call.callee);
  const auto *access =
      dyn_cast<MemberExpr>(llvm::cast<CallExpr>(call.syntax)->getCallee()->IgnoreParens());
  if (access != nullptr && access->hasQualifier())
    return invoke(call);
  const CXXMethodDecl *known = method->getDevirtualizedMethod(object, false);
  const Object *local = call.self.object;
  if (known == nullptr && local != nullptr && local->dynamicType != nullptr &&
      call.self.offset == 0 && llvm::none_of(frames, [](const Frame &each) {
        return isa<CXXConstructorDecl>(each.function);
      }))
    known = overriderIn(knowledge.program, local->dynamicType, method);
  if (known != nullptr && overriderIn(knowledge.program, known->getParent(), method) != nullptr) {
    call.callee = known;
    return invoke(call);
  }
  std::vector<Target> targets;
  for (const CXXRecordDecl *record : knowledge.concreteClasses())
    if (const CXXMethodDecl *overrider = overriderIn(knowledge.program, record, method))
      if (const auto exported = exportOfType(knowledge.program, record))
        targets.push_back({inputs.addressOf(record, *exported), overrider});
  if (method->getOverloadedOperator() == OO_Call && isFromSystemHeader(method))
    addCallables(targets, method->getType(), true);
  if (targets.empty() || !isAll(call.self, Place::Kind::Memory) || isa<CXXDestructorDecl>(method))
    refuse(call.syntax, ir::Reason::UnseenCall,
           fmt::format("calls the virtual function '{}'", method->getNameAsString()));
  // The Itanium ABI keeps an object's type_info just before its table of virtual functions.
  const Place table = storage.load(member(call.self, 0, "vtable"), ir::Type::Pointer).place;
  const Place type =
      storage.load(member(table, -ir::sizeOf(ir::Type::Pointer), "type"), ir::Type::Pointer).place;
  return callOneOf(targets, code.snapshot(pointers.address(type)), call);
}

Value Lowering::callThrough(const Place &target, QualType type, const Call &call) {
  if (target.kind == Place::Kind::Function) {
    Call direct = call;
    direct.callee = target.function;
    return invoke(direct);
  }
  if (target.kind == Place::Kind::Choice)
    return conditional(target.expr,
                       {[&] { return callThrough(target.choices[0], type, call); }, {}, true},
                       {[&] { return callThrough(target.choices[1], type, call); }, {}, true});
  if (type.isNull() || !type->isFunctionType())
    refuseSyntax(call.syntax);
  std::vector<Target> targets;
  for (const FunctionDecl *function : knowledge.addressTaken(type))
    if (const auto exported = exportOf(knowledge.program, function))
      targets.push_back({inputs.addressOf(function, *exported), function});
  addCallables(targets, type, false);
  return callOneOf(targets, code.snapshot(pointers.address(target)), call);
}

Value Lowering::callOneOf(llvm::ArrayRef<Target> targets, ir::Expr key, const Call &call) {
  if (targets.empty())
    refuse(call.syntax, ir::Reason::UnseenCall, "calls through a pointer to an unknown function");
  if (targets.size() > maxTargets)
    refuse(call.syntax, ir::Reason::Limit, "makes a call that may run too many functions");
  return conditional(
      ir::binary(ir::Op::Equal, key, targets.front().key),
      {[&] { return callThrough(functionPlace(targets.front().function), {}, call); }, {}, true},
      {[&] { return callOneOf(targets.drop_front(), key, call); }, {}, true});
}

} // namespace looplift::frontend::lower
