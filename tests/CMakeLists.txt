find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# The toy world and the helpers that all tests share. Include them as "support/NAME.hpp".
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(stalemate_test_support STATIC ${support_sources})
target_include_directories(stalemate_test_support PUBLIC .)
target_link_libraries(stalemate_test_support PUBLIC stalemate::sim)
target_compile_definitions(stalemate_test_support PUBLIC
  $<$<BOOL:${STALEMATE_SANITIZE}>:STALEMATE_SANITIZED>)
stalemate_compile_options(stalemate_test_support)

# stalemate_tests(NAME FOLDERS folder... USES library...)
# Makes one program of all the sources in the folders, so a new test file needs no entry here.
function(stalemate_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;USES")
  list(TRANSFORM arg_FOLDERS APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  if(NOT sources)
    return()
  endif()
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE stalemate_test_support GTest::gmock_main ${arg_USES})
  stalemate_compile_options(${name})
  # Optimising googletest's macros takes far longer than running them.
  target_compile_options(${name} PRIVATE -O0)
  target_compile_definitions(${name} PRIVATE STALEMATE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
endfunction()

stalemate_tests(simulator_tests FOLDERS runtime sim USES stalemate::live)
stalemate_tests(control_plane_tests FOLDERS core invariants world USES stalemate::world)
stalemate_tests(live_tests FOLDERS live
  USES stalemate::aimed stalemate::api stalemate::program stalemate::world stalemate::cli nlohmann_json::nlohmann_json)
if(TARGET live_tests)
  # They also test the fronts' own pieces, which are not installed.
  target_include_directories(live_tests PRIVATE ../api/src ../core/real/src ../fuzz/aimed/src ../sim/program/src)
  target_compile_definitions(live_tests PRIVATE STALEMATE_COMPILER="${CMAKE_CXX_COMPILER}")
endif()
stalemate_tests(tool_tests FOLDERS fuzz reports cli properties deploy
  USES stalemate::world stalemate::fuzz stalemate::reports stalemate::cli stalemate::program
       rapidcheck nlohmann_json::nlohmann_json)
if(TARGET stalemate-libfuzzer)
  add_dependencies(tool_tests stalemate-libfuzzer)
endif()
if(TARGET tool_tests)
  add_dependencies(tool_tests stalemate)
  target_include_directories(tool_tests PRIVATE ../cli/src)
  target_compile_definitions(tool_tests PRIVATE STALEMATE_PROGRAM="$<TARGET_FILE:stalemate>")
endif()

if(STALEMATE_LIBFUZZER)
  file(GLOB parser_sources CONFIGURE_DEPENDS parsers/*.cpp)
  add_executable(fuzz_parser ${parser_sources})
  target_include_directories(fuzz_parser PRIVATE . ../api/src)
  target_link_libraries(fuzz_parser PRIVATE
    stalemate::api stalemate::reports stalemate::world "${STALEMATE_LIBFUZZER}")
  stalemate_compile_options(fuzz_parser)
endif()

add_executable(print_hashes determinism/print_hashes.cpp)
target_link_libraries(print_hashes PRIVATE stalemate::world stalemate::fuzz)
stalemate_compile_options(print_hashes)

# scripts/check-package builds the examples as the projects that they are. This only tells
# scripts/lint and editors how their files compile.
file(GLOB example_sources CONFIGURE_DEPENDS ../examples/*/*.cpp ../examples/*/real/*.cpp)
add_library(stalemate_examples OBJECT EXCLUDE_FROM_ALL ${example_sources})
target_link_libraries(stalemate_examples PRIVATE
  stalemate::cli stalemate::live stalemate::world GTest::gtest)
target_compile_definitions(stalemate_examples PRIVATE SCENARIO_FOLDER="scenarios")
stalemate_compile_options(stalemate_examples)
set_target_properties(stalemate_examples PROPERTIES UNITY_BUILD OFF)
