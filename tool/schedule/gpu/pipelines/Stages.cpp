#include "schedule/gpu/pipelines/Stages.h"

#include "analysis/Ranges.h"
#include "analysis/Work.h"
#include "ir/Intrinsic.h"
#include "schedule/gpu/Fields.h"
#include "schedule/gpu/pipelines/Branches.h"
#include "schedule/gpu/pipelines/Taps.h"
#include "schedule/gpu/pipelines/Wraps.h"
#include "transform/Rewriting.h"

#include <algorithm>

namespace looplift::gpu {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

/// As in the runtime's step.h.
constexpr std::size_t MostStages = 8;
constexpr std::size_t MostFields = 20;
constexpr int MostOperations = 700;

/// Whether a counter that goes by 2 from `first` comes to that value, if it is no less.
Expr isVisited(Expr counter, Expr first) {
  const Polynomial distance =
      (Polynomial::atom(counter) - polynomialOf(first)).withAtoms([](Expr atom) {
        const bool isParity = (atom->op == Op::Remainder && asInteger(atom[1]) == 2) ||
                              (atom->op == Op::BitAnd && asInteger(atom[1]) == 1);
        return isParity ? atom[0] : atom;
      });
  return binary(Op::Equal,
                binary(Op::BitAnd, convert(Type::I32, distance.toExpr()), integer(Type::I32, 1)),
                zero(Type::I32));
}

bool isQuick(Expr call) {
  return llvm::is_contained({Intrinsic::Fabs, Intrinsic::Copysign, Intrinsic::Minimum,
                             Intrinsic::Maximum, Intrinsic::IsNaN},
                            *calleeOf(call));
}

/// On the values of cells outside the box, these would fault or be slow.
bool needsRealValues(Expr value) {
  return !analysis::takesAnyValues(value) || anyOf(value, [](Expr part) {
    return part->op == Op::Load || (part->op == Op::Call && !isQuick(part)) ||
           (part->op == Op::Divide && part[1]->op != Op::Constant);
  });
}

/// Whether they come out the same, however a kernel deals out the cells. A thread goes through its
/// own along y, and then along z.
bool suitsResults(const Launch &launch) {
  const Nest &nest = *launch.boxes.back().nests.back();
  const Loops loops = parallelLoopsOf(nest);
  return launch.sums().empty() && launch.results.restarts.empty() &&
         std::ranges::is_sorted(loops, std::greater(),
                                [](const Stmt *loop) { return loop->schedule.axis; }) &&
         std::ranges::none_of(resultsOf(nest), [](const Stmt *reduce) {
           return reduce->reduction.kind == Reduction::Kind::Fold && isFloat(reduce->target->type);
         });
}

class StageBuilder {
public:
  StageBuilder(const SiteIR &site, const Launch &launch, const Box &box,
               const std::set<Array> &written, Step &step)
      : site(site), box(box), written(written), step(step) {
    stage.code = box.code;
    stage.counters = countersOf(box);
    stage.hasResults = !launch.results.members.empty();
    for (const Results::Member &member : launch.results.members)
      live.insert(member.own);
  }

  bool run(transform::Context &context) {
    for (Section &section : stage.code) {
      if (!unrollTaps(section.body, MostOperations))
        return false;
      writeOutSubscripts(section.body, live);
    }
    if (!findBox(context))
      return false;
    const Body all = joined(stage.code);
    variance.emplace(all);
    if (!findOutputs(all))
      return false;
    std::set<std::size_t> assigned;
    for (Section &section : stage.code)
      section.body = withoutCells(section.body, assigned);
    finish(assigned);
    step.stages.push_back(std::move(stage));
    return fits;
  }

