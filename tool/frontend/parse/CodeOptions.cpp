#include "frontend/parse/CodeOptions.h"

#include "frontend/parse/Syntax.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/ParsedAttr.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <array>
#include <set>

namespace looplift::frontend {
namespace {

using namespace clang;
using Optimized = FunctionOptions::Optimized;

constexpr llvm::StringLiteral optimizeMark = "looplift optimize ";

/// Keeps the options of `__attribute__((optimize(...)))` as annotations.
struct OptimizeAttribute : ParsedAttrInfo {
  OptimizeAttribute() {
    static constexpr Spelling spellings[] = {{ParsedAttr::AS_GNU, "optimize"},
                                             {ParsedAttr::AS_CXX11, "gnu::optimize"},
                                             {ParsedAttr::AS_C23, "gnu::optimize"}};
    Spellings = spellings;
    OptArgs = 15;
  }

  AttrHandling handleDeclAttribute(Sema & /*sema*/, Decl *declaration,
                                   const ParsedAttr &attribute) const override {
    for (unsigned index = 0; index < attribute.getNumArgs(); ++index) {
      const Expr *argument = attribute.isArgExpr(index) ? attribute.getArgAsExpr(index) : nullptr;
      std::string option = "optimize";
      if (const auto *text = dyn_cast_or_null<StringLiteral>(argument))
        option = text->getBytes();
      else if (const auto *level = dyn_cast_or_null<IntegerLiteral>(argument))
        option = std::to_string(level->getValue().getZExtValue());
      declaration->addAttr(AnnotateAttr::CreateImplicit(declaration->getASTContext(),
                                                        optimizeMark.str() + option, nullptr, 0));
    }
    return AttributeApplied;
  }
};

const ParsedAttrInfoRegistry::Add<OptimizeAttribute> registration("optimize", "");

/// The options that let a compiler give other floating-point results than the source says.
constexpr std::array looseOptions = std::to_array<llvm::StringLiteral>(
    {"fast-math", "unsafe-math-optimizations", "associative-math", "reciprocal-math",
     "finite-math-only", "no-signed-zeros", "no-honor-nans", "no-honor-infinities", "approx-func",
     "fp-model=fast", "fp-model=aggressive"});

FunctionOptions optionsOfCommandLine(const Source &source) {
  FunctionOptions options;
  StringRef level = "-O0";
  std::set<std::string> loose;
  for (StringRef flag : source.flags) {
    if (flag.starts_with("-O"))
      level = flag;
    if (flag.contains("strong-eval-order"))
      options.unknown = flag;
    if (!flag.consume_front("-f"))
      continue;
    // A vector library has other last bits than libm.
    if (llvm::is_contained(looseOptions, flag) ||
        (flag.starts_with("veclib=") && flag != "veclib=none"))
      loose.insert(flag.str());
    else
      loose.erase(flag.starts_with("no-") ? flag.drop_front(3).str() : "no-" + flag.str());
  }
  if (level != "-O0" && (level != "-Og" || source.compiler == CompilerFamily::Clang))
    options.optimized = Optimized::Yes;
  if (!loose.empty())
    options.rounding = "-f" + *loose.begin();
  else if (level == "-Ofast" && !llvm::is_contained(source.flags, "-fno-fast-math"))
    options.rounding = level;
  return options;
}

void addOptimizeOptions(StringRef list, FunctionOptions &options) {
  static const llvm::Regex level("^(O?[1-9]|O[sz]?)$");
  static const llvm::Regex rounding(
      "^(Ofast|cx-.*|single-precision-constant|fp-contract=(fast|on))$");
  static const llvm::Regex harmless(
      "^(no-fast-math|no-unsafe-math-optimizations|no-finite-math-only|no-associative-math|"
      "fp-contract=off|strict-aliasing|(no-)?(math-errno|trapping-math|omit-frame-pointer|"
      "stack-protector|prefetch-loop-arrays|expensive-optimizations|"
      "(unroll|peel|unswitch|split)-.*|(inline|tree|align|gcse|ipa|schedule|loop|vect).*))$");
  for (StringRef option : llvm::split(list, ',')) {
    option = option.trim();
    if (!option.consume_front("-f"))
      option.consume_front("-");
    if (option == "0" || option == "O0" || option == "Og")
      options.optimized = Optimized::No;
    else if (level.match(option))
      options.optimized = std::max(options.optimized, Optimized::Perhaps);
    else if (rounding.match(option) || llvm::is_contained(looseOptions, option))
      options.rounding = option;
    else if (!option.empty() && !harmless.match(option))
      options.unknown = option;
  }
}

void addTargetOptions(StringRef list, FunctionOptions &options) {
  static const llvm::Regex harmless("^(default|s?sse[2-4].*|sse|avx2?|mmx|bmi2?|lzcnt|popcnt|abm|"
                                    "aes|pclmul|f16c|no-(fma|avx).*|tune=.*|prefer-.*)$");
  for (const StringRef option : llvm::split(list, ','))
    if (!option.trim().empty() && !harmless.match(option.trim()))
      options.rounding = option.trim();
}

/// Whether one of Clang's pragmas, such as `STDC FP_CONTRACT` or `float_control`, frees a result.
bool hasLoosePragma(const FunctionDecl *function) {
  const TargetInfo &target = function->getASTContext().getTargetInfo();
  const bool canFuse =
      !target.getTriple().isX86() || target.hasFeature("fma") || target.hasFeature("fma4");
  bool found = false;
  explore(function->getBody(), [&](const Stmt *node) {
    const auto *operation = dyn_cast<BinaryOperator>(node);
    if (operation == nullptr || !operation->hasStoredFPFeatures())
      return !found;
    FPOptionsOverride asked = operation->getStoredFPFeatures();
    const FPOptions loosened = asked.applyOverrides(FPOptions());
    found = found || loosened.getAllowFPReassociate() || loosened.getAllowReciprocal() ||
            loosened.getAllowApproxFunc() || loosened.getNoSignedZero() ||
            loosened.getNoHonorNaNs() || loosened.getNoHonorInfs() ||
            asked.hasConstRoundingModeOverride() || asked.hasComplexRangeOverride() ||
            (canFuse && asked.hasFPContractModeOverride() &&
             asked.getFPContractModeOverride() != LangOptions::FPM_Off);
    return !found;
  });
  return found;
}

} // namespace

class CodeOptions::Listener : public PragmaHandler {
public:
  Listener(StringRef name, CodeOptions &options) : PragmaHandler(name), options(options) {}

