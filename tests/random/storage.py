"""The ways in which programs keep arrays: how each is declared, made, passed, subscripted and freed."""

import math
from dataclasses import dataclass
from typing import ClassVar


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

    swappable = True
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


def calloc(element: str, count: str) -> str:
    return f"({element} *)calloc({count}, sizeof({element}))"


class Declared(Layout):
    """double a[7][5], static or on the stack."""

    swappable = False

    def declare(self, name: str) -> str:
        return f"{self.element} {name}" + "".join(f"[{axis.value}]" for axis in self.axes)

    def copy(self, name: str, source: str) -> str:
        return f"memcpy({name}, {source}, sizeof {name});"


class Block(Layout):
    """One allocation with computed subscripts. There is room to pass `a + 1` or `a + 2`."""

    def cell_type(self) -> str:
        return self.element

    def declare(self, name: str) -> str:
        return f"{self.cell_type()} *{name}"

    def allocate(self, name: str) -> str:
        return f"{name} = {calloc(self.cell_type(), self.cells() + ' + 2')};"

    def release(self, name: str) -> str:
        return f"free({name});"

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
        return f"{name} = {calloc(self.element, count)} + 3;"

    def release(self, name: str) -> str:
        return f"free({name} - 3);"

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
        text = f"{name} = {calloc(self.below(depth), self.axes[depth].text)};"
        last = depth + 1 == len(self.axes)
        return text if last else f"{text} {self.each(depth, self.allocate(f'{name}[r{depth}]', depth + 1))}"

    def release(self, name: str, depth: int = 0) -> str:
        last = depth + 1 == len(self.axes)
        return ("" if last else self.each(depth, self.release(f"{name}[r{depth}]", depth + 1))) + f"free({name});"


class TableOverBlock(Layout):
    """One table of pointers into one block. A last entry keeps the block, so the others may change."""

    def declare(self, name: str) -> str:
        return f"{self.element} **{name}"

    def allocate(self, name: str) -> str:
        rows = self.axes[0].text
        return (
            f"{name} = {calloc(self.element + '*', rows + ' + 1')};\n"
            f"{name}[{rows}] = {calloc(self.element, self.cells())};\n"
            f"for (int r = 0; r < {rows}; r++) {name}[r] = {name}[{rows}] + r * ({self.cells()} / {rows});"
        )

    def release(self, name: str) -> str:
        return f"free({name}[{self.axes[0].text}]); free({name});"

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
            f"{name} = {calloc(self.name, '1')};\n{name}->stride = {self.axes[-1].text} + 1;\n"
            f"{name}->cells = {calloc(self.element, '2 * ' + self.cells())};"
        )

    def release(self, name: str) -> str:
        return f"free({name}->cells); free({name});"

    def cell(self, name: str, subscripts: list[str]) -> str:
        row = f"{operand(self.offset(subscripts[:-1]))} * {name}->stride + " if subscripts[1:] else ""
        return f"{name}->cells[{row}{operand(subscripts[-1])}]"


class Records(Block):
    """An array of structs, with members of two types."""

    members: ClassVar[tuple[str, ...]] = (".x", ".tag", ".y[0]", ".y[1]")

    def definition(self) -> str:
        return f"typedef struct {{ {self.element} x; int tag; {self.element} y[2]; }} {self.name};"

    def cell_type(self) -> str:
        return self.name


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
        table = calloc(self.name + "*", self.cells())
        return f"{name} = {table};\n" + self.each(f"{name}[r] = {calloc(self.name, '1')};")

    def release(self, name: str) -> str:
        return self.each(f"free({name}[r]);") + f"\nfree({name});"

    def cell(self, name: str, subscripts: list[str]) -> str:
        return f"(*{name}[{self.offset(subscripts)}])"


class Vectors(Layout):
    """Nested std::vector."""

    def type(self, depth: int = 0) -> str:
        return self.element if depth == len(self.axes) else f"std::vector<{self.type(depth + 1)}>"

    def value(self, depth: int = 0) -> str:
        return (
            "0" if depth == len(self.axes) else f"{self.type(depth)}({self.axes[depth].text}, {self.value(depth + 1)})"
        )

    def declare(self, name: str) -> str:
        return f"{self.type()} {name}"

    def parameter(self, name: str) -> str:
        return f"{self.type()} &{name}"

    def allocate(self, name: str) -> str:
        return f"{name} = {self.value()};"

    def release(self, name: str) -> str:
        return f"{name}.clear();"

    def swap(self, name: str, other: str) -> str:
        return f"{name}.swap({other});"

    def copy(self, name: str, source: str) -> str:
        return f"{name} = {source};"


class Accessor(Layout):
    """A class with operator(), passed by value, whose cells come from new[]."""

    def definition(self) -> str:
        counters = [axis.counter for axis in self.axes]
        return (
            f"struct {self.name} {{\n  {self.element} *cells;\n"
            f"  {self.element} &operator()({', '.join('long ' + counter for counter in counters)}) const "
            f"{{ return cells[{self.offset(counters)}]; }}\n}};"
        )

    def declare(self, name: str) -> str:
        return f"{self.name} {name}"

    def allocate(self, name: str) -> str:
        return f"{name}.cells = new {self.element}[{self.cells()}]();"

    def release(self, name: str) -> str:
        return f"delete[] {name}.cells;"

    def cell(self, name: str, subscripts: list[str]) -> str:
        return f"{name}({', '.join(subscripts)})"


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

    def cell(self, subscripts: list[str]) -> str:
        return self.layout.cell(self.name, subscripts) + self.member


def arrays_in(name: str, layout: Layout) -> list[Array]:
    return [Array(name, layout, member) for member in layout.members]
