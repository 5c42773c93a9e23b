#include "campaign/cause.hpp"

#include <algorithm>
#include <cctype>
#include <span>

#include <fmt/core.h>

#include "stalemate/runtime/hash.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::fuzz {
namespace {

constexpr std::size_t most_shapes_for_a_finding = 16;

}  // namespace

std::string finding_id(const Symptom& symptom) {
  std::string stem = symptom.invariant.substr(0, 60);
  std::ranges::replace_if(
      stem, [](unsigned char c) { return c > 127 || std::isalnum(c) == 0; }, '-');
  stem.erase(0, stem.find_first_not_of('-'));
  const std::uint64_t hash = mix(hash_text(symptom.invariant), symptom.what);
  return fmt::format("{}-{:08x}", stem.empty() ? "finding" : stem, hash >> 32U);
}

Shape shape_of(const sim::Plan& plan) {
  Shape shape;
  const auto add = [&](std::uint64_t hash) { shape.set(hash % shape.size()); };
  for (const sim::Step& step : plan.steps) {
    if (step.verb->kind == sim::Verb::Kind::fault) add(0);
    if (step.verb->kind != sim::Verb::Kind::request) continue;
    const std::uint64_t verb = hash_text(step.verb->name);
    add(verb);
    for (const sim::Field& field : step.args.fields()) add(mix(verb, field.key));
  }
  return shape;
}

Shape shape_of(const std::filesystem::path& file, const sim::WorldType& world) try {
  return shape_of(sim::read_scenario(file, world).plan);
} catch (const sim::InputError&) {
  return Shape().set();
}

bool KnownShapes::explain(std::string_view finding, const Shape& shape) const {
  const std::uint64_t key = hash_text(finding);
  const std::size_t size = size_;
  std::size_t shapes = 0;
  for (const Entry& entry : std::span(entries_).first(size)) {
    if (entry.finding != key) continue;
    if ((entry.shape & shape) == entry.shape) return true;
    ++shapes;
  }
  return shapes >= (size == entries_.size() ? 1 : most_shapes_for_a_finding);
}

void KnownShapes::add(std::string_view finding, const Shape& shape) {
  if (size_ == entries_.size()) return;
  entries_[size_] = {hash_text(finding), shape};
  ++size_;
}

}  // namespace stalemate::fuzz
