// What the host's code does to memory, as far as guards need to know: the loads, stores and calls
// of the user's functions and of every library body that they reach.
//   trace[n] = probe(u, k);     a store of a double through a pointer, and a call
// Facts only; plan/guards decides what each of them needs.
#pragma once

#include "ir/Expr.h"
#include "ir/HostText.h"
#include "ir/Source.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace looplift::ir {

/// Scalar types, told apart as strict aliasing does: without regard to sign.
class TypeSet {
public:
  TypeSet() = default;
  explicit TypeSet(Type type);
  static TypeSet all();
  /// Those that a kernel can store.
  static TypeSet numbers();
  /// The scalars that no kernel has, such as `long double`.
  static TypeSet others();

  explicit operator bool() const { return bits != 0; }
  bool operator==(const TypeSet &) const = default;
  TypeSet operator&(TypeSet other) const { return withBits(bits & other.bits); }
  TypeSet operator|(TypeSet other) const { return withBits(bits | other.bits); }
  TypeSet operator-(TypeSet other) const { return withBits(bits & ~other.bits); }
  TypeSet &operator|=(TypeSet other) { return *this = *this | other; }

private:
  static TypeSet withBits(unsigned bits);

  unsigned bits = 0;
};

/// The object in which an address lies.
struct Origin {
  enum class Kind : std::uint8_t {
    Private,   ///< A temporary, a literal or a constant: never mirrored, or never changed.
    Variable,  ///< HostProgram::variables[index]
    Parameter, ///< The one object that this reference or pointer denotes. `this` is parameter 0.
    Unknown,
    HandedOut, ///< Unknown, and returned by what may be the user's code.
  };

  Kind kind = Kind::Unknown;
  unsigned index = 0;

  bool operator==(const Origin &) const = default;
};

struct HostVariable {
  std::string name;
  std::string symbol; ///< Empty if other units cannot name it.
  TypeSet types;
  bool isUsers = false;
  bool isStandard = false; ///< The C or the C++ library's, and so no kernel's.
  bool global = false;     ///< Or static, or a thread's.
  bool external = false;
  bool scalar = false;
  bool isFlag = false; ///< A volatile or atomic scalar, which no kernel may use.
  bool addressTaken = false;
  /// For a local: just after its declaration, a place that all instantiations share.
  std::optional<Anchor> declared;
  /// Whether a declaration may be added there that announces it to the runtime.
  bool announceable = false;
  /// It is returned, or is a parameter. Its place is the caller's choice, and may be on no stack.
  bool isCallers = false;
  bool holdsArray = false;
  bool hasDestructor = false;
  std::size_t function = 0;
  std::size_t block = 0; ///< The statement at whose end it dies.
};

/// Text that can be wrapped to guard an object.
struct Handle {
  Span span;
  bool isPointer = false; ///< The text points to the object.
};

/// `base[index]`, where `base` is a pointer that stays the same throughout a function's body.
struct Element {
  std::string base;
  std::int64_t index = 0;
  std::int64_t bytes = 0;
};

struct HostAccess {
  std::size_t statement = 0;
  bool reads = false;
  bool writes = false;
  TypeSet types;
  bool bytewise = false; ///< Through a character type, which may alias any other.
  Origin origin;
  std::optional<Handle> handle;
  /// For a store: the whole assignment.
  std::optional<Span> assignment;
  /// A store that replaces every byte of the handle's object, in every instantiation.
  bool replaces = false;
  /// One that holds all its bytes.
  std::optional<Element> element;
};

/// The types that library code can reach from an object.
struct Reach {
  TypeSet own;      ///< In the object itself.
  TypeSet contents; ///< In the elements of a vector, string or valarray, nested ones too.
  TypeSet beyond;   ///< By any other way.
  /// Those `beyond` that are met only in containers of plain numbers. Such memory has held nothing
  /// else since it was allocated.
  TypeSet exclusive;
  bool containsNumbers = false; ///< It is such a container itself.
  /// It points to characters, which may be the bytes of anything.
  bool viewsBytes = false;
};

