#include "support/entry.h"

#include <bit>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace looplift {

void Entry::postpone(int signal, siginfo_t *info, ucontext_t *interrupted) {
  const int error = errno;
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  // Under SA_NODEFER it is not blocked yet.
  pthread_sigmask(SIG_BLOCK, &only, nullptr);
  sigaddset(&interrupted->uc_sigmask, signal);
  postponed |= std::uint64_t{1} << (signal - 1);
  if (syscall(SYS_rt_tgsigqueueinfo, getpid(), gettid(), signal, info) != 0)
    raise(signal);
  errno = error;
}

void Entry::deliverPostponed() {
  sigset_t signals;
  sigemptyset(&signals);
  for (std::uint64_t rest = postponed.exchange(0); rest != 0; rest &= rest - 1)
    sigaddset(&signals, std::countr_zero(rest) + 1);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
}

} // namespace looplift
