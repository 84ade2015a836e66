// One array of a launch: what the launch code has said of it, and where it lies on the device.
#ifndef LOOPLIFT_LAUNCH_OPERAND_H
#define LOOPLIFT_LAUNCH_OPERAND_H

#include "launch/claims.h"
#include "launch/site_state.h"

namespace looplift {

struct Operand : Array {
  using Array::cellType;
  using Array::origin;

  /// Null if the inspection that has ended did not visit it.
  std::shared_ptr<const TouchList> takeVisits();
  /// Tells the launch code where the view's cells are.
  void point();
  /// Adds a list to the request's. Where the last launch had it already, no count is touched.
  void share(const std::shared_ptr<const TouchList> &list);
  /// See Launch::narrow().
  [[nodiscard]] bool isNarrow() const;
  [[nodiscard]] const View &placed() const { return *(sameAs != nullptr ? sameAs->view : view); }
  [[nodiscard]] const Footprint &footprint() const {
    return view != nullptr ? view->footprint : hostFootprint;
  }

  const char *name = "";
  ArrayState *state = nullptr;
  Request request;
  /// Of the request's shared lists, those that this launch has given so far.
  std::size_t sharedCount = 0;
  /// What the kernel indexes by. The request's may be larger, for an array that coincides.
  int unit = 1;
  int group = 0;
  /// Flat arrays with the same positive number may overlap: the site only adds to them, in order.
  int scatter = 0;
  bool steers = false;
  bool needsMirror = true;
  /// See Array::mayBeUndone().
  bool undone = false;
  /// The site writes only members that do not steer.
  bool spares = false;
  StructShape structs;
  /// Set if its touches are to be remembered under `key`.
  bool keyed = false;
  std::vector<std::int64_t> key;
  Visits visits;
  /// Its Guessed touches. If it has any: what bounds them, and what the kernels are told of that.
  TouchList guessed;
  Guess *guess = nullptr;
  Reach window;
  Misses *misses = nullptr;
  int *missed = nullptr;
  /// Claims cost more than the nest, so they are left out where the host runs it in any case.
  bool followsClaims = false;
  bool skippedClaims = false;
  Claims claims;
  /// The earlier operand that is the same array, and has taken over this one's touches.
  Operand *sameAs = nullptr;
  /// Null for a flat array of a site that never launches, whose footprint is found as quickly.
  View *view = nullptr;
  Footprint hostFootprint;
  /// Copied from the footprint and the view, which a steady array then leaves out of the cache.
  Span hull;
  /// Some of it is on a stack or shared, and may not stay past the launch.
  bool mayLeave = false;
  Mirror *written = nullptr;
  /// The view with which the site last launched.
  View *lastView = nullptr;
  /// It has that view again, and nothing has happened to it.
  bool steady = false;
  bool narrow = false;
};

} // namespace looplift

#endif
