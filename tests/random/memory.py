"""Where arrays get their bytes: the heap, mappings, and pools and arenas of the program's own."""

from dataclasses import dataclass

from program import Definition, routine, variable

ARENA_BYTES = "(1 << 24)"


@dataclass(frozen=True)
class Memory:
    name: str
    # With TYPE, COUNT and POINTER in place of the arguments.
    taking: str
    giving: str = ""
    is_zeroed: bool = True
    # All that is taken between these two statements is given back by the second.
    opening: str = ""
    closing: str = ""
    # The start of the program.
    setup: str = ""

    def take(self, element: str, count: str) -> str:
        return self.taking.replace("TYPE", element).replace("COUNT", count)

    def give(self, pointer: str) -> str:
        return self.giving.replace("POINTER", pointer) + ";"


def bytes_from(function: str) -> str:
    return f"(TYPE *){function}((COUNT) * sizeof(TYPE))"


def arena(name: str, taking: str, top: str, setup: str) -> Memory:
    return Memory(name, taking, "", False, f"__typeof__({top}) mark = {top};", f"{top} = mark;", setup)


HEAP = Memory("Heap", "(TYPE *)calloc(COUNT, sizeof(TYPE))", "free(POINTER)")
NEW = Memory("New", "new TYPE[COUNT]()", "delete[] (POINTER)")
POOL = Memory("Pool", bytes_from("pool_take"), "pool_give(POINTER)")
# For arrays that last. They start as zeros.
OWN = [
    POOL,
    Memory("Bump", bytes_from("bump")),
    Memory("Aligned", bytes_from("aligned"), "free((char *)(POINTER) - 64)"),
]
# A page for each row would be too many, so these serve for whole arrays.
MAPPED = [
    Memory(kind.title(), f"(TYPE *)map_bytes((COUNT) * sizeof(TYPE), MAP_{kind})", "unmap_bytes(POINTER)")
    for kind in ("PRIVATE", "SHARED")
]
# For arrays that end with their function. The same bytes then serve again, maybe for another type.
RECYCLED = [
    Memory("Malloc", bytes_from("malloc"), "free(POINTER)", is_zeroed=False),
    arena("Pointer", bytes_from("take_next"), "next_byte", f"next_byte = (char *)malloc({ARENA_BYTES});"),
    arena("Address", "TAKE(TYPE, COUNT)", "top", f"top = (unsigned long)malloc({ARENA_BYTES});"),
    arena("Offset", bytes_from("take_stacked"), "stacked.used", f"stacked.bytes = (char *)malloc({ARENA_BYTES});"),
]

DEFINITIONS = {
    "ROUNDED": Definition("#define ROUNDED(bytes) (((bytes) + 15) / 16 * 16)"),
    "Chunk": Definition("typedef struct Chunk { struct Chunk *next; size_t bytes; } Chunk;"),
    "idle_chunks": variable("Chunk *idle_chunks"),
    "pool_take": routine(
        "void *pool_take(size_t bytes)",
        """Chunk *chunk = idle_chunks;
  if (chunk && chunk->bytes >= bytes) idle_chunks = chunk->next;
  else (chunk = (Chunk *)malloc(sizeof *chunk + bytes))->bytes = bytes;
  return memset(chunk + 1, 0, bytes);""",
    ),
    "pool_give": routine(
        "void pool_give(void *cells)",
        "Chunk *chunk = (Chunk *)cells - 1;\n  chunk->next = idle_chunks;\n  idle_chunks = chunk;",
    ),
    "bump": routine(
        "void *bump(size_t bytes)",
        """static char *block;
  static size_t used;
  if (!block) block = (char *)calloc(20000, 1);
  if (used + bytes > 20000) return calloc(bytes, 1);
  used += ROUNDED(bytes);
  return block + used - ROUNDED(bytes);""",
    ),
    "aligned": routine(
        "void *aligned(size_t bytes)",
        "void *block;\n  if (posix_memalign(&block, 64, bytes + 64)) abort();\n"
        "  return memset((char *)block + 64, 0, bytes);",
    ),
    "map_bytes": routine(
        "void *map_bytes(size_t bytes, int sharing)",
        """size_t *block = (size_t *)mmap(0, bytes + 16, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
  *block = bytes + 16;
  return block + 2;""",
    ),
    "unmap_bytes": routine("void unmap_bytes(void *cells)", "munmap((size_t *)cells - 2, ((size_t *)cells)[-2]);"),
    "next_byte": variable("char *next_byte"),
    "take_next": routine("void *take_next(size_t bytes)", "return (next_byte += ROUNDED(bytes)) - ROUNDED(bytes);"),
    "top": variable("unsigned long top"),
    "TAKE": Definition(
        "#define TAKE(type, n) ((type *)((top += ROUNDED((n) * sizeof(type))) - ROUNDED((n) * sizeof(type))))"
    ),
    "Stacked": Definition("typedef struct { char *bytes; size_t used; } Stacked;"),
    "stacked": variable("Stacked stacked"),
    "take_stacked": routine(
        "void *take_stacked(size_t bytes)",
        "void *block = &stacked.bytes[stacked.used];\n  stacked.used += ROUNDED(bytes);\n  return block;",
    ),
}
