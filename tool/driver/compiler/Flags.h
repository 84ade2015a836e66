// What the flags of gcc, clang and gfortran mean to looplift, as one table.
// A flag that is not in the table goes to the user's compiler, and to nothing else.
#pragma once

#include "driver/system/Process.h"

#include <llvm/ADT/ArrayRef.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace looplift::driver {

enum class Role : std::uint8_t {
  Other,
  Input,       ///< No flag but a file.
  Output,      ///< -o
  Language,    ///< -x
  CompileOnly, ///< -c
  NoCode,      ///< The command makes no object and no program: -E, --version.
  Parsing,     ///< Clang needs it to read what the compiler reads.
  Target,      ///< Can change the compiler's own folders and macros. For Clang, if it takes it.
  Toolchain,   ///< Changes the compiler's own folders and macros. Not for Clang.
  OpenMP,
  Warning,
  Dependencies, ///< Asks for a dependency file.
  SideFile,     ///< Asks for other files beside the object.
  Unhonoured,   ///< Changes the code's meaning in a way that Clang or a kernel would not follow.
  Foreign,      ///< Unhonoured, and the runtime cannot be linked with such code.
  Linking,
  Library,       ///< -l
  LibraryFolder, ///< -L
  Exporting,     ///< Code outside the program may call it.
  PlainLink,     ///< The runtime cannot be part of such a link.
};

struct Argument {
  Role role = Role::Other;
  Words words;       ///< With a short name: {"-I", "include"} or {"-Iinclude"}.
  std::string name;  ///< As in the table: "-I".
  std::string value; ///< "include"
};

/// Pairs flags with their values.
std::vector<Argument> classify(llvm::ArrayRef<std::string> words);

/// The words of the arguments that have one of `roles`.
Words wordsOf(const std::vector<Argument> &arguments, std::initializer_list<Role> roles);

/// The last word that begins with one of `prefixes`, which is the one that counts. Else empty.
std::string lastOf(const Words &words, std::initializer_list<std::string_view> prefixes);

} // namespace looplift::driver
