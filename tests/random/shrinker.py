"""Drops statements from a failing program for as long as it fails: large ones first, and many at once."""

from collections.abc import Callable

from program import Node, Program


def shrink(program: Program, fails: Callable[[str], bool]) -> str:
    dropped: frozenset[Node] = frozenset()
    tried = {program.text(): True}

    def drop(nodes: list[Node]) -> None:
        nonlocal dropped
        text = program.text(dropped.union(nodes))
        if text not in tried:
            tried[text] = fails(text)
        if tried[text]:
            dropped = dropped.union(nodes)
        elif len(nodes) > 1:
            drop(nodes[len(nodes) // 2 :])
            drop(nodes[: len(nodes) // 2])

    for function in reversed(program.functions):
        level = function.body
        while level:
            drop([node for node in level if node.optional and not node.owner])
            level = [inner for node in level if node not in dropped for inner in node.body]
    return program.text(dropped)
