"""A program as its user keeps it: spread over files, with the headers that it needs and the commands that build it."""

import re
from dataclasses import dataclass, field

from dice import Dice
from features import Feature
from program import Definition, Node, Program, words

HEADER = "program.h"
# A header is included if the program mentions one of its names.
STANDARD_HEADERS = {
    "complex.h": "creal cimag _Complex_I",
    "math.h": "sqrt fabs fmax fmin floor sin cos exp log pow",
    "pthread.h": "pthread_create",
    "stdio.h": "printf puts fflush",
    "stdlib.h": "size_t wchar_t calloc malloc free abs exit rand",
    "string.h": "memcpy memset memmove",
    "sys/mman.h": "mmap munmap",
    "sys/stat.h": "chmod",
    "time.h": "clock",
    "algorithm": "std::reverse std::rotate std::sort std::max_element std::ranges",
    "functional": "std::function std::ref",
    "future": "std::async",
    "memory": "std::unique_ptr",
    "memory_resource": "std::pmr",
    "numeric": "std::accumulate",
    "string": "std::wstring",
    "string_view": "std::string_view",
    "thread": "std::thread",
    "utility": "std::move",
    "valarray": "std::valarray",
    "vector": "std::vector std::pmr",
}
# In C++, <math.h> takes longer to compile than all the rest of a small program.
OWN_MATH = """extern "C" {
double sqrt(double) noexcept, fabs(double) noexcept, floor(double) noexcept;
double sin(double) noexcept, cos(double) noexcept, exp(double) noexcept, log(double) noexcept;
double fmax(double, double) noexcept, fmin(double, double) noexcept, pow(double, double) noexcept;
}"""
# Names that mean something to CUDA, and in a C program also to C++ or to a header that it does not include.
RESERVED_NAMES = ["threadIdx", "blockDim", "warpSize", "dim3", "float2", "looplift", "launch"]
RESERVED_IN_C = ["NZERO", "PIPE_BUF", "INT8_WIDTH", "DBL_MAX", "class", "new", "this", "template", "std", "min"]
RENAMED = ["gain", "mode", "zero", "nx", "ny", "a0", "a1", "pa0", "b0", "sum", "j", "m"]
EVERYDAY_WORDS = "size length threads data address bytes first site pointer scope begin end name type".split()


@dataclass(frozen=True)
class Sources:
    files: dict[str, str]
    # In each that starts with gcc or g++, looplift may stand in front. The last links, and lacks its output.
    commands: list[list[str]]
    arithmetic: str

    def listing(self) -> str:
        files = "".join(f"// ---- {name}\n{text}" for name, text in self.files.items())
        return files + "".join(f"// {' '.join(command)}\n" for command in self.commands)


def is_cxx(file: str) -> bool:
    return file.endswith(".cpp")


def compiler_of(files: list[str]) -> str:
    return "g++" if any(map(is_cxx, files)) else "gcc"


def choose_files(dice: Dice, features: Feature) -> list[str]:
    """The first holds `main`."""
    suffix = ".cpp" if Feature.CXX in features else ".c"
    if Feature.FILES not in features:
        return ["main" + suffix]
    own_classes = features & (Feature.MOVES | Feature.CONTAINERS)
    other = {".c": ".cpp", ".cpp": ".c"}[suffix] if not own_classes and dice.chance(0.5) else suffix
    return ["main" + suffix, "part" + other, *["more" + suffix] * dice.chance(0.2)]