/// What a function without a body can reach through an argument, in this call or any later one.
struct Escape {
  enum class Kind : std::uint8_t {
    Nothing,
    Variable,  ///< The one that the text names.
    Block,     ///< The text points to the start of one from `malloc` or `new[]`.
    Vector,    ///< The elements of the text.
    Unbounded, ///< Any number of objects of the argument's type.
    Anything,
  };

  Kind kind = Kind::Nothing;
  Span text;
};

struct HostArgument {
  enum class Kind : std::uint8_t {
    Integer,
    Real,
    Value,     ///< An object that is passed by value.
    Reference, ///< Also the object of a member function.
    Cursor,    ///< A pointer, or an iterator over contiguous elements.
  };

  /// How the C++ library tells the extent of a Cursor's elements.
  enum class Role : std::uint8_t {
    Unknown,
    FirstOfPair, ///< The next argument is their end.
    Counted,     ///< The next argument is their number.
    Terminated,  ///< Characters go on to a null.
  };

  Kind kind = Kind::Value;
  Role role = Role::Unknown;
  std::optional<Handle> handle;
  /// These describe what a Reference or a Cursor denotes.
  Origin origin;
  Reach reach;
  bool isConst = false;
  bool bytewise = false; ///< A Cursor to void or to characters.
  bool isString = false; ///< A Cursor that the callee takes as one to characters.
  bool isNull = false;   ///< A Cursor that is written as a number, or as `nullptr`.
  /// For a Cursor into a variable that it names: that name.
  std::optional<Span> variable;
  std::optional<std::string> literal;
  /// The function whose address it is, if it names one.
  std::optional<std::size_t> function;
  bool takenAsBytes = false; ///< A Cursor that the callee takes as one to any kind of byte.
  bool isNumber = false;     ///< A Reference to one number, which may be the first of many.
  Escape escape;
};

struct HostDirective {
  enum class Role : std::uint8_t {
    Other,
    Team,   ///< It begins one.
    Shared, ///< It shares work out, or orders the threads of its team.
    Critical,
    Atomic,
  };

  Role role = Role::Other;
  /// It does nothing to memory that is not listed, and orders only its own team.
  bool isListed = false;
  /// For a plain `parallel`: the statement that each thread runs, if that can be wrapped.
  std::optional<Span> text;
  /// That text shares a variable that no clause names.
  bool sharesByDefault = false;
};

struct HostCall {
  enum class Kind : std::uint8_t {
    Direct,
    Virtual,
    Indirect,
    Elements, ///< A range-for's copy of each element of its one argument.
    Atomic,   ///< One of the compiler's own atomic operations.
    Volatile, ///< A load or a store of its one argument, by which threads may meet.
    Assembly,
    Unknown, ///< A construct that is not understood.
    OpenMP,  ///< The statement is a construct or a directive.
  };

  Kind kind = Kind::Direct;
  std::size_t statement = 0;
  std::size_t callee = 0; ///< For Direct and Virtual.
  std::string signature;  ///< For Indirect: the function's type.
  /// First the object, which is blank unless the callee is a member function, then the rest.
  std::vector<HostArgument> arguments;
  /// The call, or for a constructor an argument that is evaluated in the same full-expression.
  std::optional<Span> span;
  /// Where the callee's name begins, or the parenthesis of a call operator. Empty unless a function
  /// that is declared beside each of the callee's `declarations` could be called in its place.
  std::optional<Anchor> name;
  /// The destructor of a variable, which runs later than its statement.
  bool deferred = false;
  HostDirective directive; ///< For OpenMP.
  Location where;
};

/// Statements are numbered in the order of the text. The first stands for a constructor's
/// initialisers and the like, and the second for the body.
struct HostStatement {
  std::optional<std::size_t> parent;
  /// The last statement that can run before a later run of this one, within one call.
  std::size_t horizon = 0;
  bool inLoop = false;
  /// A loop or a parallel construct that one thread may run in another copy than the others do.
  bool isLoop = false;
  /// A copy would not compile, or not do the same: it has a label, a static variable or a type of
  /// its own, or is a part of a construct in some caller.
  bool isUnique = false;
  bool isBound = false; ///< A loop that belongs to a directive.
  bool isDeclaration = false;
  /// It stands for a part of its parent's expression that is the text of a site.
  bool isOperand = false;
  Location where;
  std::optional<Anchor> position;
  /// Empty if it cannot be put in a block that starts with a declaration.
  std::optional<Span> span;
};

