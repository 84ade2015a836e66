#include "places.h"

#include "support/byte_set.h"
#include "support/message.h"

#include <array>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace looplift::audit {
namespace {

constexpr std::size_t mostPlaces = 8;

/// Empty if the program cannot be run.
std::vector<std::string> linesPrintedBy(std::vector<std::string> words) {
  std::FILE *output = std::tmpfile();
  if (output == nullptr)
    return {};
  std::vector<char *> arguments;
  for (std::string &word : words)
    arguments.push_back(word.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
  if (pid_t child = 0;
      posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ) == 0)
    waitpid(child, nullptr, 0);
  posix_spawn_file_actions_destroy(&actions);

  std::fseek(output, 0, SEEK_SET);
  std::vector<std::string> lines;
  for (char line[4096]; std::fgets(line, sizeof line, output) != nullptr;)
    lines.emplace_back(line, std::strcspn(line, "\n"));
  std::fclose(output);
  return lines;
}

const link_map *moduleOf(const void *code) {
  Dl_info symbol;
  void *module = nullptr;
  dladdr1(code, &symbol, &module, RTLD_DL_LINKMAP);
  return static_cast<const link_map *>(module);
}

/// The innermost comes first. Only those in its module count.
std::string placesOf(std::span<const void *const> calls) {
  const link_map *module = moduleOf(calls.front());
  if (module == nullptr)
    return formatted("%p", calls.front());
  const std::string file =
      *module->l_name != '\0' ? module->l_name : formatted("/proc/%d/exe", getpid());
  const auto offsetOf = [&](const void *code) {
    return formatted("%#lx", reinterpret_cast<Address>(code) - 1 - module->l_addr);
  };
  std::vector<std::string> words{"addr2line", "--inlines", "--basenames", "--exe=" + file};
  for (const void *code : calls)
    if (moduleOf(code) == module)
      words.push_back(offsetOf(code));

  std::string text;
  std::size_t count = 0;
  for (const std::string &line : linesPrintedBy(words))
    if (!line.starts_with("??") && !line.ends_with('?') && count < mostPlaces)
      text += (count++ == 0 ? "" : ", from ") + line.substr(0, line.find(" (discriminator"));
  return text.empty() ? "address " + offsetOf(calls.front()) : text;
}

} // namespace

std::string placeOf(const void *code) { return placesOf({&code, 1}); }

std::string placeAndCallersOf(const void *code) {
  std::array<void *, 32> frames{};
  const std::span stack(frames.data(), backtrace(frames.data(), frames.size()));
  const std::vector<const void *> calls(std::ranges::find(stack, code), stack.end());
  return calls.empty() ? placeOf(code) : placesOf(calls);
}

} // namespace looplift::audit
