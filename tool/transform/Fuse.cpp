// Puts a run of nests into as few launches as its dependences allow.
//   Hx[i][j][k] = ...E...  over box A;    Hy[i][j][k] = ...E...  over box A;    Hx... over box B
// Nests over one box share a thread if every cell that passes between them stays in that thread.
// Boxes share a launch, each with its own blocks, if they share nothing; or if they only share the
// cell under each thread, and the launch code finds that they do not overlap.
#include "analysis/Work.h"
#include "transform/Pass.h"

#include <algorithm>

namespace looplift::transform {
namespace {

using namespace ir;
using analysis::Access;
using analysis::Accesses;

constexpr std::size_t MostBoxes = 64;
/// A longer body would spill registers.
constexpr int MostOperations = 1500;

/// An access in terms of its nest's axes, so that those of two nests can be compared.
struct Place {
  const Access *access;
  std::vector<Polynomial> rows;
  /// The byte offset of the element, and of the member within it.
  Polynomial element;
  std::int64_t member = 0;
  /// The byte stride of each axis, or zero for one that a table takes. Empty unless each axis has a
  /// subscript to itself, so that every thread has an element of its own.
  std::vector<Polynomial> strides;
};

using Places = std::map<Array, std::vector<Place>>;

std::vector<Polynomial> stridesOfAxes(const Access &write, const Loops &axes,
                                      const Accesses &accesses) {
  const Buffer &buffer = bufferOf(write.load);
  std::vector<Polynomial> found;
  for (const Stmt *axis : axes) {
    const auto own = std::ranges::find_if(write.subscripts, [&](const Polynomial &subscript) {
      return accesses.varyingPart(subscript) == Polynomial::atom(axis->target);
    });
    if (own == write.subscripts.end())
      return {};
    const auto at = static_cast<std::size_t>(own - write.subscripts.begin());
    found.push_back(at < buffer.rows ? 0 : buffer.strides[at - buffer.rows]);
  }
  const auto varying = std::ranges::count_if(
      write.subscripts, [&](const Polynomial &subscript) { return accesses.varies(subscript); });
  // The strides of a flat array are checked only where the write happens.
  const bool checked = buffer.strides.size() <= 2 ||
                       std::ranges::none_of(write.context.conditions, [&](Expr condition) {
                         return accesses.varies(condition);
                       });
  return checked && !write.reduces() && varying == std::ssize(found) ? found
                                                                     : std::vector<Polynomial>();
}

bool liesApart(const Place &a, const Place &b) {
  for (std::size_t table = 0; table < a.rows.size(); ++table)
    if (a.rows[table].asConstant() && b.rows[table].asConstant() && a.rows[table] != b.rows[table])
      return true;
  return false;
}

enum class Sharing : std::uint8_t { Nothing, OwnCell, Anything };

/// Adds the strides that an answer of OwnCell rests on, for boxes that differ.
Sharing sharing(const Places &mine, const Places &theirs,
                std::set<std::vector<Polynomial>> &strides) {
  Sharing found = Sharing::Nothing;
  for (const auto &[array, places] : mine) {
    const auto others = theirs.find(array);
    if (others == theirs.end())
      continue;
    for (const Place &a : places)
      for (const Place &b : others->second) {
        if ((!a.access->writes && !b.access->writes) || liesApart(a, b))
          continue;
        const Place &write = a.access->writes ? a : b;
        if (a.rows != b.rows || a.element != b.element || write.strides.empty() ||
            a.access->reduces() || b.access->reduces() ||
            (a.access->width() != b.access->width() && a.member == b.member))
          return Sharing::Anything;
        if (std::ranges::count(write.strides, 0) + 1 < std::ssize(write.strides))
          strides.insert(write.strides);
        found = Sharing::OwnCell;
      }
  }
  return found;
}

/// A nest, with what fusion asks of it again and again.
struct Candidate {
  NestPtr nest;
  Loops axes;
  const Accesses &accesses;
  Places places;
  bool isBox;
  bool hasResults;

  /// Then it runs in slices.
  [[nodiscard]] bool scatters() const {
    return std::ranges::any_of(accesses.all,
                               [](const Access &one) { return isOrderedAddition(*one.stmt); });
  }
  [[nodiscard]] bool hasBoxOf(const Candidate &other) const {
    return nest->guard == other.nest->guard &&
           std::ranges::equal(axes, other.axes, [](const Stmt *x, const Stmt *y) {
             return x->value == y->value && x->limit == y->limit && x->step == y->step;
           });
  }
};

class Fuser {
public:
  Fuser(const SiteIR &site, bool sharesLaunches, Context &context)
      : site(site), sharesLaunches(sharesLaunches), context(context) {}

  std::vector<Launch> launches;

