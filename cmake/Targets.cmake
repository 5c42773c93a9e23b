# Settings shared by every target of ours. They are private, so they never reach a user's targets.

function(stalemate_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
    # GCC says these of every coroutine in a unity build, and of every lookup by a temporary key.
    "$<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage;-Wno-dangling-reference>"
    $<$<BOOL:${STALEMATE_WERROR}>:-Werror>
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
  # A project that fetches ours may have chosen no build type, and the search would crawl.
  if(NOT PROJECT_IS_TOP_LEVEL)
    target_compile_options(${target} PRIVATE $<$<CONFIG:>:-O2>)
  endif()
  # As one unit, a target compiles in a fraction of the time. So file-local names must be unique in it.
  if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  if(STALEMATE_SANITIZE)
    target_compile_options(${target} PRIVATE -O${STALEMATE_SANITIZE_OPTIMISATION}
      -gline-tables-only -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
    target_link_options(${target} PUBLIC -fsanitize=address,undefined)
  endif()
endfunction()

# Makes stalemate_NAME known as stalemate::NAME, both here and in the installed package.
function(stalemate_publish name)
  add_library(stalemate::${name} ALIAS stalemate_${name})
  set_target_properties(stalemate_${name} PROPERTIES EXPORT_NAME ${name})
  if(STALEMATE_INSTALL)
    install(TARGETS stalemate_${name} EXPORT StalemateTargets
      INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  elseif(NOT PROJECT_IS_TOP_LEVEL)
    # A project that fetches ours builds only what it links.
    set_target_properties(stalemate_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

# stalemate_library(NAME [USES public...] [HIDES private...] [HEADERS header-only...])
# Makes stalemate::NAME from the current folder's src/ and include/. Only the libraries named are on
# its include path, which is how the build enforces the layering. Users need not have the HEADERS.
function(stalemate_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;HIDES;HEADERS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
  add_library(stalemate_${name} STATIC ${sources})
  stalemate_publish(${name})
  if(STALEMATE_INSTALL)
    install(DIRECTORY include/ TYPE INCLUDE)
  endif()
  list(TRANSFORM arg_HEADERS REPLACE ".+" "$<BUILD_INTERFACE:\\0>")
  target_include_directories(stalemate_${name}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    PRIVATE src)
  target_link_libraries(stalemate_${name} PUBLIC ${arg_USES} PRIVATE ${arg_HIDES} ${arg_HEADERS})
  stalemate_compile_options(stalemate_${name})
  stalemate_share_precompiled_header(stalemate_${name})
  set_property(GLOBAL APPEND PROPERTY STALEMATE_LIBRARIES stalemate_${name})
endfunction()
