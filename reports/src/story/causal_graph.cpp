#include "story/causal_graph.hpp"

#include <map>
#include <numeric>
#include <set>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>

namespace stalemate::reports {

/// A vertex is an event's number. An edge leads from an effect to its cause.
struct CausalGraph::Graph : boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS> {
  using adjacency_list::adjacency_list;

  void depend(EventNumber effect, EventNumber cause) {
    if (cause != 0 && cause != effect) boost::add_edge(effect, cause, *this);
  }
};

CausalGraph::CausalGraph(const sim::Trace& trace)
    : graph_(std::make_unique<Graph>(trace.events.size() + 1)) {
  std::map<sim::TaskId, std::set<EventNumber>> events_of_task;
  const auto ran = [&](const sim::TraceEvent& event, TaskNumber task) {
    if (task != 0) events_of_task[{event.to, event.incarnation, task}].insert(event.number);
  };
  std::map<std::tuple<Address, std::string_view, std::string_view>, EventNumber> last_write;

  for (const sim::TraceEvent& event : trace.events) {
    graph_->depend(event.number, event.cause);
    if (event.cause != 0) ran(trace.events[event.cause - 1], event.cause_task);
    for (const sim::TraceNote& note : event.notes) {
      ran(event, note.task);
      if (note.kind == sim::TraceNote::Kind::log) continue;
      EventNumber& written = last_write[{event.to, note.table, note.key}];
      graph_->depend(event.number, written);
      if (note.kind == sim::TraceNote::Kind::change) written = event.number;
    }
  }
  for (const sim::TraceCall& call : trace.calls) {
    if (call.ended != 0) events_of_task[call.caller].insert({call.sent, call.ended});
  }
  for (const auto& [task, events] : events_of_task) {
    EventNumber previous = 0;
    for (const EventNumber event : events) graph_->depend(event, std::exchange(previous, event));
  }
}

CausalGraph::~CausalGraph() = default;

CausalGraph::Ancestry CausalGraph::trace_back(
    const std::vector<std::pair<EventNumber, int>>& starts) const {
  const std::size_t size = boost::num_vertices(*graph_);
  Ancestry ancestry{std::vector<int>(size, unrelated), std::vector<EventNumber>(size)};
  std::iota(ancestry.toward_start.begin(), ancestry.toward_start.end(), 0);
  std::set<EventNumber> sources;
  for (const auto& [event, cost] : starts) {
    ancestry.distance[event] = std::min(ancestry.distance[event], cost);
    sources.insert(event);
  }
  const Graph::adjacency_list& graph = *graph_;
  std::vector<boost::default_color_type> colours(size);
  boost::dijkstra_shortest_paths_no_init(
      graph, sources.begin(), sources.end(), ancestry.toward_start.data(), ancestry.distance.data(),
      boost::static_property_map<int>(1), boost::typed_identity_property_map<std::size_t>(),
      std::less<>(), std::plus<>(), 0, boost::default_dijkstra_visitor(), colours.data());
  return ancestry;
}

}  // namespace stalemate::reports