  /// The axes along which it has a tap that does not wrap round.
  unsigned straightAxes = 0;

private:
  bool findBox(transform::Context &context) {
    stage.box.fill(Interval::only(constant(0)));
    stage.ends.fill(std::pair<Polynomial, Polynomial>());
    stage.ends[0].reset();
    for (std::size_t at = 0; at < box.axes.size(); ++at) {
      const Axis &axis = box.axes[at];
      if (axis.step != 1 && (at > 0 || axis.step != 2))
        return false;
      stage.box[slotOfAxis(at, box.axes.size())] =
          Interval::sweep(Interval::only(convert(Type::I64, axis.first)),
                          Interval::only(convert(Type::I64, axis.limit)), axis.step);
      if (const std::size_t slot = slotOfAxis(at, box.axes.size());
          !axesOf(*box.nests[0])[at]->schedule.mostTrips)
        stage.ends[slot] = {polynomialOf(axis.first), polynomialOf(axis.limit) - 1};
      if (axis.step == 2)
        for (Section &section : stage.code)
          section.body = {branch(isVisited(axis.counter, axis.first), section.body)};
    }
    const Stmt &row = *axesOf(*box.nests[0])[0];
    if (llvm::any_of(llvm::drop_begin(axesOf(*box.nests[0])),
                     [](const Stmt *loop) { return loop->schedule.mostTrips; }))
      return false;
    return !row.schedule.mostTrips || takeEachCell(row, context);
  }

  /// For a row whose first cell varies, as with two colours. Its threads counted its trips.
  bool takeEachCell(const Stmt &row, transform::Context &context) {
    if (row.step != 2 || box.nests.size() > 1 || stage.hasResults)
      return false;
    const analysis::Accesses &accesses = context.analyses.accesses(box.nests[0]);
    const analysis::VariableRanges variables =
        analysis::findVariableRanges(*box.nests[0], accesses);
    const analysis::Ranges ranges(accesses, accesses.loops.at(&row).context, variables);
    const std::optional<Interval> first = ranges.of(polynomialOf(row.value));
    Body &body = stage.code[0].body;
    if (!first || accesses.varies(row.limit) || body.empty())
      return false;

    const Expr trip = stage.counters[0];
    const Expr counter = stage.counters[0] = row.target;
    // Rows that start at one of two neighbouring cells leave out none of their colour.
    stage.box[0] = Interval::sweep(*first, Interval::only(convert(Type::I64, row.limit)), 1)
                       .onlyIf(binary(Op::LessEqual, first->size(), constant(2)));
    Stmt &test = body.back();
    if (test.kind != Kind::If || !mentions(test.value, trip) || !test.otherwise.empty() ||
        test.body.empty() || test.body[0].target != counter)
      return false;
    test.body.erase(test.body.begin());
    test.value = isVisited(counter, row.value);
    // What the bounds are made of is still there, and nothing else is stored.
    const Effects effects = effectsOf(body);
    const ExprSet ofNest = effectsOf(box.nests[0]->body).assigned;
    return !effects.read.contains(trip) && !effects.assigned.contains(counter) &&
           effectsOf(Body(body.begin(), body.end() - 1)).stored.empty() &&
           std::ranges::all_of(effects.read, [&](Expr variable) {
             return !ofNest.contains(variable) || effects.assigned.contains(variable) ||
                    llvm::is_contained(stage.counters, variable);
           });
  }

  /// Null unless it is linear in all the counters.
  [[nodiscard]] std::optional<Buffer> placeOf(Expr load) const {
    std::optional<Buffer> place =
        linearPlaceOf(load, site.arrays.at(arrayOf(load)), stage.counters, *variance);
    for (std::size_t axis = 0; place && axis < stage.counters.size(); ++axis) {
      if (stage.counters[axis] && place->strides[axis].isZero())
        return std::nullopt;
      place->origin = place->origin - (place->strides[axis] * stage.shift[axis]);
    }
    return place;
  }

  bool findOutputs(const Body &all) {
    forEachStmt(all, [&](const Stmt &stmt) {
      if (!isStore(stmt))
        return;
      const std::optional<Buffer> place = placeOf(stmt.target);
      if (!place) {
        fits = false;
        return;
      }
      const auto [field, offset] = locate(*place, stmt.target->type, step.fields);
      if (stage.outputs.empty())
        stage.shift = offset;
      else
        fits = fits && offset == Offset{};
      const std::string &name = place->array.name();
      stage.outputs.try_emplace(field, variable(name + "_new", stmt.target->type),
                                variable(name + "_assigned", Type::Bool));
    });
    for (std::size_t axis = 0; axis < stage.box.size(); ++axis) {
      straightAxes |= stage.shift[axis] != 0 ? 1U << axis : 0;
      if (stage.shift[axis] != 0)
        stage.box[axis] = stage.box[axis] + Interval::only(constant(stage.shift[axis]));
      if (auto &ends = stage.ends[axis])
        ends = {ends->first + stage.shift[axis], ends->second + stage.shift[axis]};
    }
    if (box.guard() != boolean(true))
      stage.box[0] = stage.box[0].onlyIf(box.guard());
    return fits && !stage.outputs.empty();
  }

