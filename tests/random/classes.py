"""The ways to keep arrays that only C++ has: classes of the program's own, and standard containers."""

from memory import HEAP
from storage import Layout


def subscript_operator(layout: Layout) -> str:
    counters = [axis.counter for axis in layout.axes]
    parameters = ", ".join("long " + counter for counter in counters)
    return f"{layout.element} &operator()({parameters}) const {{ return cells[{layout.offset(counters)}]; }}"


class Accessor(Layout):
    """A class with operator() that does not own its cells, and is passed by value."""

    def definition(self) -> str:
        return f"struct {self.name} {{\n  {self.element} *cells;\n  {subscript_operator(self)}\n}};"

    def declare(self, name: str) -> str:
        return f"{self.name} {name}"

    def allocate(self, name: str) -> str:
        return f"{name}.cells = {self.memory.take(self.element, self.cells())};"

    def release(self, name: str) -> str:
        return self.memory.give(f"{name}.cells")

    def cell(self, name: str, subscripts: list[str]) -> str:
        return f"{name}({', '.join(subscripts)})"


class Value(Layout):
    """A class that owns its cells, and is passed by reference."""

    is_value = True

    def declare(self, name: str) -> str:
        return f"{self.name} {name}"

    def parameter(self, name: str) -> str:
        return f"{self.name} &{name}"

    def allocate(self, name: str) -> str:
        return f"{name} = {self.name}({self.cells()});"

    def cell(self, name: str, subscripts: list[str]) -> str:
        return f"{name}[{self.offset(subscripts)}]"

    def swap(self, name: str, other: str) -> str:
        return f"{name}.swap({other});"

    def copy(self, name: str, source: str) -> str:
        return f"{name} = {source};"


class Owner(Value):
    """It counts its copies and moves."""

    def definition(self) -> str:
        name, element = self.name, self.element
        return f"""struct {name} {{
  {element} *cells = nullptr;
  long room = 0;
  {name}() = default;
  explicit {name}(long n) : cells({self.memory.take(element, "n")}), room(n) {{}}
  {name}(const {name} &from) : {name}(from.room) {{ copies++; memcpy(cells, from.cells, room * sizeof *cells); }}
  {name}({name} &&from) noexcept {{ moves++; swap(from); }}
  {name} &operator=({name} from) {{ swap(from); return *this; }}
  ~{name}() {{ if (cells) {self.memory.give("cells")} }}
  void swap({name} &with) {{ EXCHANGE(cells, with.cells); EXCHANGE(room, with.room); }}
  {subscript_operator(self)}
}};"""

    def cell(self, name: str, subscripts: list[str]) -> str:
        return f"{name}({', '.join(subscripts)})"

    def swap(self, name: str, other: str) -> str:
        return f"{{ {self.name} old = std::move({name}); {name} = std::move({other}); {other} = std::move(old); }}"


class Vector(Value):
    """One std::vector. If its memory is not the heap, it has an allocator."""

    def vector_of(self, element: str) -> str:
        return (
            f"std::vector<{element}>"
            if self.memory == HEAP
            else f"std::vector<{element}, {self.name}Source<{element}>>"
        )

    def type(self) -> str:
        return self.vector_of(self.element)

    def definition(self) -> str:
        source = f"{self.name}Source"
        allocator = f"""template <class T> struct {source} {{
  using value_type = T;
  {source}() = default;
  template <class U> {source}(const {source}<U> &) {{}}
  T *allocate(size_t n) {{ return {self.memory.take("T", "n")}; }}
  void deallocate(T *cells, size_t) {{ {self.memory.give("cells")} }}
  bool operator==(const {source} &) const {{ return true; }}
  bool operator!=(const {source} &) const {{ return false; }}
}};
"""
        return allocator * (source in self.type()) + f"using {self.name} = {self.type()};"


class Vectors(Vector):
    """Nested std::vector."""

    def type(self, depth: int = 0) -> str:
        return self.element if depth == len(self.axes) else self.vector_of(self.type(depth + 1))

    def value(self, depth: int = 0) -> str:
        if depth == len(self.axes):
            return "0"
        return f"{self.type(depth)}({self.axes[depth].text}, {self.value(depth + 1)})"

    def allocate(self, name: str) -> str:
        return f"{name} = {self.value()};"

    def release(self, name: str) -> str:
        return f"{name}.clear();"

    def cell(self, name: str, subscripts: list[str]) -> str:
        return Layout.cell(self, name, subscripts)


class Polymorphic(Vector):
    """The C++ library takes and frees its memory."""

    def type(self) -> str:
        return f"std::pmr::vector<{self.element}>"


class Valarray(Vector):
    def type(self) -> str:
        return f"std::valarray<{self.element}>"


class WideString(Vector):
    def type(self) -> str:
        return "std::wstring"

    def allocate(self, name: str) -> str:
        return f"{name}.assign({self.cells()}, 0);"


class Unique(Vector):
    """It cannot be copied."""

    is_value = False

    def type(self) -> str:
        return f"std::unique_ptr<{self.element}[]>"

    def allocate(self, name: str) -> str:
        return f"{name}.reset(new {self.element}[{self.cells()}]());"

    def release(self, name: str) -> str:
        return f"{name}.reset();"

    def copy(self, name: str, source: str) -> str:
        return ""
