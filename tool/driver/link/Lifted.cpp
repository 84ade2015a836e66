#include "driver/link/Lifted.h"

#include "driver/cache/Cache.h"
#include "driver/compiler/Agreement.h"
#include "driver/compiler/Meaning.h"
#include "driver/compiler/Reports.h"
#include "driver/system/Archive.h"
#include "driver/system/Messages.h"
#include "ir/Paths.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::driver {
namespace {

Fields keyOf(const Settings &settings, const LinkInputs &inputs) {
  Fields key;
  key.addFlag("open", inputs.open).addAll("option", settings.optionWords);
  key.addAll("import", {inputs.importedSymbols.begin(), inputs.importedSymbols.end()});
  for (const std::string &file : settings.effectsFiles)
    key.add("effects", readFile(file));
  for (const Part &part : inputs.parts)
    key.add("part", part.snapshot.digest());
  // The guards depend on which symbols the unseen code defines.
  for (const ir::UnseenInput &input : inputs.unseen) {
    key.add("unseen", input.file).add("why", input.why);
    key.add("contents", stampOf(ir::fileHolding(input.file)));
  }
  return key;
}

std::string pack(const Lifted &lifted) {
  const Translation &translation = lifted.translation;
  Fields fields;
  for (const GeneratedFile &file : translation.files)
    fields.add("path", file.path).add("text", file.text);
  fields.addAll("host", translation.hostSources).addAll("kernel", translation.kernelSources);
  fields.addFlag("replaces-delete", translation.replacesDelete);
  fields.addFlag("fast", lifted.fast);
  fields.add("nests", std::to_string(lifted.nests.all));
  fields.add("moved", std::to_string(lifted.nests.moved));
  fields.add("calls", std::to_string(lifted.nests.calls));
  return fields.add("report", lifted.report).addAll("warning", lifted.warnings).text();
}

Lifted unpack(const Fields &fields) {
  Lifted lifted{.translation = {.hostSources = fields.all("host"),
                                .kernelSources = fields.all("kernel"),
                                .replacesDelete = fields.flag("replaces-delete")},
                .fast = fields.flag("fast"),
                .report = fields.one("report"),
                .warnings = fields.all("warning"),
                .nests = {std::stoul(fields.one("nests")), std::stoul(fields.one("moved")),
                          std::stoul(fields.one("calls"))}};
  for (const auto &[path, text] : llvm::zip(fields.all("path"), fields.all("text")))
    lifted.translation.files.push_back({path, text});
  return lifted;
}

Lifted translateParts(const Settings &settings, const std::vector<Snapshot> &sources,
                      const std::vector<Reading> &readings, const LinkInputs &inputs) {
  const Request outside{.unseen = inputs.unseen,
                        .open = inputs.open,
                        .importedSymbols = inputs.importedSymbols,
                        .isLinked = true};
  Lifted lifted{.translation = translateAgreed(settings, sources, readings, outside),
                .fast = arithmeticOf(settings, sources) == ir::Arithmetic::Fast};
  if (!settings.reportFile.empty())
    lifted.report = reportForFile(settings, sources, lifted.translation.findings);
  lifted.warnings = warningsOf(sources, readings, lifted.translation);
  for (const ir::Verdict &nest : lifted.translation.findings.nests) {
    lifted.nests.all += nest.isCall ? 0 : 1;
    (nest.isCall ? lifted.nests.calls : lifted.nests.moved) += nest.refusal ? 0 : 1;
  }
  return lifted;
}

} // namespace

Lifted lift(const Settings &settings, const LinkInputs &inputs) {
  return unpack(Fields::parse(cache::findOrMake(keyOf(settings, inputs), [&] {
    std::vector<Snapshot> snapshots;
    snapshots.reserve(inputs.parts.size());
    for (const Part &part : inputs.parts)
      snapshots.push_back(part.snapshot);
    const std::string doing =
        fmt::format("translating {} source{}", snapshots.size(), snapshots.size() == 1 ? "" : "s");
    if (settings.verbose)
      printNote(doing);
    showProgress(doing);
    const std::vector<Reading> readings = chooseReadings(snapshots);
    const Outcome outcome =
        isolate([&] { return pack(translateParts(settings, snapshots, readings, inputs)); });
    if (outcome.status != 0)
      throw Failure("the translator failed: {}", outcome.errors);
    for (const Snapshot &snapshot : snapshots)
      snapshot.requireCurrent();
    return outcome.output;
  })));
}

} // namespace looplift::driver
