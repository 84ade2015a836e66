#include "emit/TiledKernel.h"

#include "emit/StencilCode.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace looplift::emit {
namespace {

class TiledWriter {
public:
  explicit TiledWriter(const Setting &setting)
      : setting(setting), code(setting), tuning(code.tuning), fields(tuning.stencil.fields),
        tiles(setting.host.claim(setting.boxes + "_tiles")),
        palette(tuning.palette ? setting.host.claim(setting.boxes + "_palette") : "") {}

  Tuned write() {
    for (std::size_t group = 0; group < setting.phase.groups.size(); ++group)
      addBody(group);
    Parameters parameters;
    if (tuning.palette)
      parameters.add("Palette" + paletteType() + " palette", palette);
    for (std::size_t field = 0; field < fields.size(); ++field)
      parameters.add(code.typeOf(field) + " " + code.parameterOf(field), code.make(field));
    code.addValues(parameters);
    std::string preparation =
        fmt::format("static Tiles<{}> {};\n", setting.phase.groups.size(), tiles);
    if (tuning.palette)
      preparation += fmt::format("static PaletteKeeper{} {};\n", paletteType(), palette);
    return {"tiled", kernel(parameters), preparation, condition(), launch(parameters)};
  }

private:
  struct Body {
    std::string code;
    /// The same, with the lines of the first box that has it.
    std::string text;
  };

  [[nodiscard]] std::string paletteType() const {
    return fmt::format("<{}, {}>", ir::spell(fields[tuning.palette->fields[0]].type),
                       tuning.palette->fields.size());
  }

  [[nodiscard]] std::string view(std::size_t group, std::size_t field,
                                 const plan::FieldUse &use) const {
    const std::string &name = code.nameOf(field);
    if (use.written) {
      const plan::Offset by = *use.offsets.begin();
      return fmt::format("auto {} = tile.own({}{});\n", name, code.parameterOf(field),
                         by == plan::Offset{} ? "" : ", " + spell(by, 3));
    }
    if (tuning.palette && tuning.palette->group == group)
      if (const auto column = std::ranges::find(tuning.palette->fields, field);
          column != tuning.palette->fields.end())
        return fmt::format("const auto {} = palette.column<Indexed>({}, tile, {});\n", name,
                           column - tuning.palette->fields.begin(), code.parameterOf(field));
    return fmt::format("const auto {} = tile.around({});\n", name, code.parameterOf(field));
  }

  void addBody(std::size_t group) {
    const plan::TileShape shape = tuning.tiles[group];
    std::string head = fmt::format("if (const Tile<{}, {}> tile(corner); !tile.idle()) {{\n",
                                   shape.width, shape.depth);
    std::string end = "}\n";
    for (const auto &[field, use] : tuning.stencil.groups[group].uses) {
      head += view(group, field, use);
      end += use.written ? code.nameOf(field) + ".store();\n" : "";
      if (fields[field].isDense())
        widths[field] = std::max(widths[field], shape.width);
    }
    head += "LOOPLIFT_UNROLL\nfor (int cell = 0; cell < tile.cells; ++cell) {\n";
    end += "}\n";
    const std::string plain = head + code.writeCell(group, false) + end;
    auto same = std::ranges::find(bodies, plain, &Body::code);
    if (same == bodies.end())
      same = bodies.insert(same, {plain, head + code.writeCell(group, true) + end});
    shapes.push_back(
        fmt::format("{{{}, {}, {}}}", same - bodies.begin(), shape.width, shape.depth));
  }

  [[nodiscard]] std::string kernel(const Parameters &parameters) const {
    std::string cases;
    for (std::size_t at = 0; at < bodies.size(); ++at)
      cases += fmt::format("case {}:\n{}break;\n", at, bodies[at].text);
    return fmt::format(
        "{}__global__ void __launch_bounds__(tileThreads, {}) {}(const __grid_constant__ "
        "TileTable<{}> tiles{}) {{\nconst Corner corner = tiles.corner();\n{}}}\n",
        tuning.palette ? "template <bool Indexed>\n" : "", tuning.heavy ? 3 : 4, KernelName,
        setting.phase.groups.size(), parameters.declared,
        bodies.size() == 1 ? bodies[0].text : "switch (corner.body) {\n" + cases + "}\n");
  }

  [[nodiscard]] std::string condition() const {
    std::string text = fmt::format("launch.apart() && {}.arrange(launch, {}, {{{}}})", tiles,
                                   setting.boxes, fmt::join(shapes, ", "));
    for (const auto &[field, width] : widths)
      if (width > 1)
        text += fmt::format(" && {}.loadsBy({})", code.make(field), width);
    return text;
  }

  [[nodiscard]] std::string launch(const Parameters &parameters) const {
    std::string kernel(KernelName);
    if (tuning.palette) {
      std::vector<std::string> columns;
      for (const std::size_t field : tuning.palette->fields)
        columns.push_back("{" + code.cellsOf(field, tuning.palette->group) + "}");
      kernel =
          fmt::format("{0}.prepare(launch, {1}[{2}], {{{3}}}) ? {4}<true> : {4}<false>", palette,
                      setting.boxes, tuning.palette->group, fmt::join(columns, ", "), KernelName);
    }
    return fmt::format("launch.run({0}, {1}.grid(), {1}.table{2});\n", kernel, tiles,
                       parameters.passed);
  }

  const Setting &setting;
  StencilCode code;
  const plan::Tuning &tuning;
  const std::vector<plan::Field> &fields;
  /// The launch code's names.
  std::string tiles;
  std::string palette;
  std::vector<Body> bodies;
  /// For each group: its body and its tile.
  std::vector<std::string> shapes;
  /// The most cells of each dense field that are loaded as one.
  std::map<std::size_t, int> widths;
};

} // namespace

Tuned writeTiled(const Setting &setting) { return TiledWriter(setting).write(); }

} // namespace looplift::emit
