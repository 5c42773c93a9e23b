stalemate_library(core USES stalemate::runtime stalemate::records)
stalemate_measure_coverage(stalemate_core)
