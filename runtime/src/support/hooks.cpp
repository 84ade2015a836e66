#include "support/hooks.h"

#include "support/entry.h"

#include <atomic>
#include <dlfcn.h>
#include <link.h>
#include <optional>
#include <set>
#include <string>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

namespace looplift {
namespace {

#ifdef __x86_64__
constexpr unsigned callSlot = R_X86_64_JUMP_SLOT;
constexpr unsigned addressSlot = R_X86_64_GLOB_DAT;
#elif defined(__aarch64__)
constexpr unsigned callSlot = R_AARCH64_JUMP_SLOT;
constexpr unsigned addressSlot = R_AARCH64_GLOB_DAT;
#else
#error "CUDA's hosts are x86-64 and AArch64"
#endif

struct HookedSlots : std::set<const Address *> {};

/// The executable or a shared library.
struct LoadedObject {
  explicit LoadedObject(const dl_phdr_info &info) : base(info.dlpi_addr) {
    const Address page = sysconf(_SC_PAGESIZE);
    for (const Elf64_Phdr &header : std::span(info.dlpi_phdr, info.dlpi_phnum)) {
      const Span segment{base + header.p_vaddr, base + header.p_vaddr + header.p_memsz};
      if (header.p_type == PT_LOAD)
        extent = hullOf(extent, segment);
      else if (header.p_type == PT_GNU_RELRO)
        readOnly = {segment.begin & -page, segment.end & -page};
      else if (header.p_type == PT_DYNAMIC)
        dynamic = reinterpret_cast<const Elf64_Dyn *>(segment.begin);
    }
  }

  [[nodiscard]] bool holds(Address address) const {
    return extent.contains({address, address + 1});
  }
  [[nodiscard]] bool isOwn() const { return holds(reinterpret_cast<Address>(&installHooks)); }

  [[nodiscard]] Address entry(Elf64_Sxword tag) const {
    for (const Elf64_Dyn *each = dynamic; each->d_tag != DT_NULL; ++each)
      if (each->d_tag == tag)
        return each->d_un.d_val;
    return 0;
  }
  /// The dynamic linker has added the base to most of these.
  template <class T> [[nodiscard]] const T *table(Elf64_Sxword tag) const {
    const Address address = entry(tag);
    return reinterpret_cast<const T *>(holds(address) ? address : base + address);
  }
  [[nodiscard]] std::span<const Elf64_Rela> relocationsAt(int tag, int sizeTag) const {
    return {table<Elf64_Rela>(tag), entry(sizeTag) / sizeof(Elf64_Rela)};
  }

  /// Calls `visit(slot, symbol, name)` for each function in the global offset table.
  template <class Visit> void forEachSlot(Visit visit) const {
    const auto *symbols = table<Elf64_Sym>(DT_SYMTAB);
    const auto *names = table<char>(DT_STRTAB);
    for (const auto relocations : {relocationsAt(DT_JMPREL, DT_PLTRELSZ),
                                   relocationsAt(DT_RELA, DT_RELASZ).subspan(entry(DT_RELACOUNT))})
      for (const Elf64_Rela &relocation : relocations) {
        const auto type = ELF64_R_TYPE(relocation.r_info);
        if (type != callSlot && type != addressSlot)
          continue;
        const Elf64_Sym &symbol = symbols[ELF64_R_SYM(relocation.r_info)];
        if (ELF64_ST_TYPE(symbol.st_info) != STT_OBJECT)
          visit(reinterpret_cast<Address *>(base + relocation.r_offset), symbol,
                names + symbol.st_name);
      }
  }

  Address base;
  Span extent;
  /// Pages that were protected once they had been relocated.
  Span readOnly;
  const Elf64_Dyn *dynamic = nullptr;
};

/// `visit` must not call the dynamic linker.
template <class Visit> void forEachObject(Visit visit) {
  dl_iterate_phdr(
      [](dl_phdr_info *info, std::size_t, void *given) {
        (*static_cast<Visit *>(given))(LoadedObject(*info), info->dlpi_name);
        return 0;
      },
      &visit);
}

/// None in a static executable.
std::optional<LoadedObject> ownObject() {
  std::optional<LoadedObject> own;
  forEachObject([&](const LoadedObject &object, const char * /*path*/) {
    if (object.isOwn() && object.dynamic != nullptr)
      own = object;
  });
  return own;
}

bool takesHooks(const LoadedObject &object, std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
#ifdef __SANITIZE_THREAD__
  // These make calls on threads that the sanitizer has not yet set up, or has torn down.
  if (name.starts_with("libc.") || name.starts_with("libtsan."))
    return false;
#endif
  return object.dynamic != nullptr && !object.holds(getauxval(AT_BASE)) &&
         !name.starts_with("libcuda.") && !name.starts_with("libnvidia-");
}

class Patcher {
public:
  Patcher(const LoadedObject &object, void *handle, HookedSlots *earlier, Hooked &result)
      : object(object), handle(handle), earlier(earlier), result(result) {}

