#include "Pipeline.h"

#include "HostSide.h"
#include "codegen/KernelFiles.h"
#include "codegen/edits/SiteCalls.h"
#include "frontend/host/LibraryCalls.h"
#include "frontend/host/Routines.h"
#include "frontend/host/TimeLoops.h"
#include "frontend/lower/Outline.h"
#include "frontend/lower/facts/Callables.h"
#include "frontend/lower/facts/Statics.h"
#include "ir/Paths.h"
#include "ir/PrintOutline.h"
#include "normalize/Normalize.h"
#include "sites/LibraryCalls.h"
#include "sites/Sites.h"
#include "sites/Worth.h"
#include "transform/Dumps.h"
#include "transform/Pass.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include <algorithm>

namespace looplift {

#define PASS(Name, Role, Space, Function, ...)                                                     \
  namespace Space {                                                                                \
  transform::PassFunction Function;                                                                \
  }
#define DUMP(Name, Function)
#include "Passes.def"

namespace {

using transform::Pass;

#define PASS(Name, Role, Space, Function, ...) {Name, Pass::Role, Space::Function, __VA_ARGS__},
#define DUMP(Name, Function) {.name = (Name), .print = transform::Function},
constexpr std::array passes = std::to_array<Pass>({
#include "Passes.def"
});

// The stages of translate(), before the passes and after them, and its optimisations that look at
// the whole program.
constexpr std::array earlyStages = std::to_array<std::string_view>({"lowered", "normalized"});
constexpr std::array lateStages =
    std::to_array<std::string_view>({"plan", "host", "guards", "kernels"});
constexpr std::array programOptimisations =
    std::to_array<std::string_view>({"packed-rows", "guard-elision"});

std::filesystem::path rootOf(const std::vector<frontend::Source> &sources) {
  std::vector<std::filesystem::path> paths;
  for (const frontend::Source &source : sources)
    paths.push_back((std::filesystem::path(source.directory) / source.path).lexically_normal());
  return ir::commonFolder(paths);
}

void addKernelFiles(const Request &request, const sites::Sites &sites, Translation &translation) {
  codegen::KernelFiles files =
      codegen::writeKernelFiles(sites.all, request.options.arithmetic, rootOf(request.sources));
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

guards::SiteTexts writeHostTexts(const sites::Sites &sites,
                                 const std::vector<ir::LibraryCall> &calls,
                                 const frontend::Program &program, ir::Arithmetic arithmetic) {
  guards::SiteTexts texts = codegen::writeSiteCalls(sites.all, arithmetic);
  std::vector<ir::Span> launching;
  for (const guards::SiteText &site : texts.sites)
    if (site.launches)
      launching.push_back(site.span);
  texts.calls = calls;
  for (const ir::LibraryCall &call : calls)
    if (call.moves()) {
      launching.push_back(call.callee);
      texts.read.insert(*call.numbers);
      texts.written.insert(*call.numbers);
    }
  codegen::addTimeLoops(frontend::findTimeLoops(program, launching), texts);
  for (const auto &own : frontend::lower::staticsAmong(program, texts.exports))
    texts.hints.push_back({own.declaration, "", own.text});
  for (const auto &callable : frontend::lower::findCallables(program))
    if (callable.span && texts.exports.contains(callable.key))
      texts.hints.push_back({*callable.span, callable.before, callable.after});
  return texts;
}

} // namespace

Translation translate(const Request &request) {
  ir::Arena arena;
  const ir::Arena::Scope scope(arena);
  Translation translation;
  translation.hostSources.resize(request.sources.size());
  translation.findings.unseen = request.unseen;

  const frontend::Parsed parsed = frontend::parse(request.sources);
  translation.errors = parsed.errors;
  for (const auto &[source, errors] : llvm::zip(request.sources, parsed.errors))
    if (!errors.empty())
      translation.findings.unseen.push_back({source.path, "Clang cannot parse it"});

  const ir::Outline outline = frontend::outline(*parsed.program, [&](const std::string &symbol) {
    return request.open || !translation.findings.unseen.empty() ||
           request.importedSymbols.contains(symbol);
  });
  if (llvm::is_contained(earlyStages, request.dump)) {
    fmt::print("{}", ir::printLowered(outline,
                                      request.dump == "lowered" ? nullptr : normalize::normalize));
    return translation;
  }

  const sites::Sites sites =
      sites::chooseSites(outline, {passes, request.options, ir::Gpu, request.dump});
  translation.findings.nests = sites.verdicts;
  translation.interface = frontend::interfaceOf(*parsed.program, sites.verdicts);
  fmt::print("{}", request.dump == "plan" ? sites::print(sites) : sites.dump);
  const bool isForced = request.options.guardsEverywhere();
  std::vector<ir::LibraryCall> calls = sites::chooseLibraryCalls(
      frontend::findLibraryCalls(*parsed.program, sites::isLibraryRoutine), request.options);
  const bool movesCalls = llvm::any_of(calls, std::mem_fn(&ir::LibraryCall::moves));

  std::optional<ir::Refusal> refusal =
      isForced || movesCalls ? std::nullopt : findNothingToGain(sites, request.options);
  if (!refusal && (!sites.all.empty() || isForced || movesCalls)) {
    guards::SiteTexts texts =
        writeHostTexts(sites, calls, *parsed.program, request.options.arithmetic);
    refusal = translateHost(request, *parsed.program, texts, translation);
    calls = std::move(texts.calls);
  }
  sites::addVerdicts(calls, translation.findings.nests);
  if (refusal) {
    for (ir::Verdict &verdict : translation.findings.nests)
      verdict.refusal = verdict.refusal ? verdict.refusal : refusal;
    return translation;
  }

  if (!sites.all.empty() || isForced)
    addKernelFiles(request, sites, translation);
  return translation;
}

std::vector<std::string_view> dumpNames() {
  std::vector<std::string_view> names(earlyStages.begin(), earlyStages.end());
  std::ranges::transform(passes, std::back_inserter(names), &Pass::name);
  llvm::append_range(names, lateStages);
  return names;
}

std::vector<std::string_view> optionalNames() {
  std::vector<std::string_view> names;
  for (const Pass &pass : passes)
    if (pass.role == Pass::Optional)
      names.push_back(pass.name);
  llvm::append_range(names, programOptimisations);
  return names;
}

} // namespace looplift
