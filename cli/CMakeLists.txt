stalemate_library(cli USES stalemate::sim
  HIDES stalemate::fuzz stalemate::reports CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(stalemate_cli PRIVATE STALEMATE_VERSION="${PROJECT_VERSION}")

if(TARGET stalemate::world)
  add_executable(stalemate main.cpp)
  target_link_libraries(stalemate PRIVATE stalemate::cli stalemate::world)
  stalemate_compile_options(stalemate)
endif()
