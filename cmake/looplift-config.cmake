# What find_package(looplift) reads, from PREFIX/lib/cmake/looplift.

get_filename_component(LOOPLIFT_EXECUTABLE "${CMAKE_CURRENT_LIST_DIR}/../../../bin/looplift" ABSOLUTE)
set_property(GLOBAL PROPERTY LOOPLIFT_PROGRAM "${LOOPLIFT_EXECUTABLE}")
include("${CMAKE_CURRENT_LIST_DIR}/looplift-translate.cmake")
