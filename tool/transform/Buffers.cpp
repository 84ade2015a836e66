// Replaces the address of every load and store by a cell of a buffer.
//   a[i][j][k + 1]       array a, with tables indexed by i and j; cell (i, j, k + 1)
//   f[(i*ny + j)*nz]     array f, with no table; strides 8*ny*nz and 8*nz; cell (i, j)
// From here on no pass looks at addresses. A nest that has one of another form is refused.
#include "analysis/Delinearize.h"
#include "ir/Address.h"
#include "ir/Print.h"
#include "ir/Wording.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace looplift::transform {
namespace {

using namespace ir;

constexpr std::int64_t PointerBytes = 8;
/// The runtime's maxTables.
constexpr std::size_t MostTables = 7;
constexpr int LongestSpelling = 200;

/// The step between a table's entries: what the subscripts on the way multiply by.
std::int64_t entryBytes(Expr address) {
  std::int64_t bytes = 0;
  for (; address != baseOf(address); address = address[0])
    if (address->op == Op::Index)
      bytes = std::gcd(bytes, polynomialOf(address[2]).content());
  return bytes == 0 ? PointerBytes : bytes;
}

/// An address, taken apart.
struct Path {
  Array array;
  std::vector<Polynomial> rows;
  Polynomial byte;
  Expr holds = boolean(true);
  /// The subscripts and sizes on the way that have loads.
  std::vector<Expr> loading;
  bool isLoaded = false;
  bool isStored = false;
};

class Converter {
public:
  explicit Converter(const Nest &nest) : nest(nest), variance(nest.body) {}

  OrRefusal<Nest> run(SiteIR &site) {
    forEachStmt(nest.body, [&](const Stmt &stmt) {
      for (const Expr part : {stmt.value, stmt.limit, isStore(stmt) ? Expr() : stmt.target})
        if (part)
          collect(part, stmt);
      if (isStore(stmt))
        add(stmt.target, stmt, true);
    });
    if (refusal)
      return *refusal;
    for (const auto &[load, path] : paths)
      addToLayout(load, path, site);
    for (const auto &[array, finder] : finders)
      strides[array] = finder.strides();
    return rewritten(nest, [&](const Stmt &, Stmt &stmt) {
      for (Expr *part : {&stmt.value, &stmt.limit, &stmt.target})
        *part = *part ? converted(*part) : Expr();
    });
  }

private:
  void collect(Expr root, const Stmt &stmt) {
    explore(root, [&](Expr part) {
      if (part->op == Op::Load)
        add(part, stmt, false);
      return part->op != Op::Load;
    });
  }

  /// Fills in the path to the address's base, and gives the bytes from there.
  Polynomial follow(Expr address, Path &path) const {
    const Expr base = baseOf(address);
    if (base->op == Op::Load) {
      const Table table{entryBytes(base[0]), memberOffset(base[0])};
      const Polynomial entry = follow(base[0], path) - table.offset;
      path.array.tables.push_back(table);
      path.rows.push_back(entry.dividedBy(table.stride));
    } else {
      path.array.root = base;
    }
    for (Expr step = address; step != base; step = step[0])
      std::ranges::copy_if(std::span(step->operands).subspan(1), std::back_inserter(path.loading),
                           hasLoad);
    const Polynomial whole = polynomialOf(address, [&](Expr part, const Polynomial &value) {
      if (!variance.varies(part) || !variance.isPure(part))
        return false;
      path.holds = binary(Op::And, path.holds, fitsIn(part->type, value.toExpr()));
      return true;
    });
    return recombined(whole - polynomialOf(base));
  }

  void add(Expr load, const Stmt &stmt, bool writes) {
    const auto [entry, isNew] = paths.try_emplace(load);
    Path &path = entry->second;
    if (isNew) {
      path.byte = follow(load[0], path);
      for (const Expr subscript : path.loading)
        collect(subscript, stmt);
      finders[path.array].add(variance, load[0], path.byte);
    }
    if (writes)
      finders[path.array].addStore(variance, path.byte);
    (writes ? path.isStored : path.isLoaded) = true;
    const Expr root = path.array.root;
    if (!refusal && (root->op != Op::Variable || variance.varies(root)))
      refusal = {Reason::IrregularPointer, stmt.where,
                 quoteForUser(root).value_or("a pointer") + " does not stay within one array"};
    if (!refusal && writes && load->type == Type::Pointer)
      refusal = {Reason::IrregularPointer, stmt.where,
                 "a pointer is stored in " + quoteForUser(load).value_or("memory")};
    if (!refusal && path.rows.size() > MostTables)
      refusal = {Reason::Limit, stmt.where,
                 quoteForUser(load).value_or("an access") + " passes through too many pointers"};
  }

