#include "transform/Pass.h"

#include "ir/site/Print.h"
#include "ir/site/Verify.h"

#include <fmt/format.h>

#include <stdexcept>

namespace looplift::transform {
namespace {

using namespace ir;

bool isOn(const Pass &pass, const Context &context) {
  const auto &disabled = context.options.disabled;
  return pass.run && (pass.role == Pass::Always || context.purpose == Purpose::Launch) &&
         !disabled.contains(pass.name) && !disabled.contains(pass.needs);
}

SiteIR apply(Proved<SiteIR> proved) {
  Premises premises;
  SiteIR site = std::move(proved).apply(premises);
  site.premises.add(std::move(premises));
  return site;
}

} // namespace

OrRefusal<SiteIR> runPasses(std::span<const Pass> passes, SiteIR site, Context &context,
                            Dump &dump) {
  Verifier verifier;
  for (const Pass &pass : passes) {
    if (isOn(pass, context)) {
      Outcome outcome = pass.run(std::move(site), context);
      if (auto *refusal = std::get_if<Refusal>(&outcome)) {
        if (pass.name == dump.name && context.purpose == Purpose::Launch)
          dump.text += fmt::format("  refused [{}]: {}\n", nameOf(refusal->reason), refusal->cause);
        return std::move(*refusal);
      }
      site = apply(std::get<Proved<SiteIR>>(std::move(outcome)));
      if (const std::optional<std::string> fault = verifier.findFault(site))
        throw std::logic_error(fmt::format("after the pass '{}', {}", pass.name, *fault));
    }
    if (pass.name == dump.name && context.purpose == Purpose::Launch)
      dump.text += pass.print ? pass.print(site, context) : print(site);
  }
  return site;
}

Outcome forEachNest(SiteIR &site, llvm::function_ref<NestOutcome(const NestPtr &)> change) {
  Nests all;
  Premises premises;
  for (const NestPtr &nest : site.nests()) {
    NestOutcome outcome = change(nest);
    if (auto *refusal = std::get_if<Refusal>(&outcome))
      return std::move(*refusal);
    for (NestPtr &changed : std::get<Proved<Nests>>(std::move(outcome)).apply(premises))
      all.push_back(std::move(changed));
  }
  site.setNests(all);
  return Proved(std::move(site), std::move(premises));
}

} // namespace looplift::transform
