#include "faults/points.hpp"

#include <algorithm>
#include <map>
#include <span>

namespace stalemate::aimed {
namespace {

using Sort = Point::Sort;

/// A fault covers at most this many further requests.
constexpr std::size_t longest_span = 2;
constexpr int other_racers = 4;

/// How many places a sort gets in each round of the list.
std::size_t share_of(Sort sort) {
  switch (sort) {
    case Sort::race:
    case Sort::stale_cache:
    case Sort::race_with_any:
      return 4;
    case Sort::failed_call:
    case Sort::crash:
      return 2;
    default:
      return 1;
  }
}

/// Lower comes first within its sort.
std::int64_t rank_of(const Point& point) {
  if (point.call == nullptr) return 0;
  return point.call->nth - 1 + (point.call->writes ? 0 : 1) +
         (point.sort == Sort::stale_cache ? 1 : 0);
}

void add_faults_on_calls(const Reaction& reaction, std::size_t index, std::vector<Point>& points) {
  for (const Call& call : reaction.calls) {
    const auto add = [&](Sort sort) { points.push_back({sort, index, index, &call}); };
    add(Sort::failed_call);
    for (int racer = 0; racer < (call.writes ? other_racers : 1); ++racer) add(Sort::race_with_any);
    // A read changes nothing, so the rest would only repeat what its failure shows.
    if (!call.writes) continue;
    for (const Sort sort : {Sort::failed_reply, Sort::crash, Sort::timeout}) add(sort);
  }
}

void add_spanning_faults(const Traffic& traffic, std::size_t first, std::size_t last,
                         std::vector<Point>& points) {
  std::set<std::string> kinds;
  bool is_felt = false;
  for (std::size_t index = first; index <= last; ++index) {
    kinds.insert(traffic[index].kinds_heard.begin(), traffic[index].kinds_heard.end());
    is_felt = is_felt || !traffic[index].calls.empty();
  }
  if (!is_felt) return;
  for (const std::string& kind : kinds)
    points.push_back({Sort::stale_cache, first, last, nullptr, kind});
  points.push_back({Sort::outage, first, last});
  if (!kinds.empty()) points.push_back({Sort::time_travel, first, last});
  for (const Call& call : traffic[first].calls) {
    if (first < last) points.push_back({Sort::race, first, last, &call});
    if (!call.writes) continue;
    if (first < last) points.push_back({Sort::crash, first, last, &call});
    // It does not hear of its own write, though it has heard of all before that.
    if (kinds.contains(call.kind))
      points.push_back({Sort::stale_cache, first, last, &call, call.kind});
  }
}

}  // namespace

std::vector<Point> points_in(const Traffic& traffic, std::size_t from, sim::Random random) {
  std::vector<Point> points;
  for (std::size_t last = from; last < traffic.size(); ++last) {
    add_faults_on_calls(traffic[last], last, points);
    for (std::size_t first = last - std::min(last, longest_span); first <= last; ++first)
      add_spanning_faults(traffic, first, last, points);
  }
  for (Point& point : points) point.choice = random.next();
  std::ranges::sort(points, {},
                    [](const Point& point) { return std::pair(rank_of(point), point.choice); });

  std::map<Sort, std::size_t> taken;
  std::multimap<std::size_t, Point> by_round;
  for (Point& point : points)
    by_round.emplace(taken[point.sort]++ / share_of(point.sort), std::move(point));
  points.clear();
  for (auto& [round, point] : by_round) points.push_back(std::move(point));
  return points;
}

std::set<std::string> sorts_of_call(const Reaction& reaction) {
  std::set<std::string> sorts;
  for (const Call& call : reaction.calls) {
    if (call.writes) sorts.insert(call.op + " " + call.kind);
  }
  return sorts;
}

std::vector<Point> points_of_last_request(const Traffic& traffic, sim::Random random) {
  std::set<std::string> usual;
  for (const Reaction& earlier : std::span(traffic).first(traffic.size() - 1))
    usual.merge(sorts_of_call(earlier));
  std::multimap<int, Point> by_promise;
  for (Point& point : points_in(traffic, traffic.size() - 1, random)) {
    const Call* call = point.call;
    const bool is_new = call != nullptr && call->writes && call->nth == 1 &&
                        !usual.contains(call->op + " " + call->kind);
    const bool cuts_short = point.sort == Sort::failed_call || point.sort == Sort::crash;
    by_promise.emplace(!is_new ? 2 : cuts_short ? 0 : 1, std::move(point));
  }
  std::vector<Point> points;
  for (auto& [promise, point] : by_promise) points.push_back(std::move(point));
  return points;
}

}  // namespace stalemate::aimed
