// Where kernels use characters, the string functions move their strings and nothing else.
// RUN: %same_output %t gcc -O1 %s
// RUN: %looplift report --dump=guards %s | FileCheck %s --implicit-check-not=copy:
#include <stdio.h>
#include <string.h>

static char text[41] = "abcdefghijklmnopabcdefghijklmnopabcdefgh";

static void shift(void) {
  for (int i = 0; i < 40; i++)
    text[i] += text[i] != 0;
}

static void label(char *out, const char *format) {
  // CHECK: :[[#@LINE+1]]: NEW_STRING() out
  strcpy(out, "key");
  shift();
  strcat(out, "ab");
  shift();
  printf(format, out, out + 6);
}

int main(void) {
  shift();
  label(text + 3, "%s %s\n");
  return 0;
}
