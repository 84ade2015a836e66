#include "codegen/launch/Owners.h"

#include "ir/site/Checks.h"

namespace looplift::codegen {

using namespace ir;

Codes defineCapacities(const SiteIR &site, Host &host) {
  Codes code;
  for (const auto &[number, size] : llvm::enumerate(site.capacities))
    code.push_back(
        declaration(constant(typeOf(size->type)), host.spell.names.of(size),
                    method("launch", "capacity", {codegen::number(markOfCapacity(number))})));
  return code;
}

OwnerCode::OwnerCode(const SiteIR &site, Host &host) : site(site) {
  for (const OwnerTable &table : site.ownerTables) {
    const Code &name = names.emplace_back(host.spell.names.fresh(table.address->name));
    host.spell.bound[table.address] = method(name, "address");
    declarations.push_back(
        declaration(constant(runtime(table.isOfTurns ? "Turns" : "Owners")),
                    call(name, {"launch", host.arrays.at(table.array), number(table.cellBytes),
                                host.spell.widened(table.threads)})));
  }
}

void OwnerCode::addSorts(std::vector<LaunchCode> &launches) const {
  for (const auto &[table, name] : llvm::zip(site.ownerTables, names)) {
    const auto usesIt = [&](const Launch &launch) {
      return parametersOf(launch.boxes[0].nests[0]->body).contains(table.address);
    };
    if (table.isOfTurns)
      launches[llvm::find_if(site.launches, usesIt) - site.launches.begin()].start.push_back(
          statement(method(name, "sort")));
  }
}

} // namespace looplift::codegen
