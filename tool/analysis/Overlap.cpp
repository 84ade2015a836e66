#include "analysis/Overlap.h"

namespace looplift::analysis {
namespace {

using namespace ir;

/// Whether a stretch of that length at 0 and one at `distance` never meet.
bool neverMeet(const Polynomial &distance, std::int64_t first, std::int64_t second) {
  const std::int64_t offset = distance.coefficient({});
  const std::int64_t period = (distance - offset).content();
  if (period == 0)
    return offset >= first || -offset >= second;
  const std::int64_t rest = ((offset % period) + period) % period;
  return rest >= first && period - rest >= second;
}

} // namespace

CellPlace::CellPlace(Expr load) : indices(subscriptsOf(load)), type(load->type) {
  indices.resize(bufferOf(load).rows);
  indices.push_back(byteOf(load));
}

CellPlace CellPlace::moved(const std::vector<Polynomial> &step, const Polynomial &times) const {
  CellPlace result = *this;
  for (std::size_t at = 0; at < indices.size(); ++at)
    result.indices[at] += step[at] * times;
  return result;
}

bool CellPlace::liesApartFrom(const CellPlace &other) const {
  for (std::size_t at = 0; at + 1 < indices.size(); ++at)
    if (neverMeet(other.indices[at] - indices[at], 1, 1))
      return true;
  return neverMeet(other.indices.back() - indices.back(), sizeOf(type), sizeOf(other.type));
}

} // namespace looplift::analysis
