// Which scalar types an object holds, and which more a library can reach from it.
//   std::vector<std::complex<float>> v;     its own: pointers; its contents: float
//   struct Probe { double *cell; };         nothing beyond: a library cannot know of `cell`
// Streams, locales and FILEs hold nothing that a kernel can name.
#pragma once

#include "ir/HostProgram.h"

#include <clang/AST/Type.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallPtrSet.h>

namespace looplift::frontend {

class Program;

class Types {
public:
  explicit Types(const Program &program) : program(program) {}

  /// Every type, for void and for what is incomplete.
  ir::TypeSet own(clang::QualType type);
  ir::Reach reach(clang::QualType type);

private:
  struct Visited {
    llvm::SmallPtrSet<const clang::Type *, 16> types;
    bool skipsElements = false; ///< The numbers in containers.
    bool bytes = false;         ///< Some pointer led to characters.
  };

  ir::TypeSet ownOfRecord(const clang::RecordDecl &record);
  /// All that a library can reach outside an object of this type.
  ir::TypeSet outside(clang::QualType type, Visited &visited);
  ir::TypeSet outsideRecord(const clang::RecordDecl &record, Visited &visited);
  ir::TypeSet whole(clang::QualType type, Visited &visited);

  const Program &program;
  llvm::DenseMap<const clang::RecordDecl *, ir::TypeSet> records;
  llvm::DenseMap<const clang::Type *, ir::Reach> reaches;
};

bool isStringView(clang::QualType type);
/// The element of a vector, string or valarray, or null.
clang::QualType containerElement(clang::QualType type);
/// What a pointer or a contiguous iterator points to, or null.
clang::QualType cursorElement(clang::QualType type);
bool isBytewise(clang::QualType type);
/// A volatile or atomic scalar, which no kernel may use.
bool isFlag(clang::QualType type);
bool holdsArray(clang::QualType type);
/// Whether a function pointer or a polymorphic object can be reached from it.
bool leadsToCode(clang::QualType type);

} // namespace looplift::frontend
