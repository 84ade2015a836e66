#include "analysis/Presburger.h"

#include "ir/Effort.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <isl/cpp.h>
#include <isl/mat.h>
#include <isl/options.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <ranges>
#include <utility>

namespace looplift::analysis {
namespace {

using namespace ir;

/// For one question.
constexpr std::uint64_t MostOperations = 200'000;
/// A launch condition that only loops shorter than this satisfy is of no use.
constexpr int ShortLoop = 16;

/// It keeps nothing from one question to the next.
isl_ctx *context() {
  thread_local const std::unique_ptr<isl_ctx, decltype(&isl_ctx_free)> own(isl_ctx_alloc(),
                                                                           isl_ctx_free);
  isl_options_set_on_error(own.get(), ISL_ON_ERROR_CONTINUE);
  return own.get();
}

isl::set parse(const std::string &text) { return isl::set(context(), text); }

/// isl does not tell how many it has done, but it fails under any limit that they have reached.
std::uint64_t operationsDone() {
  const auto limits = std::views::iota(std::uint64_t{1}, MostOperations + 1);
  return std::ranges::partition_point(limits,
                                      [](std::uint64_t limit) {
                                        isl_ctx_set_max_operations(context(), limit);
                                        isl_val *const probe = isl_val_zero(context());
                                        const bool reached = probe == nullptr;
                                        isl_val_free(probe);
                                        isl_ctx_reset_error(context());
                                        return reached;
                                      }) -
         limits.begin();
}

/// The steps that one operation is worth, as measured on sets with that many variables.
std::uint64_t priceOfOperation(std::uint64_t variables) {
  constexpr std::uint64_t Lowest = 3;
  constexpr std::uint64_t Highest = 50;
  constexpr std::uint64_t CubesPerStep = 400;
  return std::min(Lowest + (variables * variables * variables / CubesPerStep), Highest);
}

/// False or null if isl gives up. On a set of very many `letters`, an operation counts as several.
template <class Question>
std::invoke_result_t<Question> ask(std::size_t variables, std::size_t letters, Question question) {
  constexpr std::uint64_t LongSet = 4500;
  const std::uint64_t weight = std::max<std::uint64_t>(letters * letters / (LongSet * LongSet), 1);
  const std::uint64_t price = weight * priceOfOperation(variables);
  isl_ctx_set_max_operations(context(), std::min(stepsLeft() / price, MostOperations / weight) + 1);
  isl_ctx_reset_operations(context());
  try {
    const auto answer = question();
    spend(price * operationsDone());
    return answer;
  } catch (const isl::exception &) {
    isl_ctx_reset_error(context());
    // Such a question's operations are on long numbers.
    spend(2 * price * operationsDone());
    return {};
  }
}

std::string counterName(char side, Expr counter) { return fmt::format("{}{}", side, counter->id); }

std::string parameterList(std::size_t count) {
  std::vector<std::string> names;
  for (std::size_t at = 0; at < count; ++at)
    names.push_back(fmt::format("p{}", at));
  return fmt::format("[{}]", fmt::join(names, ", "));
}

/// Writes the constraints of one access's iteration in isl's syntax.
class Writer {
public:
  Writer(const Accesses &accesses, std::vector<Polynomial> &parameters, char side)
      : accesses(accesses), parameters(parameters), side(side) {}

  /// False once something has been left open.
  bool exact = true;
  /// The counters and other variables that its constraints define.
  std::size_t variables = 0;

  std::string affine(const Polynomial &polynomial) {
    std::string text = "0";
    for (const auto &[monomial, coefficient] : polynomial.terms())
      text += fmt::format(" + {}{}", coefficient, monomial.empty() ? "" : "*" + quantity(monomial));
    return "(" + text + ")";
  }

