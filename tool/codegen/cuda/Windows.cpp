#include "codegen/cuda/Windows.h"

#include "ir/site/Guesses.h"

namespace looplift::codegen {

using namespace ir;

RuntimeStatement addWindows(KernelFrame &frame, const Body &code, const char *end) {
  std::map<Array, Code> windows;
  for (const Array &array : windowsOf(code)) {
    const Code rank = number(std::ssize(array.tables) + 1);
    frame.addParameter(seldomGuesses(frame.setting.site)
                           ? instance(runtime("WideWindow"), {"Index", rank})
                           : instance(runtime("Window"), {rank}),
                       windows[array] = frame.spell.names.fresh(array.name() + "_window"),
                       method(frame.setting.host.arrays.at(array), instance("window", {rank})));
  }
  return [windows, end](Spelling &spell, const Stmt &test) {
    const auto stretch = [&](const Polynomial &first, const Polynomial &last) {
      return Codes{spell.widened(first), number((last - first).coefficient({}) + 1)};
    };
    Codes arguments = stretch(byteOf(test.target), byteOf(test.limit));
    if (const std::size_t rows = bufferOf(test.target).rows; rows > 0) {
      Codes box;
      for (std::size_t row = 0; row < rows; ++row)
        box.push_back(
            braces(stretch(subscriptsOf(test.target)[row], subscriptsOf(test.limit)[row])));
      box.push_back(braces(arguments));
      arguments = {braces(box)};
    }
    return ifThen(prefix(Op::Not, method(windows.at(arrayOf(test.target)), "holds", arguments)),
                  {{Form::Goto, end, {}}});
  };
}

} // namespace looplift::codegen
