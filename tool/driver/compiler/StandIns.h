// Puts looplift in front of every compiler that make or a script runs, however it is named there.
//   solver: solver.o
//           gcc solver.o -o solver      no variable to set, but `looplift build make` reaches it
// A folder of links to looplift, named as the compilers are, comes first on the PATH. A compiler
// that is called by its full path is not reached.
#pragma once

#include "driver/compiler/Settings.h"

namespace looplift::driver {

/// Whether it is make or a shell, and so no compiler itself.
bool runsCompilers(const Path &program);

/// Runs the operands with the links on the PATH. Returns the status.
int runWithStandIns(const Settings &settings);

/// looplift's arguments, given the words of its command line. Called through a link, they are
/// those of `build`. Takes the links off the PATH, so that the real compilers are found.
Words argumentsOf(const Words &commandLine);

} // namespace looplift::driver
