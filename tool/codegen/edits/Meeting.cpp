#include "codegen/edits/Meeting.h"

#include "codegen/edits/InlineWork.h"
#include "ir/site/Rounding.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace looplift::codegen {

using namespace ir;

void Meeting::show(std::string value) {
  if (!llvm::is_contained(values, value))
    values.push_back(std::move(value));
}

void Meeting::add(const sites::Site &site, Arithmetic arithmetic) {
  constexpr std::int64_t word = 8;
  work = writeInlineWork(site);
  show("(looplift_size)" + site.name);
  for (const Input &input : site.plan.inputs) {
    if (input.copies == Input::Copies::Contents)
      for (std::int64_t at = 0; at < input.bytes; at += word)
        show(fmt::format("looplift_word_of({}, {}, {})", input.spelling, at,
                         std::min(word, input.bytes - at)));
    if (input.copies != Input::Copies::Compared && input.copies != Input::Copies::Gathered)
      continue;
    if (input.kind == Input::Kind::Address)
      show("(looplift_size)" + input.spelling);
    else if (input.kind == Input::Kind::ExposedScalar)
      show(fmt::format("(looplift_size)LOOPLIFT_ADDRESS({})", input.spelling));
    else
      show(fmt::format("LOOPLIFT_BITS({})", input.spelling));
  }
  if (arithmetic != Arithmetic::Fast && !givesHostBits(site.plan))
    bits = std::max(bits, site.plan.work.reorders ? Bits::Order : Bits::Side);
}

std::string Meeting::before(const std::string &attempt) const {
  std::string shown = fmt::format("looplift_size looplift_own[{}];\n", values.size());
  for (const auto [at, value] : llvm::enumerate(values))
    shown += fmt::format("looplift_own[{}] = {};\n", at, value);
  return fmt::format("{{\nlooplift_int looplift_met = 0, looplift_asks;\n{{\nLOOPLIFT_SITE();\n"
                     "looplift_asks = {};\nif (looplift_asks) {{\n{}"
                     "if (looplift_meet(&looplift_met, looplift_own, {}, looplift_bits_of_{})) {{\n"
                     "{}\n}}\n}}\n}}\n"
                     "if (!looplift_asks || looplift_part()) {{",
                     work ? fmt::format("LOOPLIFT_MUST_ASK({})", *work) : "1", shown, values.size(),
                     bits == Bits::Host    ? "host"
                     : bits == Bits::Order ? "order"
                                           : "side",
                     attempt);
}

std::string Meeting::after(const std::string &checks) {
  return fmt::format("}}\nlooplift_await_observer(looplift_met);\n{}}}\n"
                     "looplift_await_observer(looplift_met);\n}}",
                     checks);
}

} // namespace looplift::codegen
