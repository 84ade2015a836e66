#include "frontend/lower/facts/Instantiations.h"

#include "frontend/lower/facts/TypeNames.h"
#include "frontend/lower/values/Types.h"
#include "frontend/parse/Declarations.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>

#include <map>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

/// For each thing that the text can test, such as a template parameter, a test that is true in this
/// function and false wherever it reads otherwise. Empty if the text cannot name the argument.
using Tests = std::map<std::string, std::string>;

/// The size of a type that the text cannot name may still tell it from the others.
std::string sizeTest(const std::string &parameter, QualType type, const ASTContext &context) {
  const bool isPlain = type->isArithmeticType() ||
                       isStandard(type->getAsCXXRecordDecl(), "complex") ||
                       (type->isRecordType() && type->isStandardLayoutType() &&
                        type.isTrivialType(context) && !type->getAsCXXRecordDecl()->isLambda());
  const auto bytes = isPlain ? constantSize(context, type) : std::nullopt;
  return bytes ? fmt::format("sizeof({}) == {}", parameter, *bytes) : "";
}

void addTests(const TemplateParameterList *parameters, llvm::ArrayRef<TemplateArgument> arguments,
              const FunctionDecl *function, Tests &tests) {
  for (const auto [parameter, argument] : llvm::zip(*parameters, arguments)) {
    if (parameter->getIdentifier() == nullptr || parameter->isImplicit())
      continue;
    const std::string name = parameter->getName().str();
    if (argument.getKind() == TemplateArgument::Integral) {
      tests[name] = fmt::format("(long){} == {}", name,
                                argument.getAsIntegral().extOrTrunc(64).getSExtValue());
    } else if (argument.getKind() == TemplateArgument::Type) {
      const auto type = spellingOf(argument.getAsType(), function->getASTContext(),
                                   function->getBody()->getBeginLoc());
      tests[name] = type ? fmt::format("looplift_same<{}, {} >::value", name, *type) : "";
      tests["~" + name] = sizeTest(name, argument.getAsType(), function->getASTContext());
    }
  }
}

Tests testsOf(const Program &program, const FunctionDecl *function) {
  Tests tests;
  // The parameters of the classes round a member that is defined outside them, innermost last.
  llvm::SmallVector<const TemplateParameterList *> restated;
  for (const DeclContext *scope = function; scope != nullptr; scope = scope->getParent()) {
    if (const auto *level = dyn_cast<FunctionDecl>(scope)) {
      const FunctionDecl *pattern = level->getTemplateInstantiationPattern();
      if (pattern == nullptr)
        continue;
      for (unsigned index = 0; index < pattern->getNumTemplateParameterLists(); ++index)
        restated.push_back(pattern->getTemplateParameterList(index));
      if (const auto *own = pattern->getDescribedFunctionTemplate();
          own != nullptr && level->getTemplateSpecializationArgs() != nullptr)
        addTests(own->getTemplateParameters(), level->getTemplateSpecializationArgs()->asArray(),
                 function, tests);
    } else if (const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(scope);
               instance != nullptr && !instance->isExplicitSpecialization()) {
      const CXXRecordDecl *pattern = instance->getTemplateInstantiationPattern();
      const TemplateParameterList *parameters =
          pattern != nullptr ? pattern->getDescribedTemplateParams() : nullptr;
      if (!restated.empty())
        parameters = restated.pop_back_val();
      if (parameters != nullptr)
        addTests(parameters, instance->getTemplateInstantiationArgs().asArray(), function, tests);
    }
  }
  if (!function->isExternallyVisible())
    tests["~~unit"] = fmt::format("LOOPLIFT_UNIT == {}", program.unitOf(function->getASTContext()));
  return tests;
}

/// Whether `mine`, a test of the subject, is false in the other function.
bool excludes(const std::string &subject, const std::string &mine, llvm::ArrayRef<Tests> all,
              const Tests &other) {
  const auto textIn = [&](const Tests &tests) {
    return tests.contains(subject) ? tests.at(subject) : "";
  };
  if (mine.empty() || mine == textIn(other))
    return false;
  // A type with no name here differs from any that has one. A size must be known in every
  // instantiation.
  if (subject.starts_with('~'))
    return subject == "~~unit"
               ? other.contains(subject)
               : llvm::none_of(all, [&](const Tests &each) { return textIn(each).empty(); });
  return other.contains(subject);
}

std::string selectorOf(const Tests &mine, llvm::ArrayRef<Tests> all) {
  std::vector<std::string> chosen;
  for (const Tests &other : all) {
    if (&other == &mine)
      continue;
    const auto test = llvm::find_if(
        mine, [&](const auto &each) { return excludes(each.first, each.second, all, other); });
    if (test == mine.end())
      return "";
    if (!llvm::is_contained(chosen, test->second))
      chosen.push_back(test->second);
  }
  return fmt::to_string(fmt::join(chosen, " && "));
}

} // namespace

void distinguishInstantiations(const Program &program, ir::Outline &outline) {
  const auto &functions = program.userFunctions();
  std::map<std::tuple<llvm::sys::fs::UniqueID, unsigned, unsigned>, std::vector<std::size_t>>
      byText;
  for (const auto [index, function] : llvm::enumerate(functions)) {
    const SourceManager &sources = function->getASTContext().getSourceManager();
    const SourceLocation start = function->getBody()->getBeginLoc();
    const auto [file, offset] = sources.getDecomposedExpansionLoc(start);
    if (const auto entry = sources.getFileEntryRefForID(file))
      byText[{entry->getUniqueID(), offset, sources.getDecomposedSpellingLoc(start).second}]
          .push_back(index);
  }
  for (const auto &[text, instantiations] : byText) {
    if (instantiations.size() == 1)
      continue;
    std::vector<Tests> tests;
    for (const std::size_t index : instantiations)
      tests.push_back(testsOf(program, functions[index]));
    for (const auto [index, own] : llvm::zip(instantiations, tests)) {
      outline[index].instantiations = static_cast<unsigned>(instantiations.size());
      outline[index].selector = selectorOf(own, tests);
    }
  }
}

} // namespace looplift::frontend::lower
