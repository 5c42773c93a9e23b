stalemate_library(fuzz USES stalemate::sim)
