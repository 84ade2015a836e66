// Whether the objects that the program shares with a library can lead it to other memory.
//   r = gsl_rng_alloc(type);     no: the program only passes the handle back
//   stream.next_in = u;          yes, for every library that is given such a stream
//   x = v->data[i];              no, but the program may now use doubles that the library can reach
// It goes by types, and so gives up on a program that disguises a pointer as anything else.
#pragma once

#include "frontend/host/Allocations.h"
#include "frontend/host/Types.h"

#include <llvm/ADT/DenseSet.h>

#include <map>
#include <set>

namespace looplift::frontend {

class Handles {
public:
  Handles(const Program &program, Types &types, Allocations &allocations)
      : program(program), types(types), allocations(allocations) {}

  /// Takes each node that is evaluated, parents first. The C++ library's own casts are trusted.
  void note(const clang::Stmt *node, bool isStandard);
  /// A null `value` stands for any.
  void noteStore(const clang::FieldDecl *field, const clang::Expr *value);

  /// After all notes: a library has an object of this type, which may lie in memory of its own.
  /// False if the program may have stored a pointer in it.
  bool share(clang::QualType object, bool isLibrarys);
  /// The same for a value, and what it points to, that comes from a library.
  bool receive(clang::QualType value);
  [[nodiscard]] bool holdsPointers(clang::QualType type);
  /// The types that the program may use in the memory of libraries.
  [[nodiscard]] ir::TypeSet handedOut() const;

  bool hasDisguise = false;
  /// The members that a library may have set.
  std::set<const clang::FieldDecl *> sharedFields;

private:
  struct Record {
    std::set<const clang::FieldDecl *> named;
    /// Those that start with it, and to which a library may convert its address.
    std::set<const clang::RecordDecl *> outer;
    bool isFilled = false;
  };
  using Visited = std::set<std::pair<std::string, bool>>;

  void noteCast(const clang::CastExpr *conversion);
  void noteCall(const clang::CallExpr *call);
  void noteMember(const clang::FieldDecl *field);
  bool share(clang::QualType object, bool isLibrarys, Visited &visited);
  bool share(const clang::RecordDecl *record, bool isLibrarys, Visited &visited);

  const Program &program;
  Types &types;
  Allocations &allocations;
  std::map<std::string, Record> records;
  /// Members that are only loaded, and casts that no pointer gets past.
  llvm::DenseSet<const clang::Expr *> harmless;
  std::vector<std::pair<ir::TypeSet, ir::TypeSet>> casts;
  ir::TypeSet received;
};

} // namespace looplift::frontend
