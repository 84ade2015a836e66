#include "driver/Pipeline.h"

#include "driver/HostSide.h"
#include "emit/KernelFiles.h"
#include "emit/SiteCalls.h"
#include "frontend/host/Routines.h"
#include "frontend/host/TimeLoops.h"
#include "frontend/lower/Outline.h"
#include "ir/PrintOutline.h"
#include "normalize/Normalize.h"
#include "plan/Sites.h"
#include "plan/Worth.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

namespace looplift::driver {
namespace {

void addKernelFiles(const Request &request, const plan::Sites &sites, Translation &translation) {
  emit::KernelFiles files = emit::writeKernelFiles(sites.all, request.options);
  for (auto &[unit, text] : files.texts) {
    if (request.dump == "kernels")
      fmt::print("{}", text);
    const std::string stem = llvm::sys::path::stem(request.sources[unit].path).str();
    std::string path = fmt::format("kernels/{}.cu", stem);
    if (std::ranges::count(translation.kernelSources, path) > 0)
      path = fmt::format("kernels/{}.{}.cu", stem, unit);
    translation.kernelSources.push_back(path);
    translation.files.push_back({path, std::move(text)});
  }
  for (ir::Verdict &verdict : translation.findings.nests)
    verdict.kernels = files.kernelsOfNest[verdict.where];
  translation.findings.kernels = std::move(files.kernels);
}

plan::SiteTexts writeHostTexts(const plan::Sites &sites, const frontend::Program &program) {
  plan::SiteTexts texts = emit::writeSiteCalls(sites.all);
  std::vector<ir::Span> launching;
  for (const plan::SiteText &site : texts.sites)
    if (site.launches)
      launching.push_back(site.span);
  emit::addTimeLoops(frontend::findTimeLoops(program, launching), texts);
  return texts;
}

} // namespace

Translation translate(const Request &request) {
  Translation translation;
  translation.hostSources.resize(request.sources.size());
  translation.findings.unseen = request.unseen;
  const frontend::Parsed parsed = frontend::parse(request.sources);
  translation.errors = parsed.errors;
  for (const auto &[source, errors] : llvm::zip(request.sources, parsed.errors))
    if (!errors.empty())
      translation.findings.unseen.push_back({source.path, "Clang cannot parse it"});

  const ir::Outline outline = frontend::outline(*parsed.program);
  if (request.dump == "lowered" || request.dump == "normalized") {
    fmt::print("{}", ir::printLowered(outline,
                                      request.dump == "lowered" ? nullptr : normalize::normalize));
    return translation;
  }

  const plan::Sites sites = plan::chooseSites(outline, request.options);
  translation.findings.nests = sites.verdicts;
  translation.interface = frontend::interfaceOf(*parsed.program, sites.verdicts);
  if (request.dump == "plan")
    fmt::print("{}", plan::print(sites));
  const bool isForced = request.options.guardsEverywhere();
  if (sites.all.empty() && !isForced)
    return translation;

  std::optional<ir::Refusal> refusal =
      isForced ? std::nullopt : plan::findNothingToGain(sites, request.options);
  if (!refusal)
    refusal = translateHost(request, *parsed.program, writeHostTexts(sites, *parsed.program),
                            translation);
  if (refusal) {
    for (ir::Verdict &verdict : translation.findings.nests)
      verdict.refusal = verdict.refusal ? verdict.refusal : refusal;
    return translation;
  }
  addKernelFiles(request, sites, translation);
  return translation;
}

} // namespace looplift::driver
