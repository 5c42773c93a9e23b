stalemate_library(world USES stalemate::sim stalemate::core stalemate::invariants
                  HIDES stalemate::fakes HEADERS nlohmann_json::nlohmann_json)
