#include "codegen/syntax/Code.h"

#include "ir/Literal.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace looplift::codegen {
namespace {

using namespace ir::precedence;

Codes joined(Code first, const Codes &rest) {
  Codes all{std::move(first)};
  append(all, rest);
  return all;
}

Code binding(const Code &code, int precedence) {
  return code.precedence() >= precedence ? code : Code(Form::Parentheses, "", {code});
}

Code list(const char *separator, const Codes &items) { return {Form::List, separator, items}; }

Code control(const char *keyword, const Codes &clauses, const Codes &body, Code otherwise = {}) {
  return {Form::Control, keyword, {list("; ", clauses), block(body), std::move(otherwise)}};
}

} // namespace

Code::Code(Form form, std::string text, Codes parts, int precedence)
    : node(std::make_shared<const Node>(form, std::move(text), std::move(parts), precedence)) {}

std::weak_ordering Code::operator<=>(const Code &other) const {
  if (node == other.node || !node || !other.node)
    return static_cast<bool>(node) <=> static_cast<bool>(other.node);
  if (const auto order =
          std::tie(node->form, node->text) <=> std::tie(other.node->form, other.text());
      order != 0)
    return order;
  const auto matters = [](const Code &part) { return !part || part.form() != Form::Comment; };
  auto mine = parts() | std::views::filter(matters);
  auto theirs = other.parts() | std::views::filter(matters);
  return std::lexicographical_compare_three_way(mine.begin(), mine.end(), theirs.begin(),
                                                theirs.end());
}

void append(Codes &to, const Codes &more) { to.insert(to.end(), more.begin(), more.end()); }

Code runtime(std::string_view name) { return "ll::" + std::string(name); }

Code typeOf(ir::Type type) {
  const std::string name(ir::spell(type));
  return type == ir::Type::Pointer || type == ir::Type::Range ? runtime(name) : Code(name);
}

Code number(std::int64_t value) {
  return {Form::Word, std::to_string(value), {}, value < 0 ? Unary : Primary};
}

Code truth(bool value) { return value ? "true" : "false"; }

Code text(std::string_view bytes) { return ir::literal(bytes); }

Code call(Code callee, const Codes &arguments) {
  return {Form::Call, "", joined(std::move(callee), arguments)};
}

Code instance(Code name, const Codes &arguments) {
  return {Form::Instance, "", joined(std::move(name), arguments)};
}

Code member(const Code &object, Code name) {
  return {Form::Infix, ".", {binding(object, Primary), std::move(name)}};
}

Code method(const Code &object, Code name, const Codes &arguments) {
  return call(member(object, std::move(name)), arguments);
}

Code within(Code scope, Code name) {
  return {Form::Infix, "::", {std::move(scope), std::move(name)}};
}

Code subscript(const Code &array, Code index) {
  return {Form::Subscript, "", {binding(array, Primary), std::move(index)}};
}

Code braces(const Codes &items, Code type) {
  return {Form::Braces, "", joined(std::move(type), items)};
}

Code designated(std::string_view name, Code value) {
  return assignment("." + std::string(name), std::move(value));
}

Code cast(Code type, const Code &operand) {
  return {Form::Infix,
          "",
          {Code(Form::Parentheses, "", {std::move(type)}), binding(operand, Unary)},
          Unary};
}

Code prefix(ir::Op op, const Code &operand) {
  return {Form::Prefix, std::string(ir::operatorOf(op).symbol), {binding(operand, Primary)}, Unary};
}

Code infix(const Code &left, ir::Op op, const Code &right) {
  const ir::Operator how = ir::operatorOf(op);
  // Compilers warn of `a || b && c`.
  const auto side = [&](const Code &code, int precedence) {
    const bool mixes =
        op == ir::Op::Or && code.precedence() == ir::operatorOf(ir::Op::And).precedence;
    return binding(code, mixes ? Primary : precedence);
  };
  return {Form::Infix,
          " " + std::string(how.symbol) + " ",
          {side(left, how.left), side(right, how.right)},
          how.precedence};
}

Code allOf(const Codes &conditions) {
  Code all;
  for (const Code &condition : conditions)
    all = all ? infix(all, ir::Op::And, condition) : condition;
  return all;
}

