// A request, with what was worked out for it: its footprint, and its place in a mirror. A site
// keeps a few views for each of its arrays, so that a repeated launch only compares requests.
//   tmp = u; u = v; v = tmp;       // two views for each array
#ifndef LOOPLIFT_LAUNCH_VIEW_H
#define LOOPLIFT_LAUNCH_VIEW_H

#include "launch/footprint.h"
#include "memory/coherence.h"

namespace looplift {

struct View {
  [[nodiscard]] bool isCurrent() const {
    return !spoiled && holds(tablesWatch) && holds(lifetimeWatch);
  }
  [[nodiscard]] bool keepsItsPlace() const { return mirror && mirror->generation == generation; }
  [[nodiscard]] bool isPlaced() const { return keepsItsPlace() && mirror->cells; }
  /// Brings `onStack`, `shared` and `writesAlias` up to date.
  void classify();

  Request request;
  /// What its site calls the array.
  const char *name = "";
  /// No two views ever have the same.
  std::uint64_t number = 0;
  bool spoiled = false;
  std::shared_ptr<const Watch> tablesWatch;
  std::shared_ptr<const Watch> lifetimeWatch;

  std::shared_ptr<Mirror> mirror;
  int generation = 0;
  /// In bytes from the start of the mirror's cells.
  Affine place;
  std::size_t mirrorSize = 0;
  /// No term of an index is further than this many bytes from the origin.
  double reach = 0;
  struct Tickets {
    Ledger::Ticket certain = 0, needed = 0, overwritten = 0, written = 0, doubtful = 0;
  } tickets;

  Footprint footprint;
  /// Its bytes and tables that lie on a stack.
  ByteSet onStack;
  /// Those that an unseen party can reach, as of that Sharing::epoch().
  ByteSet shared;
  /// It writes bytes that are also mapped at another address.
  bool writesAlias = false;
  std::uint64_t sharingEpoch = 0;
  /// Its written bytes that are only Possible.
  ByteSet doubtfulWrites;
  /// Offsets in the mirror that take in its written bytes. Empty until an Undo needs them.
  ByteSet writtenPlaces;
  /// Its bytes that are reached through two rows.
  ByteSet doubled;
  /// Walked for the launch in hand, so all its bytes are known to be readable.
  bool fresh = true;
  /// Kept only until the view is placed.
  Layout layout;
  RowBox box;
  Range columns;
  /// Views that it was found not to clash with.
  std::vector<std::uint64_t> apartFrom;
};

/// The views of one array of a site, the most recently used first.
class ViewCache {
public:
  /// Null if there is none that is current.
  View *find(const Request &request);
  /// The view still has to be walked. It lasts until the next call.
  View &insert(const Request &request);

private:
  struct Item {
    /// Of its request, so that a search leaves the other views out of the cache.
    std::uint64_t hash;
    std::unique_ptr<View> view;
  };

  std::vector<Item> items;
};

/// Finds the footprints of new views, several at once if they are large, and watches their tables.
void walkViews(std::span<View *const> views);

} // namespace looplift

#endif
