// Lowers one run of statements by executing it symbolically. Every call is inlined, library code
// too, and every local object is dissolved, so one mechanism serves them all:
//   a = b + c * d;     expression templates over std::vector
// becomes one loop of loads, arithmetic and a store. What cannot be lowered throws an ir::Refusal,
// which lowerSite() returns. The class is spread over one file for each kind of syntax.
#pragma once

#include "frontend/lower/facts/Inputs.h"
#include "frontend/lower/facts/Order.h"
#include "frontend/lower/openmp/TeamSize.h"
#include "frontend/lower/values/Numbers.h"
#include "frontend/lower/values/Snapshots.h"
#include "frontend/lower/values/Types.h"
#include "frontend/parse/Declarations.h"
#include "frontend/parse/Syntax.h"

#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/DenseSet.h>

#include <deque>

namespace clang {
class OMPDeclareReductionDecl;
class OMPExecutableDirective;
class OMPReductionClause;
} // namespace clang

namespace looplift::frontend::lower {

ir::Lowered lowerSite(Knowledge &knowledge, const Site &site);

class Lowering {
public:
  Lowering(Knowledge &knowledge, const Site &site);
  ir::Region run();
  /// After run(): the site for a search that has been assumed not to return or jump out.
  [[nodiscard]] std::optional<Site> withDepartures(const ir::Region &region) const;

private:
  using Statements = llvm::ArrayRef<const clang::Stmt *>;
  using Values = llvm::SmallVector<Value, 2>;

  /// The site's function, or a call that is being inlined.
  struct Frame {
    const clang::FunctionDecl *function;
    bool isUserCode;
    const clang::Expr *call = nullptr; ///< In the caller.
    llvm::DenseMap<const clang::ValueDecl *, Place> variables{};
    llvm::DenseMap<const clang::Expr *, ir::Expr> bounds{}; ///< Of variable-length arrays.
    llvm::DenseMap<const clang::LabelDecl *, unsigned> labelsAhead{};
    llvm::DenseMap<const clang::ValueDecl *, long double>
        extended{}; ///< Its constants of that type.
    Place self;
    Place result; ///< Where a returned aggregate, or any value returned from a Block, goes.
    /// The labels to leave, or 0 where that would leave the region.
    unsigned onBreak = 0;
    unsigned onContinue = 0;
    unsigned onReturn = 0;
  };

  /// One side of a branch.
  struct Alternative {
    llvm::function_ref<Value()> lower;
    Statements syntax;
    /// Whatever keeps it from being lowered, the site may assume that it is not taken.
    bool isDispensable = false;
  };
  struct Arm {
    ir::Body body;
    Value value;
    std::optional<ir::Refusal> refusal;
  };

  /// A call whose arguments have been evaluated. Aggregates and references are given as places.
  struct Call {
    const clang::Expr *syntax;
    const clang::FunctionDecl *callee;
    Place self;
    Values arguments;
    Place result;
  };

  /// A function that an indirect call runs if its pointer, or its object's type, is at `key`.
  struct Target {
    ir::Expr key;
    const clang::FunctionDecl *function;
  };

  /// Counts the depth of recursion, so that no program can overflow the stack.
  class Deeper {
  public:
    explicit Deeper(Lowering &lowering);
    Deeper(const Deeper &) = delete;
    Deeper &operator=(const Deeper &) = delete;
    ~Deeper() { --depth; }

  private:
    unsigned &depth;
  };

  // Lowering.cpp
  Frame &frame() { return frames.back(); }
  clang::ASTContext &context() { return frame().function->getASTContext(); }
  const CodeOptions &options() { return knowledge.program.optionsOf(context()); }
  void checkOptions();
  void checkEntrances();
  void checkDeclarations();
  void moveTo(const clang::Stmt *node);
  unsigned endLineOf(const clang::Stmt *node);
  /// "it", or the name of the function being inlined that the user knows.
  std::string subject();
  /// `action` follows the subject: "throws".
  [[noreturn]] void refuse(const clang::Stmt *node, ir::Reason reason, const std::string &action);
  [[noreturn]] void refuseType(const clang::Stmt *node, clang::QualType type);
  [[noreturn]] void refuseSyntax(const clang::Stmt *node);

  // Statements.cpp
  void statement(const clang::Stmt *node);
  void sequence(Statements statements);
  void inBlock(bool isScope, llvm::function_ref<void(unsigned)> lower);
  ir::Expr test(const clang::IfStmt *branch);
  void branch(const clang::IfStmt *node);
  void loop(const clang::Stmt *node);
  void jump(const clang::Stmt *node, unsigned label, const std::string &keyword);

