// What a call does to memory when the code that it runs has no guards of its own: a library's
// body, an implicit member, a function in the effects table, or one of the user's that cannot be
// edited.
//   std::swap(u, v)       writes pointers in the two vectors, and nothing deeper
//   u = v                 reads and writes floats somewhere that the arguments lead to
// A library is taken to reach the program's memory only through its arguments and globals.
#pragma once

#include "guards/Context.h"

#include <map>

namespace looplift::guards {

enum class Exposure : std::uint8_t;

struct Summary {
  /// By argument: in the one object that it denotes.
  std::vector<Touch> shallow;
  /// By argument: in anything that it leads to.
  std::vector<Touch> deep;
  /// Anywhere at all.
  Touch wild;
  Traits traits = Traits::None;
  /// It may get past the pointers in the user's classes, which its arguments' types do not show.
  bool followsUsersPointers = false;
  /// It, or what hands it an address, names a global that may lead anywhere.
  bool followsGlobal = false;
  /// The function that makes it Unseen.
  std::string culprit;

  bool operator==(const Summary &) const = default;
};

class Summaries {
public:
  /// `unguarded`: the user's functions whose callers must guard for them.
  Summaries(const Context &context, std::vector<bool> unguarded);

  /// The functions that it may run, but for callbacks from code without a body.
  [[nodiscard]] const std::vector<std::size_t> &targetsOf(const ir::HostCall &call) const;
  /// With an entry for each of its arguments.
  [[nodiscard]] Summary of(const ir::HostCall &call) const;
  /// The same, without the arguments that the callee's description names.
  [[nodiscard]] Summary inferred(const ir::HostCall &call) const;
  /// For an overload whose arguments its name's description does not fit.
  [[nodiscard]] Summary ignoringDescription(const ir::HostCall &call) const;
  /// Whether unseen code is given a pointer anywhere in the program, which it may keep.
  [[nodiscard]] bool keepsPointers() const { return givesPointers; }
  /// Whether a library may keep a buffer for a request, with no guard that says so.
  [[nodiscard]] bool hidesRequests() const { return hasUnseenRequests; }
  /// See Exposure.h.
  [[nodiscard]] Exposure exposure() const { return exposed; }
  /// Whether it runs unseen code that reaches only what is exposed, and never calls back.
  [[nodiscard]] bool isConfined(const ir::HostCall &call) const;
  /// Of every call in the program.
  [[nodiscard]] Traits programTraits() const { return everywhere; }

private:
  void findUnseenCalls();
  [[nodiscard]] bool isUndescribed(std::size_t index) const;
  [[nodiscard]] bool mayBeConfined(const ir::HostCall &call) const;
  [[nodiscard]] bool mayBeForeign(const ir::HostCall &call) const;
  [[nodiscard]] bool mayRun(const ir::HostCall &call, const ir::HostFunction &target) const;
  void addTarget(const ir::HostCall &call, std::size_t target, Summary &summary) const;
  void addInferred(const ir::HostCall &call, std::size_t target, Summary &summary) const;
  [[nodiscard]] bool sharesRange(const ir::HostCall &call) const;
  [[nodiscard]] Summary summarise(std::size_t index) const;

  const Context &context;
  const std::vector<ir::HostFunction> &functions;
  std::vector<bool> unguarded;
  /// For bodies: one `deep` entry stands for all arguments.
  std::vector<Summary> bodies;
  mutable std::map<std::tuple<ir::HostCall::Kind, std::size_t, std::string>,
                   std::vector<std::size_t>>
      targets;
  /// Unseen code is given pointers, or hands out code, somewhere in the program.
  bool givesPointers = false;
  bool getsCode = false;
  bool hasUnseenRequests = false;
  Traits everywhere = Traits::None;
  Exposure exposed;
};

} // namespace looplift::guards
