# looplift_translate(<target> [<option of `looplift build`>...])
#
# Builds <target>, and the libraries of this project that it links, through `looplift build`.
# The cache variable LOOPLIFT_OPTIONS adds options to every such target: -DLOOPLIFT_OPTIONS=--emulate

include_guard(GLOBAL)

set(LOOPLIFT_OPTIONS "" CACHE STRING "Options of `looplift build`, as a list")

function(looplift_translate target)
  if(NOT TARGET ${target})
    message(FATAL_ERROR "looplift_translate: there is no target '${target}'")
  endif()
  set_property(TARGET ${target} PROPERTY LOOPLIFT_OPTIONS ${LOOPLIFT_OPTIONS} ${ARGN})
  # Only at the very end is it known what the target links.
  cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]]
    CALL _looplift_stand_in_front [[${target}]] [[${target}]])")
endfunction()

# A library that several translated targets link takes the options of the first.
function(_looplift_stand_in_front target root)
  get_target_property(aliased ${target} ALIASED_TARGET)
  if(aliased)
    set(target ${aliased})
  endif()
  get_target_property(imported ${target} IMPORTED)
  get_target_property(done ${target} LOOPLIFT_TRANSLATED)
  if(imported OR done)
    return()
  endif()
  set_property(TARGET ${target} PROPERTY LOOPLIFT_TRANSLATED TRUE)

  get_target_property(type ${target} TYPE)
  if(type MATCHES "^(EXECUTABLE|(STATIC|SHARED|MODULE|OBJECT)_LIBRARY)$")
    _looplift_set_launchers(${target} ${root})
  endif()

  # A name may stand in a generator expression, as in $<LINK_ONLY:grid> and $<TARGET_OBJECTS:grid>.
  foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES SOURCES)
    get_property(value TARGET ${target} PROPERTY ${property})
    string(REGEX MATCHALL "[A-Za-z0-9_.+/-]+(::[A-Za-z0-9_.+-]+)*" names "${value}")
    foreach(name IN LISTS names)
      if(TARGET ${name})
        _looplift_stand_in_front(${name} ${root})
      endif()
    endforeach()
  endforeach()
endfunction()

function(_looplift_set_launchers target root)
  get_property(own_options TARGET ${target} PROPERTY LOOPLIFT_OPTIONS SET)
  if(own_options)
    set(root ${target})
  endif()
  get_property(options TARGET ${root} PROPERTY LOOPLIFT_OPTIONS)
  if(NOT target STREQUAL root)
    list(FILTER options EXCLUDE REGEX "^--report=")
  endif()
  get_property(program GLOBAL PROPERTY LOOPLIFT_PROGRAM)
  foreach(launcher C_COMPILER CXX_COMPILER C_LINKER CXX_LINKER Fortran_LINKER)
    get_property(others TARGET ${target} PROPERTY ${launcher}_LAUNCHER)
    set_property(TARGET ${target} PROPERTY ${launcher}_LAUNCHER ${program} build ${options} ${others})
  endforeach()
  # With FetchContent, looplift is built by the same project.
  if(TARGET looplift_complete)
    add_dependencies(${target} looplift_complete)
  endif()
endfunction()
