#include "codegen/launch/Work.h"

#include "codegen/launch/Sampler.h"
#include "ir/site/Checks.h"
#include "ir/site/Guesses.h"

#include <algorithm>
#include <array>

namespace looplift::codegen {
namespace {

using namespace ir;

Expr weight(double value) { return real(Type::F64, value); }

/// With `unit` taken out of each term.
Expr total(const Work::Sum &sum, Expr unit = {}) {
  Expr all;
  for (const auto &[count, each] : sum) {
    Expr term = weight(each);
    if (count != unit && count != weight(1))
      term = each == 1 ? count : binary(Op::Multiply, term, count);
    all = all ? binary(Op::Add, all, term) : term;
  }
  return all ? all : weight(0);
}

/// So many would take as long for all the operations as the nests take one after the other.
Expr meanThreads(const Work &work) {
  Work::Sum span = work.span;
  span[weight(1)] += 1;
  return binary(Op::Divide, total(work.operations), total(span));
}

} // namespace

WorkCode::WorkCode(const sites::Site &site, SharedValues &shared) : site(site), shared(shared) {
  const SiteIR &plan = site.plan;
  const Work &work = plan.work;
  const auto isLikeThreads = [&](const Work::Sum *sum) {
    return sum->empty() || (sum->size() == 1 && sum->begin()->first == work.threads.begin()->first);
  };
  if (work.threads.size() == 1 && work.span.empty() &&
      std::ranges::all_of(
          std::array{&work.operations, &work.bytes, &work.repeated, &work.inspected, &work.scratch},
          isLikeThreads))
    iterations = work.threads.begin()->first;
  const bool mayLaunch = site.kind != sites::Site::Kind::HostOnly;
  Work::Sum launches = work.launches;
  launches[weight(1)] += mayLaunch ? static_cast<double>(plan.launches.size()) : 0;

  const auto add = [&](const char *name, Expr value, Expr usual = weight(0)) {
    if (value != usual)
      members.emplace_back(name, value);
  };
  add("operations", total(work.operations, iterations));
  add("threads", work.span.empty() ? total(work.threads, iterations) : meanThreads(work),
      weight(1));
  add("bytes", total(work.bytes, iterations));
  add("launches", total(launches), weight(1));
  add("waits", boolean((plan.hasResults() && mayLaunch) || isChecked(plan) || usuallyGuesses(plan)),
      boolean(false));
  add("repeated", total(work.repeated, iterations));
  add("inspected", total(work.inspected, iterations));
  add("scratch", total(work.scratch, iterations));
  add("team", boolean(work.team), boolean(false));
  add("reorders", boolean(work.reorders), boolean(false));
  for (const Sampler &sampler : work.samplers)
    shared.count(sampler.threads);
  // A few long lists are better off with a launch each than with threads for the longest.
  ExprMap lengths;
  for (const Sampler &sampler : work.samplers)
    for (const Sampler::Loop &loop : sampler.loops)
      if (!plan.capacities.empty() && loop.trips)
        lengths[loop.trips] = weight(1);
  threads = site.yieldsBelow ? substitute(total(work.threads), lengths) : Expr();
  for (const auto &[name, value] : members)
    shared.count(value);
  for (const Expr value : {iterations, threads})
    if (value)
      shared.count(value);
}

ExprSet WorkCode::parameters() const {
  ExprSet used;
  for (const auto &[name, value] : members)
    addStorage(value, used);
  for (const Expr value : {iterations, threads})
    if (value)
      addStorage(value, used);
  for (const Sampler &sampler : site.plan.work.samplers) {
    used.merge(sampler.parameters());
    forEachCell(sampler.body, [&](Expr cell) { used.insert(arrayOf(cell).root); });
    addStorage(sampler.threads, used);
    for (const Sampler::Loop &loop : sampler.loops)
      if (loop.guess)
        addStorage(loop.guess, used);
  }
  return used;
}

Codes WorkCode::build(Spelling &spell) const {
  Codes code;
  const auto spellShared = [&](Expr value) {
    shared.define(value, spell, code);
    return spell(value);
  };
  for (const Sampler &sampler : site.plan.work.samplers) {
    const Code count = spellShared(sampler.threads);
    append(code, spellSampler(sampler, count, spell));
  }
  if (threads) {
    const Code isSmall = infix(spellShared(threads), Op::Less, spell(weight(*site.yieldsBelow)));
    code.push_back(ifThen(isSmall, {returning("0")}));
  }
  Codes arguments = iterations ? Codes{spellShared(iterations)} : Codes();
  Codes work;
  for (const auto &[name, value] : members)
    work.push_back(designated(name, spellShared(value)));
  arguments.push_back(braces(work));
  code.push_back(ifThen(prefix(Op::Not, method("launch", "weigh", arguments)), {returning("0")}));
  return code;
}

} // namespace looplift::codegen
