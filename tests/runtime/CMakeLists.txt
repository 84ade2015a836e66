find_package(GTest REQUIRED)

set(sources sites.cu random_test.cpp)
set_source_files_properties(sites.cu PROPERTIES LANGUAGE CXX)
add_executable(runtime_tests ${sources})
target_include_directories(runtime_tests PRIVATE ${PROJECT_SOURCE_DIR}/runtime/src)
target_compile_definitions(runtime_tests PRIVATE LOOPLIFT_EMULATE_TESTS)
target_link_libraries(runtime_tests PRIVATE looplift_emulator GTest::gtest_main)
add_test(NAME runtime COMMAND runtime_tests)
