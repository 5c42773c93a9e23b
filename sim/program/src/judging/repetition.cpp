#include "judging/repetition.hpp"

namespace stalemate::program {
namespace {

constexpr int shortest_series = 4;
/// Within a minute. No heartbeat and no poll needs to be so fast.
constexpr int most_equal_writes = 400;
constexpr int most_equal_reads = 3'000;

}  // namespace

void Repetition::forget() {
  series_.clear();
  requests_.clear();
}

bool Repetition::on_change(std::string record, Duration now) {
  const auto [series, is_new] = series_.try_emplace(std::move(record), now);
  if (is_new) requests_.clear();
  return ++series->second.changes >= shortest_series && now - series->second.began > span_;
}

bool Repetition::is_busy_loop(const std::string& method_and_path, Duration now) {
  if (now - counted_since_ > 1min) requests_.clear();
  if (requests_.empty()) counted_since_ = now;
  return ++requests_[method_and_path] >
         (method_and_path.starts_with("GET ") ? most_equal_reads : most_equal_writes);
}

}  // namespace stalemate::program
