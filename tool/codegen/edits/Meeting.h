// The text round the site of an `omp for`, which all threads of a team reach. They show what each
// has for itself, and one of them makes the attempt: see the runtime's teams.h.
#pragma once

#include "ir/Options.h"
#include "sites/Site.h"

#include <optional>
#include <string>
#include <vector>

namespace looplift::codegen {

class Meeting {
public:
  /// For each of the instantiations that share the text.
  void add(const sites::Site &site, ir::Arithmetic arithmetic);

  /// `attempt` leaves a block open, which it enters if it succeeds.
  [[nodiscard]] std::string before(const std::string &attempt) const;
  [[nodiscard]] static std::string after(const std::string &checks);

private:
  /// As the runtime's looplift_bits.
  enum class Bits : std::uint8_t { Host, Order, Side };

  void show(std::string value);

  std::vector<std::string> values;
  /// The count of operations that the text in front of the site makes, if there is one.
  std::optional<std::string> work;
  Bits bits = Bits::Host;
};

} // namespace looplift::codegen
