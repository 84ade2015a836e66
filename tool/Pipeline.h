// The whole translation, from sources to text: one function on values, which writes no file.
#pragma once

#include "frontend/parse/Parse.h"
#include "ir/Interface.h"
#include "ir/Options.h"
#include "ir/Verdict.h"

#include <set>
#include <string>
#include <vector>

namespace looplift {

struct Request {
  std::vector<frontend::Source> sources;
  ir::Options options;
  /// Paths given with --effects.
  std::vector<std::string> effectsFiles;
  /// Objects and static archives that are linked in but have no usable record.
  std::vector<ir::UnseenInput> unseen;
  /// Code outside the sources may reach any external function or variable by its name: the link
  /// makes a shared library, or exports its symbols as under -rdynamic.
  bool open = false;
  /// What the link's libraries, the system's too, and its unseen objects may reach by name, as the
  /// linker spells it. An unseen input that has no symbol table, such as a source, adds nothing.
  std::set<std::string> importedSymbols;
  /// The request is a link's, so no other code will join the sources.
  bool isLinked = false;
  /// A stage or a pass to print on standard output (--dump=NAME), or empty.
  std::string dump;
};

struct GeneratedFile {
  std::string path; ///< Relative to the output folder.
  std::string text;
};

struct Translation {
  /// One a source: Clang's messages if it could not be parsed.
  std::vector<std::string> errors;
  /// Host sources, the user's headers that they include, and kernel files.
  std::vector<GeneratedFile> files;
  /// One a source: the path in `files` that is compiled in its place, with the same compiler and
  /// flags, and the runtime's include folder. Empty if the plain object serves.
  std::vector<std::string> hostSources;
  /// Paths in `files` for nvcc or the emulator. With none, the program is linked plainly.
  std::vector<std::string> kernelSources;
  /// The program defines its own `operator delete`, which the runtime must then not wrap.
  bool replacesDelete = false;
  ir::Findings findings;
  ir::Interface interface;
};

Translation translate(const Request &request);

/// What --dump and --disable take, in the order of the translation.
std::vector<std::string_view> dumpNames();
std::vector<std::string_view> optionalNames();

} // namespace looplift
