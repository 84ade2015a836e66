# cmake -S samples/bench/overhead -B /tmp/overhead && cmake --build /tmp/overhead && /tmp/overhead/overhead
cmake_minimum_required(VERSION 3.25)
set(CMAKE_CUDA_ARCHITECTURES native CACHE STRING "The GPUs to compile for")
project(overhead LANGUAGES CXX CUDA)

add_subdirectory(../../../runtime runtime EXCLUDE_FROM_ALL)
add_executable(overhead overhead.cu)
target_compile_options(overhead PRIVATE -O2)
target_link_libraries(overhead PRIVATE looplift_cuda)
