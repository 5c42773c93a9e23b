#include "observe/observer.hpp"

#include <algorithm>
#include <ranges>

#include "generate/swarm.hpp"
#include "stalemate/runtime/hash.hpp"
#include "stalemate/sim/stage.hpp"

namespace stalemate::fuzz {
namespace {

/// Changes that are closer than this follow from one cause.
constexpr Duration pause_between_changes = 30ms;
constexpr std::size_t steps_between_looks = 4;
// A plan from a file may be of any size, and its first few are enough.
constexpr std::size_t most_changes_noted = 100;
constexpr std::size_t most_rows_of_table = 24;

/// A table may look inside a process, and need not be ready for one that has crashed.
bool are_all_up(sim::Stage& stage) {
  for (std::uint32_t index = 0; index < stage.layout().processes().size(); ++index) {
    const Address address{index};
    if (stage.simulation().host(address).process() == nullptr && !stage.layout().is_vacant(address))
      return false;
  }
  return true;
}

}  // namespace

Observer::Observer(const sim::WorldType& world, const TargetTables& targets, const sim::Plan& plan,
                   std::function<void(const Site&)> on_site)
    : world_(world), targets_(targets), plan_(plan), on_site_(std::move(on_site)) {}

sim::RunOptions Observer::options() {
  return {.on_built = std::bind_front(&Observer::listen, this),
          .on_step = std::bind_front(&Observer::begin_step, this),
          .on_passed = [this](sim::Stage& /*stage*/) {
            note_probes(site_);
            note_rows();
            move_to(site_);
          }};
}

void Observer::listen(sim::Stage& stage) {
  stage_ = &stage;
  operations_.resize(stage.layout().processes().size());
  const Focus focus = focus_of(plan_, world_, {});
  for (const sim::Verb& verb : world_.verbs) {
    const TargetTables::Binding* binding = targets_.of(verb);
    if (binding == nullptr || std::ranges::count(tables_, binding->table) > 0) continue;
    if (is_in(focus, verb) && stage.layout().has_feature(world_.tables[binding->table].needs))
      tables_.push_back(binding->table);
  }
  stage.simulation().network().add(*this);
  sim::Feed& feed = stage.simulation().feed();
  feed.on_any_change([this](const Change& change) { note_change(change); });
  feed.on_strike([this](const sim::Strike& strike) {
    const sim::Transit* hit = stage_->simulation().network().being_intercepted();
    features_.on_strike(strike, site_in(hit != nullptr ? hit->caller() : Address::nobody));
  });
}

Site Observer::site_in(Address process) const {
  return {site_.step, std::max(stage_->simulation().now(), Instant()), process};
}

void Observer::move_to(const Site& site) {
  if (on_site_) on_site_(site_);
  site_ = site;
}

void Observer::begin_step(std::size_t step) {
  note_probes(site_);
  note_rows();
  move_to({step, stage_->simulation().now()});
  seen_.steps.push_back({site_.time});
  if (step > 0 && plan_.steps[step - 1].verb->kind == sim::Verb::Kind::settle) features_.on_rest();
  if (step < plan_.steps.size() && plan_.steps[step].verb->kind == sim::Verb::Kind::request)
    features_.on_request(plan_.steps[step], site_);
}

void Observer::note_change(const Change& change) {
  if (seen_.steps.empty() || !change.type->source_table.empty()) return;
  rows_may_have_changed_ = true;
  const Instant now = stage_->simulation().now();
  if (std::exchange(last_change_, now) + pause_between_changes > now) return;
  if (seen_.changes.size() >= most_changes_noted) return;
  move_to(seen_.changes.emplace_back(site_in(change.writer.process)));
}

void Observer::note_probes(const Site& site) {
  const std::vector<const Probe*>& reached = stage_->simulation().probes();
  for (; probes_noted_ < reached.size(); ++probes_noted_) {
    if (!seen_.steps.empty()) features_.on_probe(*reached[probes_noted_], site);
  }
}

void Observer::note_rows() {
  const std::size_t step = seen_.steps.size();
  // The rows cost more than most steps do, and requests in a row are milliseconds apart.
  const bool follows_request = step > 0 && step < plan_.steps.size() &&
                               plan_.steps[step - 1].verb->kind == sim::Verb::Kind::request;
  const bool is_due = (!follows_request || step % steps_between_looks == 0) && are_all_up(*stage_);
  // A world need not publish the changes to its tables.
  if (is_due && std::exchange(rows_may_have_changed_, stage_->simulation().changes() == 0)) {
    const auto earlier = std::exchange(present_rows_, {});
    for (const std::size_t index : tables_) {
      const sim::Table& table = world_.tables[index];
      const std::vector<sim::Table::Row> rows = table.rows(*stage_);
      for (const sim::Table::Row& row : rows | std::views::take(most_rows_of_table)) {
        std::uint64_t hash = index;
        for (const sim::Value& cell : row) hash = fold(hash, cell);
        const auto same =
            std::ranges::find_if(earlier, [&](auto old) { return old.first == hash; });
        present_rows_.emplace_back(hash, same != earlier.end() ? same->second : seen_.rows.size());
        if (same != earlier.end()) continue;
        features_.on_row(table, row, site_);
        HeldRow& held = seen_.rows.emplace_back(HeldRow{.table = index, .first_step = step});
        held.names.reserve(row.size());
        for (const sim::Value& cell : row)
          held.names.push_back(cell.type() == sim::Value::Type::text ? cell.text() : "");
      }
    }
  }
  for (const auto& [hash, row] : present_rows_) seen_.rows[row].last_step = step;
}

Observer::Operation& Observer::operation_of(Address process, const Message& request) {
  std::vector<Operation>& known = operations_[static_cast<std::size_t>(process)];
  const auto found = std::ranges::find(known, request.operation_hash(), &Operation::hash);
  if (found != known.end()) return *found;
  Operation& operation = known.emplace_back(Operation{request.operation_hash()});
  const std::span<const sim::CallPattern> calls = stage_->layout().process(process).calls;
  const auto call = std::ranges::find_if(calls, [&](const sim::CallPattern& pattern) {
    return pattern.kind == request.subject().kind && pattern.op == request.subject().op;
  });
  if (call != calls.end()) {
    operation.pattern = call - calls.begin();
    operation.writes = call->writes;
  }
  return operation;
}

void Observer::intercept(sim::Transit& transit) {
  using Leg = sim::Transit::Leg;
  // The next process to send a message is most often the one that has reached a probe.
  if (probes_noted_ < stage_->simulation().probes().size()) note_probes(site_in(transit.from));
  if (transit.leg != Leg::request && transit.leg != Leg::to_opener) return;
  const Address process = transit.caller();
  Operation& operation = operation_of(process, transit.request);
  if (!operation.pattern) return;

  const bool is_booting = seen_.steps.empty();
  if (!is_booting) features_.on_call(transit.request, operation.writes, site_in(process));
  std::vector<ObservedMessage>& messages = is_booting ? seen_.boot_messages : seen_.messages;
  if (std::exchange(operation.steps_begun, seen_.steps.size()) != seen_.steps.size()) {
    operation.entry = messages.size();
    messages.push_back({site_.step, process, process == transit.to ? transit.from : transit.to,
                        *operation.pattern});
  }
  ++messages[operation.entry].times;
}

Observer::Sightings Observer::finish(const sim::RunResult& result) && {
  seen_.steps.resize(plan_.steps.size() + 1, {site_.time});
  for (std::size_t step = 0; step < plan_.steps.size(); ++step) {
    const sim::Verb::Kind kind = plan_.steps[step].verb->kind;
    seen_.steps[step].was_idle = kind == sim::Verb::Kind::request || kind == sim::Verb::Kind::fault;
  }
  for (const std::size_t step : result.faults_in_effect) seen_.steps[step].was_idle = false;
  for (const sim::RequestEnd& end : result.requests)
    seen_.steps[end.step].was_idle = end.error && Error{*end.error}.definite();
  return {std::move(seen_), std::move(features_).features()};
}

}  // namespace stalemate::fuzz
