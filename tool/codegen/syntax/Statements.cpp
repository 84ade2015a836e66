#include "codegen/syntax/Statements.h"

#include <algorithm>
#include <utility>

namespace looplift::codegen {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

ExprSet storageIn(Effects effects) {
  effects.read.merge(effects.assigned);
  return std::move(effects.read);
}

class Speller {
public:
  Speller(const Body &body, Spelling &spell, const ExprSet &outer,
          const RuntimeStatement &byRuntime)
      : body(body), spell(spell), byRuntime(byRuntime) {
    ExprSet locals;
    forEachStmt(body, [&](const Stmt &stmt) {
      const Expr storage = storageSetBy(stmt);
      if (storage && stmt.kind != Kind::For && !outer.contains(storage))
        locals.insert(storage);
      assignments[storage] += stmt.kind == Kind::Assign;
      if (stmt.kind == Kind::Block && !stmt.body.empty())
        endsBlock.emplace(&stmt.body.back(), stmt.label);
    });
    placeDeclarations(body, locals);
  }

  Codes run() {
    Codes code;
    for (const Expr storage : declaredFirst)
      code.push_back(declare(storage));
    append(code, spellAll(body));
    return code;
  }

private:
  /// The list holds every mention of these variables.
  void placeDeclarations(const Body &list, const ExprSet &variables) {
    std::map<Expr, std::vector<const Stmt *>> mentions;
    std::map<const Body *, ExprSet> inside;
    for (const Stmt &stmt : list) {
      for (const Body *part : {&stmt.body, &stmt.otherwise})
        inside[part] = storageIn(effectsOf(*part));
      for (const Expr storage : storageIn(effectsOf(stmt)))
        if (variables.contains(storage) && (stmt.kind != Kind::Declare || storage->op == Op::Array))
          mentions[storage].push_back(&stmt);
    }
    std::map<const Body *, ExprSet> deeper;
    for (const auto &[storage, where] : mentions) {
      const Stmt &first = *where.front();
      const bool readsIt = std::ranges::any_of(
          operandsOf(first), [&](Expr operand) { return ir::mentions(operand, storage); });
      const auto isIn = [&](const Body &part) { return inside.at(&part).contains(storage); };
      if (first.target == storage && first.kind != Kind::For && !readsIt)
        declaring.insert(&first);
      else if (where.size() == 1 && !readsIt && isIn(first.body) != isIn(first.otherwise))
        deeper[isIn(first.body) ? &first.body : &first.otherwise].insert(storage);
      else
        declaredFirst.insert(storage);
    }
    for (const auto &[part, within] : deeper)
      placeDeclarations(*part, within);
  }

  Code declare(Expr storage) {
    const Code name = spell.names.of(storage);
    return storage->op == Op::Array
               ? declaration(typeOf(storage->type), subscript(name, number(storage->integer)))
               : declaration(typeOf(storage->type), name, spell(zero(storage->type)));
  }

  Codes spellAll(const Body &list) {
    Codes code;
    for (const Stmt &stmt : list) {
      if (Code one = spellOne(stmt))
        code.push_back(std::move(one));
      if (const auto label = labels.find(stmt.label);
          stmt.kind != Kind::Leave && label != labels.end())
        code.push_back(Code(Form::Label, label->second.text(), {}));
    }
    return code;
  }

  Code spellAssignment(const Stmt &stmt) {
    const Code target = spell(stmt.target);
    const Expr value = stmt.value;
    if (declaring.contains(&stmt)) {
      const Code type = typeOf(stmt.target->type);
      return declaration(assignments[stmt.target] == 1 ? constant(type) : type, target,
                         spell(value));
    }
    if (value->op >= Op::Add && value->op <= Op::Multiply && value[0] == stmt.target)
      return statement(
          assignment(target, spell(value[1]), std::string(operatorOf(value->op).symbol) + "="));
    return statement(assignment(target, spell(value)));
  }

  Code spellLoop(const Stmt &loop) {
    std::set<unsigned> left{loop.label};
    for (auto [block, end] = endsBlock.equal_range(&loop); block != end; ++block)
      left.insert(block->second);
    Code start;
    Code condition;
    Code step;
    if (loop.kind == Kind::For) {
      const Code counter = spell.names.of(loop.target);
      Code limit = spell(loop.limit);
      start = assignment(typed(typeOf(loop.target->type), counter), spell(loop.value));
      if (hasLoad(loop.limit) || mentionsAny(loop.limit, effectsOf(loop.body).assigned)) {
        const Code end = spell.names.fresh(counter.text() + "_end");
        start = {Form::List, ", ", {start, assignment(end, std::exchange(limit, end))}};
      }
      condition = infix(counter, loop.step > 0 ? Op::Less : Op::Greater, limit);
      step = loop.step == 1 ? Code(Form::Prefix, "++", {counter})
                            : assignment(counter, number(loop.step), "+=");
    }
    std::swap(left, leftByBreak);
    const Codes inner = spellAll(loop.body);
    leftByBreak = std::move(left);
    return forLoop(start, condition, step, inner);
  }

  /// Only the code of a team has a parallel loop.
  Code spellSharedLoop(const Stmt &loop) {
    const Code count = spell.widened(loop.limit);
    const Code counter = typed(typeOf(loop.target->type), spell.names.of(loop.target));
    return statement(method("team", "share", {count, lambda({counter}, {}, spellAll(loop.body))}));
  }

  Code spellLeave(unsigned label) {
    if (leftByBreak.contains(label))
      return statement("break");
    Code &name = labels[label];
    name = name ? name : spell.names.fresh("done");
    return {Form::Goto, name.text(), {}};
  }

  /// Null if it needs no code.
  Code spellOne(const Stmt &stmt) {
    switch (stmt.kind) {
    case Kind::Declare:
      return declaring.contains(&stmt) ? declare(stmt.target) : Code();
    case Kind::Assign:
      return spellAssignment(stmt);
    case Kind::If: {
      if (stmt.value == boolean(true))
        return codegen::block(spellAll(stmt.body));
      const Code condition = spell(stmt.value);
      const Codes then = spellAll(stmt.body);
      return ifThen(condition, then, spellAll(stmt.otherwise));
    }
    case Kind::Loop:
    case Kind::For:
      return stmt.isParallel() ? spellSharedLoop(stmt) : spellLoop(stmt);
    case Kind::Block:
      return codegen::block(spellAll(stmt.body));
    case Kind::Leave:
      return spellLeave(stmt.label);
    case Kind::Require:
    case Kind::Reduce:
    case Kind::Visit:
      return byRuntime(spell, stmt);
    }
    return {};
  }

  const Body &body;
  Spelling &spell;
  const RuntimeStatement &byRuntime;
  std::map<Expr, int> assignments;
  std::set<const Stmt *> declaring;
  ExprSet declaredFirst;
  std::map<unsigned, Code> labels;
  /// What a `break` would leave, and the blocks that end with each loop.
  std::set<unsigned> leftByBreak;
  std::multimap<const Stmt *, unsigned> endsBlock;
};

} // namespace

Codes spellStatements(const Body &body, Spelling &spell, const ExprSet &outer,
                      const RuntimeStatement &byRuntime) {
  return Speller(body, spell, outer, byRuntime).run();
}

} // namespace looplift::codegen
