// Expressions in the user's own words, for remarks. Lowering leaves names that no user wrote.
//   for (auto &p : ps) ps[p.to].x = p.x;      'ps[ps[...].to].x': that loop's counter has no name
//   u[i][j] of a vector of vectors            'u[i][j]', and no `_M_impl._M_start`
#pragma once

#include "ir/Expr.h"

#include <optional>
#include <string>

namespace looplift::ir {

/// `_M_start` and `__begin_` are reserved for the standard library, but `_cells` is not.
bool isUsersName(std::string_view name);
/// Whether a Field is a member of the user's, and no part of a library's object.
bool isUsersMember(Expr field);

/// In quotes. A subscript that the user has no words for is "...". Nothing if that leaves a name
/// that is not the user's.
std::optional<std::string> quoteForUser(Expr expr);

/// "a check of 'n', 'pad' at launch". The formula is isl's, and of no use to a reader.
std::string describeCheck(Expr condition);

} // namespace looplift::ir
