stalemate_library(fuzz USES stalemate::sim
  HIDES SQLite::SQLite3 HEADERS nlohmann_json::nlohmann_json)
if(STALEMATE_LIBFUZZER)
  target_link_libraries(stalemate_fuzz PRIVATE "${STALEMATE_LIBFUZZER}")
  set_source_files_properties(src/engines/libfuzzer_driver.cpp PROPERTIES
    COMPILE_DEFINITIONS STALEMATE_HAS_LIBFUZZER)
endif()
