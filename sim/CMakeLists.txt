stalemate_library(sim USES stalemate::runtime HIDES ${LIBYAML_LIBRARY} HEADERS Boost::headers)
target_include_directories(stalemate_sim SYSTEM PRIVATE ${LIBYAML_INCLUDE_DIR})
