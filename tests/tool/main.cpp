#include "ir/Arena.h"

#include <gtest/gtest.h>

int main(int argc, char **argv) {
  testing::InitGoogleTest(&argc, argv);
  looplift::ir::Arena arena;
  const looplift::ir::Arena::Scope scope(arena);
  return RUN_ALL_TESTS();
}
