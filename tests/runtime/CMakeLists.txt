# The runtime's tests. With sanitizers, they are also a project of their own, which builds the
# runtime in the same way.
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.25)
  project(runtime_tests LANGUAGES CXX)
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_UNITY_BUILD ON)
  set(LOOPLIFT_EMULATE ON)
  add_subdirectory(../../runtime runtime)
endif()

find_package(GTest REQUIRED)

set_source_files_properties(sites.cu sum_sites.cu
  PROPERTIES LANGUAGE CXX SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(glibc_test.cpp PROPERTIES
  COMPILE_OPTIONS -ffp-contract=off SKIP_UNITY_BUILD_INCLUSION ON)
add_executable(runtime_tests
  batch_test.cpp
  choice_test.cpp
  failure_test.cpp
  glibc_test.cpp
  kernel_test.cpp
  library_choice_test.cpp
  policy_test.cpp
  random_test.cpp
  residency_test.cpp
  safety_test.cpp
  sample_test.cpp
  sharing_test.cpp
  signal_test.cpp
  sites.cu
  sum_sites.cu
  sum_test.cpp)
target_include_directories(runtime_tests PRIVATE ../../runtime/src)
target_link_libraries(runtime_tests PRIVATE looplift_emulator GTest::gmock_main)
add_test(NAME runtime COMMAND runtime_tests)

function(add_sanitized_test name sanitizers)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_test(NAME runtime_${name} COMMAND ${CMAKE_CTEST_COMMAND}
    --build-and-test ${CMAKE_CURRENT_SOURCE_DIR} ${folder}
    --build-generator ${CMAKE_GENERATOR}
    --build-noclean
    --build-options
      -DCMAKE_CXX_COMPILER=g++
      -DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}
      "-DCMAKE_CXX_FLAGS=-g1 -fsanitize=${sanitizers} -fno-sanitize-recover=all"
    --test-command ${ARGN})
endfunction()

if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  add_sanitized_test(asan address,undefined ./runtime_tests)
  # Older ThreadSanitizers cannot start under wide address randomisation.
  add_sanitized_test(tsan thread setarch -R ./runtime_tests --gtest_filter=Residency.Large*:Threads*)
endif()
