// Chooses the command, and turns its failure into a message and a status.
#include "driver/commands/Commands.h"
#include "driver/compiler/StandIns.h"
#include "driver/system/Installation.h"
#include "driver/system/Messages.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/raw_ostream.h>

#include <array>
#include <csignal>

namespace {

using namespace looplift::driver;

struct Subcommand {
  std::string_view name;
  std::string_view usage;
  std::string_view summary;
  std::string_view examples;
  int (*run)(const Settings &);
};

constexpr std::array subcommands{
    Subcommand{"build", "[OPTIONS] COMPILER ARGS...",
               "stand in front of a compiler, and translate the program when it is linked",
               "  looplift build g++ -O2 solver.cpp -o solver\n"
               "  looplift build make -B\n"
               "  make CC=\"looplift build gcc\" CXX=\"looplift build g++\"\n"
               "  looplift build --emulate --report=nests.txt gcc -O2 heat.c -lm\n",
               buildCommand},
    Subcommand{"translate", "FILE... -o DIR [OPTIONS] [-- FLAGS]",
               "write the host sources, the kernels and a CMakeLists.txt into a folder",
               "  looplift translate solver.cpp -o lifted -- -O2 -DN=256\n"
               "  looplift translate -p build -o lifted\n"
               "  looplift translate stencil.c -o lifted --fortran-module\n",
               translateCommand},
    Subcommand{"report", "FILE... [OPTIONS] [-- FLAGS]",
               "say which nests move to the GPU, and why the others do not",
               "  looplift report heat.c -- -Iinclude -DN=256\n"
               "  looplift report -p build\n"
               "  looplift report heat.c --format=html --stats=run.json > report.html\n",
               reportCommand},
    Subcommand{"explain", "[REASON]",
               "show an example of a reason and its remedy, or list them all",
               "  looplift explain dependence\n", explainCommand},
    Subcommand{"doctor", "", "check the compilers, the CUDA toolkit, the driver and the GPU",
               "  looplift doctor\n", doctorCommand},
};

std::string overview() {
  std::string text = "looplift runs the loop nests of unedited C and C++ programs on an NVIDIA "
                     "GPU.\n\nusage: looplift COMMAND ...\n\ncommands:\n";
  std::string examples;
  for (const Subcommand &command : subcommands) {
    text += fmt::format("  {:<11}{}\n", command.name, command.summary);
    examples += command.examples.substr(0, command.examples.find('\n') + 1);
  }
  return fmt::format("{}\nexamples:\n{}\n'looplift COMMAND --help' lists a command's options, and "
                     "'looplift --version' gives the version.\n",
                     text, examples);
}

int dispatch(const Words &words) {
  if (words.empty()) {
    llvm::errs() << overview();
    return 1;
  }
  const std::string &name = words.front();
  if (name == "--help" || name == "-h" || name == "help") {
    llvm::outs() << overview();
    return 0;
  }
  if (name == "--version") {
    llvm::outs() << "looplift " << installation::version() << " (LLVM " LLVM_VERSION_STRING ")\n";
    return 0;
  }
  const auto *command = std::ranges::find(subcommands, name, &Subcommand::name);
  if (command == subcommands.end())
    throw Failure("unknown {} '{}'; see 'looplift --help'",
                  name.starts_with('-') ? "option" : "command", name);
  const Settings settings = parseSettings(name, {words.begin() + 1, words.end()});
  if (!settings.help)
    return command->run(settings);
  llvm::outs() << fmt::format("looplift {0}: {1}\n\nusage: looplift {0} {2}\n\noptions:\n{3}\n"
                              "examples:\n{4}",
                              name, command->summary, command->usage, describeOptions(name),
                              command->examples);
  return 0;
}

} // namespace

int main(int count, char **words) {
  try {
    return dispatch(argumentsOf({words, words + count}));
  } catch (const Interrupted &interrupted) {
    std::signal(interrupted.signal, SIG_DFL);
    std::raise(interrupted.signal);
  } catch (const std::exception &error) {
    printError(error.what());
  }
  return 1;
}
