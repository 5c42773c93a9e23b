stalemate_library(sim USES stalemate::runtime HIDES ${LIBYAML_LIBRARY}
  HEADERS Boost::headers nlohmann_json::nlohmann_json)
target_include_directories(stalemate_sim SYSTEM PRIVATE ${LIBYAML_INCLUDE_DIR})
