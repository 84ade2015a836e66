// How the translated sources can be entered: by `main`, or by a routine with C linkage.
//   void diffus_(float *a, const int *n, double dt);      an array, a reference and a value
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace looplift::ir {

struct Parameter {
  enum class Kind : std::uint8_t { Integer, Real, Complex, Logical, Character, Pointer, Function };
  enum class Passing : std::uint8_t { Value, Reference, Array };

  std::string name;
  Kind kind = Kind::Integer;
  unsigned bytes = 0; ///< Of one element.
  Passing passing = Passing::Value;
  bool constant = false;
};

struct Routine {
  std::string name;
  std::vector<Parameter> parameters;
  std::optional<Parameter> result;
  /// False if it takes or returns what `Parameter` cannot describe, such as a struct by value.
  bool describable = true;
};

struct Interface {
  bool hasMain = false;
  /// Those that reach a nest that runs on the device.
  std::vector<Routine> routines;
};

} // namespace looplift::ir
