stalemate_library(aimed USES stalemate::fuzz HIDES stalemate::core ${RE2_LIBRARY}
  HEADERS nlohmann_json::nlohmann_json)
