// The launch code of a launch's variants, and of its hints to the runtime.
#pragma once

#include "codegen/cuda/Kernel.h"

namespace looplift::codegen {

struct VariantCode {
  /// Before the arrays are bound.
  Codes preparation;
  /// For a batch of boxes with 32-bit indices: whether it suits, and what starts it then.
  Codes conditions;
  Code start;
  /// If it hands in the launch's results: the most blocks that it may have.
  Code blocks;
  /// It suits batches with 64-bit indices too.
  bool takesAnyIndices = false;
};

/// It gets no memory where the condition `isUnused`, if there is one, holds.
Code declareScratch(const ir::Array &array, const ir::Layout &layout, Host &host,
                    const Code &isUnused = {});

/// Starts a kernel that stores the terms of the launch's ordered sums, if it has any, and adds
/// them.
Code storeAndAdd(const Setting &setting, const Code &boxes, const Code &start);

class VariantBuilder {
public:
  /// `boxes` is the launch code's name for the launch's boxes.
  VariantBuilder(const Setting &setting, Code boxes)
      : setting(setting), spell(setting.host.spell), boxes(std::move(boxes)) {}

  /// For variants that have one: the next launch, and the launch code's name for its boxes.
  void setEpilogue(const Setting &next, Code nextBoxes);
  VariantCode build(const ir::CellTiles &tiles);
  VariantCode build(const ir::Staging &staging);
  VariantCode build(const ir::Teams &teams);

  /// What comes once the arrays are bound, before any kernel of the launch. Call it last.
  Codes hints();

  /// The names of the kernels that it has defined.
  std::vector<std::string> kernels;

private:
  /// The value of a field, and a variable with that value.
  Code makeField(std::size_t field);
  Code fieldNamed(std::size_t field);
  [[nodiscard]] Code arrayOf(std::size_t field) const;
  Code run(Code name, const Code &shape, Code first, const Kernel &kernel);
  Code cover(const ir::Staging &staging, const Code &blocks);

  const Setting &setting;
  Spelling &spell;
  Code boxes;
  Kernel epilogue;
  Code epilogueBoxes;
  std::map<std::size_t, Code> fields;
};

} // namespace looplift::codegen
