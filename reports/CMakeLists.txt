stalemate_library(reports USES stalemate::fuzz HIDES nlohmann_json::nlohmann_json)
