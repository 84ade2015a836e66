#include "driver/compiler/Settings.h"

#include "Pipeline.h"
#include "driver/system/Messages.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <array>

namespace looplift::driver {
namespace {

using llvm::StringRef;

ir::Arithmetic parseArithmetic(StringRef name) {
  if (name == "exact")
    return ir::Arithmetic::Exact;
  if (name == "default")
    return ir::Arithmetic::Default;
  if (name == "fast")
    return ir::Arithmetic::Fast;
  throw Failure("'{}' is no value for '--fp': use exact, default or fast", name.str());
}

void addArchitectures(Settings &settings, StringRef list) {
  for (const StringRef name : llvm::split(list, ',')) {
    if (!llvm::Regex("^sm_[0-9]+[a-z]?$").match(name))
      throw Failure("'{}' is no value for '--arch': use a name such as sm_90", name.str());
    settings.architectures.push_back(name.str());
  }
}

ir::LineFilter parsePlace(StringRef text) {
  const auto [file, number] = text.rsplit(':');
  if (!text.contains(':'))
    return {text.str()};
  unsigned line = 0;
  if (file.empty() || number.getAsInteger(10, line) || line == 0)
    throw Failure("'{}' is no place: use FILE or FILE:LINE", text.str());
  return {file.str(), line};
}

std::string oneOf(const std::vector<std::string_view> &names, StringRef name, StringRef option) {
  if (!llvm::is_contained(names, std::string_view(name)))
    throw Failure("{} does not know '{}'; it takes {}", option.str(), name.str(),
                  fmt::join(names, ", "));
  return name.str();
}

struct Option {
  llvm::StringLiteral name;
  llvm::StringLiteral value; ///< Empty if it takes none.
  llvm::StringLiteral commands;
  llvm::StringLiteral help;
  void (*apply)(Settings &, StringRef value);

