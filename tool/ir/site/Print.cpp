#include "ir/site/Print.h"

#include "ir/Print.h"
#include "ir/site/Step.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace looplift::ir {
namespace {

class SitePrinter {
public:
  explicit SitePrinter(const SiteIR &site) : site(site) {}

  std::string whole() {
    std::string text = define("host", site.before);
    text += work();
    for (const auto &[array, layout] : site.arrays)
      text += declare(array, layout);
    text += footprints();
    text += inspectors();
    text += define("extent", site.extents);
    for (const Launch &launch : site.launches) {
      text += print(launch);
      for (const Scan *scan : site.scansAfter(launch))
        text += fmt::format("  scan of {}{}\n", scan->values.name(),
                            scan->classes ? " within classes" : "");
    }
    for (const auto &step : site.steps)
      text += describe(*step);
    text += define("after", site.after);
    text += site.rounds ? "  may round differently\n" : "";
    text += site.narrowIndices ? "  narrow indices\n" : "";
    return text + (site.overlapsKernels ? "  kernels overlap\n" : "");
  }

  std::string footprints() {
    static constexpr std::array risks{"bounded",        "filled",      "unfolded",
                                      "distinct cells", "independent", "flushing"};
    std::string text;
    for (const Touch &touch : site.premises.touches)
      text += "  " + print(touch);
    for (const auto &[holds, risk] : site.premises.checks)
      text += fmt::format("  check {}: {}\n", risks.at(static_cast<std::size_t>(risk)),
                          brief.print(holds));
    return text;
  }

  std::string inspectors() {
    std::string text;
    for (const Inspector &inspector : site.premises.inspectors) {
      text += inspector.optional && !inspector.preferred ? "  optional inspector" : "  inspector";
      for (const Array &array : inspector.steering)
        text += ", steered by " + array.name();
      text += "\n" + brief.print(inspector.body, 2);
      for (const Touch &touch : inspector.touches)
        text += "    " + print(touch);
    }
    for (const Body &trace : site.premises.traces)
      text += "  trace\n" + brief.print(trace, 2);
    return text;
  }

private:
  std::string define(std::string_view when, const std::vector<Definition> &definitions) {
    std::string text;
    for (const Definition &definition : definitions) {
      const std::string name = printer.nameOf(definition.variable);
      text += fmt::format("  {} {} = {}\n", when, name, printer.print(definition.value));
    }
    return text;
  }

  std::string work() {
    std::string text;
    const Work &work = site.work;
    for (const auto &[name, sum] :
         {std::pair("operations", &work.operations), std::pair("threads", &work.threads),
          std::pair("span", &work.span), std::pair("bytes", &work.bytes),
          std::pair("further launches", &work.launches), std::pair("repeated", &work.repeated),
          std::pair("inspected", &work.inspected), std::pair("scratch bytes", &work.scratch)})
      for (const auto &[count, weight] : *sum)
        text += fmt::format("  {}: {} * {}\n", name, weight, brief.print(count));
    text += work.team ? "  the host has a team\n" : "";
    text += work.reorders ? "  reorders a reduction\n" : "";
    for (const Sampler &sampler : work.samplers)
      for (const Sampler::Loop &loop : sampler.loops)
        if (loop.guess)
          text += fmt::format("  sampled {}, at first {}\n", brief.print(loop.trips),
                              brief.print(loop.guess));
    if (site.work.inlineOperations)
      text += "  inline operations: " + brief.print(site.work.inlineOperations) + "\n";
    return text;
  }

  std::string declare(const Array &array, const Layout &layout) {
    std::string text =
        fmt::format("  {} {} of {}", array.space == Space::Scratch ? "scratch" : "array",
                    printer.nameOf(array.root), layout.cell ? spell(*layout.cell) : "bytes");
    if (!array.tables.empty())
      text += fmt::format(", rows in {} dimensions", array.tables.size());
    if (!layout.extents.empty())
      text += ", over " + brief.print(boxOf(layout.extents));
    if (layout.coincides)
      text += fmt::format(", may coincide as {}", layout.coincides);
    if (layout.structs)
      text += fmt::format(", structs of {} words", layout.structs->words);
    return text + (layout.abandoned ? ", abandoned\n" : "\n");
  }

