find_package(benchmark REQUIRED)
find_library(SIMGRID_LIBRARY simgrid REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(stalemate_bench ${sources})
target_link_libraries(stalemate_bench PRIVATE
  stalemate::fuzz stalemate::world benchmark::benchmark ${SIMGRID_LIBRARY})
stalemate_compile_options(stalemate_bench)
stalemate_use_fast_allocator(stalemate_bench)
