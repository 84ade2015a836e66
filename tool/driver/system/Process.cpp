#include "driver/system/Process.h"

#include "driver/system/Messages.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Threading.h>
#include <llvm/Support/raw_ostream.h>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>

namespace looplift::driver {
namespace {

constexpr std::array interruptions{SIGINT, SIGTERM, SIGHUP};
constexpr int cannotExecute = 127;
constexpr int killedBySignal = 128;

volatile std::sig_atomic_t interruption = 0;

void handleInterruptions(void (*handler)(int)) {
  for (const int number : interruptions) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_IGN)
      continue;
    action = {};
    action.sa_handler = handler;
    sigaction(number, &action, nullptr);
  }
}

/// A file in memory that a child writes to: unlike a pipe, it never fills.
class Sink {
public:
  Sink() : descriptor(memfd_create("looplift", MFD_CLOEXEC)) {
    if (descriptor < 0)
      throw Failure("cannot collect a program's output: {}", std::strerror(errno));
  }
  Sink(const Sink &) = delete;
  Sink &operator=(const Sink &) = delete;
  ~Sink() { close(descriptor); }

  void standFor(int stream) const { dup2(descriptor, stream); }
  void write(std::string_view bytes) const { llvm::raw_fd_ostream(descriptor, false) << bytes; }
  [[nodiscard]] std::string contents() const {
    return readFile(fmt::format("/proc/self/fd/{}", descriptor));
  }

private:
  int descriptor;
};

struct Streams {
  Sink output;
  Sink errors;
};

/// The children that have been started and not waited for. None outlives this object.
class Children {
public:
  Children() {
    handleInterruptions([](int number) { interruption = number; });
  }
  Children(const Children &) = delete;
  Children &operator=(const Children &) = delete;
  ~Children() {
    for (const auto &[child, tag] : tags) {
      kill(child, SIGTERM);
      waitpid(child, nullptr, 0);
    }
  }

  [[nodiscard]] std::size_t count() const { return tags.size(); }

  /// The child exits with the status that `body` returns.
  void start(std::size_t tag, const std::function<int()> &body) {
    llvm::outs().flush();
    const pid_t child = fork();
    if (child < 0)
      throw Failure("cannot start a process: {}", std::strerror(errno));
    if (child == 0) {
      handleInterruptions(SIG_DFL);
      prctl(PR_SET_PDEATHSIG, SIGTERM);
      _exit(body());
    }
    tags.emplace(child, tag);
  }

  /// The tag and the status of the next child to end.
  std::pair<std::size_t, int> wait() {
    while (interruption == 0) {
      int status = 0;
      const pid_t child = waitpid(-1, &status, 0);
      if (child < 0 && errno != EINTR)
        throw Failure("cannot wait for a process: {}", std::strerror(errno));
      if (auto ended = tags.extract(child); ended && interruption == 0)
        return {ended.mapped(),
                WIFEXITED(status) ? WEXITSTATUS(status) : killedBySignal + WTERMSIG(status)};
    }
    throw Interrupted{interruption};
  }

private:
  std::map<pid_t, std::size_t> tags;
};

/// Returns only if the program cannot be started.
int become(Command command) {
  std::vector<char *> words;
  for (std::string &word : command.words)
    words.push_back(word.data());
  words.push_back(nullptr);
  for (std::string &setting : command.environment)
    putenv(setting.data());
  if (command.directory.empty() || chdir(command.directory.c_str()) == 0)
    execvp(words.front(), words.data());
  printError(fmt::format("cannot run '{}': {}", words.front(), std::strerror(errno)));
  return cannotExecute;
}

/// Each child exits with the status that `body` returns for its index.
std::vector<Outcome> sideBySide(std::size_t count,
                                const std::function<int(std::size_t, const Streams &)> &body) {
  const unsigned cores = llvm::hardware_concurrency().compute_thread_count();
  std::vector<Outcome> outcomes(count);
  std::map<std::size_t, Streams> streams;
  Children children;
  for (std::size_t next = 0; next < count || children.count() > 0;) {
    for (; next < count && children.count() < cores; ++next)
      children.start(next, [&, &own = streams[next]] { return body(next, own); });
    const auto [index, status] = children.wait();
    outcomes[index] = {status, streams[index].output.contents(), streams[index].errors.contents()};
    streams.erase(index);
  }
  return outcomes;
}

} // namespace

int run(const Command &command) {
  showProgress({});
  Children children;
  children.start(0, [&] { return become(command); });
  return children.wait().second;
}

Outcome capture(const Command &command) { return std::move(captureAll({command}).front()); }

std::vector<Outcome> captureAll(const std::vector<Command> &commands) {
  return sideBySide(commands.size(), [&](std::size_t index, const Streams &streams) {
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    streams.output.standFor(STDOUT_FILENO);
    streams.errors.standFor(STDERR_FILENO);
    setenv("LC_ALL", "C", 1);
    return become(commands[index]);
  });
}

Outcome isolate(const std::function<std::string()> &work) {
  return std::move(isolateAll(1, [&](std::size_t) { return work(); }).front());
}

std::vector<Outcome> isolateAll(std::size_t count,
                                const std::function<std::string(std::size_t)> &work) {
  std::vector<Outcome> outcomes = sideBySide(count, [&](std::size_t index, const Streams &streams) {
    try {
      streams.output.write(work(index));
      llvm::outs().flush();
      return std::fflush(stdout) == 0 ? 0 : 1;
    } catch (const std::exception &error) {
      streams.errors.write(error.what());
    } catch (...) {
      streams.errors.write("it was stopped");
    }
    return 1;
  });
  for (Outcome &outcome : outcomes)
    if (outcome.status > killedBySignal)
      outcome.errors = strsignal(outcome.status - killedBySignal);
  return outcomes;
}

std::optional<Path> findProgram(const std::string &name) {
  if (name.empty())
    return std::nullopt;
  const auto found = llvm::sys::findProgramByName(name);
  if (!found || access(found->c_str(), X_OK) != 0)
    return std::nullopt;
  return std::filesystem::absolute(*found);
}

std::string firstError(const std::string &messages) {
  const llvm::StringRef all = llvm::StringRef(messages).trim();
  for (const llvm::StringRef line : llvm::split(all, '\n'))
    if ((line.contains("error") && !line.starts_with("collect2")) || line.contains("undefined") ||
        line.contains("fatal"))
      return line.str();
  return all.split('\n').first.str();
}

} // namespace looplift::driver
