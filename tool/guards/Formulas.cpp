#include "guards/Formulas.h"

#include <llvm/ADT/STLExtras.h>

#include <array>

namespace looplift::guards {
namespace {

using llvm::StringRef;

/// looplift_most_arguments
constexpr unsigned mostArguments = 32;

struct Function {
  llvm::StringLiteral name;
  unsigned arguments;
};

/// Each is looplift_NAME in looplift/host/formulas.h.
constexpr std::array functions{Function{"abs", 1},  Function{"min", 2},    Function{"max", 2},
                               Function{"word", 2}, Function{"letter", 1}, Function{"product", 2}};

/// Each is looplift_shape_NAME in looplift/host/shapes.h.
constexpr std::array shapes{
    Function{"rows", 3},         Function{"netcdf-index", 2},   Function{"netcdf-slab", 4},
    Function{"netcdf-cell", 3},  Function{"pnetcdf-index", 2},  Function{"pnetcdf-slab", 4},
    Function{"hdf5-dataset", 4}, Function{"hdf5-attribute", 2}, Function{"hdf5-index", 1},
};

/// Its operators are C's, so their precedence is left to the compiler.
class Translator {
public:
  explicit Translator(Scanner &text) : text(text) {}

  Range range(Mode mode) {
    if (mode >= Mode::KeepReading)
      text.fail("a product of arguments");
    const std::string start = expression();
    if (order.empty())
      text.fail("an argument such as $1");
    first = order.empty() ? 0 : order.front();
    formula.isIndirect = start != valueOf(first);
    isInSize = true;
    text.expect(",");
    const Function *shape = acceptOneOf(shapes);
    std::string name = shape ? shape->name.str() : "bytes";
    std::ranges::replace(name, '-', '_');
    formula.call =
        fmt::format("looplift_shape_{}(cause, {}, {}, {})", name, mode == Mode::Read ? 0 : 1, start,
                    shape ? argumentsOf(*shape) : expression());
    formula.arguments.insert(order.begin(), order.end());
    return {.mode = mode, .start = first, .extent = Range::Extent::Formula, .formula = formula};
  }

private:
  static std::string valueOf(unsigned argument) { return fmt::format("value[{}]", argument); }

  const Function *acceptOneOf(llvm::ArrayRef<Function> table) {
    const Function *found = std::ranges::find(table, text.peekName(), &Function::name);
    return found != table.end() && text.accept(found->name) ? found : nullptr;
  }

  std::string argumentsOf(const Function &function) {
    text.expect("(");
    std::vector<std::string> values;
    while (values.size() < function.arguments) {
      if (!values.empty())
        text.expect(",");
      values.push_back(expression());
    }
    text.expect(")");
    return llvm::join(values, ", ");
  }

  std::string expression() {
    std::string code = operand();
    for (const char *sign : {"+", "-", "*", "/", "==", "!=", "<=", ">=", "<", ">", "&&", "||"})
      if (text.accept(sign))
        return fmt::format("{} {} {}", code, sign, expression());
    if (!text.accept("?"))
      return code;
    code += " ? " + expression();
    text.expect(":");
    return code + " : " + expression();
  }

  unsigned argument() {
    const unsigned number = text.argument();
    if (number == 0 || number >= mostArguments)
      text.fail(fmt::format("an argument from $1 to ${}", mostArguments - 1));
    order.push_back(number);
    return number;
  }

  std::string operand() {
    for (const char *sign : {"-", "!"})
      if (text.accept(sign))
        return fmt::format("({}{})", sign, operand());
    if (text.accept("(")) {
      const std::string inner = expression();
      text.expect(")");
      return '(' + inner + ')';
    }
    if (text.accept("*")) {
      const unsigned pointer = argument();
      formula.sized.insert(pointer);
      return fmt::format("looplift_integer({}, element[{}])", valueOf(pointer), pointer);
    }
    if (const Function *function = acceptOneOf(functions))
      return fmt::format("looplift_{}({})", function->name.str(), argumentsOf(*function));
    if (isInSize && !formula.isIndirect && text.accept("element")) {
      formula.sized.insert(first);
      return fmt::format("element[{}]", first);
    }
    return text.rest.starts_with("$") ? valueOf(argument()) : constant();
  }

  std::string constant() {
    StringRef &rest = text.rest;
    if (rest.size() >= 3 && rest[0] == '\'' && llvm::isAlnum(rest[1]) && rest[2] == '\'')
      return std::exchange(rest, rest.drop_front(3)).take_front(3).str();
    std::int64_t number = 0;
    if (rest.consumeInteger(10, number))
      text.fail("a size such as '$2 * 8'");
    return fmt::format("{}L", number);
  }

  Scanner &text;
  Formula formula;
  std::vector<unsigned> order; ///< The arguments, as they are met.
  unsigned first = 0;
  bool isInSize = false;
};

} // namespace

Range readFormula(Scanner &text, Mode mode) { return Translator(text).range(mode); }

std::string identifierFor(std::string_view function) {
  std::string name;
  for (const char c : function)
    name += llvm::isAlnum(c) || c == '_' ? std::string(1, c) : '_' + llvm::toHex(StringRef(&c, 1));
  return name;
}

std::string defineFormulas(std::string_view function, const std::vector<const Range *> &ranges) {
  std::string text = fmt::format("LOOPLIFT_DESCRIBE({}) {{\n", identifierFor(function));
  for (const Range *range : ranges)
    text += fmt::format("  {};\n", range->formula.call);
  return text + "}\n";
}

} // namespace looplift::guards
