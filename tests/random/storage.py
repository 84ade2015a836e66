"""The ways in which programs keep arrays: how each is declared, made, passed, subscripted and freed."""

import math
from dataclasses import dataclass
from typing import ClassVar

from memory import HEAP, Memory


@dataclass(frozen=True)
class Axis:
    """An extent of the grid. The generator knows its value, and the translator may not."""

    text: str
    value: int
    counter: str


@dataclass(frozen=True)
class Layout:
    name: str
    element: str
    axes: tuple[Axis, ...]
    memory: Memory = HEAP
    # A function makes it, and returns it by value.
    is_returned: bool = False

    swappable = True
    # Whether a variable of the kind holds the cells, so that a copy of it has cells of its own.
    is_value = False
    # The type of what `host_cell` gives.
    host_element = ""
    # Each member of a struct stands for an array of its own.
    members: ClassVar[tuple[str, ...]] = ("",)

    def definition(self) -> str:
        return ""

    def declare(self, name: str) -> str:
        raise NotImplementedError

    def parameter(self, name: str) -> str:
        return self.declare(name)

    def allocate(self, name: str) -> str:
        return ""

    def release(self, name: str) -> str:
        return ""

    def cell(self, name: str, subscripts: list[str]) -> str:
        return name + "".join(f"[{subscript}]" for subscript in subscripts)

    def host_cell(self, name: str, subscripts: list[str]) -> str:
        """A place at or beside the cell, of a type that no nest uses."""
        raise NotImplementedError

    def value_of(self, name: str) -> str:
        """If `is_value`, the object that a parameter stands for."""
        return name

    def refer_to(self, value: str) -> str:
        return value

    def swap(self, name: str, other: str) -> str:
        return f"{{ {self.declare('old')} = {name}; {name} = {other}; {other} = old; }}"

    def copy(self, name: str, source: str) -> str:
        """One statement that copies every cell, if there is one."""
        return ""

    def cells(self) -> str:
        return " * ".join(axis.text for axis in self.axes)

    def offset(self, subscripts: list[str], padding: str = "") -> str:
        text = subscripts[0]
        for axis, subscript in zip(self.axes[1:], subscripts[1:]):
            text = f"{operand(text)} * {operand(axis.text + padding)} + {operand(subscript)}"
        return text


def operand(text: str) -> str:
    return text if text.isalnum() else f"({text})"


class Declared(Layout):
    """double a[7][5], static or on the stack."""

    swappable = False

    def declare(self, name: str) -> str:
        return f"{self.element} {name}" + "".join(f"[{axis.value}]" for axis in self.axes)

    def copy(self, name: str, source: str) -> str:
        return f"memcpy({name}, {source}, sizeof {name});"


class Boxed(Layout):
    """A struct that holds a declared array."""

    swappable = False
    is_value = True
    host_element = "unsigned short"

    def definition(self) -> str:
        cells = Declared("", self.element, self.axes).declare("cells")
        return f"typedef struct {{ unsigned short visits; {cells}; }} {self.name};"

    def declare(self, name: str) -> str:
        return f"{self.name} {name}[1]"

    def parameter(self, name: str) -> str:
        return f"{self.name} *{name}"

    def allocate(self, name: str) -> str:
        return f"{name}->visits = 0;"

    def cell(self, name: str, subscripts: list[str]) -> str:
        return super().cell(f"{name}->cells", subscripts)

    def host_cell(self, name: str, subscripts: list[str]) -> str:
        return f"{name}->visits"

    def value_of(self, name: str) -> str:
        return f"*{name}"

    def refer_to(self, value: str) -> str:
        return f"&{value}"

    def copy(self, name: str, source: str) -> str:
        return f"*{name} = *{source};"


