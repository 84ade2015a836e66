cmake_minimum_required(VERSION 3.25)
project(looplift VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
enable_testing()

if(EXISTS ${PROJECT_SOURCE_DIR}/runtime/CMakeLists.txt)
  add_subdirectory(runtime)
endif()
add_subdirectory(tool)
add_subdirectory(tests/lit)
add_subdirectory(tests/runtime)

# The build folder has the layout of an installed tree.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/looplift)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime ${PROJECT_BINARY_DIR}/share/looplift/runtime SYMBOLIC)
