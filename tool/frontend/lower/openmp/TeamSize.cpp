#include "frontend/lower/openmp/TeamSize.h"

#include "frontend/lower/openmp/Updates.h"
#include "frontend/lower/openmp/Winners.h"
#include "ir/Liveness.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace looplift::frontend::lower {

using ir::Expr;
using ir::Op;
using Kind = ir::Stmt::Kind;

namespace {

/// What the threads' copies of a variable hold.
struct Copies {
  enum class State : std::uint8_t {
    Unset,
    Alike,   ///< One value, which is `start` if that is not null.
    Partial, ///< Each a part of a result, which any of `operators` puts together.
    Flags,   ///< Each `start` or `raised`.
    Different,
  };

  State state = State::Different;
  Expr start;
  Expr raised;
  std::set<Op> operators;
  /// The branch in which each thread's extremum and its companions have taken their values.
  const ir::Stmt *choice = nullptr;

  bool operator==(const Copies &) const = default;
};

using State = Copies::State;
using Variables = std::map<Expr, Copies>;

/// The operators by which more terms may be given to the copies.
std::set<Op> operatorsOpenTo(const Copies &copies) {
  std::set<Op> open = copies.operators;
  for (const Op op : reductionOperators)
    if (copies.state == State::Alike &&
        (isIdempotent(op) || (copies.start && copies.start == identityOf(op, copies.start->type))))
      open.insert(op);
  return open;
}

Copies joined(const Copies &a, const Copies &b) {
  if (a == b)
    return a;
  if (a.state > b.state)
    return joined(b, a);
  if (a.state == State::Unset ||
      (a.state == State::Alike && b.state == State::Flags && a.start == b.start))
    return b;
  if (b.state == State::Alike)
    return {State::Alike};
  std::set<Op> common = operatorsOpenTo(a);
  std::erase_if(common, [&](Op op) { return !b.operators.contains(op); });
  return common.empty() ? Copies() : Copies{.state = State::Partial, .operators = common};
}

void join(Variables &into, const Variables &other) {
  for (const auto &[variable, copies] : other)
    into[variable] = into.contains(variable) ? joined(into[variable], copies) : copies;
}

/// Whether the threads that did not raise their flags make no difference to those that did.
bool prevails(Op op, const Copies &flags) {
  if (ir::isFloat(flags.start->type))
    return op == Op::Max ? flags.raised->real >= flags.start->real
                         : op == Op::Min && flags.raised->real <= flags.start->real;
  const ir::Type type = op == Op::Or || op == Op::And        ? ir::Type::Bool
                        : ir::sizeOf(flags.start->type) >= 4 ? flags.start->type
                                                             : ir::Type::I32;
  const Expr raised = ir::convert(type, flags.raised);
  return isIdempotent(op) && ir::binary(op, ir::convert(type, flags.start), raised) == raised;
}

class Checker {
public:
  Checker(const Constructs &constructs, const ir::ExprSet &alike) : constructs(constructs) {
    for (const Expr variable : alike)
      own[variable] = {State::Alike};
  }

  /// Code that every thread runs.
  void replicated(const ir::Body &body) {
    for (const ir::Stmt &each : body)
      replicated(each);
  }

private:
  void replicated(const ir::Stmt &each) {
    if (!each.where.file.empty())
      where = each.where;
    if (const auto construct = constructOf(each)) {
      if (construct == Construct::SharedLoop)
        sharedLoop(each);
      else if (construct == Construct::Exclusive)
        merge(each.body);
      else
        once(each);
      return;
    }
    for (const Expr operand : ir::operandsOf(each))
      requireAlike(operand);
    if (each.kind == Kind::Declare) {
      own[each.target] = {State::Unset};
    } else if (each.kind == Kind::Assign) {
      assign(each);
    } else if (each.kind == Kind::Leave) {
      join(atLabel[each.label], own);
    } else if (each.kind == Kind::If) {
      Variables other = own;
      replicated(each.body);
      std::swap(own, other);
      replicated(each.otherwise);
      join(own, other);
    } else if (each.kind != Kind::Require) {
      repeat(each);
    }
  }

  /// A Loop or a Block.
  void repeat(const ir::Stmt &each) {
    for (bool changes = true; changes;) {
      const Variables before = own;
      replicated(each.body);
      join(own, atLabel[each.label]);
      if (each.kind == Kind::Loop)
        join(own, before);
      changes = each.kind == Kind::Loop && own != before;
    }
  }

  void assign(const ir::Stmt &assignment) {
    const Expr target = ir::storageSetBy(assignment);
    if (!own.contains(target))
      refuse("every thread of its team changes the same data");
    if (target->op == Op::Array)
      requireAlike(target);
    const bool isConstant = target->op == Op::Variable && assignment.value->op == Op::Constant;
    own[target] = {State::Alike, isConstant ? assignment.value : Expr()};
  }

