# Seeded tests of the translator's algebra against brute force.
add_executable(tool_tests
  delinearize_test.cpp
  evaluate.cpp
  fold_test.cpp
  interval_test.cpp
  loop_limit_test.cpp
  main.cpp
  random_terms.cpp)
target_include_directories(tool_tests PRIVATE ../../tool ../../runtime/include)
# LLVM's folder may hold the cxxabi.h of libc++, which GoogleTest must not find first.
list(TRANSFORM LLVM_INCLUDE_DIRS PREPEND -idirafter OUTPUT_VARIABLE llvm_headers)
target_compile_options(tool_tests PRIVATE ${llvm_headers})
target_compile_definitions(tool_tests PRIVATE LOOPLIFT_EMULATE)
target_link_libraries(tool_tests PRIVATE $<LINK_ONLY:looplift_transform> GTest::gtest)
set_target_properties(tool_tests PROPERTIES BUILD_RPATH ${LLVM_LIBRARY_DIR})
add_test(NAME tool COMMAND tool_tests)
