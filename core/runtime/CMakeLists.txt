stalemate_library(runtime USES fmt::fmt HIDES Boost::context)
target_include_directories(stalemate_runtime SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
