stalemate_library(cli USES stalemate::sim
  HIDES stalemate::fuzz stalemate::reports CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(stalemate_cli PRIVATE STALEMATE_VERSION="${PROJECT_VERSION}")

# stalemate_program(NAME ENTRY): main.cpp, calling that function of the library.
function(stalemate_program name entry)
  add_executable(${name} main.cpp)
  target_compile_definitions(${name} PRIVATE STALEMATE_ENTRY=${entry})
  target_link_libraries(${name} PRIVATE stalemate::cli stalemate::world)
  stalemate_compile_options(${name})
endfunction()

stalemate_program(stalemate run_command_line)
if(STALEMATE_LIBFUZZER)
  stalemate_program(stalemate-libfuzzer run_libfuzzer_target)
endif()