  void add(const NestPtr &nest) {
    Candidate next{nest,
                   axesOf(*nest),
                   context.analyses.accesses(nest),
                   {},
                   isBox(*nest) && nest->owners.arrays.empty(),
                   !resultsOf(*nest).empty()};
    findPlaces(next);
    if (!last || !site.scansAfter(launches.back()).empty() || !join(next)) {
      launches.emplace_back().boxes.emplace_back();
      boxes.assign(1, {});
      counters.clear();
    }
    launches.back().boxes.back().nests.push_back(nest);
    boxes.back().axes = next.axes.size();
    boxes.back().operations += analysis::operationsIn(nest->body);
    for (auto &[array, some] : next.places)
      std::ranges::move(some, std::back_inserter(boxes.back().places[array]));
    for (const auto &[loop, start] : next.accesses.loops)
      counters.insert(loop->target);
    last.emplace(std::move(next));
  }

private:
  /// Of a box of the last launch.
  struct Summary {
    Places places;
    std::size_t axes = 0;
    int operations = 0;
  };

  void findPlaces(Candidate &candidate) {
    ExprMap renamed;
    for (std::size_t axis = 0; axis < candidate.axes.size(); ++axis) {
      const Expr counter = candidate.axes[axis]->target;
      Expr &standIn = axisVariables[{axis, counter->type}];
      renamed[counter] = standIn = standIn ? standIn : variable("", counter->type);
    }
    const auto canonical = [&](const Polynomial &polynomial) {
      return polynomial.withAtoms([&](Expr atom) { return substitute(atom, renamed); });
    };
    for (const Access &access : candidate.accesses.all) {
      Place place{&access, {}, canonical(access.byte)};
      std::ranges::transform(access.rows(), std::back_inserter(place.rows), canonical);
      if (const std::int64_t size = candidate.accesses.varyingPart(access.byte).content()) {
        place.member = (access.byte.coefficient({}) % size + size) % size;
        place.member = place.member + access.width() <= size ? place.member : 0;
        place.element += -place.member;
      }
      if (access.writes)
        place.strides = stridesOfAxes(access, candidate.axes, candidate.accesses);
      candidate.places[access.array()].push_back(std::move(place));
    }
  }

  /// In one kernel, a counter cannot be the thread's for one nest and a loop's for another.
  [[nodiscard]] bool sharesCounter(const Candidate &next) const {
    return std::ranges::any_of(next.accesses.loops, [&](const auto &loop) {
      return counters.contains(loop.first->target);
    });
  }

  /// Makes room for the nest in the last box of the last launch, if it can run there.
  bool join(const Candidate &next) {
    if (!next.isBox || !last->isBox || last->hasResults || sharesCounter(next) || next.scatters() ||
        last->scatters())
      return false;
    // What follows a check in its launch would have to be undone.
    if (hasRequire(next.nest->body) != hasRequire(last->nest->body) ||
        next.nest->onlyChecks != last->nest->onlyChecks)
      return false;
    const bool sameBox = next.hasBoxOf(*last) && boxes.back().operations < MostOperations;
    if (sameBox && next.axes.empty() && boxes.size() == 1)
      return true;
    if ((next.hasResults && (!sameBox || boxes.size() > 1)) ||
        (!sameBox && (boxes.size() == MostBoxes || !sharesLaunches)))
      return false;

    std::uint64_t follows = 0;
    std::set<std::vector<Polynomial>> strides;
    for (std::size_t at = 0; at < boxes.size(); ++at) {
      std::set<std::vector<Polynomial>> own;
      const Sharing shared = sharing(next.places, boxes[at].places, own);
      if (shared == Sharing::Anything ||
          (shared == Sharing::OwnCell && boxes[at].axes != next.axes.size()))
        return false;
      if (shared == Sharing::OwnCell && (!sameBox || at + 1 < boxes.size())) {
        follows |= std::uint64_t{1} << at;
        strides.merge(own);
      }
    }
    Launch &launch = launches.back();
    if (!sameBox) {
      launch.boxes.emplace_back();
      boxes.emplace_back();
    }
    launch.boxes.back().follows |= follows;
    launch.sharedStrides.merge(strides);
    return true;
  }

  const SiteIR &site;
  bool sharesLaunches;
  Context &context;
  std::map<std::pair<std::size_t, Type>, Expr> axisVariables;
  std::optional<Candidate> last;
  std::vector<Summary> boxes;
  /// Of the last launch's loops.
  ExprSet counters;
};

SiteIR regrouped(SiteIR site, bool sharesLaunches, Context &context) {
  if (site.launches.size() < 2)
    return site;
  Fuser fuser(site, sharesLaunches, context);
  for (const NestPtr &nest : site.nests())
    fuser.add(nest);
  site.launches = std::move(fuser.launches);
  return site;
}

} // namespace

Outcome fuse(SiteIR site, Context &context) { return regrouped(std::move(site), false, context); }

// It forms the boxes anew, since a launch may best end between two nests that could share a thread.
Outcome shareLaunches(SiteIR site, Context &context) {
  return regrouped(std::move(site), true, context);
}

} // namespace looplift::transform