  std::string condition(Expr test) {
    static const std::map<Op, std::string_view> symbols{
        {Op::Equal, "="},   {Op::NotEqual, "!="},     {Op::Less, "<"},  {Op::LessEqual, "<="},
        {Op::Greater, ">"}, {Op::GreaterEqual, ">="}, {Op::And, "and"}, {Op::Or, "or"}};
    if (test->op == Op::And || test->op == Op::Or) {
      const std::string left = condition(test[0]);
      return fmt::format("({} {} {})", left, symbols.at(test->op), condition(test[1]));
    }
    if (isComparison(test->op) && isSigned(test[0]->type)) {
      const std::string left = value(test[0]);
      return fmt::format("{} {} {}", left, symbols.at(test->op), value(test[1]));
    }
    exact = false;
    return "0 = 0";
  }

  /// The loops from `firstLoop` on, and the conditions from `firstCondition` on.
  void addDomain(const Context &context, std::size_t firstLoop = 0,
                 std::size_t firstCondition = 0) {
    for (std::size_t at = firstLoop; at < context.loops.size(); ++at) {
      const Stmt &loop = *context.loops[at];
      const std::string counter = counterName(side, loop.target);
      ++variables;
      const std::string start = value(loop.value);
      const std::string limit = value(loop.limit);
      facts.push_back(loop.step > 0 ? fmt::format("{} <= {} < {}", start, counter, limit)
                                    : fmt::format("{} >= {} > {}", start, counter, limit));
      if (std::abs(loop.step) > 1)
        facts.push_back(fmt::format("{} = {} + {}*{}", counter, start, loop.step, local()));
    }
    for (std::size_t at = firstCondition; at < context.conditions.size(); ++at)
      facts.push_back(condition(context.conditions[at]));
  }

  /// All that was written, with `more`, as one formula.
  [[nodiscard]] std::string formula(const std::string &more) const {
    const std::string all = fmt::format("{} and {}", fmt::join(facts, " and "), more);
    return locals.empty() ? all : fmt::format("exists ({} : {})", fmt::join(locals, ", "), all);
  }

private:
  std::string value(Expr expr) { return affine(polynomialOf(expr)); }
  std::string newName() { return locals.emplace_back(fmt::format("{}e{}", side, locals.size())); }

  std::string local() {
    ++variables;
    return newName();
  }

  std::string unknown() {
    exact = false;
    return newName();
  }

  std::string quantity(const Monomial &monomial) {
    const Polynomial product(monomial, 1);
    if (!accesses.varies(product)) {
      if (std::ranges::find(parameters, product) == parameters.end())
        parameters.push_back(product);
      return fmt::format("p{}", std::ranges::find(parameters, product) - parameters.begin());
    }
    if (monomial.size() > 1 || !accesses.isPure(monomial[0]))
      return unknown();
    if (accesses.isCounter(monomial[0]))
      return counterName(side, monomial[0]);
    if (!defined.contains(monomial[0]))
      defined[monomial[0]] = define(monomial[0]);
    return defined[monomial[0]];
  }

  /// x / divisor or x % divisor. C rounds towards zero, and shifts and masks round down.
  std::string division(Expr dividend, std::int64_t divisor, bool remainder, bool towardsZero) {
    const std::string x = value(dividend);
    const std::string quotient = local();
    const std::string rest = local();
    facts.push_back(fmt::format("{} = {}*{} + {}", x, divisor, quotient, rest));
    facts.push_back(
        towardsZero
            ? fmt::format("(({0} >= 0 and 0 <= {1} < {2}) or ({0} < 0 and -{2} < {1} <= 0))", x,
                          rest, divisor)
            : fmt::format("0 <= {} < {}", rest, divisor));
    return remainder ? rest : quotient;
  }

  /// x % n: exactly where x is at most once round, as for the neighbours on a periodic grid.
  std::string periodic(Expr atom) {
    const std::string x = value(atom[0]);
    const std::string n = value(atom[1]);
    std::string rest = unknown();
    facts.push_back(
        fmt::format("((0 <= {0} < {1} and {2} = {0}) or ({1} <= {0} < {1} + {1} and {2} = "
                    "{0} - {1}) or ({0} < 0 and {2} <= 0) or "
                    "({0} >= {1} + {1} and {0} >= 0 and {2} >= 0 and ({2} < {1} or {1} <= 0)))",
                    x, n, rest));
    return rest;
  }