  /// The cell that it is away from the ends of the axes.
  Expr unwrapped(Expr original, std::vector<Stage::Wrap> &wraps) const {
    std::vector<Polynomial> subscripts = subscriptsOf(original);
    for (std::size_t at = 0; at < box.axes.size(); ++at) {
      const Axis &axis = box.axes[at];
      const std::size_t slot = slotOfAxis(at, box.axes.size());
      const auto uses = [&](const Polynomial &one) { return analysis::uses(one, axis.counter); };
      const auto own = std::ranges::find_if(subscripts, uses);
      if (std::ranges::count_if(subscripts, uses) != 1 || variance->varies(*own) ||
          axis.step != 1 || !own->hasAtom([&](Expr atom) {
            return atom != axis.counter && mentions(atom, axis.counter);
          }) ||
          std::ranges::count_if(stage.counters, [&](Expr counter) {
            return counter && analysis::uses(*own, counter);
          }) != 1)
        continue;
      if (const std::optional<int> by = guessWrap(own->toExpr(), axis, site)) {
        wraps.push_back({slot, own->toExpr(), *by});
        *own = Polynomial::atom(axis.counter) + *by;
      }
    }
    return wraps.empty()
               ? original
               : load(original->type, cell(bufferOf(original), subscripts, provenanceOf(original)));
  }

  std::optional<Stage::Tap> tapOf(Expr load) {
    std::vector<Stage::Wrap> wraps;
    const std::optional<Buffer> place = placeOf(unwrapped(load, wraps));
    if (!place)
      return std::nullopt;
    const auto [field, offset] = locate(*place, load->type, step.fields);
    Offset straight = offset;
    for (const Stage::Wrap &wrap : wraps) {
      straight[wrap.axis] -= wrap.by;
      stage.wraps.insert(wrap);
    }
    for (std::size_t axis = 0; axis < straight.size(); ++axis)
      straightAxes |= straight[axis] != 0 ? 1U << axis : 0;
    return Stage::Tap{field, offset};
  }

  /// `assigned` are the fields whose new cell is sure to have its value.
  Expr withoutCells(Expr value, const std::set<std::size_t> &assigned) {
    return rewrite(value, [&](Expr part) -> Expr {
      if (part->op != Op::Load)
        return {};
      const std::optional<Stage::Tap> tap = tapOf(part);
      if (!tap) {
        fits = fits && !written.contains(arrayOf(part));
        return {};
      }
      const auto output = stage.outputs.find(tap->field);
      const bool isOwn = tap->offset == Offset{} && mayBeAssigned.contains(tap->field);
      if (isOwn && assigned.contains(tap->field))
        return output->second.value;
      Expr &before = stage.taps[*tap];
      before = before ? before : variable(arrayOf(part).name(), part->type);
      return isOwn ? select(output->second.isAssigned, output->second.value, before) : before;
    });
  }

  Body withoutCells(const Body &body, std::set<std::size_t> &assigned) {
    Body result;
    for (const Stmt &stmt : body) {
      Stmt &copy = result.emplace_back(stmt);
      if (stmt.value)
        copy.value = withoutCells(stmt.value, assigned);
      if (stmt.kind == Kind::If) {
        std::set<std::size_t> otherwise = assigned;
        copy.body = withoutCells(stmt.body, assigned);
        copy.otherwise = withoutCells(stmt.otherwise, otherwise);
        std::erase_if(assigned, [&](std::size_t field) { return !otherwise.contains(field); });
      } else if (isStore(stmt)) {
        const std::size_t field =
            locate(*placeOf(stmt.target), stmt.target->type, step.fields).first;
        copy.target = stage.outputs.at(field).value;
        result.push_back(assign(stage.outputs.at(field).isAssigned, boolean(true), stmt.where));
        assigned.insert(field);
        mayBeAssigned.insert(field);
      }
    }
    return result;
  }

