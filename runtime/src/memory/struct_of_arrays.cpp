#include "memory/struct_of_arrays.h"

#include "backend/backend.h"
#include "observe/statistics.h"
#include "support/disturbances.h"
#include "support/entry.h"
#include "support/settings.h"

namespace looplift {
namespace {

/// There and back costs about what one launch gains.
constexpr std::int64_t launchesThatPay = 2;

} // namespace

bool Form::mayPay(double bytes) { return settings.eager || bytes >= 1 << 20; }

Range Form::transposedFrom(std::int64_t origin) const {
  return isTransposed()
             ? Range((begin - origin) / shape.bytes(), ((end - origin) / shape.bytes()) - 1)
             : Range();
}

void Form::prefer(StructShape wanted, std::int64_t origin, std::int64_t size, char *memory) {
  if (isTransposed() && (wanted != shape || (begin - origin) % blockBytes() != 0))
    restore(memory);
  ++launches;
  if (isTransposed() || origin % wanted.wordSize != 0 || !mayPay(static_cast<double>(size)) ||
      (!settings.eager && launches < patience))
    return;
  shape = wanted;
  begin = ((origin % blockBytes()) + blockBytes()) % blockBytes();
  end = begin + (std::max<std::int64_t>(size - begin, 0) / blockBytes() * blockBytes());
  launches = 1;
  transpose(structsOfBlock, shape.words, memory);
}

void Form::restore(char *memory) {
  transpose(shape.words, structsOfBlock, memory);
  patience = launches < launchesThatPay ? 2 * patience : 1;
  begin = end = launches = 0;
}

void Form::transpose(int rows, int columns, char *memory) const {
  if (!isTransposed())
    return;
  ++disturbances;
  if (memory == nullptr)
    return;
  backend::transpose({memory + begin, (end - begin) / blockBytes(), rows, columns, shape.wordSize});
  ++instance<Statistics>().transpositions;
}

std::int64_t Form::placeOf(std::int64_t offset) const {
  const std::int64_t inBlock = (offset - begin) % blockBytes();
  const std::int64_t word = inBlock % shape.bytes() / shape.wordSize;
  return offset - inBlock +
         (((word * structsOfBlock) + (inBlock / shape.bytes())) * shape.wordSize) +
         (inBlock % shape.wordSize);
}

} // namespace looplift
