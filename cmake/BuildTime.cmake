# What makes the build take less time. None of it lowers the optimisation of any code.

if(PROJECT_IS_TOP_LEVEL AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  find_program(STALEMATE_CCACHE ccache)
  if(STALEMATE_CCACHE)
    # Without this sloppiness, ccache refuses every file that uses a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER
        env CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
        "${STALEMATE_CCACHE}")
  endif()
  # Clang itself takes less time with this allocator, on huge pages.
  if(STALEMATE_QUICK_FIRST_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang"
     AND STALEMATE_JEMALLOC MATCHES "^[^ :]+[.]so$" AND NOT CMAKE_CROSSCOMPILING)
    list(PREPEND CMAKE_CXX_COMPILER_LAUNCHER
      env "LD_PRELOAD=${STALEMATE_JEMALLOC}" MALLOC_CONF=thp:always)
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  include(CheckLinkerFlag)
  check_linker_flag(CXX -fuse-ld=lld STALEMATE_HAS_LLD)
  if(STALEMATE_HAS_LLD)
    add_link_options(-fuse-ld=lld)
  endif()
endif()

# stalemate_share_precompiled_header(TARGET)
# The first target compiles precompiled.hpp, and the others use that. All must have one -O level.
function(stalemate_share_precompiled_header target)
  if(NOT STALEMATE_QUICK_FIRST_BUILD OR NOT PROJECT_IS_TOP_LEVEL OR STALEMATE_SANITIZE
     OR DEFINED CMAKE_UNITY_BUILD OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    return()
  endif()
  get_property(owner GLOBAL PROPERTY STALEMATE_PRECOMPILING_TARGET)
  if(owner)
    target_precompile_headers(${target} REUSE_FROM ${owner})
  else()
    target_precompile_headers(${target} PRIVATE "${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp")
    target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
    set_property(GLOBAL PROPERTY STALEMATE_PRECOMPILING_TARGET ${target})
  endif()
endfunction()

# stalemate_split_into_units(TARGET FOLDER...)
# Compiles each folder of a large library as a unit of its own, so that an edit costs one folder.
# But each unit parses and optimises the same templates again. So a quick first build has only two:
# the folders named, and the rest.
function(stalemate_split_into_units target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    if(STALEMATE_QUICK_FIRST_BUILD AND group IN_LIST ARGN)
      set(group named)
    elseif(STALEMATE_QUICK_FIRST_BUILD)
      set(group rest)
    endif()
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${group}")
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()
