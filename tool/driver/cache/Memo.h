// Remembers, for the life of the process, answers that depend only on their key.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>
#include <mutex>
#include <string>

namespace looplift::driver {

/// Any thread may use it. An answer never changes or moves.
template <class Value> class Memo {
public:
  /// `make` runs without the lock, so it may ask for another key.
  const Value &findOrMake(const std::string &key, llvm::function_ref<Value()> make) {
    std::unique_lock lock(mutex);
    if (const auto found = answers.find(key); found != answers.end())
      return found->second;
    lock.unlock();
    Value made = make();
    lock.lock();
    return answers.try_emplace(key, std::move(made)).first->second;
  }

private:
  std::mutex mutex;
  std::map<std::string, Value> answers;
};

} // namespace looplift::driver
