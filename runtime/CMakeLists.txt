# The runtime that translated programs link: looplift_emulator and, given nvcc, looplift_cuda.
# This folder stands alone, since `looplift translate` copies it into its output.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_compile_options(-O2 "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-fno-lto>")

file(STRINGS wrapped_symbols.txt wraps)
list(TRANSFORM wraps PREPEND "LINKER:--wrap=")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS wrapped_symbols.txt)

# The translator links this too.
add_library(looplift_libm OBJECT src/support/libm_nearest.cpp src/support/libm_probe.cpp)
set_target_properties(looplift_libm PROPERTIES UNITY_BUILD OFF)
target_include_directories(looplift_libm PUBLIC include PRIVATE src)
target_compile_options(looplift_libm PRIVATE -fno-fast-math -ffp-contract=off)

add_library(looplift_runtime_core OBJECT
  src/backend/batches.cpp
  src/backend/common.cpp
  src/backend/saved_call.cpp
  src/calls/blas.cpp
  src/calls/call.cpp
  src/calls/fftw.cpp
  src/calls/plans.cpp
  src/cost/counted_choice.cpp
  src/cost/estimates.cpp
  src/cost/foresight.cpp
  src/cost/library_choice.cpp
  src/cost/site_times.cpp
  src/cost/timed_choice.cpp
  src/cost/trial.cpp
  src/host/allocator.cpp
  src/host/exposure.cpp
  src/host/guards.cpp
  src/host/mapping_hooks.cpp
  src/host/meetings.cpp
  src/host/mpi/buffers.cpp
  src/host/mpi/datatype.cpp
  src/host/mpi/message.cpp
  src/host/mpi/transits.cpp
  src/host/ownership.cpp
  src/host/process.cpp
  src/host/rest.cpp
  src/host/scopes.cpp
  src/host/signals.cpp
  src/host/stacks.cpp
  src/host/teams.cpp
  src/host/tokens.cpp
  src/launch/advice.cpp
  src/launch/arrays.cpp
  src/launch/attempt.cpp
  src/launch/deferred.cpp
  src/launch/binding.cpp
  src/launch/boxes.cpp
  src/launch/check.cpp
  src/launch/claims.cpp
  src/launch/class_scan.cpp
  src/launch/draws.cpp
  src/launch/footprint.cpp
  src/launch/guesses.cpp
  src/launch/launch.cpp
  src/launch/libm.cpp
  src/launch/operand.cpp
  src/launch/owners.cpp
  src/launch/dictionary.cpp
  src/launch/placement.cpp
  src/launch/sample.cpp
  src/launch/scan.cpp
  src/launch/scatter.cpp
  src/launch/inspection.cpp
  src/launch/speculation.cpp
  src/launch/sum_history.cpp
  src/launch/sums.cpp
  src/launch/held_step.cpp
  src/launch/pipelines.cpp
  src/launch/step_queue.cpp
  src/launch/tiles.cpp
  src/launch/trace.cpp
  src/launch/turns.cpp
  src/launch/undo.cpp
  src/launch/view.cpp
  src/launch/workspace.cpp
  src/memory/coherence.cpp
  src/memory/heap.cpp
  src/memory/layout.cpp
  src/memory/mappings.cpp
  src/memory/mirror.cpp
  src/memory/mirror_index.cpp
  src/memory/packing.cpp
  src/memory/read_ahead.cpp
  src/memory/route.cpp
  src/memory/struct_of_arrays.cpp
  src/memory/sharing.cpp
  src/memory/watches.cpp
  src/observe/host_runs.cpp
  src/observe/json.cpp
  src/observe/profile.cpp
  src/observe/reports.cpp
  src/observe/statistics.cpp
  src/observe/user_text.cpp
  src/support/blocks.cpp
  src/support/byte_set.cpp
  src/support/entry.cpp
  src/support/files.cpp
  src/support/floating_point.cpp
  src/support/hooks.cpp
  src/support/ledger.cpp
  src/support/message.cpp
  src/support/parallel.cpp
  src/support/probe.cpp
  src/support/rendezvous.cpp
  src/support/settings.cpp
  src/support/windows.cpp)
