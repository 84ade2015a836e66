# The files beside the executable. The build folder gets the layout of an installed tree, so that
# either can be named in CMAKE_PREFIX_PATH, and looplift finds its runtime the same way in both.

include(CMakePackageConfigHelpers)

set(package_folder lib/cmake/looplift)
foreach(file looplift-config.cmake looplift-translate.cmake)
  configure_file(cmake/${file} ${package_folder}/${file} COPYONLY)
endforeach()
write_basic_package_version_file(${package_folder}/looplift-config-version.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/looplift)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime ${PROJECT_BINARY_DIR}/share/looplift/runtime SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/tool/driver/shims ${PROJECT_BINARY_DIR}/share/looplift/shims
  SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/python ${PROJECT_BINARY_DIR}/share/looplift/python SYMBOLIC)

# Only `looplift build` links the audit, so it is no part of the runtime's own project.
add_subdirectory(runtime/audit)
add_dependencies(looplift looplift_audit)

set(parts looplift looplift_audit looplift_emulator looplift_exported looplift_idle)
if(TARGET looplift_cuda)
  list(APPEND parts looplift_cuda)
  get_directory_property(cuda_version DIRECTORY runtime DEFINITION CMAKE_CUDA_COMPILER_VERSION)
  set(cuda_version_file ${PROJECT_BINARY_DIR}/lib/liblooplift_cuda.version)
  file(CONFIGURE OUTPUT ${cuda_version_file} CONTENT "${cuda_version}\n")
endif()
add_custom_target(looplift_complete)
add_dependencies(looplift_complete ${parts})

if(NOT PROJECT_IS_TOP_LEVEL)
  set_property(GLOBAL PROPERTY LOOPLIFT_PROGRAM ${PROJECT_BINARY_DIR}/bin/looplift)
  include(cmake/looplift-translate.cmake)
  return()
endif()

set_target_properties(looplift PROPERTIES INSTALL_RPATH ${LLVM_LIBRARY_DIR})
install(TARGETS ${parts} RUNTIME DESTINATION bin ARCHIVE DESTINATION lib)
install(FILES ${cuda_version_file} DESTINATION lib)
install(DIRECTORY ${PROJECT_BINARY_DIR}/${package_folder} DESTINATION lib/cmake)
install(DIRECTORY runtime tool/driver/shims DESTINATION share/looplift)
install(FILES python/looplift.py DESTINATION share/looplift/python)
install(DIRECTORY samples DESTINATION share/looplift USE_SOURCE_PERMISSIONS)
install(DIRECTORY docs DESTINATION share/doc/looplift)
install(FILES README.md DESTINATION share/doc/looplift)
install(FILES packaging/looplift.1 DESTINATION share/man/man1)
install(FILES packaging/completion.bash DESTINATION share/bash-completion/completions RENAME looplift)
