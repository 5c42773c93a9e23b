stalemate_library(core USES stalemate::runtime stalemate::records)
