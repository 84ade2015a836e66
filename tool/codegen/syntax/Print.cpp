#include "codegen/syntax/Print.h"

#include <clang/Format/Format.h>
#include <llvm/ADT/StringExtras.h>

#include <span>

namespace looplift::codegen {
namespace {

constexpr unsigned Columns = 100;

/// Whether a body can do without its braces.
bool isBare(const Code &body) {
  if (body.parts().size() != 1 || body.parts()[0].form() != Form::Simple)
    return false;
  const Code &only = body.parts()[0].parts()[0];
  const Code &head = only.form() == Form::Infix && only.text() == " = " ? only.parts()[0] : only;
  return head.form() != Form::Infix || head.text() != " ";
}

bool isIf(const Code &code) { return code.form() == Form::Control && code.text() == "if"; }

class Printer {
public:
  std::string text;

  void expression(const Code &code) {
    if (!code)
      return;
    const std::span parts(code.parts());
    switch (code.form()) {
    case Form::Parentheses:
      enclosed("(", parts, ")");
      break;
    case Form::Call:
      expression(parts[0]);
      enclosed("(", parts.subspan(1), ")");
      break;
    case Form::Instance:
      expression(parts[0]);
      enclosed("<", parts.subspan(1), ">");
      break;
    case Form::Braces:
      expression(parts[0]);
      enclosed("{", parts.subspan(1), "}");
      break;
    case Form::Subscript:
      expression(parts[0]);
      enclosed("[", parts.subspan(1), "]");
      break;
    case Form::Prefix:
      text += code.text();
      expression(parts[0]);
      break;
    case Form::Infix:
    case Form::List:
      separated(parts, code.text());
      break;
    case Form::Conditional:
      separated(parts.first(2), " ? ");
      text += " : ";
      expression(parts[2]);
      break;
    case Form::Lambda:
      lambda(parts[0], parts[1], parts[2]);
      break;
    default:
      text += code.text();
    }
  }

  void statement(const Code &code) {
    const bool isBlank = code.form() == Form::Line && code.text().empty();
    text.append(isBlank ? 0 : 2 * (depth - (code.form() == Form::Case ? 1 : 0)), ' ');
    unindented(code);
    text += '\n';
  }

private:
  void separated(std::span<const Code> parts, std::string_view separator) {
    for (const Code &part : parts) {
      text += &part == parts.data() ? "" : (part ? separator : separator.substr(0, 1));
      expression(part);
    }
  }

  void enclosed(const char *open, std::span<const Code> parts, const char *close) {
    text += open;
    separated(parts, ", ");
    text += close;
  }

  void lambda(const Code &parameters, const Code &type, const Code &body) {
    text += "[&]";
    if (!parameters.parts().empty())
      enclosed("(", {&parameters, 1}, ")");
    text += type ? " -> " : "";
    expression(type);
    text += ' ';
    braced(body.parts());
  }

  void indented(std::span<const Code> statements) {
    ++depth;
    for (const Code &inner : statements)
      statement(inner);
    --depth;
  }

  void braced(std::span<const Code> statements) {
    text += "{\n";
    indented(statements);
    text.append(2 * depth, ' ') += '}';
  }

  void control(const Code &code, bool followsElse) {
    const Code &body = code.parts()[1];
    const Code &otherwise = code.parts()[2];
    text += code.text();
    enclosed(" (", {code.parts().data(), 1}, ")");
    if (isBare(body) && !otherwise && !followsElse) {
      // Only a way out stands on the line of its condition.
      const Code &only = body.parts()[0].parts()[0];
      const bool isExit = only.form() == Form::Word || only.form() == Form::Prefix;
      text += isExit && isIf(code) ? " " : "\n" + std::string(2 * (depth + 1), ' ');
      unindented(body.parts()[0]);
      return;
    }
    text += ' ';
    braced(body.parts());
    if (!otherwise)
      return;
    text += " else ";
    if (otherwise.parts().size() == 1 && isIf(otherwise.parts()[0]))
      control(otherwise.parts()[0], true);
    else
      braced(otherwise.parts());
  }

  void unindented(const Code &code) {
    const std::span parts(code.parts());
    switch (code.form()) {
    case Form::Goto:
      text += "goto " + code.text() + ";";
      break;
    case Form::Label:
      text += code.text() + ":;";
      break;
    case Form::Comment:
      text += "// " + code.text();
      break;
    case Form::Simple:
      expression(parts[0]);
      text += ';';
      break;
    case Form::Block:
      braced(parts);
      break;
    case Form::Control:
      control(code, false);
      break;
    case Form::Case:
      enclosed("case ", parts.first(1), ":\n");
      for (const Code &inner : parts.subspan(1))
        statement(inner);
      text.append(2 * depth, ' ') += "break;";
      break;
    case Form::Kernel:
      enclosed("__global__ void __launch_bounds__(", parts.first(1), ") ");
      enclosed("", parts.subspan(1, 1), " ");
      braced(parts[2].parts());
      break;
    case Form::Function:
      enclosed("", parts.first(1), " ");
      braced(parts[1].parts());
      break;
    case Form::Struct:
      enclosed("struct ", parts.first(1), " ");
      braced(parts[1].parts());
      text += ';';
      break;
    case Form::Template:
      enclosed("template <class ", parts.first(1), ">\n");
      unindented(parts[1]);
      break;
    default:
      expression(code);
    }
  }

  std::size_t depth = 0;
};

std::string withShortLines(const std::string &text) {
  std::vector<clang::tooling::Range> longLines;
  for (const llvm::StringRef line : llvm::split(text, '\n'))
    if (line.size() > Columns)
      longLines.emplace_back(line.data() - text.data(), line.size());
  if (longLines.empty())
    return text;
  clang::format::FormatStyle style = clang::format::getLLVMStyle();
  style.ColumnLimit = Columns;
  style.BreakStringLiterals = false;
  return llvm::cantFail(
      clang::tooling::applyAllReplacements(text, reformat(style, text, longLines)));
}

} // namespace

std::string printExpression(const Code &expression) {
  Printer printer;
  printer.expression(expression);
  return std::move(printer.text);
}

std::string print(const Codes &statements) {
  Printer printer;
  for (const Code &statement : statements)
    printer.statement(statement);
  return withShortLines(printer.text);
}

} // namespace looplift::codegen