  // Departures.cpp
  /// For a `return` or a `goto`. False if it stays within the region, or is not followed.
  bool depart(const clang::Stmt *node);
  /// Sets the result that the site's text will return, and gives the text of that statement.
  std::optional<std::string> textOfReturn(const clang::ReturnStmt *node);

  // OpenMP.cpp
  /// A variable of a `reduction` clause, and a thread's copy of it.
  struct Reduction {
    Place shared;
    Place own;
    clang::QualType type;
    ir::Op op;
    const clang::OMPDeclareReductionDecl *declared; ///< Instead of `op`, or null.
  };
  /// Notes what the threads have of each input, and checks the site's own team, if it has one.
  void checkCopies(ir::Region &region, const Constructs &team);
  /// For a variable that the iterations of a shared loop have for themselves.
  Place ownObject(const clang::ValueDecl *variable);
  /// The object of a declaration. Work space that lives within the site is a work array.
  Place localObject(const clang::VarDecl *variable);
  void wait(const clang::WhileStmt *node);
  void directive(const clang::OMPExecutableDirective *node);
  void teamwork(const clang::OMPExecutableDirective *node);
  /// Keeps what `lower` emits together, for the check of the current team.
  void inConstruct(Construct construct, llvm::function_ref<void()> lower);
  Place privatize(const clang::Expr *name, bool keepsValue, bool ofLoop = false);
  void privatizeAll(const clang::OMPExecutableDirective *node);
  std::vector<Reduction> beginReductions(const clang::OMPExecutableDirective *node);
  void initializeOwn(const Reduction &reduction);
  void combine(const Reduction &reduction);

  // Switch.cpp
  struct Case {
    ir::Expr isChosen;
    bool isDefault = false;
    llvm::SmallVector<const clang::Stmt *, 8> statements;
    bool fallsThrough = true;
  };
  void switchOver(const clang::SwitchStmt *node);
  std::vector<Case> casesOf(const clang::SwitchStmt *node, ir::Expr value);
  void chooseAmong(llvm::ArrayRef<llvm::ArrayRef<Case>> runs);
  void fallThrough(llvm::ArrayRef<Case> run);

  // Branches.cpp
  Value conditional(ir::Expr condition, Alternative then, Alternative otherwise);
  Arm arm(ir::Expr condition, Alternative alternative);
  bool mayBeAssumedAway(ir::Expr condition, const Alternative &alternative, const ir::Refusal &why);
  /// For `if (depth < 0) { printf(...); depth = 0; }`.
  bool isWarning(ir::Expr condition, Statements arm, const ir::Refusal &why);
  /// For `if (depth < 0) { if (warnings < 9) { printf(...); warnings++; } }`, at the inner `if`.
  bool isCountedWarning(ir::Expr condition, Statements arm);
  bool neverCompletes(const clang::Stmt *node, unsigned callsDeep = 0);
  Value merge(ir::Expr condition, Arm then, Arm otherwise);

  // Variables.cpp
  void declare(const clang::Decl *declaration);
  void declareVariable(const clang::VarDecl *variable);
  /// Whether a static is the same whenever it is initialised: `static const double pi = acos(-1);`
  bool isRecomputable(const clang::VarDecl *variable);
  /// Whether the variable is the returned object itself, and a copy of it could be observed.
  bool isBuiltInResult(const clang::VarDecl *variable);
  void bindParameter(const clang::ParmVarDecl *parameter, const Value &argument);
  void bindBounds(clang::QualType type);
  Place placeOf(const clang::ValueDecl *declaration);
  /// A closure that the function made earlier, made again from the variables that it captured. Its
  /// layout is then of no concern. None if they may have changed.
  Place outsideClosure(const clang::VarDecl *variable);
  std::string nameOf(const clang::ValueDecl *variable);
  ir::Expr bytesOf(clang::QualType type);