class Block(Layout):
    """One allocation with computed subscripts. There is room to pass `a + 1` or `a + 2`."""

    def cell_type(self) -> str:
        return self.element

    def declare(self, name: str) -> str:
        return f"{self.cell_type()} *{name}"

    def allocate(self, name: str) -> str:
        return f"{name} = {self.memory.take(self.cell_type(), self.cells() + ' + 2')};"

    def release(self, name: str) -> str:
        return self.memory.give(name)

    def cell(self, name: str, subscripts: list[str]) -> str:
        return f"{name}[{self.offset(subscripts)}]"

    def copy(self, name: str, source: str) -> str:
        return f"memcpy({name}, {source}, {self.cells()} * sizeof *{name});"


class Flat(Block):
    """a[i * ny + j]."""

    def views(self) -> list["Flat"]:
        """The same cells as one long row, and with the extents in the opposite order."""
        whole = Axis(operand(self.cells()), math.prod(axis.value for axis in self.axes), "c")
        return [Flat(self.name, self.element, axes) for axes in [(whole,), self.axes[::-1]]]


class Shifted(Layout):
    """Padded rows in one block, whose base points past its start."""

    def declare(self, name: str) -> str:
        return f"{self.element} *{name}"

    def allocate(self, name: str) -> str:
        count = " * ".join(f"({axis.text} + 1)" for axis in self.axes)
        return f"{name} = {self.memory.take(self.element, count)} + 3;"

    def release(self, name: str) -> str:
        return self.memory.give(f"{name} - 3")

    def cell(self, name: str, subscripts: list[str]) -> str:
        return f"{name}[(long)({self.offset(subscripts, ' + 1')}) - 3]"


class Rows(Layout):
    """Tables of pointers to rows that are allocated one by one."""

    def declare(self, name: str) -> str:
        return f"{self.element} {'*' * len(self.axes)}{name}"

    def below(self, depth: int) -> str:
        return self.element + "*" * (len(self.axes) - depth - 1)

    def each(self, depth: int, statements: str) -> str:
        return f"for (int r{depth} = 0; r{depth} < {self.axes[depth].text}; r{depth}++) {{ {statements} }}"

    def allocate(self, name: str, depth: int = 0) -> str:
        text = f"{name} = {self.memory.take(self.below(depth), self.axes[depth].text)};"
        last = depth + 1 == len(self.axes)
        return text if last else f"{text} {self.each(depth, self.allocate(f'{name}[r{depth}]', depth + 1))}"

    def release(self, name: str, depth: int = 0) -> str:
        last = depth + 1 == len(self.axes)
        rows = "" if last else self.each(depth, self.release(f"{name}[r{depth}]", depth + 1))
        return rows + self.memory.give(name)


class TableOverBlock(Layout):
    """One table of pointers into one block. A last entry keeps the block, so the others may change."""

    def declare(self, name: str) -> str:
        return f"{self.element} **{name}"

    def allocate(self, name: str) -> str:
        rows = self.axes[0].text
        return (
            f"{name} = {self.memory.take(self.element + '*', rows + ' + 1')};\n"
            f"{name}[{rows}] = {self.memory.take(self.element, self.cells())};\n"
            f"for (int r = 0; r < {rows}; r++) {name}[r] = {name}[{rows}] + r * ({self.cells()} / {rows});"
        )

    def release(self, name: str) -> str:
        return self.memory.give(f"{name}[{self.axes[0].text}]") + self.memory.give(name)

    def cell(self, name: str, subscripts: list[str]) -> str:
        row = Flat(self.name, self.element, self.axes[1:])
        return row.cell(f"{name}[{subscripts[0]}]", subscripts[1:] or ["0"])


class Described(Layout):
    """A struct that holds the cells' address and a stride."""

    def definition(self) -> str:
        return f"typedef struct {{ int stride; {self.element} *cells; }} {self.name};"

    def declare(self, name: str) -> str:
        return f"{self.name} *{name}"

    def allocate(self, name: str) -> str:
        return (
            f"{name} = {self.memory.take(self.name, '1')};\n{name}->stride = {self.axes[-1].text} + 1;\n"
            f"{name}->cells = {self.memory.take(self.element, '2 * ' + self.cells())};"
        )

    def release(self, name: str) -> str:
        return self.memory.give(f"{name}->cells") + self.memory.give(name)

    def cell(self, name: str, subscripts: list[str]) -> str:
        row = f"{operand(self.offset(subscripts[:-1]))} * {name}->stride + " if subscripts[1:] else ""
        return f"{name}->cells[{row}{operand(subscripts[-1])}]"


