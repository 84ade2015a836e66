// A compiler's command line, understood.
//   gcc -O2 @flags -MMD -c heat.c -o heat.o        g++ main.cpp heat.o -L. -lgrid -o heat
#pragma once

#include "driver/compiler/Flags.h"
#include "driver/compiler/Unit.h"

#include <cstdint>
#include <map>

namespace looplift::driver {

enum class Action : std::uint8_t { Compile, Link, Other };

/// By its name.
bool isFortran(const Path &file);

struct Invocation {
  Words compiler;
  Path directory;
  /// With response files expanded.
  std::vector<Argument> arguments;
  bool usedResponseFile = false;

  static Invocation parse(const Words &words, const Path &directory);

  [[nodiscard]] Action action() const;
  [[nodiscard]] bool has(Role role) const;
  /// The value of the last argument with this role, or empty.
  [[nodiscard]] std::string valueOf(Role role) const;
  /// The `-x` in force at an argument, or empty.
  [[nodiscard]] std::string languageAt(std::size_t index) const;
  /// The flags that bear on compiling a source.
  [[nodiscard]] Words compileFlags() const;
  /// The C and C++ sources, by the index of their argument.
  [[nodiscard]] std::map<std::size_t, Unit> units() const;
  /// The same compiler on other arguments, through a response file in `scratch` if it had one.
  [[nodiscard]] Command with(const Words &words, TemporaryFolder &scratch) const;
};

} // namespace looplift::driver
