#include "codegen/edits/Relays.h"

#include "ir/Literal.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>

namespace looplift::codegen {
namespace {

using Role = ir::LibraryCall::Role;

/// With what separates it from a name.
std::string_view typeOf(char letter) {
  static const std::map<char, std::string_view> types{{'v', "void "},
                                                      {'i', "int "},
                                                      {'l', "long "},
                                                      {'f', "float "},
                                                      {'d', "double "},
                                                      {'p', "void *"},
                                                      {'I', "int *"},
                                                      {'L', "long *"},
                                                      {'c', "__complex__ float "},
                                                      {'z', "__complex__ double "}};
  return types.at(letter);
}

/// The condition under which the runtime need not hear of the call.
std::string shortCutOf(const ir::LibraryCall &call) {
  if (call.role == Role::Executes)
    return "looplift_is_host_plan(&call, a1)";
  std::string product = "1UL";
  for (const std::size_t size : call.sizes)
    product += fmt::format(" * {}a{}", typeOf(call.types[size]).ends_with('*') ? "*" : "", size);
  return fmt::format("looplift_is_brief_call({})", product);
}

} // namespace

Wrap wrapOf(const ir::LibraryCall &call) {
  return {call.callee, fmt::format("LOOPLIFT_RELAY({}, ", call.relay), ")"};
}

std::string relayOf(const ir::LibraryCall &call) {
  std::vector<std::string> parameters;
  std::vector<std::string> arguments;
  for (const auto [index, type] : llvm::drop_begin(llvm::enumerate(call.types))) {
    arguments.push_back(fmt::format("a{}", index));
    parameters.push_back(fmt::format("{}{}", typeOf(type), arguments.back()));
  }
  const bool hasResult = call.types[0] != 'v';
  const auto heading = [&](std::string_view suffix) {
    return fmt::format("{}{}{}({})", typeOf(call.types[0]), call.relay, suffix,
                       fmt::join(parameters, ", "));
  };
  const std::string given = fmt::to_string(fmt::join(arguments, ", "));
  const std::string onHost =
      fmt::format("{}{}_on_host({});", hasResult ? "result = " : "", call.relay, given);
  std::string body = fmt::format(
      "LOOPLIFT_SITE();\nif (!looplift_is_taken(looplift_offer_{}(&call, {}, {}))) {{\n{}\n}}\n",
      call.role == Role::Blas ? "blas" : "fftw", hasResult ? "&result" : "0", given, onHost);
  if (call.role == Role::MakesPlan)
    body += fmt::format("looplift_note_plan(&call, result, {});\n", given);
  else if (call.role != Role::EndsPlan)
    body = fmt::format("if ({}) {{\n{}\n}} else {{\n{}}}\n", shortCutOf(call), onHost, body);

  std::string text = fmt::format("extern {} __asm__(\"{}\");\nLOOPLIFT_RELAY_FUNCTION {} {{\n",
                                 heading("_on_host"), call.name, heading(""));
  text += fmt::format("static struct looplift_call call = {{\"{}\", \"{}\", {}, {}, {}}};\n",
                      call.name, call.types, ir::literal(call.where.file), call.where.line,
                      call.refusal ? ir::literal(nameOf(call.refusal->reason)) : "0");
  if (hasResult)
    text += fmt::format("{}result = 0;\n", typeOf(call.types[0]));
  return text + body + (hasResult ? "return result;\n}" : "}");
}

} // namespace looplift::codegen
