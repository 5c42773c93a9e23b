stalemate_library(runtime USES fmt::fmt)
target_include_directories(stalemate_runtime SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
