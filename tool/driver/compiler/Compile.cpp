#include "driver/compiler/Compile.h"

#include "driver/compiler/Record.h"
#include "driver/system/Messages.h"

namespace looplift::driver {
namespace {

namespace fs = std::filesystem;

Path objectOf(const Invocation &invocation, const Unit &unit) {
  const std::string named = invocation.valueOf(Role::Output);
  return named.empty() ? Path(unit.source).filename().replace_extension(".o") : Path(named);
}

/// The compiler may have read such a file before or after its change.
void refuseEditsSince(fs::file_time_type start, const Snapshot &snapshot) {
  for (const auto &[file, digest] : snapshot.files)
    if (const auto time = fs::last_write_time(file);
        start < time && time <= fs::file_time_type::clock::now())
      throw Failure("'{}' changed while it was being compiled", file);
}

} // namespace

int compileAndRecord(const Invocation &invocation, const Command &original) {
  const auto start = fs::file_time_type::clock::now();
  if (const int status = run(original); status != 0)
    return status;

  for (const auto &[index, unit] : invocation.units()) {
    const Path object = objectOf(invocation, unit);
    try {
      if (!fs::is_regular_file(object))
        continue;
      const Snapshot snapshot = Snapshot::take({unit}).front();
      refuseEditsSince(start, snapshot);
      attachRecord(object, snapshot);
    } catch (const std::exception &error) {
      printWarning(untranslated(object.string(), error.what()));
    }
  }
  return 0;
}

} // namespace looplift::driver
