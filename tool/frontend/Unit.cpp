#include "frontend/Unit.h"

#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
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

} // namespace

llvm::Expected<std::unique_ptr<Unit>> Unit::parse(const Source &source,
                                                  std::vector<ir::UserFile> &files) {
  const IntrusiveRefCntPtr<llvm::vfs::FileSystem> disk = llvm::vfs::createPhysicalFileSystem();
  if (!source.directory.empty())
    if (const std::error_code error = disk->setCurrentWorkingDirectory(source.directory))
      return llvm::createFileError(source.directory, error);

  std::string messages;
  llvm::raw_string_ostream stream(messages);
  DiagnosticOptions options;
  TextDiagnosticPrinter printer(stream, options);
  std::shared_ptr<CompilerInvocation> invocation = invocationOf(source, disk, printer);
  if (!invocation)
    return llvm::createStringError(messages);

  auto unit = std::make_unique<Unit>();
  unit->compiler = std::make_unique<CompilerInstance>(std::move(invocation));
  CompilerInstance &compiler = *unit->compiler;
  compiler.createVirtualFileSystem(disk);
  compiler.createDiagnostics(&printer, false);
  unit->action = std::make_unique<SyntaxOnlyAction>();
  if (!compiler.createTarget() ||
      !unit->action->BeginSourceFile(compiler, compiler.getFrontendOpts().Inputs.front()))
    return llvm::createStringError(messages);

  unit->recorded = std::make_unique<Tokens>(compiler.getPreprocessor(), files);
  unit->codeOptions = std::make_unique<CodeOptions>(source, compiler.getPreprocessor());
  llvm::Error failure = unit->action->Execute();
  compiler.getDiagnostics().setClient(new IgnoringDiagConsumer, true);
  if (failure)
    return failure;
  if (compiler.getDiagnostics().hasErrorOccurred())
    return llvm::createStringError(messages);
  unit->recorded->publish();
  return unit;
}

Unit::~Unit() = default;

ASTContext &Unit::context() const { return compiler->getASTContext(); }

} // namespace looplift::frontend
