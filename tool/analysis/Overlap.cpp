#include "analysis/Overlap.h"

#include <numeric>

namespace looplift::analysis {
namespace {

using namespace ir;

/// Whether a stretch of that length at 0 never meets one at `offset` plus a multiple of `period`.
bool neverMeet(std::int64_t offset, std::int64_t period, std::int64_t first, std::int64_t second) {
  if (period == 0)
    return offset >= first || -offset >= second;
  const std::int64_t rest = ((offset % period) + period) % period;
  return rest >= first && period - rest >= second;
}

bool neverMeet(const Polynomial &distance, std::int64_t first, std::int64_t second) {
  const std::int64_t offset = distance.coefficient({});
  return neverMeet(offset, (distance - offset).content(), first, second);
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

bool areOtherMembers(Expr a, Expr b) {
  const Polynomial first = byteOf(a);
  const Polynomial second = byteOf(b);
  const std::int64_t period = std::gcd((first - first.coefficient({})).content(),
                                       (second - second.coefficient({})).content());
  return period != 0 &&
         neverMeet((second - first).coefficient({}), period, sizeOf(a->type), sizeOf(b->type));
}

} // namespace looplift::analysis