  void once(const ir::Stmt &block) {
    const ir::Effects effects = ir::effectsOf(block);
    const ir::ExprSet incoming = incomingTo(block.body);
    for (const Expr variable : effects.read)
      if (!effects.assigned.contains(variable) || incoming.contains(variable))
        requireAlike(variable);
    for (const Expr variable : effects.assigned)
      if (own.contains(variable))
        own[variable] = {};
  }

  void sharedLoop(const ir::Stmt &block) {
    const ir::Stmt *iteration = nullptr;
    ir::forEachStmt(block, [&](const ir::Stmt &each) {
      if (iteration == nullptr && each.kind == Kind::Loop)
        where = each.where;
      if (iteration == nullptr && constructOf(each) == Construct::Iteration)
        iteration = &each;
    });
    if (iteration == nullptr)
      refuse("it holds an OpenMP construct that depends on its team");
    const ir::Effects effects = ir::effectsOf(block);
    for (const Expr variable : effects.read)
      if (!effects.assigned.contains(variable))
        requireAlike(variable);
    const ir::ExprSet changed = ir::effectsOf(*iteration).assigned;
    const ir::ExprSet incoming = incomingTo(iteration->body);
    const ir::ExprSet chosen = takeWinners(iteration->body);
    for (const Expr variable : effects.assigned)
      if (own.contains(variable) && !chosen.contains(variable))
        own[variable] = changed.contains(variable)
                            ? afterIterations(iteration->body, variable, incoming)
                            : Copies();
  }

  /// Gives the variables of the threads' own extrema that have companions.
  ir::ExprSet takeWinners(const ir::Body &iteration) {
    ir::ExprSet chosen;
    for (const Winner &winner : winnersIn(iteration)) {
      const auto startsAlike = [&](Expr variable) {
        const auto found = own.find(variable);
        return found != own.end() &&
               (found->second.state == State::Alike || found->second.choice == winner.choice ||
                (found->second.state == State::Unset && variable != winner.extremum));
      };
      const auto companions = llvm::make_first_range(winner.companions);
      if (companions.empty() || !startsAlike(winner.extremum) ||
          !llvm::all_of(companions, startsAlike))
        continue;
      own[winner.extremum] = {
          .state = State::Partial, .operators = {winner.op}, .choice = winner.choice};
      chosen.insert(winner.extremum);
      for (const Expr companion : companions) {
        own[companion] = {.choice = winner.choice};
        chosen.insert(companion);
      }
    }
    return chosen;
  }

  /// The variables and cells that a thread's winner hands its companions to. Threads come in any
  /// order, so any of them may win a tie.
  [[nodiscard]] ir::ExprSet companionsIn(const ir::Body &merge) const {
    const auto choiceOf = [&](Expr value) {
      const auto found = own.find(value->op == Op::Convert ? value[0] : value);
      return found != own.end() ? found->second.choice : nullptr;
    };
    ir::ExprSet companions;
    for (const Winner &winner : winnersIn(merge))
      for (const auto &[target, value] : winner.companions)
        if (winner.candidate->op == Op::Variable && choiceOf(value) != nullptr &&
            choiceOf(value) == choiceOf(winner.candidate))
          companions.insert(target);
    return companions;
  }

  Copies afterIterations(const ir::Body &body, Expr variable, const ir::ExprSet &incoming) {
    const Copies &before = own.at(variable);
    // A thread's first iteration has nothing to read in these, so no iteration may count on that.
    if (before.state == State::Unset ||
        (variable->op == Op::Array && before.state == State::Different))
      return {};
    const auto updates = variable->op == Op::Array ? std::nullopt : updatesOf(body, variable);
    if (updates && !updates->empty() && before.start && llvm::all_equal(*updates) &&
        updates->front()->op == Op::Constant &&
        (!before.raised || before.raised == updates->front()))
      return {State::Flags, before.start, updates->front()};
    std::set<Op> operators = updates ? operatorsOpenTo(before) : std::set<Op>();
    std::erase_if(operators, [&](Op op) {
      return !llvm::all_of(*updates,
                           [&](Expr value) { return asUpdate(value, variable, op).has_value(); });
    });
    if (!operators.empty())
      return {.state = State::Partial, .operators = operators};
    if (!incoming.contains(variable))
      return {};
    refuse(fmt::format("each thread carries its own {} from one of its iterations to the next",
                       nameOf(variable)));
  }

  /// Every thread runs it, so it may only hand in that thread's part of a result.
  void merge(const ir::Body &body) {
    const auto values = valuesAfter(body);
    if (!values)
      refuse("what its threads hand in is not a reduction of scalars");
    merged.clear();
    merged.insert(llvm::make_first_range(*values).begin(), llvm::make_first_range(*values).end());
    const ir::ExprSet companions = companionsIn(body);
    for (const auto &[target, value] : *values)
      if (own.contains(target) ||
          !(companions.contains(target) || isReduction(target, value) ||
            raisesFlag(target, value)) ||
          (target->op == Op::Load && !isAlike(target[0])))
        refuse(fmt::format("{} depends on the number of threads",
                           target->op == Op::Load ? "a result" : nameOf(target)));
    merged.clear();
  }

