// Numbers the functions and variables of the whole program as the scan meets them, and notes what
// their declarations alone tell.
#pragma once

#include "frontend/host/Allocations.h"
#include "frontend/host/Escapes.h"
#include "frontend/host/Fragile.h"
#include "frontend/host/Types.h"
#include "frontend/parse/Program.h"
#include "ir/HostProgram.h"
#include "ir/SiteForm.h"

#include <llvm/ADT/DenseMap.h>

#include <deque>

namespace looplift::frontend {

class Registry {
public:
  explicit Registry(const Program &program)
      : program(program), types(program), allocations(program), fragile(program),
        escapes(program, types, allocations) {}

  /// Of the body that a call runs, or else of the declaration.
  std::size_t calleeIndex(const clang::FunctionDecl *function);
  /// Of this very body.
  std::size_t bodyIndex(const clang::FunctionDecl *function);
  unsigned variableIndex(const clang::VarDecl *variable);
  /// A flag among the members of global variables counts as one itself.
  unsigned variableIndex(const clang::FieldDecl *flag);
  /// A function that stands for no declaration.
  std::size_t addStartup(const std::string &name);
  void notePun(const ir::Pun &pun);

  const Program &program;
  Types types;
  Allocations allocations;
  FragileText fragile;
  Escapes escapes;
  std::map<ir::Span, ir::SiteForm> siteOperands; ///< As for scanHost.
  /// Side by side. They grow while they are walked.
  std::deque<const clang::FunctionDecl *> declarations;
  std::deque<ir::HostFunction> functions;
  std::vector<ir::HostVariable> variables;
  std::vector<ir::Pun> puns;
  std::size_t threadStartup = 0; ///< The function that initialises threads' variables.
  ir::TypeSet erased;
  bool sharesAddresses = false;
  bool hasUnnamedHandlers = false;

private:
  llvm::DenseMap<const clang::Decl *, unsigned> indices;
};

} // namespace looplift::frontend
