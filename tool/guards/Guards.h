// Decides where the user's text gets scopes and guards, so that the host never uses a stale byte
// and the device never misses a change.
//   for (t...) { step(u); printf("%g", u[i][j]); }     a scope round it all; a guard on u[i][j]
// The steps: Context (which memory can matter) -> Summaries (what unguarded code does) ->
// Reachability (what runs while data is resident) -> CallGuards (what one call needs) -> Placement
// (which text takes it) -> Scopes, or Sharing where guards cannot serve. Every doubt resolves to a
// guard, and then to a copy of everything.
#pragma once

#include "guards/Effects.h"
#include "guards/SiteText.h"
#include "ir/HostProgram.h"
#include "ir/Spans.h"
#include "ir/Verdict.h"

#include <map>
#include <set>
#include <string>
#include <vector>

namespace looplift::guards {

struct GuardOptions {
  /// Code outside the sources may call any external function.
  bool open = false;
  bool unseenObjects = false;
  bool strictAliasing = true;
  /// The functions that unseen objects define. The linker may take theirs for an inline one of
  /// ours.
  std::set<std::string> unseenSymbols;
  /// Some unseen code may define any.
  bool unknownSymbols = false;
  /// Code outside the sources names, or may name, one of their functions or variables.
  bool isReachedByName = true;
  /// All that is linked with the sources is known.
  bool isLinked = false;
  /// No guard is left out, and no site is needed: a test that edits keep the program's meaning.
  bool everywhere = false;
};

/// One use of a macro of looplift/host/guards.h.
struct Guard {
  /// On the same text, the earlier kinds go outside.
  enum class Kind : std::uint8_t {
    RestingCopy, ///< Like PlainCopy, round the body of a function that may launch.
    // Declarations at the start of the span, which is a function's body.
    Scope,
    MainScope,
    CallbackScope,
    Handler,
    // Blocks round a statement.
    SharedScope,
    Member,
    SiteScope,
    Lending,
    Team,
    PlainCopy, ///< Not a macro: see PlainCopies.h.
    UnseenBlock,
    ReadAllBlock,
    Elements, ///< At the start of a body, like the first few.
    // Declarations before and after a declaration.
    Settle,
    ReadAllFirst,
    SettleAtEnd,
    Local,
    Result,
    // Round an expression.
    ShareAll,
    Unseen,
    Exposed,
    ReadAll,
    Wait,
    Jump,
    StartRequest,
    Message,
    Formulas,
    Argument,
    From,
    Until,
    Times,
    Element,
    First,
    Last,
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
    MpiRequests,
    Contents,
    ContentsAt,
    Held,
    HeldAt,
    NewString,
    String,
    WriteAt,
    ReadAt,
    Overwrite,
    Write,
    Read,
    Expose,
    Hold, ///< Last: the other guards on a call's text serve the call that it is an argument of.
  };

  ir::Span span;
  Kind kind = Kind::Read;
  /// The macro's arguments before the wrapped text.
  std::vector<std::string> arguments;

  auto operator<=>(const Guard &) const = default;
};

/// Whether it bears on what follows it, even while nothing is resident.
bool isLasting(const Guard &guard);

/// A function as the user wrote it, under another name: see Clones.h.
struct Clone {
  std::string prefix;
  std::string name; ///< The user's, unqualified.
  std::set<ir::HostDeclaration> declarations;
};

/// A call that goes to a clone in every plain copy of its text.
struct Rename {
  std::size_t clone = 0;
  bool inPlace = false; ///< And in the text itself.
};

/// The functions of MPI's whose calls go to the runtime (see Messages.h), and the files that have
/// any.
struct Interception {
  std::set<std::string> functions;
  std::set<unsigned> files;
};

struct Guards {
  /// Each with the statement that it serves.
  std::map<Guard, ir::Location> guards;
  /// The functions that guards of the kind Formulas name, by the file that has the guard.
  std::map<unsigned, std::set<std::string>> formulas;
  Interception intercepted;
  /// The sites whose text is written twice, by their index.
  std::set<std::size_t> twice;
  std::vector<Clone> clones;
  std::map<ir::Anchor, Rename> renames; ///< By ir::HostCall::name.
  std::vector<ir::CopyPoint> copies;
  /// If set, guards cannot keep up with the program, and the host stays current throughout.
  std::optional<ir::CopyPoint> sharing;
  /// If set, the program cannot be guarded, and no site may be used.
  std::optional<ir::Refusal> failure;
};

Guards planGuards(const ir::HostProgram &program, const SiteTexts &sites, const Effects &effects,
                  const GuardOptions &options);

/// "LOOPLIFT_READ"
std::string_view macroOf(Guard::Kind kind);
/// For --dump=guards: one line a guard, in the order of the text.
std::string print(const Guards &guards, const ir::HostProgram &program);

} // namespace looplift::guards
