// Takes the guards out of text that the preprocessor has quoted, so that it reads as the user's.
//   LOOPLIFT_READ(LOOPLIFT_READ(g->u)[i])[j]      g->u[i][j]
#ifndef LOOPLIFT_OBSERVE_USER_TEXT_H
#define LOOPLIFT_OBSERVE_USER_TEXT_H

#include <string>
#include <string_view>

namespace looplift {

std::string withoutGuards(std::string_view text);

} // namespace looplift

#endif
