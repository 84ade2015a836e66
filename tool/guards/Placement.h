// Puts one function's guards on its text. Where an access or a call has no text that can be
// wrapped, the statement round it makes everything current, or the block round that, or the whole
// body.
//   asm volatile("" ::: "memory");      becomes      { LOOPLIFT_UNSEEN_BLOCK(...); asm ...; }
#pragma once

#include "guards/CallGuards.h"
#include "guards/Handlers.h"
#include "guards/Teams.h"

namespace looplift::guards {

struct Analyses {
  const Context &context;
  const Summaries &summaries;
  const Reachability &reachability;
  const Handlers &handlers;
  const Teams &teams;
  /// Whether anything may read the arrays once `main` has returned or `exit` is called.
  bool readAtExit = true;
};

/// Adds to `guards`. False if the text cannot take all that it needs; it must then be dropped.
bool placeGuards(std::size_t function, const Analyses &analyses, RangeNumbers &numbers,
                 Guards &guards);

} // namespace looplift::guards
