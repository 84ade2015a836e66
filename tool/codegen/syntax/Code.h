// Generated C++ as a tree. Kernels and launch code are built as such, compared as such, and only
// then printed.
//   statement(method("u", "reads", {"box"}))      u.reads(box);
#pragma once

#include "ir/Print.h"

#include <memory>
#include <vector>

namespace looplift::codegen {

class Code;
using Codes = std::vector<Code>;

enum class Form : std::uint8_t {
  // Expressions, types and declarators. The parts follow each name.
  Word,        ///< `text` alone.
  Parentheses, ///< (inner)
  Call,        ///< (callee, arguments...)
  Instance,    ///< (template, arguments...)
  Braces,      ///< (type or nothing, items...)
  Subscript,   ///< (array, index)
  Prefix,      ///< `text` and (operand)
  Infix,       ///< (left, right), with `text` between them
  Conditional, ///< (condition, then, else)
  Lambda,      ///< (parameters, type or nothing, body)
  // Statements and definitions.
  Comment,
  Line,     ///< `text` on a line of its own, such as a directive.
  Goto,     ///< To the next Label with the same `text`.
  Label,    ///< function() and kernel() give each of theirs a name of its own.
  Simple,   ///< (expression)
  Block,    ///< (statements...)
  Control,  ///< `text` is `if`, `for`, `while` or `switch`: (clauses, body, else or nothing)
  Case,     ///< (value, statements...)
  Function, ///< (head, body)
  Kernel,   ///< (launch bounds, name and parameters, body)
  Struct,   ///< (name, body)
  Template, ///< (parameter, definition)
  List,     ///< (items...), separated by `text`.
};

/// Immutable and cheap to copy. Null when default-constructed.
class Code {
public:
  Code() = default;
  Code(std::string word) : Code(Form::Word, std::move(word), {}) {}
  Code(const char *word) : Code(std::string(word)) {}
  Code(Form form, std::string text, Codes parts, int precedence = ir::precedence::Primary);

  explicit operator bool() const { return node != nullptr; }
  [[nodiscard]] Form form() const { return node->form; }
  [[nodiscard]] const std::string &text() const { return node->text; }
  [[nodiscard]] const Codes &parts() const { return node->parts; }
  [[nodiscard]] int precedence() const { return node->precedence; }

  /// Comments make no difference.
  std::weak_ordering operator<=>(const Code &other) const;
  bool operator==(const Code &other) const { return std::is_eq(*this <=> other); }

private:
  struct Node {
    Form form;
    std::string text;
    Codes parts;
    int precedence;
  };

  std::shared_ptr<const Node> node;
};

void append(Codes &to, const Codes &more);

/// A name of the runtime, qualified.
Code runtime(std::string_view name);
Code typeOf(ir::Type type);
Code number(std::int64_t value);
Code truth(bool value);
/// A string literal with those bytes.
Code text(std::string_view bytes);

Code call(Code callee, const Codes &arguments = {});
Code instance(Code name, const Codes &arguments);
Code member(const Code &object, Code name);
Code method(const Code &object, Code name, const Codes &arguments = {});
/// `scope::name`
Code within(Code scope, Code name);
Code subscript(const Code &array, Code index);
Code braces(const Codes &items, Code type = {});
/// `.name = value`, in braces.
Code designated(std::string_view name, Code value);
Code cast(Code type, const Code &operand);
Code prefix(ir::Op op, const Code &operand);
Code infix(const Code &left, ir::Op op, const Code &right);
Code allOf(const Codes &conditions);
Code conditional(const Code &condition, const Code &then, Code otherwise);
/// It captures everything by reference.
Code lambda(const Codes &parameters, Code type, const Codes &body);

/// Words in front of a type or a definition: `static`, `const`.
Code qualified(std::string_view words, Code rest);
Code constant(Code type);
Code reference(Code name);
/// `type name`, as a parameter or a member.
Code typed(Code type, Code declarator);
/// `left = right`, or with another such operator.
Code assignment(Code left, Code right, std::string_view symbol = "=");

Code statement(Code expression);
/// `type name = value;`
Code declaration(Code type, Code name, Code value = {});
Code returning(Code value = {});
Code comment(std::string line);
Code line(std::string text);
Code block(const Codes &statements);
Code ifThen(Code condition, const Codes &then, const Codes &otherwise = {});
/// With a declaration in front of the condition.
Code ifWith(Code declared, Code condition, const Codes &then);
Code forLoop(Code start, Code condition, Code step, const Codes &body);
Code whileLoop(Code condition, const Codes &body);
/// With a case for each body, from 0 on. One body stands alone.
Codes dispatch(Code value, const std::vector<Codes> &bodies);

Code function(Code type, Code name, const Codes &parameters, const Codes &body);
Code kernel(const Codes &launchBounds, Code name, const Codes &parameters, const Codes &body);
Code structure(Code name, const Codes &members);
Code withTypeParameter(Code name, Code definition);

} // namespace looplift::codegen
