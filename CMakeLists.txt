cmake_minimum_required(VERSION 3.25)
project(looplift VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Runs the loop nests of unedited C and C++ programs on an NVIDIA GPU")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

add_subdirectory(runtime)
add_subdirectory(tool)
include(cmake/layout.cmake)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/packages.cmake)
  enable_testing()
  add_subdirectory(tests/lit)
  find_package(GTest QUIET)
  if(GTest_FOUND)
    add_subdirectory(tests/runtime)
    add_subdirectory(tests/tool)
  endif()
endif()
