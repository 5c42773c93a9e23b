stalemate_library(invariants USES stalemate::ledger stalemate::sim HIDES Boost::headers)