  void addToLayout(Expr load, const Path &path, SiteIR &site) const {
    const int size = sizeOf(load->type);
    // Whether it is one half of an aligned pair, as of a complex number.
    const bool isHalf = isFloat(load->type) && load[0]->op == Op::Field &&
                        variance.varyingPart(path.byte).content() == 2 * size &&
                        (path.byte - path.byte.coefficient({})).content() % (2 * size) == 0;
    const int unit = isHalf ? 2 * size : size;
    const auto [entry, isNew] = site.arrays.try_emplace(path.array);
    Layout &layout = entry->second;
    if (isNew)
      layout = layoutOf(path.array, load->type);
    layout.written = layout.written || path.isStored;
    if (path.isLoaded)
      layout.loaded.insert(load->type);
    if (path.isStored)
      layout.stored.insert(load->type);
    if (layout.cell != load->type || path.byte.content() % size != 0)
      layout.cell.reset();
    layout.unit = layout.cell ? std::min(isNew ? unit : layout.unit, unit) : 1;
  }

  Expr converted(Expr root) {
    return rewrite(root, [&](Expr part) { return part->op == Op::Load ? cellOf(part) : Expr(); });
  }

  Expr cellOf(Expr original) {
    if (const auto known = cells.find(original); known != cells.end())
      return known->second;
    const Path &path = paths.at(original);
    std::vector<Polynomial> subscripts = path.rows;
    for (Polynomial &subscript : analysis::delinearize(
             path.byte, strides.at(path.array), analysis::bytesOfFixedSubscripts(original[0])))
      subscripts.push_back(std::move(subscript));
    Provenance provenance{.holds = path.holds};
    if (treeSize(original, LongestSpelling) < LongestSpelling) {
      Printer printer(Printer::Detail::Remark);
      if (std::string text = printer.print(original); !printer.hasCoinedWords())
        provenance.spelling = std::move(text);
    }
    for (const Expr subscript : path.loading)
      if (cancelsLoad(subscript, subscripts))
        provenance.loads.push_back(converted(subscript));
    for (Polynomial &subscript : subscripts)
      subscript = subscript.withAtoms([&](Expr atom) { return converted(atom); });
    const Buffer buffer{path.array, path.rows.size(), strides.at(path.array)};
    return cells[original] = load(original->type, cell(buffer, subscripts, std::move(provenance)));
  }

  /// Whether some load in the part of an address is in none of its subscripts.
  static bool cancelsLoad(Expr part, const std::vector<Polynomial> &subscripts) {
    bool cancels = false;
    explore(part, [&](Expr inner) {
      cancels |= inner->op == Op::Load &&
                 std::ranges::none_of(subscripts, [&](const Polynomial &subscript) {
                   return analysis::uses(subscript, inner);
                 });
      return inner->op != Op::Load;
    });
    return cancels;
  }

  const Nest &nest;
  analysis::Variance variance;
  std::map<Expr, Path> paths;
  std::map<Array, analysis::StrideFinder> finders;
  std::map<Array, std::vector<Polynomial>> strides;
  ExprMap cells;
  std::optional<Refusal> refusal;
};

/// Whether an array that is taken apart into rows is also swept from its start as one long row: up
/// to a limit that has nothing to do with a row's length, or for that length from such an offset.
/// The check of its strides may well fail.
bool mayRunOverRows(const analysis::Accesses &accesses) {
  return std::ranges::any_of(accesses.all, [&](const analysis::Access &access) {
    const Buffer &buffer = bufferOf(access.load);
    if (buffer.rows > 0 || buffer.strides.size() < 3 || !accesses.written.contains(access.array()))
      return false;
    const auto outer = std::span(access.subscripts).first(buffer.strides.size() - 2);
    const Polynomial &inRow = access.subscripts[outer.size()];
    const Expr counter = accesses.soleCounter(inRow);
    ExprSet extents;
    addStorage(buffer.strides[outer.size() - 1].toExpr(), extents);
    const bool isShifted =
        inRow.hasAtom([&](Expr atom) { return atom != counter && !mentionsAny(atom, extents); });
    return !extents.empty() && std::ranges::all_of(outer, &Polynomial::isZero) &&
           std::ranges::any_of(access.context.loops, [&](const Stmt *loop) {
             return loop->target == counter && (isShifted || !mentionsAny(loop->limit, extents));
           });
  });
}

} // namespace

Outcome makeBuffers(SiteIR site, Context &context) {
  return forEachNest(site, [&](const NestPtr &nest) -> NestOutcome {
    OrRefusal<Nest> converted = Converter(*nest).run(site);
    if (auto *refusal = std::get_if<Refusal>(&converted))
      return std::move(*refusal);
    const NestPtr made = site.asWritten.emplace_back(share(std::get<Nest>(std::move(converted))));
    site.isDoubtful = site.isDoubtful || mayRunOverRows(context.analyses.accesses(made));
    return unchanged(made);
  });
}

} // namespace looplift::transform
