#include "driver/system/Archive.h"

#include "driver/system/Messages.h"
#include "driver/system/Process.h"

#include <llvm/Object/Archive.h>

namespace looplift::driver {

std::vector<Member> readArchive(const Path &path) {
  const auto check = [&](llvm::Error error) {
    if (error)
      throw Failure("cannot read '{}': {}", path.string(), toString(std::move(error)));
  };
  const auto valueOf = [&](auto expected) {
    check(expected.takeError());
    return std::move(*expected);
  };
  const std::string bytes = readFile(path);
  const auto archive = valueOf(llvm::object::Archive::create({bytes, path.c_str()}));
  std::vector<llvm::object::Archive::Child> children;
  llvm::Error error = llvm::Error::success();
  for (const auto &child : archive->children(error))
    children.push_back(child);
  check(std::move(error));

  std::vector<Member> members;
  members.reserve(children.size());
  for (const auto &child : children)
    members.push_back({valueOf(child.getName()).str(), valueOf(child.getBuffer()).str()});
  return members;
}

// The system's `ar` and not LLVM's writer, which finds no symbols in the objects of gcc's -flto.
void writeArchive(const Path &path, const std::vector<Member> &members) {
  const TemporaryFolder scratch;
  Words words{"ar", "qcs", path};
  for (const Member &member : members) {
    words.push_back(scratch.path() / std::to_string(words.size()) / Path(member.name).filename());
    writeFile(words.back(), member.bytes);
  }
  if (const Outcome outcome = capture({words}); outcome.status != 0)
    throw Failure("{}", firstError(outcome.errors));
}

} // namespace looplift::driver
