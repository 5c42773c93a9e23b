stalemate_library(world USES stalemate::sim stalemate::core stalemate::invariants
                  HIDES nlohmann_json::nlohmann_json)
