#include "backend/cuda/shadowing.h"

#include "support/hooks.h"

#include <csignal>
#include <cstdio>
#include <ctime>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

namespace looplift::backend {
namespace {

struct Definition {
  template <class Function>
  Definition(Function *function, const char *name)
      : name(name), object(definerOf(reinterpret_cast<const void *>(function), name)) {}

  /// The vDSO, which has `time`, is one too.
  [[nodiscard]] bool isInLibrary() const {
    return object.substr(object.rfind('/') + 1).find(".so") != std::string_view::npos;
  }

  const char *name;
  std::string_view object;
};

} // namespace

const char *shadowedFunction() {
  const Definition own(shadowedFunction, "");
  // The C library, or a sanitizer that stands in for it.
  const Definition standard(pthread_create, "pthread_create");
  // Those that are everyday words.
  const std::initializer_list<Definition> needed{
      {access, "access"}, {bind, "bind"},     {close, "close"},   {connect, "connect"},
      {kill, "kill"},     {listen, "listen"}, {open, "open"},     {pipe, "pipe"},
      {poll, "poll"},     {read, "read"},     {remove, "remove"}, {select, "select"},
      {socket, "socket"}, {stat, "stat"},     {time, "time"},     {write, "write"}};
  for (const Definition &each : needed)
    if (each.object != standard.object && (each.object == own.object || !each.isInLibrary()))
      return each.name;
  return nullptr;
}

} // namespace looplift::backend