  // Expressions.cpp
  /// An lvalue or an aggregate gives its place.
  Value evaluate(const clang::Expr *expr);
  Value evaluateOther(const clang::Expr *expr);
  void discard(const clang::Expr *expr);
  Place place(const clang::Expr *expr);
  ir::Expr number(const clang::Expr *expr);
  ir::Expr truth(const Value &value);
  ir::Type typeOf(clang::QualType type);
  Value zeroOf(clang::QualType type);
  /// Evaluates the operands of `whole` in the order of the user's compiler. Refuses if that order
  /// matters and is not known.
  Values operandsOf(const clang::Expr *whole, llvm::ArrayRef<const clang::Expr *> operands);
  Value name(const clang::DeclRefExpr *expr);
  Value memberAccess(const clang::MemberExpr *expr);
  Value subscript(const clang::ArraySubscriptExpr *expr);
  Value choose(const clang::ConditionalOperator *expr,
               llvm::function_ref<Value(const clang::Expr *)> lower);
  Value statementExpression(const clang::StmtExpr *expr);

  // Casts.cpp
  Value cast(const clang::CastExpr *expr);
  Value valueIn(const clang::Expr *lvalue);
  Value convert(const Value &value, clang::QualType type);
  ir::Expr addressAsNumber(const Place &pointer);
  Place castAlongBases(const clang::CastExpr *expr);

  // Operators.cpp
  Value unary(const clang::UnaryOperator *expr, bool isUsed);
  Value binary(const clang::BinaryOperator *expr, bool isUsed);
  Value arithmetic(const clang::BinaryOperator *expr, Value left, Value right);
  Value pointerArithmetic(const clang::BinaryOperator *expr, ir::Op op, const Value &left,
                          const Value &right);
  Value assignment(const clang::BinaryOperator *expr, bool isUsed);
  Value increment(const clang::UnaryOperator *expr, bool isUsed);

  // Objects.cpp
  Object objectOf(clang::QualType type, std::string name);
  Place temporary(clang::QualType type, std::string name = {});
  Value read(const Place &from, clang::QualType type);
  void write(const Place &to, clang::QualType type, const Value &value);
  Place fieldOf(const Place &object, const clang::FieldDecl *field);
  void forEachScalar(clang::QualType type, const Place &to, const Place &from,
                     llvm::function_ref<void(ir::Type, const Place &, const Place &)> visit);
  void copy(const Place &to, const Place &from, clang::QualType type);
  void clear(const Place &object, clang::QualType type);
  void initialize(const Place &object, clang::QualType type, const clang::Expr *initial);
  void construct(const Place &object, const clang::Expr *expr);
  void constructFromList(const Place &object, const clang::InitListExpr *list);
  void constructArray(const Place &object, const clang::InitListExpr *list);
  void constructListView(const Place &object, const clang::CXXStdInitializerListExpr *view);
  void runConstructor(const Place &object, const clang::CXXConstructExpr *expr,
                      clang::QualType type);

  // Lanes.cpp
  /// False for what vectors have in common with other aggregates.
  bool constructLanes(const Place &result, const clang::Expr *expr);
  void combineLanes(const Place &result, const clang::BinaryOperator *expr, const Values &operands);
  void callOnLanes(const Place &result, const clang::CallExpr *expr);
  /// For one SIMD instruction that has a builtin, or none. Refuses any other.
  void assembly(const clang::GCCAsmStmt *node);
  /// Counts on from one operand into the next.
  ir::Expr laneOf(const Values &operands, const clang::VectorType *type, std::int64_t lane);
  void setLanes(const Place &vector, const clang::VectorType *type,
                llvm::function_ref<Value(std::int64_t)> lane);

  // Calls.cpp
  Value call(const clang::CallExpr *expr, const Place &result);
  Value invoke(const Call &call);
  [[noreturn]] void refuseCall(const Call &call);
  Value inlineBody(const Call &call, const clang::FunctionDecl *definition);
  void bindCaptures(const clang::CXXRecordDecl *closure);
  void initializeMembers(const Call &call);
  Value untilReturn(Statements statements);
  Value returnFromBlock(Statements statements);
  Value returned(const clang::ReturnStmt *node);

  // Scratch.cpp
  Place scratch(clang::QualType element, ir::Expr length, bool isAllocated, std::string name = {});
  Place newExpression(const clang::CXXNewExpr *expr);
  /// For `(T *)malloc(...)` and `calloc`; None for any other conversion.
  Place allocation(const clang::CastExpr *expr);
  /// Whether freeing it does nothing, because it is scratch memory.
  static bool isScratch(const Place &place);
  std::optional<Value> storageOfVector(const Call &call);

  // Dispatch.cpp
  Value callVirtual(const clang::Expr *object, Call call);
  Value callThrough(const Place &target, clang::QualType type, const Call &call);
  Value callOneOf(llvm::ArrayRef<Target> targets, ir::Expr key, const Call &call);

