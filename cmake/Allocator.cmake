find_library(STALEMATE_JEMALLOC jemalloc)

# For our own programs alone: the libraries leave the choice to their users. A run makes thousands
# of small blocks and frees them together, on which glibc's allocator spends a quarter of the time.
function(stalemate_use_fast_allocator target)
  if(STALEMATE_JEMALLOC AND NOT STALEMATE_SANITIZE)
    target_link_libraries(${target} PRIVATE "${STALEMATE_JEMALLOC}")
  endif()
endfunction()