  std::string choice(Expr test, Expr then, Expr otherwise) {
    std::string chosen = local();
    const std::string yes = condition(test);
    const std::string no = condition(unary(Op::Not, test));
    const std::string first = value(then);
    facts.push_back(fmt::format("(({1} and {0} = {2}) or ({3} and {0} = {4}))", chosen, yes, first,
                                no, value(otherwise)));
    return chosen;
  }

  /// `i ^ j` is odd where `i + j` is.
  static Expr sumFor(Expr parity) {
    return parity->op == Op::BitXor ? binary(Op::Add, convert(Type::I64, sumFor(parity[0])),
                                             convert(Type::I64, sumFor(parity[1])))
                                    : parity;
  }

  std::string define(Expr atom) {
    const std::int64_t by = atom->operands.size() == 2 ? asInteger(atom[1]).value_or(0) : 0;
    // A U64 is read as signed, which keeps its low bits but not its order.
    const bool ordered =
        atom->type != Type::U64 && std::ranges::none_of(atom->operands, mayShiftOut);
    switch (atom->op) {
    case Op::Divide:
    case Op::Remainder:
      if (by > 0 && ordered)
        return division(atom[0], by, atom->op == Op::Remainder, true);
      return atom->op == Op::Remainder && ordered ? periodic(atom) : unknown();
    case Op::ShiftRight:
      return by > 0 && by < 32 && ordered ? division(atom[0], std::int64_t{1} << by, false, false)
                                          : unknown();
    case Op::BitAnd:
      return by > 0 && by < (1 << 30) && std::has_single_bit(static_cast<std::uint64_t>(by) + 1)
                 ? division(by == 1 ? sumFor(atom[0]) : atom[0], by + 1, true, false)
                 : unknown();
    case Op::Min:
    case Op::Max:
      return choice(binary(atom->op == Op::Min ? Op::Less : Op::Greater, atom[0], atom[1]), atom[0],
                    atom[1]);
    case Op::Select:
      return choice(atom[0], atom[1], atom[2]);
    default:
      return unknown();
    }
  }