  void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer introducer,
                    Token & /*name*/) override {
    Pragmas now = options.history.back();
    Token token;
    for (preprocessor.Lex(token); token.isNot(tok::eod); preprocessor.Lex(token))
      if (!token.isOneOf(tok::l_paren, tok::r_paren, tok::comma))
        (getName() == "target" ? now.target : now.optimize)
            .push_back(StringRef(preprocessor.getSpelling(token)).trim('"').str());
    if (getName() == "push_options")
      options.pushed.push_back(now);
    if (getName() == "reset_options")
      now = {};
    if (getName() == "pop_options" && !options.pushed.empty()) {
      now = options.pushed.back();
      options.pushed.pop_back();
    }
    now.from = introducer.Loc;
    options.history.push_back(std::move(now));
  }

private:
  CodeOptions &options;
};

CodeOptions::CodeOptions(const Source &source, Preprocessor &preprocessor)
    : compiler(source.compiler), fastArithmetic(source.fastArithmetic),
      flushesAtStart(llvm::any_of(source.flags,
                                  [](StringRef flag) {
                                    return llvm::is_contained(
                                        {"-Ofast", "-ffast-math", "-funsafe-math-optimizations"},
                                        flag);
                                  })),
      ofCommandLine(optionsOfCommandLine(source)) {
  if (compiler == CompilerFamily::Clang)
    return;
  for (const char *name : {"optimize", "target", "push_options", "pop_options", "reset_options"})
    preprocessor.AddPragmaHandler("GCC", new Listener(name, *this));
}

CodeOptions::Pragmas CodeOptions::pragmasAt(const SourceManager &sources,
                                            SourceLocation place) const {
  return *llvm::find_if(llvm::reverse(history), [&](const Pragmas &each) {
    return each.from.isInvalid() || place.isInvalid() ||
           sources.isBeforeInTranslationUnit(each.from, place);
  });
}

FunctionOptions CodeOptions::of(const FunctionDecl *function) const {
  const bool compiledByClang = compiler == CompilerFamily::Clang;
  FunctionOptions options = ofCommandLine;
  const auto addPragmas = [&](SourceLocation place) {
    const Pragmas pragmas = pragmasAt(function->getASTContext().getSourceManager(), place);
    addOptimizeOptions(llvm::join(pragmas.optimize, ","), options);
    addTargetOptions(llvm::join(pragmas.target, ","), options);
  };
  // gcc instantiates templates at the end of the unit.
  if (function->isTemplateInstantiation())
    addPragmas({});
  for (const FunctionDecl *declaration : function->redecls()) {
    addPragmas(declaration->getLocation());
    for (const auto *annotation : declaration->specific_attrs<AnnotateAttr>())
      if (StringRef list = annotation->getAnnotation();
          list.consume_front(optimizeMark) && !compiledByClang)
        addOptimizeOptions(list, options);
    for (const auto *target : declaration->specific_attrs<TargetAttr>())
      addTargetOptions(target->getFeaturesStr(), options);
    for (const auto *clones : declaration->specific_attrs<TargetClonesAttr>())
      addTargetOptions(llvm::join(clones->featuresStrs(), ","), options);
  }
  if (function->isMultiVersion() && !function->isTargetClonesMultiVersion())
    options.unknown = "target";
  if (compiledByClang && function->hasAttr<OptimizeNoneAttr>())
    options.optimized = Optimized::No;
  if (compiledByClang && hasLoosePragma(function))
    options.rounding = "#pragma";
  return options;
}

} // namespace looplift::frontend