/// The text of a function's declaration or definition.
struct HostDeclaration {
  Span text;
  /// Empty and in front of an identifier, or round `operator()`.
  Span name;

  auto operator<=>(const HostDeclaration &) const = default;
};

/// Whose declaration it is. The table of effects speaks only of the standard libraries.
enum class Library : std::uint8_t {
  Other,
  C,   ///< The C library, POSIX, OpenMP and MPI.
  Cxx, ///< With the compiler's own. These keep no pointer, unless it is stored in an argument.
};

struct HostFunction {
  std::string name;   ///< "std::vector::push_back": no template arguments, no inline namespaces.
  std::string symbol; ///< Of a user's function that other units can name.
  std::string signature;
  /// For a library's C function: the name of the file that declares it, without the folder.
  std::string header;
  std::size_t parameters = 0;
  /// For a user's function: the copy that calls name, if several units define it.
  std::size_t chosen = 0;
  Library library = Library::Other;
  bool hasBody = false;
  bool isUsers = false;    ///< Its body is the user's text.
  bool fromSystem = false; ///< A system header or the compiler declares it.
  bool isPure = false;     ///< The compiler knows that it touches no memory.
  bool isCxx = false;
  bool isWeak = false; ///< Inline, a template's or weak: the linker may keep another copy.
  bool isConstexpr = false;
  bool isVirtual = false;
  bool isAbstract = false;
  bool isConstructor = false;
  bool isDestructor = false;
  bool anyArguments = false; ///< Variadic, or defined without a prototype.
  /// Its caller may get a function pointer or a polymorphic object from it.
  bool handsOutCode = false;
  bool returnsAddress = false; ///< Or an object that may hold one.
  bool givesRequest = false;   ///< An MPI_Request, whose buffers it may go on using.
  /// An allocator that may hand out memory which is still mirrored.
  bool recyclesMemory = false;
  /// A library's body that names the members of the user's classes, or is handed their pointers.
  bool followsUsersPointers = false;
  /// It names a global that holds a pointer, in which an earlier call may have left any.
  bool followsGlobal = false;
  bool isCoroutine = false;
  bool handlesSignals = false;
  bool addressTaken = false;
  /// Libraries call it unasked: an overrider of their virtual functions, or a new allocator.
  bool hooksLibrary = false;
  bool runsAtExit = false;
  /// The initialisers and destructors of global variables, which are no function's text. Those of
  /// threads' variables stand apart, and each use of such a variable calls them.
  bool isStartup = false;
  /// Between the braces, where a declaration may be added first.
  std::optional<Span> body;
  /// Whether that text may stand twice within the braces, as far as its variables go.
  bool mayRepeatBody = false;
  /// All in its unit, the definition first. Empty unless copies under another name would declare a
  /// function that does the same.
  std::vector<HostDeclaration> declarations;
  std::vector<HostStatement> statements;
  std::vector<HostAccess> accesses;
  std::vector<HostCall> calls;
};

/// Memory of one type may be used as another.
struct Pun {
  std::optional<TypeSet> from; ///< Empty if the pointer had no type.
  TypeSet to;
  bool writable = false;

  bool operator==(const Pun &) const = default;
};

/// A line for the preprocessor that bears on the text after it.
enum class Directive : std::uint8_t { If, Else, EndIf, Other };

struct HostProgram {
  std::vector<UserFile> files;
  std::map<Anchor, Directive> directives;
  std::vector<UnitText> units;
  std::vector<HostFunction> functions;
  std::vector<HostVariable> variables;
  std::vector<Pun> puns;
  /// The types behind the pointers that the user's code turns into integers or pointers to void.
  TypeSet erased;
  /// The user's code turns an address into an integer, or uses a variable of some library's.
  bool sharesAddresses = false;
  /// A library may come by pointers in ways that no argument's `escape` shows.
  bool hidesEscapes = true;
  /// The types that the program may use in memory which a library has handed out.
  TypeSet handedOut;
  /// Some signal handler is installed through a pointer.
  bool hasUnnamedHandlers = false;
  bool replacesDelete = false;
};

/// The user's functions, for --dump=host.
std::string print(const HostProgram &program);

} // namespace looplift::ir