  void hoistInvariantLoads(Body &body) {
    const analysis::Variance rest(joined(stage.code));
    ExprSet varying(stage.counters.begin(), stage.counters.end());
    for (const auto &[tap, value] : stage.taps)
      varying.insert(value);
    const auto hoisted = [&](Expr part) -> Expr {
      if (part->op != Op::Load || mentionsAny(part, varying) ||
          std::ranges::any_of(subscriptsOf(part),
                              [&](const Polynomial &subscript) { return rest.varies(subscript); }))
        return {};
      const auto known = std::ranges::find(stage.invariants, part, &Stmt::value);
      return known != stage.invariants.end()
                 ? known->target
                 : stage.invariants
                       .emplace_back(assign(variable(arrayOf(part).name(), part->type), part))
                       .target;
    };
    for (Stmt &stmt : body)
      if (stmt.value && !loadsUnderCondition(stmt.value))
        stmt.value = rewrite(stmt.value, hoisted);
  }

  void finish(const std::set<std::size_t> &assigned) {
    const ExprSet read = effectsOf(joined(stage.code)).read;
    for (auto &[field, output] : stage.outputs) {
      Body &start = stage.code[0].body;
      if (!assigned.contains(field) || read.contains(output.isAssigned)) {
        start.insert(start.begin(), assign(output.isAssigned, boolean(false)));
        continue;
      }
      for (Section &section : stage.code)
        forEachBody(section.body, [&](Body &list) {
          std::erase_if(list, [&](const Stmt &stmt) { return stmt.target == output.isAssigned; });
        });
      output.isAssigned = {};
    }
    stage.isHarmless = true;
    for (Section &section : stage.code) {
      hoistInvariantLoads(section.body);
      forEachStmt(section.body, [&](const Stmt &stmt) {
        stage.isHarmless = stage.isHarmless && !(stmt.value && needsRealValues(stmt.value));
      });
    }
    if (!stage.isHarmless)
      return;
    if (stage.hasResults) {
      stage.isInside = variable("inside", Type::Bool);
      stage.code.back().body = {branch(stage.isInside, stage.code.back().body)};
    }
    ExprSet earlier = live;
    for (Section &section : stage.code) {
      section.body = withoutBranches(section.body, earlier);
      earlier.merge(effectsOf(section.body).assigned);
    }
  }

  const SiteIR &site;
  const Box &box;
  /// By any stage of the step.
  const std::set<Array> &written;
  Step &step;
  Stage stage;
  /// The variables of its results.
  ExprSet live;
  std::optional<analysis::Variance> variance;
  std::set<std::size_t> mayBeAssigned;
  bool fits = true;
};

/// Scratch memory does not outlast the site, as a kernel that is held back may.
bool suitsStep(const Launch &launch, std::size_t axes) {
  return !launch.waves && launch.scatters.empty() &&
         (!launch.hasResults() || suitsResults(launch)) &&
         std::ranges::all_of(launch.boxes, [&](const Box &box) {
           return box.axes.size() == axes && !usesScratch(joined(box.code)) &&
                  std::ranges::all_of(
                      box.nests, [](const NestPtr &nest) { return nest->owners.arrays.empty(); });
         });
}

} // namespace

std::optional<Step> stepOf(const SiteIR &site, std::size_t first, std::size_t last,
                           transform::Context &context) {
  Step step{first, last, site.launches[first].boxes[0].axes.size()};
  const std::span launches(&site.launches[first], last - first + 1);
  std::set<Array> written;
  std::size_t boxes = 0;
  for (const Launch &launch : launches) {
    boxes += launch.boxes.size();
    if (step.axes < 2 || boxes > MostStages || !suitsStep(launch, step.axes) ||
        (launch.hasResults() && &launch != &launches.back()))
      return std::nullopt;
    for (const Box &box : launch.boxes)
      forEachStmt(joined(box.code), [&](const Stmt &stmt) {
        if (isStore(stmt))
          written.insert(arrayOf(stmt.target));
      });
  }
  unsigned straightAxes = 0;
  int operations = 0;
  for (const Launch &launch : launches)
    for (const Box &box : launch.boxes) {
      StageBuilder builder(site, launch, box, written, step);
      if (!builder.run(context))
        return std::nullopt;
      straightAxes |= builder.straightAxes;
      operations += analysis::operationsIn(step.stages.back().code);
    }
  const bool fits = step.fields.size() <= MostFields && operations <= MostOperations &&
                    (straightAxes & step.wrappedAxes()) == 0;
  return fits ? std::optional(std::move(step)) : std::nullopt;
}

} // namespace looplift::gpu
