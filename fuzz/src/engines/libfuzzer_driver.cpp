#include "engines/libfuzzer_driver.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "observe/observer.hpp"
#include "stalemate/fuzz/generate.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"
#include "stalemate/sim/random.hpp"
#include "stalemate/sim/runner/child_process.hpp"

#ifdef STALEMATE_HAS_LIBFUZZER

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv,
                                   int (*test)(const std::uint8_t* data, std::size_t size));

namespace stalemate::fuzz {
namespace {

using sim::Plan;

/// Mutation alone would stay near the few set-ups and verbs of the first plans.
constexpr std::size_t percent_new_plans = 25;
/// libFuzzer asks for a crossover every other time, which is more than they are worth.
constexpr std::size_t percent_real_crossovers = 25;
constexpr std::size_t most_plans_remembered = 4096;
constexpr int keep_if_new = 0;
constexpr int never_keep = -1;

// libFuzzer finds these by their section, and clears them before each input.
[[gnu::used,
  gnu::section(
      "__libfuzzer_extra_counters")]] std::array<std::uint8_t, 1U << 15U> abstract_counters;

std::string_view text_of(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

class Target {
 public:
  Target(const sim::WorldType& world, const Search& search, Worker& worker,
         const Warn& on_unreadable)
      : world_(world), search_(search), worker_(worker), on_unreadable_(on_unreadable) {}

  int test(std::string_view text) {
    const std::optional<Plan> plan = read(text);
    if (!plan || worker_.is_suspect(*plan)) return never_keep;
    if (!worker_.claim()) sim::exit_child(0);
    Observer observer(world_, targets_, *plan);
    const sim::RunResult result = worker_.execute(*plan, observer.options());
    for (const Feature& feature : std::move(observer).finish(result).features)
      abstract_counters[feature.key % abstract_counters.size()] = 1;
    // The offspring of a failing plan would mostly fail the same way, and crowd out other causes.
    return result.violations.empty() && result.inconclusive.empty() ? keep_if_new : never_keep;
  }

  Plan mutate(std::string_view text, sim::Random& random) {
    const std::optional<Plan> plan = read(text);
    if (plan && !random.percent(percent_new_plans)) {
      return mutate_plan(world_, *plan, random.next(), search_.filter);
    }
    if (search_.from) return mutate_plan(world_, *search_.from, random.next(), search_.filter);
    return draw_plan(world_, random.next(), search_.filter);
  }

  Plan cross(std::string_view first, std::string_view second, sim::Random& random) {
    if (!random.percent(percent_real_crossovers)) return mutate(first, random);
    const std::optional<Plan> one = read(first);
    const std::optional<Plan> other = read(second);
    if (!one || !other) return mutate(first, random);
    return cross_plans(world_, *one, *other, random.next(), search_.filter);
  }

  /// Drops steps from the end until it fits. Returns the size, which is zero if it never does.
  std::size_t write(Plan plan, std::uint8_t* data, std::size_t room) {
    std::string text = sim::print_scenario({.plan = plan});
    while (text.size() > room && !plan.steps.empty()) {
      plan.steps.pop_back();
      text = sim::print_scenario({.plan = plan});
    }
    if (text.size() > room) return 0;
    std::ranges::copy(text, data);
    remember(text, std::move(plan));
    return text.size();
  }

 private:
  /// Parsing costs nearly as much as a run, and most texts have just been printed.
  std::optional<Plan> read(std::string_view text) try {
    const auto known = plans_.find(hash_text(text));
    if (known != plans_.end()) return known->second;
    return remember(text, without_expectations(sim::parse_scenario(text, world_).plan));
  } catch (const sim::InputError& error) {
    // libFuzzer makes up an empty input, and a newline.
    if (on_unreadable_ && text.size() > 1) on_unreadable_(error.what());
    return std::nullopt;
  }

  const Plan& remember(std::string_view text, Plan plan) {
    if (plans_.size() >= most_plans_remembered) plans_.clear();
    return plans_[hash_text(text)] = std::move(plan);
  }

  const sim::WorldType& world_;
  const Search& search_;
  Worker& worker_;
  const Warn& on_unreadable_;
  const TargetTables targets_{world_};
  std::unordered_map<std::uint64_t, Plan> plans_;
};

// libFuzzer's callbacks carry no context. It is null in a program that links this library but
// drives libFuzzer itself, and that program gets the plain mutations.
Target* target = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
  if (target == nullptr) return LLVMFuzzerMutate(data, size, room);
  sim::Random random(seed);
  return target->write(target->mutate(text_of(data, size), random), data, room);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* first, std::size_t first_size,
                                                 const std::uint8_t* second,
                                                 std::size_t second_size, std::uint8_t* out,
                                                 std::size_t room, unsigned seed) {
  if (target == nullptr) return 0;
  sim::Random random(seed);
  return target->write(
      target->cross(text_of(first, first_size), text_of(second, second_size), random), out, room);
}
// NOLINTEND(readability-identifier-naming)

bool has_libfuzzer() {
  return true;
}

void drive_libfuzzer(const sim::WorldType& world, const Search& search, Worker& worker,
                     std::vector<std::string> arguments, const Warn& on_unreadable) {
  Target running(world, search, worker, on_unreadable);
  target = &running;
  std::vector<char*> words;
  words.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);
  int count = static_cast<int>(arguments.size());
  char** first = words.data();
  const int status = LLVMFuzzerRunDriver(
      &count, &first,
      [](const std::uint8_t* data, std::size_t size) { return target->test(text_of(data, size)); });
  sim::exit_child(status);
}

}  // namespace stalemate::fuzz

#else

namespace stalemate::fuzz {

bool has_libfuzzer() {
  return false;
}

void drive_libfuzzer(const sim::WorldType& /*world*/, const Search& /*search*/, Worker& /*worker*/,
                     std::vector<std::string> /*arguments*/, const Warn& /*on_unreadable*/) {
  throw std::logic_error("this build has no libFuzzer");
}

}  // namespace stalemate::fuzz

#endif