  const Accesses &accesses;
  std::vector<Polynomial> &parameters;
  char side;
  std::vector<std::string> facts{"0 = 0"};
  std::vector<std::string> locals;
  std::map<Expr, std::string> defined;
};

std::vector<std::string> countersOf(const Access &access, char side) {
  std::vector<std::string> names;
  for (const Stmt *loop : access.context.loops)
    names.push_back(counterName(side, loop->target));
  return names;
}

/// The subscripts are equal, but for the last: bytes, which overlap, or of which the first
/// access's lie within the second's.
std::string sameCell(Writer &a, const Access &first, Writer &b, const Access &second, bool within) {
  std::string text;
  for (std::size_t at = 0; at < first.subscripts.size(); ++at) {
    // Questions about different members then have the same text, and one answer.
    if (first.subscripts[at] == second.subscripts[at] && first.subscripts[at].asConstant() &&
        first.width() == second.width()) {
      text += at + 1 < first.subscripts.size() ? "" : "0 = 0";
      continue;
    }
    const std::string x = a.affine(first.subscripts[at]);
    const std::string y = b.affine(second.subscripts[at]);
    if (at + 1 < first.subscripts.size())
      text += fmt::format("{} = {} and ", x, y);
    else if (within)
      text += fmt::format("{1} <= {0} <= {1} + {2}", x, y, second.width() - first.width());
    else
      text += fmt::format("{1} - {2} < {0} < {1} + {3}", x, y, first.width(), second.width());
  }
  return text;
}

/// The matrix's rows are constraints on the parameters.
void addConstraints(isl_mat *owned, bool areEqualities, std::size_t parameters,
                    std::vector<ParameterSet::Constraint> &into) {
  const std::unique_ptr<isl_mat, decltype(&isl_mat_free)> matrix(owned, isl_mat_free);
  if (owned == nullptr)
    isl::exception::throw_last_error(context());
  for (int row = 0; row < isl_mat_rows(owned); ++row) {
    into.push_back({{}, areEqualities});
    for (int column = 0; std::cmp_less_equal(column, parameters); ++column)
      into.back().factors.push_back(
          isl::manage(isl_mat_get_element_val(owned, row, column)).num_si());
  }
}

/// Those for which the set has points, or more. None if that is all for which `longLoops` holds.
std::optional<ParameterSet> parametersWithPoints(const isl::set &points, std::size_t parameters,
                                                 const std::string &longLoops) {
  const isl::set usual =
      parse(fmt::format("{} -> {{ : {} }}", parameterList(parameters), longLoops));
  const isl::set found = isl::manage(isl_set_remove_divs(points.params().release())).coalesce();
  if (usual.is_subset(found))
    return std::nullopt;
  ParameterSet set{.hasUsualValues = !usual.is_disjoint(found)};
  found.foreach_basic_set([&](const isl::basic_set &part) {
    const auto rows = [&](auto *matrixOf) {
      return matrixOf(part.get(), isl_dim_cst, isl_dim_param, isl_dim_set, isl_dim_div);
    };
    set.parts.emplace_back();
    addConstraints(rows(isl_basic_set_equalities_matrix), true, parameters, set.parts.back());
    addConstraints(rows(isl_basic_set_inequalities_matrix), false, parameters, set.parts.back());
  });
  return set;
}

Expr liesOutside(const ParameterSet &set, const std::vector<Polynomial> &parameters) {
  Expr condition = boolean(true);
  for (const auto &part : set.parts) {
    Expr anyFails = boolean(false);
    for (const auto &[factors, isEquality] : part) {
      Polynomial sum = factors[0];
      for (std::size_t at = 0; at < parameters.size(); ++at)
        sum += parameters[at] * factors[at + 1];
      anyFails =
          binary(Op::Or, anyFails,
                 binary(isEquality ? Op::NotEqual : Op::Less, sum.toExpr(), zero(Type::I64)));
    }
    condition = binary(Op::And, condition, anyFails);
  }
  return condition;
}

/// Constraints that each begin with "and".
std::string areLong(const Accesses &accesses, const Loops &loops, Writer &writer) {
  std::string text;
  for (const Stmt *loop : loops)
    if (accesses.isRectangular(*loop))
      if (const Polynomial span = polynomialOf(loop->limit) - polynomialOf(loop->value);
          !span.asConstant())
        text += fmt::format(" and {}*{} >= {}", loop->step > 0 ? 1 : -1, writer.affine(span),
                            ShortLoop);
  return text;
}

template <class T> std::size_t commonPrefix(const std::vector<T> &a, const std::vector<T> &b) {
  return std::ranges::mismatch(a, b).in1 - a.begin();
}

} // namespace

DependenceRelation::DependenceRelation(const Accesses &accesses, const Access &first,
                                       const Access &second) {
  Writer a(accesses, parameters, 'a');
  Writer b(accesses, parameters, 'b');
  a.addDomain(first.context);
  b.addDomain(second.context);
  longLoops = "0 = 0" + areLong(accesses, first.context.loops, a);
  const std::string meet = sameCell(a, first, b, second, false);
  formula = a.formula(b.formula(meet));
  variables = a.variables + b.variables;
  std::vector<std::string> names = countersOf(first, 'a');
  std::ranges::move(countersOf(second, 'b'), std::back_inserter(names));
  counters = fmt::format("[{}]", fmt::join(names, ", "));
}

std::string DependenceRelation::inFirst(const Stmt &loop) { return counterName('a', loop.target); }
std::string DependenceRelation::inSecond(const Stmt &loop) { return counterName('b', loop.target); }

std::string DependenceRelation::distance(const Stmt &loop) {
  return fmt::format(fmt::runtime(loop.step > 0 ? "({1} - {0})" : "({0} - {1})"), inFirst(loop),
                     inSecond(loop));
}

std::string DependenceRelation::setWith(const std::string &constraint) const {
  return fmt::format("{} -> {{ {} : ({}) and {} }}", parameterList(parameters.size()), counters,
                     constraint, formula);
}

bool DependenceRelation::noneWith(const std::string &constraint, Answers &answers) const {
  const std::string set = setWith(constraint);
  spend(set.size());
  if (const auto known = answers.isEmpty.find(set); known != answers.isEmpty.end())
    return known->second;
  const bool none = ask(variables, set.size(), [&] { return parse(set).is_empty(); });
  return answers.isEmpty[set] = none;
}

Expr DependenceRelation::conditionForNoneWith(const std::string &constraint) const {
  const std::string set = setWith(constraint);
  const std::optional<ParameterSet> bad = ask(variables, set.size(), [&] {
    return parametersWithPoints(parse(set), parameters.size(), longLoops);
  });
  return bad ? liesOutside(*bad, parameters) : Expr();
}

void Filling::add(const Filling &more) {
  condition = bothOf(condition, more.condition);
  isDoubtful = isDoubtful || more.isDoubtful;
}

std::optional<Filling> findFilling(const Accesses &accesses, const Access &read,
                                   const ExprMap &counters,
                                   const std::vector<const Access *> &writes, const Stmt &loop,
                                   Answers &answers) {
  // { reads } - { reads : exists a write of the cell, in the same iteration of the loops down to
  // `loop`, that comes earlier }
  std::vector<Polynomial> parameters;
  Writer a(accesses, parameters, 'a');
  a.addDomain(read.context);
  std::string held = "0 = 0";
  for (const auto &[counter, value] : counters)
    held += fmt::format(" and {} = {}", counterName('a', counter), *asInteger(value));
  std::vector<std::string> sets{a.formula(held)};
  std::string longLoops = "0 = 0" + areLong(accesses, read.context.loops, a);
  for (const Access *write : writes) {
    const std::size_t shared = commonPrefix(read.context.loops, write->context.loops);
    std::string same = "0 = 0";
    std::string earlier = "1 = 0";
    bool inside = false;
    for (std::size_t at = 0; at < shared; ++at) {
      const Stmt &common = *read.context.loops[at];
      if (inside)
        earlier += fmt::format(" or ({} and {} < 0)", same, DependenceRelation::distance(common));
      same += fmt::format(" and {} = 0", DependenceRelation::distance(common));
      inside = inside || &common == &loop;
    }
    if (write < &read)
      earlier += fmt::format(" or ({})", same);
    // What encloses both, down to `loop`, holds for the write because it holds for the read.
    Writer cell(accesses, parameters, 'a');
    Writer b(accesses, parameters, 'b');
    const auto depth = std::ranges::find(read.context.loops, &loop) - read.context.loops.begin();
    b.addDomain(write->context, depth + 1);
    const std::string meet = sameCell(cell, read, b, *write, true);
    if (!inside || !write->context.exact || !b.exact || !cell.exact || earlier == "1 = 0")
      continue;
    sets.push_back(fmt::format("exists ({} : ({}) and {})",
                               fmt::join(countersOf(*write, 'b'), ", "), earlier,
                               cell.formula(b.formula(meet))));
    longLoops += areLong(accesses, write->context.loops, b);
  }
  if (sets.size() == 1)
    return std::nullopt;
  for (std::string &set : sets)
    set = fmt::format("{} -> {{ [{}] : {} }}", parameterList(parameters.size()),
                      fmt::join(countersOf(read, 'a'), ", "), set);
  const std::string question = fmt::format("{} {}", fmt::join(sets, " "), longLoops);
  spend(question.size());
  if (!answers.uncovered.contains(question))
    answers.uncovered[question] =
        ask(2 * a.variables, std::ranges::max(sets, {}, &std::string::size).size(), [&] {
          isl::set uncovered = parse(sets.front());
          for (const std::string &covered : sets | std::views::drop(1))
            uncovered = uncovered.subtract(parse(covered));
          return parametersWithPoints(uncovered, parameters.size(), longLoops);
        });
  const std::optional<ParameterSet> &bad = answers.uncovered[question];
  if (!bad)
    return std::nullopt;
  return Filling{liesOutside(*bad, parameters), bad->hasUsualValues};
}

} // namespace looplift::analysis
