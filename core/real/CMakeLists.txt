stalemate_library(live USES stalemate::core HIDES Threads::Threads HEADERS Boost::headers)
