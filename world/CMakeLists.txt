stalemate_library(world USES stalemate::sim stalemate::core stalemate::invariants
                  HEADERS nlohmann_json::nlohmann_json)
