stalemate_library(core USES stalemate::runtime stalemate::records
                  HEADERS nlohmann_json::nlohmann_json)
stalemate_unit_for_each_folder(stalemate_core)
stalemate_measure_coverage(stalemate_core)
if(STALEMATE_LINE_COVERAGE)
  target_compile_options(stalemate_core PRIVATE -fprofile-instr-generate -fcoverage-mapping)
  target_link_options(stalemate_core INTERFACE -fprofile-instr-generate)
endif()
