"""Drops statements from a failing program for as long as it fails: large ones first, and many at once."""

from collections.abc import Callable

from program import Node
from project import Project, Sources


def shrink(project: Project, fails: Callable[[Sources], bool]) -> Sources:
    dropped: frozenset[Node] = frozenset()
    tried = {project.sources().listing(): True}

    def drop(nodes: list[Node]) -> None:
        nonlocal dropped
        sources = project.sources(dropped.union(nodes))
        text = sources.listing()
        if text not in tried:
            tried[text] = fails(sources)
        if tried[text]:
            dropped = dropped.union(nodes)
        elif len(nodes) > 1:
            drop(nodes[len(nodes) // 2 :])
            drop(nodes[: len(nodes) // 2])

    for function in reversed(project.program.functions):
        level = function.body
        while level:
            drop([node for node in level if node.optional and not node.owner])
            level = [inner for node in level if node.is_wrapper or node not in dropped for inner in node.body]
    return project.sources(dropped)
