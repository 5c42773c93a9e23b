stalemate_library(reports USES stalemate::fuzz
  HIDES Boost::headers nlohmann_json::nlohmann_json SQLite::SQLite3)
