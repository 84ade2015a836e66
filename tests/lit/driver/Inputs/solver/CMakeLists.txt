cmake_minimum_required(VERSION 3.25)
project(solver LANGUAGES C)

if(LOOPLIFT_URL)
  include(FetchContent)
  FetchContent_Declare(looplift GIT_REPOSITORY ${LOOPLIFT_URL} GIT_TAG ${LOOPLIFT_TAG})
  FetchContent_MakeAvailable(looplift)
else()
  find_package(looplift 0.1 REQUIRED)
endif()

add_executable(solver main.c)
looplift_translate(solver --emulate)

add_library(scale STATIC scale.c)
add_library(solver::scale ALIAS scale)
target_include_directories(scale PUBLIC include)
add_library(smooth STATIC smooth.c)
target_include_directories(smooth PUBLIC include)
target_link_libraries(smooth PRIVATE solver::scale)
target_link_libraries(solver PRIVATE smooth)

add_executable(plain main.c smooth.c scale.c)
target_include_directories(plain PRIVATE include)
