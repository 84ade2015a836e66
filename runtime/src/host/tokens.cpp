#include "host/tokens.h"

#include "support/entry.h"
#include "support/hooks.h"

#include <cstring>

namespace looplift {
namespace {

char *onStrtok(char *(*real)(char *, const char *), char *text, const char *separators) {
  static char *rest = nullptr;
  // A library may have begun what the program goes on with.
  if (Entry::isInside() || (text == nullptr && rest == nullptr))
    return real(text, separators);
  return strtok_r(text, separators, &rest);
}

} // namespace

void interceptStrtok() { installOwnHooks(std::array{hook<onStrtok>("strtok", Callers::All)}); }

} // namespace looplift
