stalemate_library(cli USES stalemate::sim
  HIDES stalemate::fuzz stalemate::aimed stalemate::reports stalemate::api stalemate::program
  HEADERS CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(stalemate_cli PRIVATE STALEMATE_VERSION="${PROJECT_VERSION}")

# stalemate_entry(NAME FUNCTION): stalemate::NAME, a main() that calls that function of the library.
function(stalemate_entry name function)
  add_library(stalemate_${name} STATIC entry.cpp)
  target_compile_definitions(stalemate_${name} PRIVATE STALEMATE_ENTRY=${function})
  target_link_libraries(stalemate_${name} PUBLIC stalemate::cli)
  stalemate_compile_options(stalemate_${name})
  stalemate_share_precompiled_header(stalemate_${name})
  stalemate_publish(${name})
endfunction()

stalemate_entry(main run_command_line)
if(STALEMATE_LIBFUZZER)
  stalemate_entry(libfuzzer_main run_libfuzzer_target)
endif()

# A project that fetches ours has no use for the built-in world's command, unless it installs it.
if(PROJECT_IS_TOP_LEVEL OR STALEMATE_INSTALL OR STALEMATE_TESTS)
  stalemate_add_world(stalemate SOURCES main.cpp LIBRARIES stalemate::world)
  stalemate_compile_options(stalemate-world)
  stalemate_share_precompiled_header(stalemate-world)
  stalemate_use_fast_allocator(stalemate)
endif()
