cmake_minimum_required(VERSION 3.25)
project(looplift VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(EXISTS ${PROJECT_SOURCE_DIR}/runtime/CMakeLists.txt)
  add_subdirectory(runtime)
endif()
add_subdirectory(tool)
