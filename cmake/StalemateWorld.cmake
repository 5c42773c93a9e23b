# Part of the installed package, and of a build that fetches this project.

# stalemate_measure_coverage(TARGET)
# Lets the engines and `corpus minimise` see which edges of a target run. It uses counters
# alone: -fsanitize=fuzzer-no-link also traces comparisons, which slows the simulator severalfold
# and tells a mutator of steps nothing.
function(stalemate_measure_coverage target)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    target_compile_options(${target} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
  endif()
endfunction()

# stalemate_add_world(NAME SOURCES file... [LIBRARIES target...]
#                     [SCENARIOS folder] [CAMPAIGN_RUNS count] [CAMPAIGN_FLAGS flag...])
#
# One of the sources defines stalemate::make_world(). This makes:
#   NAME                 the command
#   NAME-libfuzzer       the plain fuzz target, if Stalemate was built with libFuzzer
#   NAME-world           the compiled sources, for a test program to link
#   NAME.scenario.STEM   a CTest entry for each scenario file below the folder
#   NAME.campaign        a CTest entry for a campaign of so many runs, with the seed 1
function(stalemate_add_world name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SCENARIOS;CAMPAIGN_RUNS" "SOURCES;LIBRARIES;CAMPAIGN_FLAGS")
  if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES OR NOT arg_SOURCES)
    message(FATAL_ERROR "stalemate_add_world(${name}) needs SOURCES, and a value after each keyword. "
      "Not understood: ${arg_UNPARSED_ARGUMENTS} ${arg_KEYWORDS_MISSING_VALUES}")
  endif()

  add_library(${name}-world OBJECT ${arg_SOURCES})
  target_link_libraries(${name}-world PUBLIC ${arg_LIBRARIES} stalemate::cli)
  stalemate_measure_coverage(${name}-world)
  add_executable(${name})
  target_link_libraries(${name} PRIVATE ${name}-world stalemate::main)
  if(TARGET stalemate::libfuzzer_main)
    add_executable(${name}-libfuzzer)
    target_link_libraries(${name}-libfuzzer PRIVATE ${name}-world stalemate::libfuzzer_main)
  endif()

  if(arg_SCENARIOS)
    cmake_path(ABSOLUTE_PATH arg_SCENARIOS NORMALIZE OUTPUT_VARIABLE folder)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${folder}"
      "${folder}/*.yaml" "${folder}/*.yml" "${folder}/*.json")
    if(NOT files)
      message(FATAL_ERROR "stalemate_add_world(${name}): there is no scenario file in ${folder}")
    endif()
    foreach(file IN LISTS files)
      string(REGEX REPLACE "[.]yaml$" "" stem "${file}")
      add_test(NAME "${name}.scenario.${stem}" COMMAND ${name} run "${folder}/${file}")
    endforeach()
  endif()

  if(DEFINED arg_CAMPAIGN_RUNS)
    # A campaign refuses the folder of another build's, so each test run starts without it.
    set(out "${CMAKE_CURRENT_BINARY_DIR}/${name}-campaign")
    add_test(NAME ${name}.campaign.clear COMMAND "${CMAKE_COMMAND}" -E rm -rf "${out}")
    add_test(NAME ${name}.campaign
      COMMAND ${name} fuzz --seed 1 --runs ${arg_CAMPAIGN_RUNS} --out "${out}" ${arg_CAMPAIGN_FLAGS})
    set_tests_properties(${name}.campaign.clear PROPERTIES FIXTURES_SETUP ${name}.campaign)
    set_tests_properties(${name}.campaign PROPERTIES FIXTURES_REQUIRED ${name}.campaign)
  elseif(arg_CAMPAIGN_FLAGS)
    message(FATAL_ERROR "stalemate_add_world(${name}): CAMPAIGN_FLAGS needs CAMPAIGN_RUNS")
  endif()
endfunction()
