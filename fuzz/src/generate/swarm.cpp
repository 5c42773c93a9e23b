#include "generate/swarm.hpp"

#include <algorithm>
#include <array>

#include "generate/conforming.hpp"

namespace stalemate::fuzz {
namespace {

using sim::Step;
using sim::Value;
using sim::Verb;

// Each run takes one entry of each table.
constexpr std::array<std::size_t, 5> fault_shares{0, 10, 20, 25, 35};
constexpr std::array<std::size_t, 3> wait_shares{5, 15, 30};
constexpr std::array<std::size_t, 3> settle_shares{0, 2, 6};
constexpr std::array<std::size_t, 3> shares_of_requests_on{40, 70, 100};
constexpr std::array<std::size_t, 6> numbers_of_faults_on{1, 2, 2, 3, 5, 10};
constexpr std::array<std::size_t, 4> emphases{1, 1, 2, 4};

/// A fault of one subsystem competes with all the general ones, and in few runs.
constexpr std::size_t own_fault_emphasis = 3;
constexpr std::size_t percent_variations = 15;
constexpr std::size_t percent_modelled = 60;
/// A draw can break a rule that spans keys. Few do, so a few tries are enough.
constexpr int tries = 8;

}  // namespace

Swarm::Swarm(const sim::WorldType& world, const Value& setup, Focus focus,
             const SearchFilter& filter, sim::Random& random)
    : world_(world),
      filter_(filter),
      random_(random),
      layout_(world.layout_of(setup)),
      focus_(std::move(focus)),
      bias_(random.next()),
      fault_share_(random.pick(fault_shares)),
      wait_share_(random.pick(wait_shares)),
      settle_share_(random.pick(settle_shares)) {
  choose_requests();
  choose_faults();
}

bool Swarm::can_use(const Verb& verb) const {
  return verb.weight > 0 && filter_.allows(verb) && layout_.has_feature(verb.needs) &&
         (verb.subsystem.empty() || std::ranges::count(focus_, verb.subsystem) > 0);
}

void Swarm::choose_requests() {
  const std::size_t share_on = random_.pick(shares_of_requests_on);
  std::vector<Choice> off;
  for (const Verb& verb : world_.verbs) {
    if (verb.kind != Verb::Kind::request || !can_use(verb)) continue;
    const bool on = verb.opens || random_.percent(share_on);
    (on ? requests_ : off).push_back({&verb, verb.weight * random_.pick(emphases)});
  }
  if (requests_.empty()) requests_ = std::move(off);
}

void Swarm::choose_faults() {
  std::vector<Choice> candidates;
  for (const Verb& verb : world_.verbs) {
    if (verb.kind != Verb::Kind::fault || !can_use(verb)) continue;
    candidates.push_back({&verb, verb.weight * (verb.subsystem.empty() ? 1 : own_fault_emphasis)});
  }
  for (std::size_t left = random_.pick(numbers_of_faults_on); left > 0; --left) {
    if (const Verb* verb = pick(candidates)) faults_.push_back({verb, 1});
  }
}

const Verb* Swarm::pick(const std::vector<Choice>& choices) {
  std::size_t total = 0;
  for (const Choice& choice : choices) total += choice.weight;
  if (total == 0) return nullptr;
  std::size_t point = random_.below(total);
  auto choice = choices.begin();
  for (; point >= choice->weight; ++choice) point -= choice->weight;
  return choice->verb;
}

std::vector<const Verb*> Swarm::opening_verbs() const {
  std::vector<const Verb*> verbs;
  for (const Verb& verb : world_.verbs) {
    if (verb.opens && can_use(verb)) verbs.push_back(&verb);
  }
  return verbs;
}

const Verb* Swarm::draw_verb(Verb::Kind kind) {
  if (kind == Verb::Kind::request) return pick(requests_);
  if (kind == Verb::Kind::fault) return pick(faults_);
  const auto verb = std::ranges::find(world_.verbs, kind, &Verb::kind);
  return verb != world_.verbs.end() && can_use(*verb) ? &*verb : nullptr;
}

const Step* Swarm::pick_request(std::span<const Step> earlier) {
  // The later a request, the likelier it is that what it started is still going on.
  const Step* chosen = nullptr;
  for (const Step& step : earlier) {
    if (step.verb->kind == Verb::Kind::request && (chosen == nullptr || random_.percent(50)))
      chosen = &step;
  }
  return chosen;
}

std::optional<Step> Swarm::draw_step(std::span<const Step> earlier) {
  for (int attempt = 0; attempt < tries; ++attempt) {
    const std::size_t point = random_.below(100);
    Verb::Kind kind = Verb::Kind::request;
    if (point < fault_share_ + wait_share_ + settle_share_) kind = Verb::Kind::settle;
    if (point < fault_share_ + wait_share_) kind = Verb::Kind::wait;
    if (point < fault_share_) kind = Verb::Kind::fault;

    std::optional<Step> step;
    if (kind == Verb::Kind::request && random_.percent(percent_variations)) {
      const Step* original = pick_request(earlier);
      if (original != nullptr && filter_.allows(*original->verb)) step = vary(*original);
    } else if (const Verb* verb = draw_verb(kind)) {
      step = draw_step(*verb, earlier);
    }
    if (step) return step;
  }
  return std::nullopt;
}

std::optional<Step> Swarm::draw_step(const Verb& verb, std::span<const Step> earlier) {
  for (int attempt = 0; attempt < tries; ++attempt) {
    const Step* model = random_.percent(percent_modelled) ? pick_request(earlier) : nullptr;
    // The run's bias may be the very thing that breaks the rule.
    const DrawBias bias = attempt < tries / 2 ? bias_ : DrawBias(random_.next());
    const Step drawn{&verb, bias.draw(verb.args, context(), random_, model)};
    if (auto step = conforming(drawn, world_, layout_)) return step;
  }
  return std::nullopt;
}

std::optional<Step> Swarm::vary(const Step& step) {
  for (int attempt = 0; attempt < tries; ++attempt) {
    const Step varied{step.verb, vary(step.args, step.verb->args, context())};
    if (varied == step) continue;
    if (auto checked = conforming(varied, world_, layout_)) return checked;
  }
  return std::nullopt;
}

Value Swarm::vary(const Value& value, const sim::Param& param, const sim::Context& context) {
  Value varied = value;
  if (param.type == Value::Type::list && !value.fields().empty() && random_.percent(70)) {
    Value& item = varied.fields()[random_.below(value.fields().size())].value;
    if (Value other = vary(item, param.fields.front(), context); other.given()) item = other;
    return varied;
  }
  if (param.type != Value::Type::record || param.is_map || !value.given()) {
    return DrawBias(random_.next()).draw(param, context, random_);
  }
  if (param.fields.empty()) return varied;

  const sim::Param& field = random_.pick(param.fields);
  const Value& present = value[field.name];
  if (field.how_often == sim::Drawn::never) return varied;
  if (field.how_often == sim::Drawn::rarely && !present.given() && random_.percent(75)) {
    return varied;
  }
  if (present.given() && !field.is_required && random_.percent(20)) {
    varied.erase(field.name);
  } else if (Value other = vary(present, field, context.inside(value)); other.given()) {
    varied.set(field.name, std::move(other));
  }
  return varied;
}

}  // namespace stalemate::fuzz