  std::string print(const Touch &touch) {
    std::string shape;
    bool fills = false;
    if (const auto *cells = std::get_if<Touch::Cells>(&touch.shape)) {
      shape = brief.print(boxOf(cells->box)) + " at " + brief.print(offsetsOf(cells->offsets));
      fills = cells->fills;
    } else {
      const auto &bytes = std::get<Touch::Bytes>(touch.shape);
      shape = bytes.rows.empty() ? "" : brief.print(boxOf(bytes.rows)) + ", ";
      shape += brief.print(bytes.bytes.code());
      fills = static_cast<bool>(bytes.fills);
    }
    const char *verb = touch.writes ? "write" : "read";
    return fmt::format("{}{} {}: {}{}\n", touch.guessed ? "guess " : (touch.certain ? "" : "may "),
                       fills ? "fill" : verb, touch.array.name(), shape,
                       touch.when == boolean(true) ? "" : " if " + brief.print(touch.when));
  }

  std::string print(const Nest &nest) {
    std::string text = fmt::format("      nest at line {}", nest.where().line);
    if (nest.guard != boolean(true))
      text += " if " + printer.print(nest.guard);
    return text + "\n" + printer.print(nest.body, 4);
  }

  std::string print(const Box &box) {
    std::string text = box.follows ? "    box, after those it overlaps\n" : "    box\n";
    for (const NestPtr &nest : box.code.empty() ? box.nests : Nests())
      text += print(*nest);
    for (const Axis &axis : box.axes)
      text += fmt::format("      threads over {}\n", printer.nameOf(axis.counter));
    for (const Section &section : box.code)
      text += fmt::format("      line {}\n", section.where.line) + printer.print(section.body, 4);
    return text;
  }

  std::string print(const Launch &launch) {
    std::string text =
        fmt::format("  launch{}{}\n", launch.waves ? " in waves" : "", describeStencil(launch));
    for (const Box &box : launch.boxes)
      text += print(box);
    if (!launch.results.merge.empty())
      text += "    merge\n" + printer.print(launch.results.merge, 3);
    for (const Variant &variant : launch.variants)
      if (const auto *staging = std::get_if<Staging>(&variant))
        text += "    " + describe(*staging) + "\n";
      else if (const auto *tiles = std::get_if<SumTiles>(&variant))
        text += "    " + describe(*tiles) + "\n";
      else if (const auto *teams = std::get_if<Teams>(&variant))
        text += "    " + describe(*teams) + "\n" + printer.print(teams->code[0].body, 3);
    if (launch.stencil)
      for (std::size_t at = 0; const Stencil::Field &field : launch.stencil->fields)
        text += fmt::format("    field {}: {}{}\n", field.buffer.array.name(),
                            brief.print(stridesOf(field.buffer.strides)),
                            std::ranges::count(launch.hints.overwritten, at++) > 0 ? ", overwritten"
                                                                                   : "");
    return text;
  }

  const SiteIR &site;
  Printer printer;
  Printer brief{Printer::Detail::Subscript};
};

} // namespace

std::string print(const SiteIR &site) { return SitePrinter(site).whole(); }

std::string printFootprints(const SiteIR &site) { return SitePrinter(site).footprints(); }

std::string printInspectors(const SiteIR &site) { return SitePrinter(site).inspectors(); }

std::string describeStencil(const Launch &launch) {
  const auto name = [&](std::size_t field) {
    return launch.stencil->fields[field].buffer.array.name();
  };
  std::string text;
  const auto *tiles =
      launch.variants.empty() ? nullptr : std::get_if<CellTiles>(launch.variants.data());
  if (tiles)
    text += fmt::format("; {} x {} cells a thread", tiles->shapes[0].depth, tiles->shapes[0].width);
  if (tiles && tiles->dictionary) {
    text += "; dictionary of";
    for (const std::size_t field : tiles->dictionary->fields)
      text += " " + name(field);
  }
  if (const auto &copy = launch.hints.copy)
    text += fmt::format("; swap of {} and {}", name(copy->from), name(copy->to));
  return text + (tiles && tiles->hasEpilogue ? "; the next as its epilogue" : "");
}

std::string describe(const SumTiles &tiles) {
  return tiles.shape == SumTiles::Shape::Segments
             ? "sum segments"
             : fmt::format("sum tiles of {} cells a thread", tiles.leaf);
}

std::string describe(const Teams &teams) {
  std::vector<std::string> names;
  for (const Teams::Shared &shared : teams.shared)
    names.push_back(shared.local->name);
  return fmt::format("teams that share {}", fmt::join(names, ", "));
}

std::string describe(const Staging &staging) {
  static constexpr std::array shapes{"square tiles", "line tiles", "staged rows"};
  std::vector<std::string> operands;
  for (const Staging::Stages &stages : staging.nests)
    for (const Staging::Stage &stage : stages.all)
      if (stage.sweep)
        for (const Staging::Operand &operand : stage.sweep->operands)
          operands.push_back(describe(operand.value));
  return fmt::format("{} of {}", shapes.at(static_cast<std::size_t>(staging.shape)),
                     fmt::join(operands, ", "));
}

} // namespace looplift::ir
