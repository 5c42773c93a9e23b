stalemate_library(program USES stalemate::sim HIDES stalemate::api)