  void install(std::span<const Hook> hooks) {
    if (dynamicLinker.empty())
      forEachObject([](const LoadedObject &each, const char * /*path*/) {
        if (each.holds(getauxval(AT_BASE)))
          dynamicLinker = each.extent;
      });
    object.forEachSlot([&](Address *slot, const Elf64_Sym &symbol, const char *name) {
      const auto hook = std::ranges::find(hooks, std::string_view(name), &Hook::symbol);
      if (hook != hooks.end() && (hook->callers == Callers::All || !object.isOwn()))
        redirect(slot, targetOf(*slot, symbol, name), *hook);
    });
  }

private:
  /// A slot that has not been used yet points back into its object. Zero leaves the slot alone.
  [[nodiscard]] Address targetOf(Address bound, const Elf64_Sym &symbol, const char *name) const {
    if (!object.holds(bound))
      return bound;
    // An executable that is not position independent gives its stub as the function's address.
    // A library's runtime cannot look past that, and the hooks of other objects call through it.
    if (symbol.st_shndx == SHN_UNDEF && symbol.st_value != 0)
      return object.isOwn() ? reinterpret_cast<Address>(dlsym(RTLD_NEXT, name)) : 0;
    void *global = dlsym(RTLD_DEFAULT, name);
    return reinterpret_cast<Address>(global != nullptr ? global : dlsym(handle, name));
  }

  void redirect(Address *slot, Address target, const Hook &hook) {
    if (target == 0 || std::ranges::count(hook.thunks, *slot) > 0)
      return;
    auto *known = std::ranges::find(*hook.targets, target);
    const bool wasHooked = earlier != nullptr && !earlier->insert(slot).second;
    if (known == hook.targets->end()) {
      // Another runtime has put its hook in front of this one's.
      if (wasHooked)
        return;
      known = std::ranges::find(*hook.targets, 0UL);
    }
    const bool hasRoom = known != hook.targets->end();
    if (hasRoom && *known == 0)
      *known = target;
    if (hasRoom && store(slot, hook.thunks[known - hook.targets->begin()]))
      result.anyNew = true;
    else
      result.complete = false;
  }

  bool store(Address *slot, Address value) const {
    const bool isProtected = object.readOnly.contains(Span::of(slot, sizeof *slot));
    auto *pages = reinterpret_cast<void *>(object.readOnly.begin);
    if (isProtected && mprotect(pages, object.readOnly.size(), PROT_READ | PROT_WRITE) != 0)
      return false;
    std::atomic_ref(*slot).store(value, std::memory_order_release);
    if (isProtected)
      mprotect(pages, object.readOnly.size(), PROT_READ);
    return true;
  }

  const LoadedObject &object;
  void *handle;
  /// Null if these hooks are never installed again.
  HookedSlots *earlier;
  Hooked &result;
};

} // namespace

Hooked installHooks(std::span<const Hook> hooks) {
  std::vector<std::pair<LoadedObject, std::string>> objects;
  forEachObject([&](const LoadedObject &object, const char *path) {
    if (takesHooks(object, path))
      objects.emplace_back(object, path);
  });
  Hooked result;
  for (const auto &[object, path] : objects) {
    // This waits for a thread that is loading the object. The hooks' own must never be unloaded.
    void *handle = dlopen(path.empty() ? nullptr : path.c_str(),
                          RTLD_LAZY | RTLD_NOLOAD | (object.isOwn() ? RTLD_NODELETE : 0));
    if (handle == nullptr)
      continue;
    Patcher(object, handle, &instance<HookedSlots>(), result).install(hooks);
    dlclose(handle);
  }
  // The program must not find an error that is not its own.
  dlerror();
  return result;
}

void installOwnHooks(std::span<const Hook> hooks) {
  Hooked ignored;
  if (const auto own = ownObject())
    Patcher(*own, RTLD_DEFAULT, nullptr, ignored).install(hooks);
}

bool ownCodeImports(std::initializer_list<std::string_view> symbols) {
  bool found = false;
  if (const auto own = ownObject())
    own->forEachSlot([&](Address * /*slot*/, const Elf64_Sym & /*symbol*/, const char *name) {
      found = found || std::ranges::count(symbols, std::string_view(name)) > 0;
    });
  return found;
}

ByteSet bytesOfObjects() {
  ByteSet bytes;
  forEachObject([&](const LoadedObject &object, const char * /*path*/) { bytes |= object.extent; });
  return bytes;
}

std::uint64_t objectsLoaded() {
  std::uint64_t count = 0;
  dl_iterate_phdr(
      [](dl_phdr_info *info, std::size_t, void *out) {
        *static_cast<std::uint64_t *>(out) = info->dlpi_adds;
        return 1;
      },
      &count);
  return count;
}

std::string_view definerOf(const void *function, const char *symbol) {
  Dl_info found{};
  void *entry = nullptr;
  if (dladdr1(function, &found, &entry, RTLD_DL_SYMENT) == 0)
    return {};
  const bool isStub = entry != nullptr && static_cast<Elf64_Sym *>(entry)->st_shndx == SHN_UNDEF;
  if (isStub && dladdr(dlsym(RTLD_NEXT, symbol), &found) == 0)
    return {};
  return found.dli_fname;
}

} // namespace looplift
