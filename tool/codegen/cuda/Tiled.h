// The kernels of a stencil: several cells a thread, on looplift/templates/tiles.h and dictionary.h.
// Their arrays are the stencil's fields.
#pragma once

#include "codegen/cuda/Kernel.h"

namespace looplift::codegen {

/// Gives the launch code's value for a field of the stencil.
using FieldOnHost = llvm::function_ref<Code(std::size_t field)>;

/// The arguments of the template Field.
Codes fieldTypeOf(const ir::Stencil::Field &field);
/// Those of Dictionary.
Codes dictionaryTypeOf(const ir::Stencil &stencil, const ir::CellTiles::Dictionary &dictionary);

struct TiledKernel : Kernel {
  /// For each box.
  std::vector<int> bodies;
  /// The fields that it takes, and the most cells of each that it loads as one.
  std::map<std::size_t, int> widths;
};

/// What the launch code has for a variant's dictionary and for its epilogue, if it has those.
struct TileExtras {
  Code dictionary;
  Code epilogueType;
  Code epilogue;
};

TiledKernel defineTiledKernel(const Setting &setting, const ir::CellTiles &tiles, FieldOnHost field,
                              const TileExtras &extras);

} // namespace looplift::codegen
