# Keeps a built archive apart from the program's `operator new`, which may count its calls.
#   cmake -DNM=nm -DOBJCOPY=objcopy -DARCHIVE=liblooplift_cuda.a -P isolate.cmake
# It renames the operators (src/support/allocation.cpp) and each instance of a standard template,
# for which the linker might otherwise take the program's copy.

function(list_symbols result)
  execute_process(COMMAND ${NM} --portability ${ARGN} ${ARCHIVE}
    OUTPUT_VARIABLE table ERROR_QUIET COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "\n_Z[^ ]+" symbols "${table}")
  list(TRANSFORM symbols STRIP)
  set(${result} ${symbols} PARENT_SCOPE)
endfunction()

list_symbols(symbols --defined-only)
list(FILTER symbols EXCLUDE REGEX looplift)
list_symbols(operators --undefined-only)
list(FILTER operators INCLUDE REGEX "^_Z(n[wa]m|d[la]Pvm?)(RKSt9nothrow_t)?$")
list(APPEND symbols ${operators})
list(REMOVE_DUPLICATES symbols)
list(TRANSFORM symbols REPLACE ".+" "\\0 \\0.looplift\n")
file(WRITE ${ARCHIVE}.names ${symbols})
execute_process(COMMAND ${OBJCOPY} --redefine-syms=${ARCHIVE}.names ${ARCHIVE}
  COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE ${ARCHIVE}.names)
