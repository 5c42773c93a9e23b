stalemate_library(ledger USES stalemate::records)