  // Models.cpp
  /// For a call of one of the standard library's algorithms, if a model stands in for it.
  std::optional<Value> callAlgorithm(const Call &call);
  std::optional<Value> callWithoutPolicy(const Call &call);
  /// The template of that name, for arguments of these types. Empty if there is none.
  std::optional<Value> callModel(const std::string &name, const Call &call,
                                 llvm::ArrayRef<clang::QualType> types);

  // Functions.cpp
  /// For a member of a std::function that the region has made itself.
  std::optional<Value> callOnFunction(const Call &call);
  void constructFunction(const Call &call);
  /// The function in memory that it stands for, the callable that it was given, or a null pointer.
  Place targetOf(const Place &function);
  Value callOnTarget(const Place &target, const Call &call);
  /// The callables that a std::function's call through this type, or of this method, may run.
  void addCallables(std::vector<Target> &targets, clang::QualType type, bool isVirtual);

  // Extended.cpp
  /// Refuses unless it is known while translating.
  long double extendedValue(const clang::Expr *expr);
  long double widened(ir::Expr number, const clang::Expr *source);
  ir::Expr narrowed(long double value, const clang::Expr *expr, clang::QualType type);
  void updateByExtended(const clang::CompoundAssignOperator *expr);
  /// False unless it is a loop of a library function that has such constants.
  bool unrollForExtended(const clang::Stmt *node);

  // Operands.cpp
  void operand(const clang::Expr *node);

  // Library.cpp
  std::optional<Value> libraryCall(const Call &call);
  /// For a function that the program defines under the name and the type of a builtin.
  void checkOwnBuiltin(const Call &call);
  [[noreturn]] void refuseOwnBuiltin(const Call &call, llvm::StringRef name);
  Folding foldingOfPower(const Call &call);
  std::optional<Value> callWithResults(llvm::StringRef name, const Call &call);

  // Random.cpp
  /// For a call of one of the C library's generators.
  std::optional<Value> draw(const Call &call);

  // Bulk.cpp
  void forEachElement(const Call &call, clang::QualType type, const Place &to, const Place &from,
                      llvm::function_ref<void(ir::Type, const Place &, const Place &)> visit);
  void copyBytes(const Call &call, bool mayOverlap);
  void setBytes(const Call &call);
  /// Its first element, and their number.
  std::pair<Place, ir::Expr> extentOfVector(const Place &object, clang::QualType vector);
  void assignVector(const Place &to, const Place &from, clang::QualType vector);
  void refill(const FreshVector &vector);

  Knowledge &knowledge;
  const Site &site;
  Code code;
  Pointers pointers;
  Storage storage;
  Inputs inputs;
  std::deque<Frame> frames;
  /// Objects from outside that need no input.
  llvm::DenseMap<const clang::Decl *, Place> dissolved;
  /// The types of the callables that the region's own std::functions hold.
  llvm::DenseMap<const Object *, clang::QualType> heldCallables;
  llvm::DenseSet<unsigned> labelsLeft;
  /// Branches that were assumed away, since the region seemed not to change their condition.
  std::vector<std::pair<ir::Expr, ir::Refusal>> assumedSteady;
  /// Those of the arms that are being lowered.
  std::vector<ir::Expr> openConditions;
  /// Of a branch that was taken for a warning, but is what the loop is for if it does nothing else.
  std::optional<ir::Refusal> listing;
  /// What the site's text does after a launch, and the inputs that steer it.
  ir::Departure departure;
  ir::Expr returnValue;
  int waysOut = 0;
  unsigned endOfRegion = 0;
  bool assumesNoReturn = false;
  bool assumesNoJump = false;
  /// Why the region must not compute in floating point, if so.
  std::optional<ir::Refusal> unhonouredRounding;
  /// Of the innermost team that is being lowered.
  Constructs *constructs = nullptr;
  /// The loop whose iterations that team shares.
  const clang::Stmt *sharedLoop = nullptr;
  ir::ExprSet anyOrder;
  /// The initialiser of the innermost `new`.
  const clang::Expr *allocated = nullptr;
  bool inParallel = false;
  bool hasTeam = false;
  /// The host would share it among the threads of a parallel algorithm.
  bool hasWorkers = false;
  bool waits = false;
  bool mayLimitTeam = false;
  unsigned depth = 0;
  unsigned callsInlined = 0;
};

} // namespace looplift::frontend::lower
