stalemate_library(reports USES stalemate::fuzz
  HIDES SQLite::SQLite3 HEADERS Boost::headers nlohmann_json::nlohmann_json)
