#include "driver/system/Messages.h"

#include <llvm/Support/WithColor.h>
#include <llvm/Support/raw_ostream.h>

#include <atomic>

namespace looplift::driver {

void printError(std::string_view text) {
  showProgress({});
  llvm::WithColor::error(llvm::errs(), "looplift") << text << '\n';
}

void printWarning(std::string_view text) {
  showProgress({});
  llvm::WithColor::warning(llvm::errs(), "looplift") << text << '\n';
}

void printNote(std::string_view text) {
  showProgress({});
  llvm::WithColor::note(llvm::errs(), "looplift") << text << '\n';
}

std::string untranslated(std::string_view file, std::string_view why) {
  return fmt::format("'{}' is not translated: {}", file, why);
}

void showProgress(std::string_view text) {
  static std::atomic<bool> isShown = false;
  const bool shows = !text.empty() && llvm::errs().has_colors();
  if (isShown.exchange(shows))
    llvm::errs() << "\r\033[K";
  if (shows)
    llvm::errs() << "looplift: " << text;
}

} // namespace looplift::driver