class Overlaid(Layout):
    """Bytes behind a union of pointers. The host also takes them as wider numbers."""

    host_element = "unsigned short"

    def definition(self) -> str:
        return f"typedef struct {{ int tag; union {{ {self.element} *cells; unsigned short *wide; }}; }} {self.name};"

    def declare(self, name: str) -> str:
        return f"{self.name} {name}"

    def allocate(self, name: str) -> str:
        return f"{name}.tag = 1; {name}.cells = {self.memory.take(self.element, self.cells() + ' + 1')};"

    def release(self, name: str) -> str:
        return self.memory.give(f"{name}.cells")

    def cell(self, name: str, subscripts: list[str]) -> str:
        return f"{name}.cells[{self.offset(subscripts)}]"

    def host_cell(self, name: str, subscripts: list[str]) -> str:
        return f"{name}.wide[({self.offset(subscripts)}) / 2]"


class Records(Block):
    """An array of structs, with members of two types."""

    members: ClassVar[tuple[str, ...]] = (".x", ".tag", ".y[0]", ".y[1]")

    def definition(self) -> str:
        return f"typedef struct {{ {self.element} x; int tag; {self.element} y[2]; }} {self.name};"

    def cell_type(self) -> str:
        return self.name


class Visited(Records):
    """An array of structs with a member that only the host uses."""

    members = (".x", ".y", ".z")
    host_element = "unsigned short"

    def definition(self) -> str:
        return f"typedef struct {{ {self.element} x, y; unsigned short visits; {self.element} z; }} {self.name};"

    def host_cell(self, name: str, subscripts: list[str]) -> str:
        return self.cell(name, subscripts) + ".visits"


class Populations(Records):
    """An array of structs with members of one type, which is also a flat array of that type."""

    members = (".f[0]", ".f[1]", ".f[2]", ".f[3]", ".rho")

    def definition(self) -> str:
        return f"typedef struct {{ {self.element} f[4], rho; }} {self.name};"


class Pointers(Layout):
    """A table of pointers, each to one small struct."""

    members: ClassVar[tuple[str, ...]] = (".x", ".tag")

    def definition(self) -> str:
        return f"typedef struct {{ {self.element} x; int tag; }} {self.name};"

    def declare(self, name: str) -> str:
        return f"{self.name} **{name}"

    def each(self, statement: str) -> str:
        return f"for (int r = 0; r < {self.cells()}; r++) {statement}"

    def allocate(self, name: str) -> str:
        table = self.memory.take(self.name + "*", self.cells())
        return f"{name} = {table};\n" + self.each(f"{name}[r] = {self.memory.take(self.name, '1')};")

    def release(self, name: str) -> str:
        return self.each(self.memory.give(f"{name}[r]")) + "\n" + self.memory.give(name)

    def cell(self, name: str, subscripts: list[str]) -> str:
        return f"(*{name}[{self.offset(subscripts)}])"


@dataclass(frozen=True)
class Array:
    name: str
    layout: Layout
    member: str = ""

    @property
    def element(self) -> str:
        return "int" if self.member == ".tag" else self.layout.element

    @property
    def is_real(self) -> bool:
        return self.element in ("double", "float")

    @property
    def is_complex(self) -> bool:
        return self.element.endswith("_Complex")

    def cell(self, subscripts: list[str]) -> str:
        return self.layout.cell(self.name, subscripts) + self.member


class HostView(Array):
    """The places of an array that only the host uses."""

    @property
    def element(self) -> str:
        return self.layout.host_element

    def cell(self, subscripts: list[str]) -> str:
        return self.layout.host_cell(self.name, subscripts)


def host_views(name: str, layout: Layout) -> list[Array]:
    return [HostView(name, layout)] if layout.host_element else []


def arrays_in(name: str, layout: Layout) -> list[Array]:
    return [Array(name, layout, member) for member in layout.members]
