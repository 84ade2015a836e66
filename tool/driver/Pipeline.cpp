#include "driver/Pipeline.h"

#include "codegen/KernelFiles.h"
#include "codegen/edits/SiteCalls.h"
#include "driver/HostSide.h"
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
  codegen::KernelFiles files = codegen::writeKernelFiles(sites.all, request.options);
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

guards::SiteTexts writeHostTexts(const plan::Sites &sites, const frontend::Program &program) {
  guards::SiteTexts texts = codegen::writeSiteCalls(sites.all);
  std::vector<ir::Span> launching;
  for (const guards::SiteText &site : texts.sites)
    if (site.launches)
      launching.push_back(site.span);
  codegen::addTimeLoops(frontend::findTimeLoops(program, launching), texts);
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
