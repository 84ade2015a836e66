#include "driver/link/Objects.h"

#include "driver/cache/Cache.h"
#include "driver/compiler/Compiler.h"
#include "driver/compiler/Flags.h"
#include "driver/compiler/KernelHeader.h"
#include "driver/system/Installation.h"
#include "driver/system/Messages.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace looplift::driver {
namespace {

struct Job {
  std::string name;
  Fields key;
  Command command; ///< Without its output.
  Path object;
};

std::string digestOfFolder(const Path &folder) {
  std::set<std::string> digests;
  for (const auto &entry : std::filesystem::recursive_directory_iterator(folder))
    if (entry.is_regular_file())
      digests.insert(digestOf(readFile(entry)));
  return digestOf(Fields().addAll("file", {digests.begin(), digests.end()}).text());
}

/// A generated file, and every generated header that it may include, judged by the names in it.
Fields withHeaders(const Translation &translation, const std::string &path) {
  const auto isHeader = [&](const GeneratedFile &file) {
    return !llvm::is_contained(translation.hostSources, file.path) &&
           !llvm::is_contained(translation.kernelSources, file.path);
  };
  std::vector<const GeneratedFile *> reached;
  for (const GeneratedFile &file : translation.files)
    if (file.path == path)
      reached.push_back(&file);
  Fields fields;
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const GeneratedFile &includer = *reached[next];
    fields.add(digestOf(includer.path), digestOf(includer.text));
    for (const GeneratedFile &file : translation.files)
      if (isHeader(file) && !llvm::is_contained(reached, &file) &&
          includer.text.find(Path(file.path).filename()) != std::string::npos)
        reached.push_back(&file);
  }
  return fields;
}

bool isOptimised(const Part &part) {
  const std::string level = lastOf(part.snapshot.unit.flags, {"-O"});
  return !level.empty() && level != "-O0";
}

/// Fetches what the cache has, and returns the other jobs.
std::vector<Job> skipCached(const Settings &settings, const std::vector<Job> &jobs) {
  std::vector<Job> left;
  for (const Job &job : jobs) {
    const auto object = cache::find(job.key);
    if (object)
      writeFile(job.object, *object);
    else
      left.push_back(job);
    if (settings.verbose)
      printNote(fmt::format("{} {}", object ? "the cache has" : "compiling", job.name));
  }
  return left;
}

void runJobs(const std::vector<Job> &jobs) {
  std::vector<Command> commands;
  for (const Job &job : jobs)
    llvm::append_values(commands.emplace_back(job.command).words, "-o", job.object);
  showProgress(fmt::format("compiling {} translated files", jobs.size()));
  for (const auto &[job, outcome] : llvm::zip(jobs, captureAll(commands))) {
    if (outcome.status != 0)
      throw Failure("{} did not compile: {}", job.name, firstError(outcome.errors));
    cache::store(job.key, readFile(job.object));
  }
}

} // namespace

Objects compileTranslation(const Settings &settings, const BackEnd &backEnd,
                           const std::vector<Part> &parts, const Lifted &lifted,
                           TemporaryFolder &scratch) {
  const Translation &translation = lifted.translation;
  const Path folder = scratch.fresh("translated");
  for (const GeneratedFile &file : translation.files)
    writeFile(folder / file.path, file.text);
  const Path include = installation::runtimeSources() / "include";
  const std::string headers = digestOfFolder(include);

  Objects objects;
  std::vector<Job> jobs;
  for (const auto &[index, source] : llvm::enumerate(translation.hostSources)) {
    const Snapshot &snapshot = parts[index].snapshot;
    const Words needed = backEnd.hostFlags(snapshot.unit);
    if (source.empty() && needed.empty())
      continue;
    Words flags = snapshot.unit.translationFlags();
    llvm::append_values(flags, "-c", "-I", include);
    // For __BASE_FILE__.
    flags.push_back(
        fmt::format("-fmacro-prefix-map={}={}", (folder / source).string(), snapshot.unit.source));
    llvm::append_range(flags, needed);
    const Path object = scratch.fresh(Path(snapshot.unit.source).stem().string() + ".o");
    objects.hosts[index] = object;
    Fields key = withHeaders(translation, source).addAll("flag", needed);
    key.add("host", snapshot.digest()).add("runtime", headers);
    jobs.push_back({fmt::format("the translation of '{}'", snapshot.unit.source), key,
                    snapshot.unit.command(flags, source.empty() ? Path() : folder / source),
                    object});
  }
  const Words compiler = backEnd.kernelCompiler(lifted.fast, llvm::any_of(parts, isOptimised));
  const Words precompiled = backEnd.emulates() && !translation.kernelSources.empty()
                                ? precompileKernelHeader(compiler, include, headers, scratch)
                                : Words();
  for (const std::string &source : translation.kernelSources) {
    // nvcc hands its paths to a shell, so it is shown none but plain ones.
    const Path input = Path(source).replace_filename(fmt::format("looplift-{}.cu", jobs.size()));
    create_hard_link(folder / source, folder / input);
    Command command{compiler, folder};
    llvm::append_range(command.words, precompiled);
    llvm::append_values(command.words, "-I", include, input);
    Fields key = withHeaders(translation, source).addAll("kernel", compiler);
    key.add("compiler", identityOf({compiler.front()}).text()).add("runtime", headers);
    objects.kernels.push_back(scratch.fresh("kernels.o"));
    jobs.push_back({fmt::format("'{}'", source), key, command, objects.kernels.back()});
  }
  runJobs(skipCached(settings, jobs));
  return objects;
}

} // namespace looplift::driver
