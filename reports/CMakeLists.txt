stalemate_library(reports USES stalemate::fuzz HEADERS Boost::headers nlohmann_json::nlohmann_json)
