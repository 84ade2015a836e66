// libstdc++ frees a wide string by itself. That is seen from an executable, from a library that is
// loaded last, and with libstdc++ linked in.
// RUN: %same_output %t g++ -O0 %s
// RUN: %same_output %t g++ -O0 -fno-plt -no-pie -static-libstdc++ %s

// RUN: %looplift build --emulate g++ -O0 -Dmain=draw -fPIC -shared %s -o %t.so
// RUN: env LOOPLIFT_STATS=%t.json python3 -c "import ctypes; ctypes.CDLL('%t.so')._Z4drawv()" > %t.actual
// RUN: diff %t.expected %t.actual && grep -q '"launches": 3' %t.json
#include <cstdio>
#include <string>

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
