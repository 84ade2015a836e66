#include "codegen/Rider.h"

#include "codegen/Cells.h"
#include "codegen/Groups.h"

#include <fmt/format.h>

namespace looplift::codegen {

RiderCode writeRider(const Setting &setting) {
  const plan::Group &group = setting.phase.groups[0];
  CellPrinter cells(setting.names, setting.plan);
  ir::ExprSet used;
  std::string body;
  for (const plan::Piece *piece : group.pieces) {
    cells.enter(*piece);
    body += "// " + placeOf(piece->part.body[0].where) + "\n" +
            writeInGroup(group, *piece, cells, used, [&] {
              return BodyWriter(cells, piece->part.body, {}, piece->part.initial).write();
            });
  }
  Parameters parameters;
  parameters.addArrays(setting, cells.usedArrays, Aliasing::Possible);
  parameters.addValues(setting, used);
  return {fmt::format("struct {} {{\nusing Index = long;\nbool aboard;\n{}\n"
                      "__device__ void operator()() const {{\n{}{}}}\n}};\n",
                      KernelName, parameters.members, defineTables(cells, used), body),
          parameters.passed};
}

} // namespace looplift::codegen
