find_package(Clang REQUIRED CONFIG HINTS ${LLVM_INSTALL_PREFIX})
find_package(fmt REQUIRED)
find_library(ISL_LIBRARY isl REQUIRED)

# One library a stage of the pipeline. A stage links only the stages before it.
function(looplift_stage name)
  if(name STREQUAL pipeline)
    set(sources HostSide.cpp Pipeline.cpp)
  else()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  endif()
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(looplift_${name} STATIC ${sources})
  target_include_directories(looplift_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_include_directories(looplift_${name} SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
  target_compile_options(looplift_${name} PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
  target_link_libraries(looplift_${name} PUBLIC ${ARGN})
endfunction()

looplift_stage(ir fmt::fmt LLVM)
looplift_stage(frontend looplift_ir clang-cpp)
looplift_stage(normalize looplift_ir)
looplift_stage(analysis looplift_normalize ${ISL_LIBRARY})
looplift_stage(transform looplift_analysis)
target_link_libraries(looplift_transform PRIVATE looplift_libm)
looplift_stage(schedule looplift_transform)
looplift_stage(sites looplift_transform)
set_source_files_properties(sites/LibraryCalls.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/runtime/include)
looplift_stage(guards looplift_ir)
looplift_stage(codegen looplift_sites looplift_guards clang-cpp)
looplift_stage(report looplift_ir)
looplift_stage(pipeline looplift_frontend looplift_schedule looplift_sites looplift_codegen
  looplift_report)
looplift_stage(driver looplift_pipeline)

# Files that the reports carry, each as a string literal in NAME.inc.
foreach(file ../docs/reasons.md report/page/page.html report/page/page.css report/page/page.js)
  cmake_path(GET file FILENAME name)
  file(READ ${file} text)
  file(CONFIGURE OUTPUT embedded/${name}.inc CONTENT "R\"embedded(@text@)embedded\"" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endforeach()
target_include_directories(looplift_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)

# The tables of effects, each with its name, in effects.inc.
file(GLOB tables CONFIGURE_DEPENDS guards/effects/*.effects)
foreach(table ${tables})
  cmake_path(GET table FILENAME name)
  file(READ ${table} text)
  string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${tables})
file(CONFIGURE OUTPUT embedded/effects.inc CONTENT "@entries@" @ONLY)
set_source_files_properties(guards/Effects.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/embedded)

# Clang's headers take far longer to compile than any file that includes them.
target_precompile_headers(looplift_frontend PRIVATE
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/DeclCXX.h> <clang/AST/DeclTemplate.h>
  <clang/AST/ExprCXX.h> <clang/AST/RecordLayout.h> <clang/AST/StmtCXX.h> <clang/AST/StmtOpenMP.h>
  <clang/Basic/Builtins.h> <clang/Basic/SourceManager.h> <clang/Lex/Preprocessor.h>
  <fmt/format.h> <algorithm> <map> <set>)
target_compile_options(looplift_frontend PRIVATE
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")

set_source_files_properties(driver/system/Installation.cpp PROPERTIES COMPILE_DEFINITIONS
  "LOOPLIFT_VERSION=\"${PROJECT_VERSION}\";LOOPLIFT_CLANG=\"${LLVM_TOOLS_BINARY_DIR}/clang\";\
LOOPLIFT_CLANG_HEADERS=\"${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include\"")

add_executable(looplift driver/commands/main.cpp)
target_link_libraries(looplift PRIVATE looplift_driver)
set_target_properties(looplift PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
