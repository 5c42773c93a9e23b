# Included before project(). Debian 12's default compilers cannot build this project, so a plain
# `cmake -S . -B build` looks for one that can. A compiler that the user names is left alone.
if(NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX} AND NOT DEFINED CMAKE_TOOLCHAIN_FILE)
  find_program(STALEMATE_COMPILER NAMES clang++-19 clang++-20 clang++-21 g++-15 g++-14 g++-13)
  if(STALEMATE_COMPILER)
    set(CMAKE_CXX_COMPILER "${STALEMATE_COMPILER}")
  endif()
endif()

function(stalemate_refuse_bad_compiler)
  set(found "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} (${CMAKE_CXX_COMPILER})")
  set(cure "Install clang-19 or GCC 13 or newer, and configure a new build folder.")
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    message(FATAL_ERROR "${found} miscompiles `co_await f(Aggregate{...})`. ${cure}")
  elseif(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 19)
    message(FATAL_ERROR "${found} is too old for the ranges and coroutines used here. ${cure}")
  endif()
endfunction()
