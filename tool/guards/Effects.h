// What library functions do to the program's memory: a table that is read from text.
//   fwrite = reads($1, $2 * $3)
// A function with neither a body nor an entry is unseen code. docs/residency.md gives the format.
#pragma once

#include <llvm/ADT/BitmaskEnum.h>
#include <llvm/Support/Error.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace looplift::guards {

LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

/// What a call does besides touching the memory that its arguments name.
enum class Traits : std::uint16_t {
  None = 0,
  Unseen = 1U << 0U,
  ReadsAll = 1U << 1U,
  Synchronises = 1U << 2U,
  StartsThread = 1U << 3U,
  ReadsClock = 1U << 4U,
  /// Something may read the arrays after `main` has returned.
  OutlivesMain = 1U << 5U,
  /// Calls a function that it was given before it returns.
  CallsBack = 1U << 6U,
  Jumps = 1U << 7U,
  Exits = 1U << 8U,
  StartsRequest = 1U << 9U,
  /// Afterwards a library may touch any of the program's memory at any time.
  SharesAll = 1U << 10U,
  /// Any later call to the library may call a function that this one is given.
  KeepsCallback = 1U << 11U,
  /// Afterwards any stream may be a pipe to a thread.
  OpensPipe = 1U << 12U,
  /// Runs guarded code of the user's. Found by analysis, and never written in a table.
  CallsUser = 1U << 13U,
  LLVM_MARK_AS_BITMASK_ENUM(CallsUser),
};

inline bool has(Traits traits, Traits any) { return (traits & any) != Traits::None; }

enum class Mode : std::uint8_t { Read, Write, Overwrite, KeepReading, KeepWriting, Share, Wait };

/// Arguments count from 1; 0 is the object of a member function.
struct Factor {
  enum class Kind : std::uint8_t {
    Argument,
    Element,
    Distance,
    MpiType,
    MpiRanks,
    MpiRoot,
    MpiMember,
    MpiPeer,
    MpiSources,
    MpiTargets,
    MpiCounts,
    MpiPlaces,
    MpiOffsets,
    MpiTypes,
  };

  Kind kind = Kind::Argument;
  unsigned argument = 0;
  unsigned last = 0; ///< For a Distance.
};

/// See Formulas.h.
struct Formula {
  std::string call;
  std::set<unsigned> arguments;
  std::set<unsigned> sized; ///< Pointers whose element's size it uses.
  /// Its start is no argument, so it may lie anywhere and hold anything.
  bool isIndirect = false;
};

struct Range {
  enum class Extent : std::uint8_t { Object, Product, Until, String, Unknown, Formula };

  Mode mode = Mode::Read;
  unsigned start = 0;
  Extent extent = Extent::Object;
  unsigned end = 0; ///< For Until.
  /// A Product's size in bytes is that of these.
  std::uint64_t constant = 1;
  std::vector<Factor> factors;
  Formula formula;

  [[nodiscard]] bool has(Factor::Kind kind) const {
    return std::ranges::count(factors, kind, &Factor::kind) > 0;
  }
  [[nodiscard]] bool hasDatatype() const {
    return has(Factor::Kind::MpiType) || has(Factor::Kind::MpiTypes);
  }
};

struct Description {
  Traits traits = Traits::None;
  std::vector<Range> ranges;
  /// Arguments of which only the object itself is touched, and nothing that it owns.
  std::vector<unsigned> shallow;
  /// The argument that is a format of printf's, or of scanf's, kind.
  std::optional<unsigned> prints;
  std::optional<unsigned> scans;
  /// The other arguments are judged by the function's body and their types.
  bool infers = false;
  /// The same, but what they lead to is only read, as by a constructor.
  bool copies = false;
  bool builtIn = false;
  /// If there are such patterns, it speaks only of functions from a header that fits one.
  std::vector<std::string> headers;

  [[nodiscard]] bool has(Mode mode) const {
    return std::ranges::count(ranges, mode, &Range::mode) > 0;
  }
};

class Effects {
public:
  /// The built-in table, those in effects/, and then these files, whose entries prevail.
  static llvm::Expected<Effects> load(const std::vector<std::string> &paths);

  /// By the whole name, or else by the longest entry that ends in `*`.
  [[nodiscard]] const Description *find(std::string_view function) const;

private:
  llvm::Error add(std::string_view text, std::string_view file, bool builtIn);

  std::map<std::string, Description, std::less<>> names;
  std::map<std::string, Description, std::less<>> prefixes;
};

/// The text of the built-in table.
std::string_view libraryEffects();

} // namespace looplift::guards
