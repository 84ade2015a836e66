#include "looplift/launch/trace.h"

#include <algorithm>
#include <unordered_map>
#include <utility>
#include <vector>

namespace looplift {
namespace {

constexpr std::size_t mostAnswers = 32;
/// A tenth of a second's worth. No thread of a device should have to make more.
constexpr std::int64_t mostVisits = 1 << 22;
constexpr std::int64_t noTurn = -1;

/// The turns in which a cell was last visited.
struct LastVisits {
  std::int64_t written = noTurn;
  std::int64_t read = noTurn;
  /// Of the reads in other turns than that.
  std::int64_t readEarlier = noTurn;
};

bool areConcurrent(std::int64_t a, std::int64_t b) { return a != b && a >> 32 == b >> 32; }

} // namespace

struct Trace::State {
  /// Null if there have been too many visits.
  LastVisits *visit(std::size_t array, std::int64_t cell) {
    arrays.resize(std::max(arrays.size(), array + 1));
    return ++visits > mostVisits ? nullptr : &arrays[array][cell];
  }

  std::vector<std::pair<std::vector<std::int64_t>, bool>> answers;
  std::vector<std::unordered_map<std::int64_t, LastVisits>> arrays;
  std::int64_t visits = 0;
};

bool Trace::read(int array, std::int64_t cell, std::int64_t turn) {
  LastVisits *turns = state->visit(array, cell);
  if (turns == nullptr)
    return false;
  if (turns->read != turn)
    turns->readEarlier = std::exchange(turns->read, turn);
  return rule == NoRaces ? !areConcurrent(turns->written, turn) : turns->written != noTurn;
}

bool Trace::write(int array, std::int64_t cell, std::int64_t turn) {
  LastVisits *turns = state->visit(array, cell);
  return turns != nullptr && !areConcurrent(std::exchange(turns->written, turn), turn) &&
         !areConcurrent(turns->read, turn) && !areConcurrent(turns->readEarlier, turn);
}

bool Trace::recall(std::initializer_list<std::int64_t> key, bool &answer) {
  if (state == nullptr)
    state = new State;
  for (const auto &[known, holds] : state->answers)
    if (std::ranges::equal(known, key)) {
      answer = holds;
      return true;
    }
  return false;
}

void Trace::remember(std::initializer_list<std::int64_t> key, bool answer) {
  if (state->answers.size() == mostAnswers)
    state->answers.erase(state->answers.begin());
  state->answers.emplace_back(key, answer);
  state->arrays.clear();
  state->visits = 0;
}

} // namespace looplift
