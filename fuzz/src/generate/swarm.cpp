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
constexpr std::array<std::size_t, 5> fault_shares{0, 15, 25, 30, 40};
constexpr std::array<std::size_t, 3> wait_shares{5, 15, 30};
constexpr std::array<std::size_t, 3> settle_shares{0, 2, 6};
constexpr std::array<std::size_t, 3> shares_of_requests_on{40, 70, 100};
constexpr std::array<std::size_t, 6> numbers_of_faults_on{1, 2, 2, 3, 5, 10};
constexpr std::array<std::size_t, 4> emphases{1, 1, 2, 4};

/// A fault of one subsystem competes with all the general ones, and in few runs.
constexpr std::size_t own_fault_emphasis = 3;
constexpr std::size_t percent_variations = 15;
constexpr std::size_t percent_modelled = 60;
/// A request that needs its target to exist is best modelled on a step that makes things.
constexpr std::size_t percent_after_maker = 60;
constexpr std::size_t percent_brief = 70;
constexpr std::array<std::size_t, 3> sizes_of_storms{3, 5, 8};
constexpr std::size_t longest_burst = 4;
constexpr std::size_t percent_of_burst_varied = 35;
/// A draw can break a rule that spans keys. Few do, so a few tries are enough.
constexpr int tries = 8;

}  // namespace

void make_brief(Step& fault, sim::Random& random) {
  if (!takes(*fault.verb, "times") || fault.args["times"].given() || !random.percent(percent_brief))
    return;
  fault.args.set("times", 1);
  fault.args.erase("for");
}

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
         is_in(focus_, verb);
}

bool Swarm::is_brought(const Verb& verb) const {
  return std::ranges::any_of(world_.subsystems, [&](const sim::Subsystem& other) {
    return std::ranges::count(other.brings, verb.subsystem) > 0 &&
           std::ranges::count(focus_, other.name) > 0;
  });
}

void Swarm::choose_requests() {
  const std::size_t share_on = random_.pick(shares_of_requests_on);
  std::vector<Choice> off;
  for (const Verb& verb : world_.verbs) {
    if (verb.kind != Verb::Kind::request || !can_use(verb)) continue;
    const bool on = (verb.opens && !is_brought(verb)) || random_.percent(share_on);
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

const Step* Swarm::pick_model(const Verb& verb, std::span<const Step> earlier) {
  const Step* maker = nullptr;
  if (verb.kind == Verb::Kind::request && !verb.opens && random_.percent(percent_after_maker)) {
    for (const Step& step : earlier) {
      if (!step.verb->opens) continue;
      const auto is_kin = [&](const Step* other) {
        return other->verb->subsystem == verb.subsystem;
      };
      if (maker == nullptr ||
          (is_kin(&step) != is_kin(maker) ? is_kin(&step) : random_.percent(50)))
        maker = &step;
    }
  }
  if (maker != nullptr) return maker;
  return random_.percent(percent_modelled) ? pick_request(earlier) : nullptr;
}

std::optional<Step> Swarm::draw_step(const Verb& verb, std::span<const Step> earlier) {
  return draw_step_like(verb, pick_model(verb, earlier));
}

std::optional<Step> Swarm::draw_step_like(const Verb& verb, const Step* model) {
  for (int attempt = 0; attempt < tries; ++attempt) {
    // The model or the run's bias may be the very thing that breaks the rule.
    const bool is_free = attempt >= tries / 2;
    const DrawBias bias = is_free ? DrawBias(random_.next()) : bias_;
    const Step drawn{&verb, bias.draw(verb.args, context(), random_, is_free ? nullptr : model)};
    if (auto step = conforming(drawn, world_, layout_)) return step;
  }
  return std::nullopt;
}

std::vector<Step> Swarm::draw_burst(Step first) {
  std::vector<Step> burst{std::move(first)};
  for (std::size_t left = random_.between(1, longest_burst - 1); left > 0; --left) {
    const Verb* verb = draw_verb(Verb::Kind::request);
    const Step& model = random_.pick(burst);
    std::optional<Step> next = verb == nullptr || random_.percent(percent_of_burst_varied)
                                   ? vary(model)
                                   : draw_step_like(*verb, &model);
    if (next) burst.push_back(std::move(*next));
  }
  for (Step& step : std::span(burst).first(burst.size() - 1)) {
    step.args.set("background", true);
    step = conforming(step, world_, layout_).value_or(step);
  }
  return burst;
}

std::vector<Step> Swarm::draw_storm() {
  const bool of_watches = random_.percent(50);
  std::vector<Choice> verbs;
  for (const Verb& verb : world_.verbs) {
    if (verb.kind == Verb::Kind::fault && can_use(verb) && !verb.instant &&
        can_name_messages(verb, of_watches))
      verbs.push_back({&verb, static_cast<std::size_t>(verb.weight)});
  }
  std::vector<Step> storm;
  const std::size_t size = verbs.empty() ? 0 : random_.pick(sizes_of_storms);
  for (std::size_t left = tries * size; left > 0 && storm.size() < size; --left) {
    const Verb& verb = *pick(verbs);
    Step fault{&verb, DrawBias(random_.next()).draw(verb.args, context(), random_)};
    if (!fault.args["kind"].given()) continue;
    for (const char* key : {"after", "outlast-settle"}) fault.args.erase(key);
    make_brief(fault, random_);
    if (auto checked = conforming(fault, world_, layout_)) storm.push_back(std::move(*checked));
  }
  return storm;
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
