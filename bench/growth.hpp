#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include <benchmark/benchmark.h>

namespace stalemate::bench {

/// One way in which a scenario can be large.
struct Growth {
  std::string_view name;
  /// It is compared with a tenth of this.
  int size;
  std::function<std::string(int size)> scenario;
};

std::span<const Growth> growths();

/// Sets the counters NAME_time and NAME_memory of each.
void tenfold_growth(benchmark::State& state);

/// tenfold_growth() starts this program again with this flag, a name and a size.
inline constexpr std::string_view growth_flag = "--measure-one-size";
int measure_one_size(std::string_view name, int size);

}  // namespace stalemate::bench
