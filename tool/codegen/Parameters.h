// How arrays and values get from launch code into a kernel.
//   declared:  In<float> u, Index u_s0, float r
//   passed:    u.base<float>(), u.stride(0), r
#pragma once

#include "codegen/Code.h"
#include "plan/SitePlan.h"

namespace looplift::codegen {

/// Stands for the kernel's name in its text, until it has one.
inline constexpr std::string_view KernelName = "\x01";
std::string named(const std::string &text, const std::string &name);

/// What the kernels of one phase are written from.
struct Setting {
  const plan::SitePlan &plan;
  const plan::Phase &phase;
  /// The site's names for its arrays and values. Each kernel prints with a copy.
  const CodePrinter &names;
  /// The printer of the launch code, and its name for the phase's Boxes.
  CodePrinter &host;
  std::string boxes;
};

/// Whether cells may be reached in another way than through the parameter.
enum class Aliasing : std::uint8_t { AsPlanned, Possible };

struct Parameters {
  /// Both have a comma before each item.
  std::string declared;
  std::string passed;
  /// The same as the members of a struct.
  std::string members;

  void add(const std::string &declaration, const std::string &argument);
  /// In order of name, so that equal kernels of different sites come out equal. The kernel has a
  /// type called Index.
  void addArrays(const Setting &setting, const std::set<analysis::Array> &arrays,
                 Aliasing aliasing = Aliasing::AsPlanned);
  void addValues(const Setting &setting, const ir::ExprSet &values);
};

/// What a kernel's pointer to the array points to.
std::string_view cellType(const plan::ArrayUse &use);

} // namespace looplift::codegen
