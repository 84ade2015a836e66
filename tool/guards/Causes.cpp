#include "guards/Causes.h"

#include "ir/Literal.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace looplift::guards {
namespace {

using ir::HostArgument;
using ir::HostCall;

/// An entry with a range for each array, if there is one, and no other argument leads anywhere.
std::optional<std::string> exampleFor(const std::string &function, const HostCall &call) {
  std::string ranges;
  for (const auto [index, argument] : llvm::enumerate(call.arguments)) {
    const ir::Reach &reach = argument.reach;
    const bool isCursor = argument.kind == HostArgument::Kind::Cursor;
    if (reach.contents || reach.beyond ||
        (reach.own && argument.kind == HostArgument::Kind::Reference))
      return std::nullopt;
    if (!isCursor || argument.isNull)
      continue;
    if (argument.literal)
      ranges += fmt::format(" reads(${}, string)", index);
    else
      ranges += fmt::format(" {}(${}, COUNT{})", argument.isConst ? "reads" : "writes", index,
                            argument.bytewise ? "" : " * element");
  }
  if (ranges.find("COUNT") == std::string::npos)
    return std::nullopt;
  return fmt::format("{} ={}", function, ranges);
}

std::string askForDescription(const std::string &function, const HostCall &call) {
  const std::string request = "describe all that it reads and writes in a file for --effects";
  const std::optional<std::string> example = exampleFor(function, call);
  return example ? fmt::format("{}, such as '{}'", request, *example) : request;
}

bool isNamed(const HostCall &call) {
  return call.kind == HostCall::Kind::Direct || call.kind == HostCall::Kind::Virtual;
}

} // namespace

std::string Cause::literal() const {
  return ir::literal(fmt::format("{}:{}: {}", where.file, where.line, name));
}

Cause causeOfWait(const HostCall &region, const HostCall &wait) {
  return {region.where, "OpenMP",
          fmt::format("the loops of this OpenMP region run on the host, since its threads may wait "
                      "for each other at {}:{}",
                      wait.where.file, wait.where.line),
          "let its threads meet only at barriers, or build without OpenMP"};
}

Cause causeOf(const HostCall &call, const CallGuards &needs, bool threadsMeet,
              const ir::HostProgram &program) {
  const bool named = isNamed(call);
  const std::string name = named ? program.functions[call.callee].name : needs.culprit;
  if (call.kind == HostCall::Kind::OpenMP)
    return {call.where, name, "this OpenMP construct runs on the host",
            "make its loops fit for the device, or move it out of the time loop"};
  if (call.kind == HostCall::Kind::Elements)
    return {call.where, "for", "this loop copies its elements between launches",
            "take the elements by reference"};
  if (!needs.culprit.empty() && !named)
    return {call.where, name, fmt::format("{} may run unseen code", name),
            "move it out of the time loop"};
  if (!needs.culprit.empty())
    return {call.where, name,
            name == needs.culprit
                ? fmt::format("'{}' is unseen code", name)
                : fmt::format("'{}' reaches unseen code: {}", name, needs.culprit),
            askForDescription(name, call)};
  if (threadsMeet) {
    const char *const operation =
        call.kind == HostCall::Kind::Volatile ? "a volatile variable" : "an atomic operation";
    return {call.where, named ? name : operation, "threads meet here", "synchronise less often"};
  }
  if (has(needs.traits, Traits::Exits))
    return {call.where, name};
  return {call.where, named ? name : "a function pointer",
          named ? fmt::format("the arguments of '{}' do not show how much memory it touches", name)
                : "a function pointer may lead to a library",
          named ? askForDescription(name, call) : "call the function directly"};
}

Cause causeOfConfined(const HostCall &call, const ir::HostProgram &program) {
  const std::string &name = program.functions[call.callee].name;
  return {
      call.where, name,
      fmt::format("'{}' is unseen code, and may use any array that such code has been given", name),
      askForDescription(name, call)};
}

ir::CopyPoint sharingAt(const ir::HostFunction &function, const std::string &cause,
                        std::string remedy) {
  return {function.statements.front().where,
          cause + ", so no array stays on the device between nests", std::move(remedy), true, true};
}

ir::CopyPoint sharingBy(const HostCall &call, const ir::HostProgram &program) {
  return {call.where,
          fmt::format("after {}, a library may use the arrays at any time, so none stays on the "
                      "device between nests",
                      isNamed(call) ? fmt::format("'{}'", program.functions[call.callee].name)
                                    : "this call"),
          "do without it, or call it after the time loop", true, true};
}

} // namespace looplift::guards
