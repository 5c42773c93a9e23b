stalemate_library(sim USES stalemate::runtime HIDES yaml-cpp HEADERS Boost::headers)
