#include "codegen/launch/Work.h"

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

} // namespace

WorkCode::WorkCode(const sites::Site &site, SharedValues &shared) : site(site), shared(shared) {
  const SiteIR &plan = site.plan;
  const Work &work = plan.work;
  const auto isLikeThreads = [&](const Work::Sum &sum) {
    return sum.size() == 1 && work.threads.size() == 1 &&
           sum.begin()->first == work.threads.begin()->first;
  };
  if (isLikeThreads(work.operations) && isLikeThreads(work.bytes))
    iterations = work.threads.begin()->first;
  Work::Sum launches = work.waves;
  launches[weight(1)] +=
      site.kind == sites::Site::Kind::HostOnly ? 0 : static_cast<double>(plan.launches.size());

  members = {{"operations", total(work.operations, iterations)},
             {"threads", total(work.threads, iterations)},
             {"bytes", total(work.bytes, iterations)},
             {"launches", total(launches)},
             {"waits", boolean(plan.hasResults() && site.kind != sites::Site::Kind::HostOnly)}};
  const std::array usual{weight(0), weight(1), weight(0), weight(1), boolean(false)};
  for (std::size_t at = members.size(); at-- > 0;)
    if (members[at].second == usual.at(at))
      members.erase(members.begin() + static_cast<std::ptrdiff_t>(at));
  threads = site.yieldsBelow ? total(work.threads) : Expr();
  for (const auto &[name, value] : members)
    shared.count(value);
  for (const Expr value : {iterations, threads})
    if (value)
      shared.count(value);
}

Codes WorkCode::build(Spelling &spell) const {
  Codes code;
  const auto spellShared = [&](Expr value) {
    shared.define(value, spell, code);
    return spell(value);
  };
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
