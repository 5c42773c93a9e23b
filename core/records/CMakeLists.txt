# Plain data, apart from the code that acts on it. The oracles link this and not the core, so they
# cannot lean on a query that may itself be wrong.
stalemate_library(records USES stalemate::runtime HEADERS nlohmann_json::nlohmann_json)
