#cmake - S samples / bench / sums - B / tmp / sums &&cmake-- build / tmp / sums -                  \
    j && / tmp / sums / sums
cmake_minimum_required(VERSION 3.25) set(CMAKE_CUDA_ARCHITECTURES native CACHE STRING
                                         "The GPUs to compile for") project(sums LANGUAGES CXX CUDA)

    add_subdirectory(../../../ runtime runtime EXCLUDE_FROM_ALL) add_executable(sums sums.cu)
        target_compile_options(sums PRIVATE - O2-- fmad = false)
            target_link_libraries(sums PRIVATE looplift_cuda)