target_include_directories(looplift_runtime_core PRIVATE include src)
# As one unit it compiles three times as fast, but editors and linters need each file's own command.
if(NOT CMAKE_EXPORT_COMPILE_COMMANDS)
  set_target_properties(looplift_runtime_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  set_source_files_properties(src/launch/class_scan.cpp src/launch/scan.cpp
    src/launch/scatter.cpp src/launch/sums.cpp src/launch/turns.cpp
    src/calls/blas.cpp src/calls/call.cpp src/calls/fftw.cpp src/calls/plans.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()

# Only a program that calls these links them.
set(optional src/scope_calls.cpp src/host/hdf5_shapes.cpp src/host/netcdf_shapes.cpp src/host/shapes.cpp)
target_sources(looplift_runtime_core PRIVATE ${optional})
set_source_files_properties(${optional} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# A sanitizer that checks the runtime itself must see its allocations.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  function(looplift_isolate name)
  endfunction()
else()
  target_sources(looplift_runtime_core PRIVATE src/support/allocation.cpp)
  set_source_files_properties(src/support/allocation.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  function(looplift_isolate name)
    add_custom_command(TARGET ${name} POST_BUILD VERBATIM
      COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DOBJCOPY=${CMAKE_OBJCOPY}
        -DARCHIVE=$<TARGET_FILE:${name}> -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/isolate.cmake)
  endfunction()
endif()

function(looplift_add_runtime name)
  add_library(${name} STATIC $<TARGET_OBJECTS:looplift_runtime_core>
    $<TARGET_OBJECTS:looplift_libm> ${ARGN})
  target_include_directories(${name} PUBLIC include PRIVATE src)
  target_link_options(${name} INTERFACE ${wraps}
    $<$<NOT:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>>:LINKER:--exclude-libs=lib${name}.a>)
  target_link_libraries(${name} INTERFACE stdc++ m pthread dl rt)
  looplift_isolate(${name})
endfunction()

looplift_add_runtime(looplift_emulator
  src/backend/emulator/context.cpp
  src/backend/emulator/libraries.cpp
  src/backend/emulator/memory.cpp
  src/backend/emulator/rearranging.cpp
  src/backend/emulator/scan.cpp
  src/backend/emulator/scatter.cpp
  src/backend/emulator/sums.cpp
  src/backend/emulator/threads.cpp)
target_compile_definitions(looplift_emulator INTERFACE LOOPLIFT_EMULATE)

add_library(looplift_exported STATIC src/scope_calls.cpp)
target_include_directories(looplift_exported PRIVATE include)
target_compile_definitions(looplift_exported PRIVATE LOOPLIFT_EXPORTED)

add_library(looplift_idle STATIC src/idle.cpp)
target_include_directories(looplift_idle PRIVATE include)

if(NOT DEFINED CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  find_program(LOOPLIFT_NVCC nvcc PATHS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES bin)
  if(LOOPLIFT_NVCC)
    set(CMAKE_CUDA_COMPILER ${LOOPLIFT_NVCC} CACHE FILEPATH "nvcc")
  endif()
endif()
if(LOOPLIFT_EMULATE OR NOT (CMAKE_CUDA_COMPILER OR DEFINED ENV{CUDACXX}))
  return()
endif()

# Turing to Blackwell: sm_86 and sm_89 run the code of sm_80, and later GPUs compile the PTX.
set(CMAKE_CUDA_ARCHITECTURES OFF)
enable_language(CUDA)
set(gpus 75,code=sm_75 80,code=sm_80 90,code=sm_90 90,code=compute_90)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
  list(APPEND gpus 90,code=sm_100 90,code=sm_120)
endif()
list(TRANSFORM gpus PREPEND -gencode=arch=compute_)
looplift_add_runtime(looplift_cuda
  src/backend/cuda/device.cpp
  src/backend/cuda/graphs.cpp
  src/backend/cuda/libraries.cpp
  src/backend/cuda/moves.cu
  src/backend/cuda/rearranging.cu
  src/backend/cuda/scan.cu
  src/backend/cuda/scatter.cu
  src/backend/cuda/shadowing.cpp
  src/backend/cuda/sums.cu
  src/backend/cuda/transfer.cpp)
set_target_properties(looplift_cuda PROPERTIES
  CUDA_STANDARD 17
  CUDA_VISIBILITY_PRESET hidden
  CUDA_RUNTIME_LIBRARY None)
# ptxas would warn that Turing has room for fewer blocks than some kernels ask for.
target_compile_options(looplift_cuda PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-Xptxas=-w;--threads=0;${gpus}>")
target_include_directories(looplift_cuda SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
find_library(LOOPLIFT_CUDART cudart_static HINTS ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
target_link_libraries(looplift_cuda INTERFACE ${LOOPLIFT_CUDART} pthread dl rt)