Code conditional(const Code &condition, const Code &then, Code otherwise) {
  return {
      Form::Conditional,
      "",
      {binding(condition, Conditional + 1), binding(then, Conditional + 1), std::move(otherwise)},
      Conditional};
}

Code lambda(const Codes &parameters, Code type, const Codes &body) {
  return {Form::Lambda, "", {list(", ", parameters), std::move(type), block(body)}};
}

Code qualified(std::string_view words, Code rest) {
  return {Form::Prefix, std::string(words) + " ", {std::move(rest)}};
}

Code constant(Code type) { return qualified("const", std::move(type)); }

Code reference(Code name) { return {Form::Prefix, "&", {std::move(name)}, Unary}; }

Code typed(Code type, Code declarator) {
  return {Form::Infix, " ", {std::move(type), std::move(declarator)}};
}

Code assignment(Code left, Code right, std::string_view symbol) {
  return {Form::Infix, " " + std::string(symbol) + " ", {std::move(left), std::move(right)}, 0};
}

Code statement(Code expression) { return {Form::Simple, "", {std::move(expression)}}; }

Code declaration(Code type, Code name, Code value) {
  Code declared = typed(std::move(type), std::move(name));
  return statement(value ? assignment(std::move(declared), std::move(value)) : std::move(declared));
}

Code returning(Code value) {
  return statement(value ? qualified("return", std::move(value)) : "return");
}

Code comment(std::string line) { return {Form::Comment, std::move(line), {}}; }

Code line(std::string text) { return {Form::Line, std::move(text), {}}; }

Code block(const Codes &statements) { return {Form::Block, "", statements}; }

Code ifThen(Code condition, const Codes &then, const Codes &otherwise) {
  return control("if", {std::move(condition)}, then, otherwise.empty() ? Code() : block(otherwise));
}

Code ifWith(Code declared, Code condition, const Codes &then) {
  return control("if", {std::move(declared), std::move(condition)}, then);
}

Code forLoop(Code start, Code condition, Code step, const Codes &body) {
  return control("for", {std::move(start), std::move(condition), std::move(step)}, body);
}

Code whileLoop(Code condition, const Codes &body) {
  return control("while", {std::move(condition)}, body);
}

Codes dispatch(Code value, const std::vector<Codes> &bodies) {
  if (bodies.size() == 1)
    return bodies[0];
  Codes cases;
  for (const Codes &body : bodies)
    cases.emplace_back(Form::Case, "", joined(number(std::ssize(cases)), body));
  return {control("switch", {std::move(value)}, cases)};
}

namespace {

/// Labels belong to a whole function, and its statements come from parts that know only their own.
class LabelNumbers {
public:
  Code applyTo(const Code &code) {
    if (!code || code.form() == Form::Word)
      return code;
    if (code.form() != Form::Goto && code.form() != Form::Label) {
      Codes parts;
      for (const Code &part : code.parts())
        parts.push_back(applyTo(part));
      return {code.form(), code.text(), std::move(parts), code.precedence()};
    }
    const auto [entry, isNew] = awaited.try_emplace(code.text(), count + 1);
    count += isNew;
    Code numbered(code.form(), "done" + std::to_string(entry->second), {});
    if (code.form() == Form::Label)
      awaited.erase(entry);
    return numbered;
  }

private:
  std::map<std::string, int> awaited;
  int count = 0;
};

Code functionBody(const Codes &statements) { return LabelNumbers().applyTo(block(statements)); }

} // namespace

Code function(Code type, Code name, const Codes &parameters, const Codes &body) {
  return {Form::Function,
          "",
          {typed(std::move(type), call(std::move(name), parameters)), functionBody(body)}};
}

Code kernel(const Codes &launchBounds, Code name, const Codes &parameters, const Codes &body) {
  return {Form::Kernel,
          "",
          {list(", ", launchBounds), call(std::move(name), parameters), functionBody(body)}};
}

Code structure(Code name, const Codes &members) {
  return {Form::Struct, "", {std::move(name), block(members)}};
}

Code withTypeParameter(Code name, Code definition) {
  return {Form::Template, "", {std::move(name), std::move(definition)}};
}

} // namespace looplift::codegen
