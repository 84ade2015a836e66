#include "codegen/TiledKernel.h"

#include "codegen/StencilCode.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace looplift::codegen {
namespace {

class TiledWriter {
public:
  TiledWriter(const Setting &setting, const plan::Tiling &tiling)
      : setting(setting), code(setting), tiling(tiling), stencil(code.tuning.stencil),
        tiles(setting.host.claim(setting.boxes + "_tiles")),
        palette(tiling.indexed.empty() ? "" : setting.host.claim(setting.boxes + "_palette")) {}

  Tuned write(const std::optional<Rider> &rider) {
    for (std::size_t group = 0; group < setting.phase.groups.size(); ++group)
      addBody(group);
    Parameters parameters;
    std::string preparation =
        fmt::format("static Tiles<{}> {};\n", setting.phase.groups.size(), tiles);
    if (!palette.empty()) {
      const std::string type = fmt::format(
          "<{}, {}>", ir::spell(stencil.fields[tiling.indexed[0]].type), tiling.indexed.size());
      parameters.add("Dictionary" + type + " palette", palette);
      preparation += fmt::format("static DictionaryKeeper{} {};\n", type, palette);
    }
    for (const auto &[field, width] : widths)
      parameters.add(code.typeOf(field) + " " + code.parameterOf(field), code.make(field));
    code.addValues(parameters);
    if (rider)
      parameters.add(rider->type + " rider",
                     fmt::format("{}{{{}.carries(launch, {}, {}){}}}", rider->type, tiles,
                                 setting.boxes, rider->boxes, rider->passed));
    const char *end = rider ? "if (rider.aboard && isLastToEnd())\nrider();\n" : "";
    return {palette.empty() ? "tiled" : "indexed", kernel(parameters, end), preparation,
            condition(),
            fmt::format("launch.run({0}, {1}.grid(), {1}.table{2});\n", KernelName, tiles,
                        parameters.passed)};
  }

private:
  struct Body {
    std::string code;
    /// The same, with the comments of the first box that has it.
    std::string text;
  };

  [[nodiscard]] std::optional<std::size_t> columnOf(std::size_t group, std::size_t field) const {
    const auto column = std::ranges::find(tiling.indexed, field);
    return group == tiling.indexedGroup && column != tiling.indexed.end()
               ? std::optional<std::size_t>(column - tiling.indexed.begin())
               : std::nullopt;
  }

  [[nodiscard]] std::string view(std::size_t group, std::size_t field,
                                 const plan::FieldUse &use) const {
    const std::string &name = code.nameOf(field);
    if (const auto column = columnOf(group, field))
      return fmt::format("const auto {} = palette.column({}, tile);\n", name, *column);
    if (!use.written)
      return fmt::format("const auto {} = tile.around({});\n", name, code.parameterOf(field));
    const plan::Offset by = *use.offsets.begin();
    return fmt::format("auto {} = tile.own({}{});\n", name, code.parameterOf(field),
                       by == plan::Offset{} ? "" : ", " + spell(by, 3));
  }

  [[nodiscard]] std::string fetchAhead(std::size_t group) const {
    std::vector<std::string> streams;
    if (!palette.empty() && group == tiling.indexedGroup)
      streams.emplace_back("palette.index");
    for (const auto &[field, use] : stencil.groups[group].uses)
      if (use.read && stencil.fields[field].isDense() && !columnOf(group, field))
        streams.push_back(code.parameterOf(field));
    return fmt::format("tile.fetchAhead({});\n", fmt::join(streams, ", "));
  }

  void addBody(std::size_t group) {
    const plan::TileShape shape = tiling.shapes[group];
    std::string head =
        fmt::format("if (const Tile<{}, {}> tile(corner); !tile.idle()) {{\n{}", shape.width,
                    shape.depth, shape.heavy && shape.depth > 1 ? fetchAhead(group) : "");
    std::string end = "}\n";
    for (const auto &[field, use] : stencil.groups[group].uses) {
      head += view(group, field, use);
      end += use.written ? code.nameOf(field) + ".store();\n" : "";
      if (!columnOf(group, field))
        widths[field] = std::max(widths[field], stencil.fields[field].isDense() ? shape.width : 1);
    }
    head += "LOOPLIFT_UNROLL\nfor (int cell = 0; cell < tile.cells; ++cell) {\n";
    end += "}\n";
    const std::string text = head + code.writeCell(group) + end;
    const std::string plain = withoutComments(text);
    auto same = std::ranges::find(bodies, plain, &Body::code);
    if (same == bodies.end())
      same = bodies.insert(same, {plain, text});
    shapes.push_back(
        fmt::format("{{{}, {}, {}}}", same - bodies.begin(), shape.width, shape.depth));
  }

  [[nodiscard]] std::string kernel(const Parameters &parameters, const char *end) const {
    std::string cases;
    for (std::size_t at = 0; at < bodies.size(); ++at)
      cases += fmt::format("case {}:\n{}break;\n", at, bodies[at].text);
    return fmt::format(
        "__global__ void __launch_bounds__(tileThreads, {}) {}(const __grid_constant__ "
        "TileTable<{}> tiles{}) {{\nconst Corner corner = tiles.corner();\n{}{}}}\n",
        tiling.isHeavy() ? 3 : 4, KernelName, setting.phase.groups.size(), parameters.declared,
        bodies.size() == 1 ? bodies[0].text : "switch (corner.body) {\n" + cases + "}\n", end);
  }

  [[nodiscard]] std::string condition() const {
    std::string text = fmt::format("launch.apart() && {}.arrange(launch, {}, {{{}}})", tiles,
                                   setting.boxes, fmt::join(shapes, ", "));
    for (const auto &[field, width] : widths)
      if (width > 1)
        text += fmt::format(" && {}.loadsBy({})", code.make(field), width);
    if (palette.empty())
      return text;
    std::vector<std::string> columns;
    for (const std::size_t field : tiling.indexed)
      columns.push_back("{" + code.cellsOf(field, tiling.indexedGroup) + "}");
    return fmt::format("{} && {}.prepare(launch, {}[{}], {{{}}})", text, palette, setting.boxes,
                       tiling.indexedGroup, fmt::join(columns, ", "));
  }

  const Setting &setting;
  StencilCode code;
  const plan::Tiling &tiling;
  const plan::Stencil &stencil;
  /// The launch code's names.
  std::string tiles;
  std::string palette;
  std::vector<Body> bodies;
  /// For each group: its body and its tile.
  std::vector<std::string> shapes;
  /// The fields that the kernel takes, and the most cells of each that are loaded as one.
  std::map<std::size_t, int> widths;
};

} // namespace

Tuned writeTiled(const Setting &setting, const plan::Tiling &tiling,
                 const std::optional<Rider> &rider) {
  return TiledWriter(setting, tiling).write(rider);
}

} // namespace looplift::codegen
