#include "workloads.hpp"
using namespace stalemate::bench;
BENCHMARK(kernel_messages);
BENCHMARK(simgrid_messages);
BENCHMARK(heap_messages);
BENCHMARK_MAIN();
