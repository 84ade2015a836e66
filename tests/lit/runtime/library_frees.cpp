// libstdc++ frees a wide string by itself. That is seen from an executable, from a library that is
// loaded last, with libstdc++ linked in, and where the program has its own allocator.
// RUN: %same_output %t g++ -O0 %s
// RUN: %same_output %t g++ -O0 -fno-plt -no-pie -static-libstdc++ %s
// RUN: %same_output %t g++ -O0 -DOWN_MALLOC %s

// RUN: %looplift build --emulate g++ -O0 -Dmain=draw -fPIC -shared %s -o %t.so
// RUN: env LOOPLIFT_STATS=%t.json python3 -c "import ctypes; ctypes.CDLL('%t.so')._Z4drawv()" > %t.actual
// RUN: diff %t.expected %t.actual && grep -q '"launches": 3' %t.json
#include <cstdio>
#include <cstdlib>
#include <string>

#ifdef OWN_MALLOC
extern "C" {
void *__libc_malloc(std::size_t);
void __libc_free(void *);
void *malloc(std::size_t size) noexcept { return __libc_malloc(size); }
void free(void *block) noexcept { __libc_free(block); }
}
#endif

static int shade(wchar_t ground) {
  std::wstring picture(1000, ground);
  for (std::size_t k = 0; k < picture.size(); ++k)
    picture[k] += k % 26;
  return picture[77];
}

int main() {
  for (int frame = 0; frame < 3; ++frame)
    std::printf("%d\n", shade(L'a' + frame));
  return 0;
}
