stalemate_library(invariants USES stalemate::ledger stalemate::sim HEADERS Boost::headers)