  [[nodiscard]] bool serves(StringRef command) const {
    return commands.empty() || llvm::is_contained(llvm::split(commands, ' '), command);
  }
};

constexpr llvm::StringLiteral translating = "build translate report";

constexpr std::array options{
    Option{"-o", "DIR", "translate", "write the translated program into DIR",
           [](Settings &s, StringRef value) { s.outputFolder = value; }},
    Option{"-p", "BUILD", "translate report", "take the flags from BUILD/compile_commands.json",
           [](Settings &s, StringRef value) { s.buildFolder = value; }},
    Option{"--emulate", "", "build translate", "run kernels on the CPU emulator; needs no CUDA",
           [](Settings &s, StringRef) { s.emulate = true; }},
    Option{"--audit", "", "build", "with --emulate: stop at a missing guard or a race in a kernel",
           [](Settings &s, StringRef) { s.audit = true; }},
    Option{"--arch", "sm_90[,...]", "build translate",
           "GPUs to compile for (default: those in sight, or all)", addArchitectures},
    Option{"--fp", "exact|default|fast", translating, "how far results may differ from the host's",
           [](Settings &s, StringRef value) { s.arithmetic = parseArithmetic(value); }},
    Option{"--skip", "FILE[:LINE]", translating, "leave these nests on the host",
           [](Settings &s, StringRef value) { s.options.skip.push_back(parsePlace(value)); }},
    Option{"--only", "FILE[:LINE]", translating, "leave all other nests on the host",
           [](Settings &s, StringRef value) { s.options.only.push_back(parsePlace(value)); }},
    Option{"--effects", "FILE", translating, "read what library functions do from FILE",
           [](Settings &s, StringRef value) { s.effectsFiles.push_back(value.str()); }},
    Option{"--report", "FILE", "build translate",
           "write the verdicts to FILE (.txt, .json, .sarif, .html)",
           [](Settings &s, StringRef value) { s.reportFile = value; }},
    Option{"--format", "text|json|sarif|html", "report", "the form of the report",
           [](Settings &s, StringRef value) { s.reportFormat = value; }},
    Option{"--stats", "FILE", "report", "add the figures that a run wrote under LOOPLIFT_STATS",
           [](Settings &s, StringRef value) { s.statisticsFile = value; }},
    Option{"--fortran-module", "", "translate", "also write ISO_C_BINDING interfaces",
           [](Settings &s, StringRef) { s.fortranModule = true; }},
    Option{"--verbose", "", "build", "say what is compiled and what the cache supplies",
           [](Settings &s, StringRef) { s.verbose = true; }},
    Option{"--quiet", "", "build", "do not say at the link how many nests moved",
           [](Settings &s, StringRef) { s.quiet = true; }},
    Option{"--disable", "NAME[,...]", translating, "turn optimisations off",
           [](Settings &s, StringRef value) {
             for (const StringRef name : llvm::split(value, ','))
               s.options.disabled.insert(oneOf(optionalNames(), name, "--disable"));
           }},
    Option{"--dump", "NAME", "report", "print a stage or a pass of the translator instead",
           [](Settings &s, StringRef value) { s.dump = oneOf(dumpNames(), value, "--dump"); }},
    Option{"--help", "", "", "show this help", [](Settings &s, StringRef) { s.help = true; }},
};

const Option &findOption(StringRef command, StringRef name) {
  const auto *option = llvm::find_if(options, [&](const Option &o) { return o.name == name; });
  if (option != options.end() && option->serves(command))
    return *option;
  if (option != options.end())
    throw Failure("'{}' is not an option of '{}'", name.str(), command.str());
  const auto distance = [&](const Option &other) { return other.name.edit_distance(name); };
  const Option &nearest = *std::ranges::min_element(options, {}, distance);
  if (name.starts_with("--") && distance(nearest) <= 2)
    throw Failure("unknown option '{}'; did you mean '{}'?", name.str(), nearest.name.str());
  throw Failure("unknown option '{}'; the compiler's flags go after {}", name.str(),
                command == "build" ? "its name" : "'--'");
}

/// Returns the words after the option and its value.
llvm::ArrayRef<std::string> applyOption(Settings &settings, StringRef command,
                                        llvm::ArrayRef<std::string> words) {
  const StringRef word = words.consume_front();
  auto [name, value] = word.split('=');
  const Option &option = findOption(command, name == "-h" ? "--help" : name);
  if (option.value.empty() && name != word)
    throw Failure("'{}' takes no value", name.str());
  if (!option.value.empty() && name == word && !words.empty())
    value = words.consume_front();
  if (!option.value.empty() && value.empty())
    throw Failure("'{}' needs a value: {}", name.str(), option.value.str());
  option.apply(settings, value);
  if (option.commands == translating || option.name == "--report")
    settings.optionWords.push_back((name + "=" + value).str());
  return words;
}

} // namespace

Settings parseSettings(std::string_view command, const Words &words) {
  Settings settings;
  for (llvm::ArrayRef<std::string> left = words; !left.empty();) {
    const bool dashes = left.front() == "--";
    if (!dashes && left.front().starts_with('-')) {
      const llvm::ArrayRef<std::string> rest = applyOption(settings, command, left);
      llvm::append_range(settings.givenOptions, left.drop_back(rest.size()));
      left = rest;
    } else if (dashes || command == "build") {
      (command == "build" ? settings.operands : settings.flags) = left.drop_front(dashes ? 1 : 0);
      break;
    } else {
      settings.operands.push_back(left.consume_front());
    }
  }
  if (settings.audit && !settings.emulate)
    throw Failure("'--audit' needs '--emulate'");
  return settings;
}

std::string describeOptions(std::string_view command) {
  std::string text;
  for (const Option &option : options) {
    if (!option.serves(command))
      continue;
    std::string usage = option.name.str();
    if (!option.value.empty())
      usage += (option.name.starts_with("--") ? "=" : " ") + option.value.str();
    text += fmt::format("  {:<31}{}\n", usage, option.help.str());
  }
  return text;
}

} // namespace looplift::driver