@dataclass
class Project:
    program: Program
    files: list[str]
    arithmetic: str
    flags: list[str]
    # The file of each function, and of each definition that has a declaration.
    homes: dict[str, str]
    internal: set[str] = field(default_factory=set)
    has_own_math: bool = False
    compiles_apart: bool = False
    has_archive: bool = False
    spellings: dict[str, str] = field(default_factory=dict)
    start: str = ""
    line_end: str = "\n"

    @property
    def is_mixed(self) -> bool:
        return len({is_cxx(file) for file in self.files}) > 1

    def sources(self, dropped: frozenset[Node] = frozenset()) -> Sources:
        parts = self.program.parts(dropped)
        used = words("\n".join(part.text for part in parts.values()))
        texts = self.spread(parts) if self.files[1:] else {self.files[0]: self.joined(parts)}
        first = next(iter(texts))
        texts[first] = [*self.includes(used), *texts[first]]
        files = {name: self.spelled("\n".join(lines) + "\n") for name, lines in texts.items()}
        return Sources(files, self.commands([name for name in files if name != HEADER], used), self.arithmetic)

    def includes(self, used: set[str]) -> list[str]:
        lines = []
        for header, names in STANDARD_HEADERS.items():
            if not used.isdisjoint(names.split()):
                line = OWN_MATH if header == "math.h" and self.has_own_math else f"#include <{header}>"
                lines.append(line if header.endswith(".h") else self.for_cxx(line))
        return lines

    def for_cxx(self, text: str) -> str:
        return f"#ifdef __cplusplus\n{text}\n#endif" if self.is_mixed else text

    def joined(self, parts: dict[str, Definition]) -> list[str]:
        return ["static " * (name in self.internal) + part.text for name, part in parts.items()]

    def spread(self, parts: dict[str, Definition]) -> dict[str, list[str]]:
        texts: dict[str, list[str]] = {HEADER: []}
        if self.is_mixed:
            texts[HEADER].append('#ifdef __cplusplus\n#define SHARED extern "C"\n#else\n#define SHARED extern\n#endif')
        for name, part in parts.items():
            home, shared = self.homes.get(name, HEADER), part.text
            if home != HEADER:
                texts.setdefault(home, [f'#include "{HEADER}"']).append(part.text)
                shared = f"{'SHARED' if self.is_mixed and not part.is_cxx else 'extern'} {part.declaration};"
            if name != "main":
                texts[HEADER].append(self.for_cxx(shared) if part.is_cxx else shared)
        return texts

    def spelled(self, text: str) -> str:
        if self.spellings:
            text = re.sub(r"\w+", lambda word: self.spellings.get(word[0], word[0]), text)
        return self.start + text.replace("\n", self.line_end)

    def commands(self, files: list[str], used: set[str]) -> list[list[str]]:
        def flags(file: str) -> list[str]:
            return ["-w", *self.flags, *["-std=c++20"] * (is_cxx(file) and "std::ranges" in used)]

        libraries = ["-lm", *["-pthread"] * bool(used & {"pthread_create", "std::thread", "std::async"})]
        if not self.compiles_apart:
            return [[compiler_of(files), *flags(files[0]), *files, *libraries]]
        commands = [[compiler_of([file]), *flags(file), "-c", file] for file in files]
        main, *others = (re.sub(r"\.\w+$", ".o", file) for file in sorted(files, key=self.files.index))
        if self.has_archive and others:
            commands.append(["ar", "rcs", "libparts.a", *others])
            others = ["libparts.a"]
        return [*commands, [compiler_of(files), main, *others, *libraries]]


def lay_out(dice: Dice, program: Program, features: Feature, files: list[str], arithmetic: str) -> Project:
    homes = {function.name: function.file for function in program.functions}
    project = Project(program, files, arithmetic, [dice.weighted((12, "-O0"), (1, "-O2"))], homes)
    for name, definition in program.definitions.items():
        if definition.declaration:
            homes[name] = dice.choice([file for file in files if is_cxx(file) >= definition.is_cxx] or files)
            project.internal |= {name} if dice.chance(0.5) else set()
    project.has_own_math = all(map(is_cxx, files)) and Feature.LIBRARY not in features and dice.chance(0.95)
    project.compiles_apart = project.is_mixed or dice.chance(0.5 if files[1:] else 0.02)
    project.has_archive = dice.chance(0.3)
    if Feature.NAMES in features:
        respell(dice, project)
    return project


def respell(dice: Dice, project: Project) -> None:
    """Gives the program names and macros that generated code might want for itself, and saves it as on Windows."""
    is_c = compiler_of(project.files) == "gcc"
    names = dice.some(RESERVED_NAMES + RESERVED_IN_C * is_c, 2, 5)
    project.spellings = dict(zip(dice.sample(RENAMED, len(names)), names))
    if is_c:
        used = words("\n".join(part.text for part in project.program.parts().values()))
        project.flags += [f"-D{word}=3" for word in dice.some(EVERYDAY_WORDS, 0, 4) if word not in used]
    project.start = dice.weighted((4, ""), (1, "\ufeff"))
    project.line_end = dice.weighted((3, "\n"), (1, "\r\n"))
