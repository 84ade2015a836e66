#include "frontend/parse/Unit.h"

#include "frontend/parse/ArrayCasts.h"
#include "frontend/parse/ConstantMath.h"
#include "frontend/parse/Templates.h"

#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace clang;

namespace looplift::frontend {
namespace {

std::shared_ptr<CompilerInvocation> invocationOf(const Source &source,
                                                 IntrusiveRefCntPtr<llvm::vfs::FileSystem> disk,
                                                 DiagnosticConsumer &printer) {
  std::vector<const char *> command{"clang", "-fsyntax-only", "-fno-caret-diagnostics"};
  for (const std::string &argument : source.arguments)
    command.push_back(argument.c_str());
  command.push_back(source.path.c_str());
  DiagnosticOptions diagnostics;
  CreateInvocationOptions options;
  options.Diags = CompilerInstance::createDiagnostics(*disk, diagnostics, &printer, false);
  options.VFS = std::move(disk);
  return createInvocation(command, options);
}

/// Shows every error to `casts`, and prints the first few.
class Printer : public TextDiagnosticPrinter {
public:
  Printer(llvm::raw_ostream &stream, DiagnosticOptions &options, ArrayCasts &casts)
      : TextDiagnosticPrinter(stream, options), casts(casts) {}

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) override {
    if (level == DiagnosticsEngine::Error)
      casts.see(diagnostic);
    if (getNumErrors() < maxErrorsPrinted)
      TextDiagnosticPrinter::HandleDiagnostic(level, diagnostic);
  }

private:
  static constexpr unsigned maxErrorsPrinted = 20;

  ArrayCasts &casts;
};

class ConstantMathAction : public ASTFrontendAction {
protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance & /*compiler*/,
                                                 StringRef /*file*/) override {
    return std::make_unique<ConstantMath>();
  }
};

} // namespace

/// What a source that gcc takes needs before Clang takes it too.
struct Unit::Leniency {
  ArrayCasts casts;
  bool evaluatesMath = false;
};

llvm::Expected<std::unique_ptr<Unit>> Unit::parse(const Source &source) {
  Leniency leniency;
  while (true) {
    auto unit = parse(source, leniency);
    if (unit || source.compiler != CompilerFamily::Gcc)
      return unit;
    if (!leniency.casts.restart()) {
      if (leniency.evaluatesMath)
        return unit;
      // Its header moves every token, so the casts must be found anew.
      leniency = {.evaluatesMath = true};
    }
    llvm::consumeError(unit.takeError());
  }
}

llvm::Expected<std::unique_ptr<Unit>> Unit::parse(const Source &source, Leniency &leniency) {
  const IntrusiveRefCntPtr<llvm::vfs::FileSystem> disk = llvm::vfs::createPhysicalFileSystem();
  if (!source.directory.empty())
    if (const std::error_code error = disk->setCurrentWorkingDirectory(source.directory))
      return llvm::createFileError(source.directory, error);

  std::string messages;
  llvm::raw_string_ostream stream(messages);
  DiagnosticOptions options;
  Printer printer(stream, options, leniency.casts);
  std::shared_ptr<CompilerInvocation> invocation = invocationOf(source, disk, printer);
  if (!invocation)
    return llvm::createStringError(messages);

  invocation->getDiagnosticOpts().ErrorLimit = 0;
  std::vector<std::string> &includes = invocation->getPreprocessorOpts().Includes;
  if (leniency.evaluatesMath)
    includes.insert(includes.begin(), ConstantMath::header);
  if (invocation->getLangOpts().CPlusPlus11)
    includes.insert(includes.begin(), headerOfModels);

  auto unit = std::make_unique<Unit>();
  unit->compiler = std::make_unique<CompilerInstance>(std::move(invocation));
  CompilerInstance &compiler = *unit->compiler;
  compiler.createVirtualFileSystem(disk);
  compiler.createDiagnostics(&printer, false);
  if (leniency.evaluatesMath)
    unit->action = std::make_unique<ConstantMathAction>();
  else
    unit->action = std::make_unique<SyntaxOnlyAction>();
  if (!compiler.createTarget() ||
      !unit->action->BeginSourceFile(compiler, compiler.getFrontendOpts().Inputs.front()))
    return llvm::createStringError(messages);

  Preprocessor &preprocessor = compiler.getPreprocessor();
  unit->recorded = std::make_unique<Tokens>(preprocessor);
  unit->codeOptions = std::make_unique<CodeOptions>(source, preprocessor);
  preprocessor.setTokenWatcher([&](const Token &token) {
    unit->recorded->see(token);
    leniency.casts.see(token, preprocessor);
  });
  llvm::Error failure = unit->action->Execute();
  preprocessor.setTokenWatcher(nullptr);
  compiler.getDiagnostics().setClient(new IgnoringDiagConsumer, true);
  if (failure)
    return failure;
  if (compiler.getDiagnostics().hasErrorOccurred())
    return llvm::createStringError(messages);
  return unit;
}

Unit::~Unit() = default;

ASTContext &Unit::context() const { return compiler->getASTContext(); }
Sema &Unit::sema() const { return compiler->getSema(); }

} // namespace looplift::frontend
