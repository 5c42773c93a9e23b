# Included before project(). Debian 12's default compilers cannot build this project, so a plain
# `cmake -S . -B build` looks for one that can. A compiler that the user names is left alone.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR AND NOT DEFINED CMAKE_CXX_COMPILER
   AND NOT DEFINED ENV{CXX} AND NOT DEFINED CMAKE_TOOLCHAIN_FILE)
  find_program(STALEMATE_COMPILER NAMES clang++-19 clang++-20 clang++-21 g++-15 g++-14 g++-13)
  if(STALEMATE_COMPILER)
    set(CMAKE_CXX_COMPILER "${STALEMATE_COMPILER}")
  endif()
endif()
