"""A generated program as a tree of text, which stays valid when optional statements are dropped.

Definitions and parameters that nothing mentions are left out of the text, so they shrink for free.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

NEST_MARK = " // nest"


@dataclass(eq=False)
class Node:
    """A statement: `head`, the statements within it, and `tail`."""

    head: str
    body: list["Node"] = field(default_factory=list)
    tail: str = ""
    optional: bool = True
    # If it is dropped, the statements within it stay.
    is_wrapper: bool = False
    # It is only written if a statement that has no owner mentions this name.
    owner: str = ""
    # For a call, the argument of each parameter. They take the place of ARGUMENTS in the head.
    callee: "Function | None" = None
    arguments: dict[str, str] = field(default_factory=dict)


@dataclass(eq=False)
class Function:
    name: str
    prefix: str
    parameters: dict[str, str]
    body: list[Node]
    file: str
    # If there are any, the body is that of a method, and the function calls it on a new object.
    members: list[Node] = field(default_factory=list)
    # If there are any, the body is a function-try-block.
    handler: list[Node] = field(default_factory=list)


@dataclass(frozen=True)
class Definition:
    """What stands at file scope."""

    text: str
    # What other files see of it. With none, they all include the text.
    declaration: str = ""
    is_cxx: bool = False


def variable(declaration: str, value: str = "", is_cxx: bool = False) -> Definition:
    return Definition(f"{declaration} = {value};" if value else f"{declaration};", declaration, is_cxx)


def routine(head: str, body: str) -> Definition:
    return Definition(f"{head} {{\n  {body}\n}}", head)


def block(head: str, body: list[Node]) -> Node:
    return Node(head + " {", body, "}")


def needed(text: str, owner: str = "") -> Node:
    return Node(text, optional=False, owner=owner)


def call(callee: Function, arguments: dict[str, str], form: str = "CALLEE(ARGUMENTS);") -> Node:
    return Node(form.replace("CALLEE", callee.name), callee=callee, arguments=arguments)


def marked(statements: list[Node]) -> Node:
    """The statements as one. If they are one loop, it counts as a nest."""
    if len(statements) != 1 or not statements[0].tail:
        return block("", statements)
    statements[0].head += NEST_MARK
    statements[0].tail += NEST_MARK
    return statements[0]


def count_marked(statements: list[Node]) -> int:
    return sum(each.head.endswith(NEST_MARK) + count_marked(each.body) for each in statements)


def words(text: str) -> set[str]:
    return set(re.findall(r"(?:std::)?[A-Za-z_]\w*", text))


@dataclass
class Program:
    # Each may mention those before it.
    definitions: dict[str, Definition]
    # Each may call those before it, and the last is `main`.
    functions: list[Function]

    def parts(self, dropped: frozenset[Node] = frozenset()) -> dict[str, Definition]:
        """The definitions and functions that `main` needs, in order."""
        writer = Writer(dropped)
        parts = self.definitions | {function.name: writer.define(function) for function in self.functions}
        wanted = {"main"}
        for name, part in reversed(parts.items()):
            if name in wanted:
                wanted |= words(part.text)
        return {name: part for name, part in parts.items() if name in wanted}


class Writer:
    def __init__(self, dropped: frozenset[Node]) -> None:
        self.dropped = dropped
        # The names that each function so far mentions, itself or through its calls.
        self.mentions: dict[str, set[str]] = {}

    def define(self, function: Function) -> Definition:
        used = words(self.text(function.body, set()))
        used = used.union(*(self.mentions.get(name, set()) for name in used))
        members, body, handler = (self.text(part, used) for part in (function.members, function.body, function.handler))
        used |= words(body)
        self.mentions[function.name] = used
        names = [name for name in function.parameters if name in used]
        parameters = ", ".join(function.parameters[name] for name in names) or "void"
        head = f"{function.prefix} {function.name}({parameters})"
        if members:
            model = f"{function.name}_model"
            method = f"struct {model} {{\n{members}  void run({parameters}) {{\n{body}  }}\n}};"
            return Definition(f"\n{method}\n{head} {{ {model}().run({', '.join(names)}); }}", head)
        if handler:
            return Definition(f"\n{head} try {{\n{body}}} catch (...) {{\n{handler}}}", head)
        return Definition(f"\n{head} {{\n{body}}}", head)

    def text(self, nodes: list[Node], owners: set[str]) -> str:
        return "".join(line + "\n" for line in self.lines(nodes, owners))

    def lines(self, nodes: list[Node], owners: set[str]) -> Iterator[str]:
        for node in nodes:
            if node in self.dropped:
                yield from self.lines(node.body * node.is_wrapper, owners)
            elif not node.owner or node.owner in owners:
                for line in [*self.head(node).splitlines(), *self.lines(node.body, owners), *node.tail.splitlines()]:
                    yield "  " + line

    def head(self, node: Node) -> str:
        if not node.callee:
            return node.head
        used = self.mentions[node.callee.name]
        arguments = ", ".join(text for name, text in node.arguments.items() if name in used)
        return node.head.replace("ARGUMENTS" if arguments else ", ARGUMENTS", arguments).replace("ARGUMENTS", "")


def nest_lines(text: str) -> list[range]:
    """The lines of each nest: from one mark to the next."""
    marks = [number for number, line in enumerate(text.splitlines(), 1) if line.endswith(NEST_MARK)]
    return [range(first, last + 1) for first, last in zip(marks[::2], marks[1::2])]
