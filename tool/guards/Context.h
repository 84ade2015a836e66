// What all the steps of planning guards share: the program, and which memory can be mirrored.
//   kernels write float and read int:    printf("%d", n[i]) needs no guard, but n[i] = 0 does
// Only a read is excused by its type, under strict aliasing, and not where the program casts one
// type to another. A store may reuse memory that has held anything.
#pragma once

#include "guards/Guards.h"
#include "ir/HostProgram.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>
#include <set>
#include <vector>

namespace looplift::guards {

/// The types that some code reads and writes.
struct Touch {
  ir::TypeSet read;
  ir::TypeSet written;

  bool operator==(const Touch &) const = default;
  Touch operator|(const Touch &other) const { return {read | other.read, written | other.written}; }
  Touch &operator|=(const Touch &other) { return *this = *this | other; }
  [[nodiscard]] Touch within(ir::TypeSet types) const { return {read & types, written & types}; }
};

class Context {
public:
  Context(const ir::HostProgram &program, const SiteTexts &sites, const Effects &effects,
          const GuardOptions &options);

  /// The guard that this needs: Write, Read or none.
  [[nodiscard]] std::optional<Mode> need(const Touch &touch) const;
  [[nodiscard]] Touch touchOf(const ir::HostAccess &access) const;
  /// What of `touch` matters among an argument's elements, and beyond them.
  [[nodiscard]] Touch inContents(const Touch &touch, const ir::Reach &reach) const;
  [[nodiscard]] Touch beyond(const Touch &touch, const ir::Reach &reach) const;
  /// What a pointer to characters may lead to, when a library takes it for text.
  [[nodiscard]] ir::TypeSet textTypes() const { return text; }
  [[nodiscard]] bool isUsedByKernels(ir::TypeSet types) const {
    return static_cast<bool>(types & used);
  }
  /// Whether a kernel's data can lie there while the host runs.
  [[nodiscard]] bool isMirrorable(const ir::Origin &origin) const;
  /// Null for the user's own functions.
  [[nodiscard]] const Description *descriptionOf(std::size_t function) const;
  /// Null too unless the call is direct.
  [[nodiscard]] const Description *descriptionOf(const ir::HostCall &call) const {
    return call.kind == ir::HostCall::Kind::Direct ? descriptionOf(call.callee) : nullptr;
  }
  /// Its description leaves out the buffers, which the runtime sees to: see Messages.h.
  [[nodiscard]] bool isIntercepted(std::size_t function) const {
    return intercepted.contains(function);
  }
  /// Code that looplift has not seen may call the program's external functions.
  [[nodiscard]] bool hasOutsiders() const { return options.open || options.unseenObjects; }

  /// Whether direct calls lead to the function from inside a loop.
  [[nodiscard]] bool isCalledInLoop(std::size_t function) const {
    return calledInLoops.contains(function);
  }

  /// Announces the arrays among the locals that outlive a launch, which makes them mirrorable.
  /// One whose place the caller chose takes no guards, and is announced so that it never stays on
  /// the device. Returns such a one that has no text for that, or null.
  const ir::HostVariable *
  announceLocals(llvm::function_ref<bool(const ir::HostVariable &)> outlivesLaunch);
  [[nodiscard]] bool isAnnounced(const ir::HostVariable &variable) const;

  /// False too in a header that a C source includes, since they share its edits.
  [[nodiscard]] bool isOnlyCxx(const ir::HostFunction &function) const {
    return function.isCxx && !(function.body && bodiesInC.contains(*function.body));
  }

  const ir::HostProgram &program;
  const SiteTexts &sites;
  const GuardOptions &options;

private:
  [[nodiscard]] bool isExported(const ir::HostVariable &variable) const;

  std::vector<const Description *> descriptions;
  std::map<std::size_t, Description> intercepted;
  std::set<std::size_t> calledInLoops;
  std::set<ir::Span> bodiesInC;
  ir::TypeSet stale; ///< The host may find old values of these.
  ir::TypeSet used;  ///< Kernels may touch objects of these.
  ir::TypeSet text;
  /// By the declaration's place and the name, which instantiations share.
  std::set<std::pair<ir::Anchor, std::string>> announced;
};

} // namespace looplift::guards
