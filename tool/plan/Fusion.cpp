#include "plan/Fusion.h"

#include <algorithm>

namespace looplift::plan {
namespace {

using namespace ir;
using analysis::Access;

constexpr std::size_t MostGroups = 64;
/// A longer body would spill registers.
constexpr int MostOperations = 1500;

/// An access in terms of its piece's axes, so that those of two pieces can be compared.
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

Expr axisVariable(std::size_t axis, Type type) {
  static std::map<std::pair<std::size_t, Type>, Expr> variables;
  return variables.try_emplace({axis, type}, variable("", type)).first->second;
}

std::vector<Polynomial> stridesOfAxes(const Piece &piece, const Access &write) {
  const std::vector<Polynomial> &strides = piece.accesses.strides.at(write.array);
  std::vector<Polynomial> found;
  for (const Stmt *axis : piece.axes) {
    const auto own = std::ranges::find_if(write.subscripts, [&](const Polynomial &subscript) {
      return piece.accesses.varyingPart(subscript) == Polynomial::atom(axis->target);
    });
    if (own == write.subscripts.end())
      return {};
    const auto at = static_cast<std::size_t>(own - write.subscripts.begin());
    found.push_back(at < write.rows.size() ? 0 : strides[at - write.rows.size()]);
  }
  const auto varying = std::ranges::count_if(write.subscripts, [&](const Polynomial &subscript) {
    return piece.accesses.varies(subscript);
  });
  // The strides of a flat array are checked only where the write happens.
  const bool checked =
      strides.size() <= 2 || std::ranges::none_of(write.context.conditions, [&](Expr condition) {
        return piece.accesses.varies(condition);
      });
  return checked && varying == std::ssize(found) ? found : std::vector<Polynomial>();
}

using Places = std::map<analysis::Array, std::vector<Place>>;

Places placesOf(const Piece &piece) {
  ExprMap renamed;
  for (std::size_t axis = 0; axis < piece.axes.size(); ++axis)
    renamed[piece.axes[axis]->target] = axisVariable(axis, piece.axes[axis]->target->type);
  const auto canonical = [&](const Polynomial &polynomial) {
    return polynomial.withAtoms([&](Expr atom) { return substitute(atom, renamed); });
  };
  Places places;
  for (const Access &access : piece.accesses.all) {
    Place place{&access, {}, canonical(access.byte)};
    std::ranges::transform(access.rows, std::back_inserter(place.rows), canonical);
    if (const std::int64_t size = piece.accesses.varyingPart(access.byte).content()) {
      place.member = (access.byte.coefficient({}) % size + size) % size;
      place.member = place.member + access.width() <= size ? place.member : 0;
      place.element += -place.member;
    }
    if (access.writes)
      place.strides = stridesOfAxes(piece, access);
    places[access.array].push_back(std::move(place));
  }
  return places;
}

bool liesApart(const Place &a, const Place &b) {
  for (std::size_t table = 0; table < a.rows.size(); ++table)
    if (a.rows[table].asConstant() && b.rows[table].asConstant() && a.rows[table] != b.rows[table])
      return true;
  return false;
}

enum class Sharing : std::uint8_t { Nothing, OwnCell, Anything };

bool haveSameBox(const Piece &a, const Piece &b) {
  return a.part.guard == b.part.guard &&
         std::ranges::equal(a.axes, b.axes, [](const Stmt *x, const Stmt *y) {
           return x->value == y->value && x->limit == y->limit && x->step == y->step;
         });
}

/// In one kernel, a counter cannot be the thread's for one piece and a loop's for another.
bool sharesCounter(const Piece &piece, const Phase &phase) {
  for (const Group &group : phase.groups)
    for (const Piece *other : group.pieces)
      for (const auto &[loop, start] : piece.accesses.loops)
        if (other->accesses.isCounter(loop->target))
          return true;
  return false;
}

class Fuser {
public:
  explicit Fuser(const Options &options) : options(options) {}

  std::vector<Phase> phases;

  void add(const Piece &piece) {
    Places places = placesOf(piece);
    if (phases.empty() || !join(piece, places)) {
      phases.emplace_back().groups.emplace_back();
      ofGroups.assign(1, {});
    }
    phases.back().groups.back().pieces.push_back(&piece);
    for (auto &[array, some] : places)
      std::ranges::move(some, std::back_inserter(ofGroups.back()[array]));
  }

private:
  static Sharing sharing(const Places &mine, const Places &theirs,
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
              (a.access->width() != b.access->width() && a.member == b.member))
            return Sharing::Anything;
          if (std::ranges::count(write.strides, 0) + 1 < std::ssize(write.strides))
            strides.insert(write.strides);
          found = Sharing::OwnCell;
        }
    }
    return found;
  }

  /// Makes room for the piece in the last group of the last phase, if it can run there.
  bool join(const Piece &piece, const Places &places) {
    Phase &phase = phases.back();
    const Piece &last = *phase.groups.back().pieces.back();
    if (options.disabled.contains("fusion") || !piece.isPlain() || !last.isPlain() ||
        !last.results.empty() || sharesCounter(piece, phase))
      return false;
    const bool sameBox =
        haveSameBox(piece, last) && operationsIn(phase.groups.back()) < MostOperations;
    if (sameBox && piece.axes.empty() && phase.groups.size() == 1)
      return true;
    if ((!piece.results.empty() && (!sameBox || phase.groups.size() > 1)) ||
        (!sameBox &&
         (phase.groups.size() == MostGroups || options.disabled.contains("shared-launches"))))
      return false;
    std::uint64_t follows = 0;
    std::set<std::vector<Polynomial>> strides;
    for (std::size_t at = 0; at < phase.groups.size(); ++at) {
      std::set<std::vector<Polynomial>> own;
      const Sharing shared = sharing(places, ofGroups[at], own);
      if (shared == Sharing::Anything ||
          (shared == Sharing::OwnCell &&
           phase.groups[at].pieces[0]->axes.size() != piece.axes.size()))
        return false;
      if (shared == Sharing::OwnCell && (!sameBox || at + 1 < phase.groups.size())) {
        follows |= std::uint64_t{1} << at;
        strides.merge(own);
      }
    }
    if (!sameBox) {
      phase.groups.emplace_back();
      ofGroups.emplace_back();
    }
    phase.groups.back().follows |= follows;
    phase.sharedStrides.merge(strides);
    return true;
  }

  const Options &options;
  /// For each group of the last phase.
  std::vector<Places> ofGroups;
};

} // namespace

bool Phase::writes(const analysis::Array &array) const {
  return std::ranges::any_of(groups, [&](const Group &group) {
    return std::ranges::any_of(
        group.pieces, [&](const Piece *piece) { return piece->accesses.strides.contains(array); });
  });
}

int operationsIn(const Group &group) {
  int count = 0;
  for (const Piece *piece : group.pieces)
    forEachStmt(piece->part.body, [&](const Stmt &stmt) { count += operationsIn(stmt); });
  return count;
}

bool isPlainSum(const Group &group) {
  constexpr int ShortBody = 24;
  return !group.pieces.back()->results.empty() && operationsIn(group) <= ShortBody &&
         std::ranges::all_of(group.pieces, [](const Piece *piece) {
           return piece->axes.size() == 1 && piece->accesses.loops.size() == 1;
         });
}

std::vector<Phase> fuse(const std::vector<PiecePtr> &pieces, const Options &options) {
  Fuser fuser(options);
  for (const PiecePtr &piece : pieces)
    fuser.add(*piece);
  return std::move(fuser.phases);
}

} // namespace looplift::plan
