#include "host/signals.h"

#include "support/entry.h"
#include "support/hooks.h"

#include <atomic>
#include <csignal>
#include <dlfcn.h>

namespace looplift {
namespace {

using Action = struct sigaction;
/// The kernel passes all three arguments to every handler.
using Handler = void (*)(int, siginfo_t *, void *);
using SetAction = int (*)(int, const Action *, Action *);

/// What the program has asked for.
struct Installed {
  std::atomic<Handler> handler;
  std::atomic<int> flags;
};

constinit std::array<Installed, NSIG> installed{};
SetAction realSigaction = nullptr;

bool canWait(int signal) {
  constexpr std::array faults{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT};
  return signal > 0 && signal < NSIG && std::ranges::count(faults, signal) == 0;
}

void dispatch(int signal, siginfo_t *info, void *context) {
  if (!Entry::postponesSignals()) {
    installed[signal].handler.load()(signal, info, context);
    return;
  }
  // This delivery has used up a handler that runs only once.
  if (Action action{}; (installed[signal].flags & SA_RESETHAND) != 0 &&
                       realSigaction(signal, nullptr, &action) == 0) {
    action.sa_sigaction = dispatch;
    action.sa_flags |= SA_SIGINFO;
    realSigaction(signal, &action, nullptr);
  }
  Entry::postpone(signal, info, static_cast<ucontext_t *>(context));
}

/// Puts dispatch() in front of the handler that the program has just installed.
void adoptHandler(int signal) {
  Action action{};
  if (realSigaction(signal, nullptr, &action) != 0 || action.sa_handler == SIG_DFL ||
      action.sa_handler == SIG_IGN || action.sa_sigaction == dispatch)
    return;
  installed[signal].handler = std::exchange(action.sa_sigaction, dispatch);
  installed[signal].flags = std::exchange(action.sa_flags, action.sa_flags | SA_SIGINFO);
  realSigaction(signal, &action, nullptr);
}

/// Makes an action that the kernel has reported into the one that the program installed.
void hideDispatch(int signal, Action &action) {
  if (action.sa_sigaction != dispatch)
    return;
  action.sa_sigaction = installed[signal].handler;
  action.sa_flags &= installed[signal].flags | ~SA_SIGINFO;
}

int onSigaction(SetAction real, int signal, const Action *action, Action *old) {
  const int status = real(signal, action, old);
  if (status != 0 || !canWait(signal))
    return status;
  if (old != nullptr)
    hideDispatch(signal, *old);
  if (action != nullptr)
    adoptHandler(signal);
  return 0;
}

sighandler_t onSignal(sighandler_t (*real)(int, sighandler_t), int signal, sighandler_t handler) {
  Action old{};
  old.sa_handler = real(signal, handler);
  if (old.sa_handler != SIG_ERR && canWait(signal)) {
    hideDispatch(signal, old);
    adoptHandler(signal);
  }
  return old.sa_handler;
}

} // namespace

void interceptSignalHandlers() {
  void *setAction = dlsym(RTLD_NEXT, "sigaction");
  if (setAction == nullptr)
    return;
  realSigaction = reinterpret_cast<SetAction>(setAction);
  installOwnHooks(std::array{hook<onSigaction>("sigaction", Callers::All),
                             hook<onSignal>("__sysv_signal", Callers::All)});
  // A library of numerical code may well have a `signal` of its own.
  const auto definer = [](const char *name) { return definerOf(dlsym(RTLD_DEFAULT, name), name); };
  if (definer("signal") == definer("sigaction"))
    installOwnHooks(std::array{hook<onSignal>("signal", Callers::All)});
}

} // namespace looplift
