# The checks that `looplift build --emulate --audit` links in front of the emulator's runtime.

add_library(looplift_audit STATIC
  atomics.cpp
  device_bytes.cpp
  hooks.cpp
  host_accesses.cpp
  library_calls.cpp
  places.cpp
  races.cpp)
target_include_directories(looplift_audit PRIVATE ../include ../src)
target_compile_options(looplift_audit PRIVATE -O2 -Wall -ftls-model=initial-exec)
set_target_properties(looplift_audit PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  CXX_VISIBILITY_PRESET hidden
  INTERPROCEDURAL_OPTIMIZATION OFF
  POSITION_INDEPENDENT_CODE ON
  VISIBILITY_INLINES_HIDDEN ON)
looplift_isolate(looplift_audit)
