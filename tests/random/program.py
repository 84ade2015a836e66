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
    # It is only written if a statement that has no owner mentions this name.
    owner: str = ""
    # For a call, the argument of each parameter.
    callee: "Function | None" = None
    arguments: dict[str, str] = field(default_factory=dict)


@dataclass(eq=False)
class Function:
    name: str
    prefix: str
    parameters: dict[str, str]
    body: list[Node]


def block(head: str, body: list[Node]) -> Node:
    return Node(head + " {", body, "}")


def needed(text: str) -> Node:
    return Node(text, optional=False)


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
    return set(re.findall(r"[A-Za-z_]\w*", text))


@dataclass
class Program:
    suffix: str
    arithmetic: str
    prelude: str
    # What stands at file scope, by name. Each may mention those before it.
    definitions: dict[str, str]
    # Each may call those before it, and the last is `main`.
    functions: list[Function]

    def text(self, dropped: frozenset[Node] = frozenset()) -> str:
        writer = Writer(dropped)
        parts = {**self.definitions, **{function.name: writer.define(function) for function in self.functions}}
        wanted = {"main"}
        kept: list[str] = []
        for name, part in reversed(parts.items()):
            if name in wanted:
                wanted |= words(part)
                kept.append(part)
        return "\n".join([self.prelude, *reversed(kept)]) + "\n"


class Writer:
    def __init__(self, dropped: frozenset[Node]) -> None:
        self.dropped = dropped
        # The names that each function so far mentions, itself or through its calls.
        self.mentions: dict[str, set[str]] = {}

    def define(self, function: Function) -> str:
        used = words("\n".join(self.lines(function.body, set())))
        used = used.union(*(self.mentions.get(name, set()) for name in used))
        body = list(self.lines(function.body, used))
        used |= words("\n".join(body))
        self.mentions[function.name] = used
        parameters = ", ".join(text for name, text in function.parameters.items() if name in used)
        return "\n".join([f"\n{function.prefix} {function.name}({parameters or 'void'}) {{", *body, "}"])

    def lines(self, nodes: list[Node], owners: set[str]) -> Iterator[str]:
        for node in nodes:
            if node in self.dropped or (node.owner and node.owner not in owners):
                continue
            for line in [*self.head(node).splitlines(), *self.lines(node.body, owners), *node.tail.splitlines()]:
                yield "  " + line

    def head(self, node: Node) -> str:
        if not node.callee:
            return node.head
        used = self.mentions[node.callee.name]
        return f"{node.callee.name}({', '.join(text for name, text in node.arguments.items() if name in used)});"


def nest_lines(text: str) -> list[range]:
    """The lines of each nest: from one mark to the next."""
    marks = [number for number, line in enumerate(text.splitlines(), 1) if line.endswith(NEST_MARK)]
    return [range(first, last + 1) for first, last in zip(marks[::2], marks[1::2])]