  bool isReduction(Expr target, Expr value) {
    // Parts that agree in their truth may differ in their bits.
    const bool keepsBits = target->type != ir::Type::Bool &&
                           ir::anyOf(value, [](Expr part) { return part->op == Op::BitOr; });
    return llvm::any_of(reductionOperators, [&](Op op) {
      if (op == Op::Or && keepsBits)
        return false;
      const auto update = asUpdate(value, target, op);
      return update && llvm::all_of(update->conditions, [&](Expr each) { return isAlike(each); }) &&
             llvm::all_of(update->terms, [&](Expr term) { return isPart(term, op, target->type); });
    });
  }

  /// `if (own) found = 1`
  bool raisesFlag(Expr target, Expr value) {
    return llvm::any_of(own, [&](const auto &entry) {
      const auto &[flag, copies] = entry;
      return copies.state == State::Flags && ir::mentions(value, flag) &&
             ir::substitute(value, {{flag, copies.start}}) == target &&
             isAlike(ir::substitute(value, {{flag, copies.raised}}));
    });
  }

  /// Whether the threads' terms together give what one thread's would.
  bool isPart(Expr term, Op op, ir::Type total) {
    term = unconverted(term, op, total);
    const auto found = own.find(term);
    if (isAlike(term))
      return isIdempotent(op) ||
             (found != own.end() ? found->second.start : term) == identityOf(op, term->type);
    if (op == Op::Add && term->op == Op::Multiply && isAlike(term[0]))
      return isPart(term[1], op, total);
    if (op == Op::Add &&
        (term->op == Op::Multiply || (term->op == Op::Divide && ir::isFloat(term->type))))
      return isAlike(term[1]) && isPart(term[0], op, total);
    if (found == own.end())
      return false;
    // One thread's count may overflow where those of many do not.
    if (!isIdempotent(op) && ir::isInteger(term->type) &&
        ir::sizeOf(term->type) < ir::sizeOf(total))
      return false;
    return found->second.state == State::Flags ? prevails(op, found->second)
                                               : found->second.operators.contains(op);
  }

  /// A part that is not the same in all threads, or null.
  [[nodiscard]] Expr differenceIn(Expr expr) const {
    Expr different;
    ir::explore(expr, [&](Expr part) {
      const auto found = own.find(part);
      if (merged.contains(part) || (found != own.end() && found->second.state > State::Alike))
        different = part;
      return !different;
    });
    return different;
  }

  [[nodiscard]] bool isAlike(Expr expr) const { return !differenceIn(expr); }

  void requireAlike(Expr expr) const {
    if (const Expr different = differenceIn(expr))
      refuse(
          fmt::format("{} holds what one thread's share of a loop left there", nameOf(different)));
  }

  /// What the body assigns, and may read before it does.
  static ir::ExprSet incomingTo(const ir::Body &body) {
    const ir::Effects effects = ir::effectsOf(body);
    ir::ExprSet arrays = effects.assigned;
    std::erase_if(arrays, [](Expr each) { return each->op != Op::Array; });
    return ir::Liveness(body, arrays, effects.assigned).atStart();
  }

  [[nodiscard]] std::optional<Construct> constructOf(const ir::Stmt &each) const {
    const auto found = each.kind == Kind::Block ? constructs.find(each.label) : constructs.end();
    return found == constructs.end() ? std::nullopt : std::optional(found->second);
  }

  static std::string nameOf(Expr variable) {
    return variable->name.empty() ? "a variable" : "'" + variable->name + "'";
  }

  [[noreturn]] void refuse(std::string cause) const {
    throw ir::Refusal{ir::Reason::ParallelRegion, where, std::move(cause)};
  }

  const Constructs &constructs;
  Variables own;
  std::map<unsigned, Variables> atLabel;
  /// The targets of the merge that is being checked, which each thread finds at another stage.
  ir::ExprSet merged;
  ir::Location where;
};

} // namespace

void checkTeam(const ir::Body &body, const Constructs &constructs, const ir::ExprSet &alike) {
  Checker(constructs, alike).replicated(body);
}

bool repeatsSharedLoop(const ir::Body &body, const Constructs &constructs) {
  bool found = false;
  const auto look = [&](const ir::Stmt &each) {
    const auto known = each.kind == Kind::Block ? constructs.find(each.label) : constructs.end();
    found = found || (known != constructs.end() && known->second == Construct::SharedLoop);
  };
  ir::forEachStmt(body, [&](const ir::Stmt &each) {
    if (ir::isLoop(each))
      ir::forEachStmt(each.body, look);
  });
  return found;
}

void dissolve(ir::Body &body, const Constructs &constructs) {
  ir::forEachBody(body, [&](ir::Body &list) {
    ir::Body flat;
    for (ir::Stmt &each : list)
      if (each.kind == Kind::Block && constructs.contains(each.label))
        ir::append(flat, std::move(each.body));
      else
        flat.push_back(std::move(each));
    list = std::move(flat);
  });
}

} // namespace looplift::frontend::lower
