// Histories, and the search for an order that explains them.
#include <algorithm>
#include <numeric>

#include <gmock/gmock.h>

#include "stalemate/world.hpp"
#include "support/play.hpp"

namespace stalemate::sim {
namespace {

using testing::HasSubstr;
using Kv = KeyValueModel;

/// Runs `record` as the only request of a world that checks its history.
template <class Model = Kv>
RunResult judge_history(std::type_identity_t<std::function<void(History<Model>&)>> record,
                        HistoryOptions options = {}) {
  WorldType world;
  check_linearizable<Model>(world, "linearizable", "", {}, std::move(options));
  world.add_request({"go"}, {}, [&](Stage& stage, const Value&) {
    record(stage.part<History<Model>>());
    return []() -> Task<Status> { co_return Done{}; }();
  });
  return test::play(world, "steps: [go]");
}

template <class Model>
void complete(History<Model>& history, typename Model::Input input,
              std::type_identity_t<Result<typename Model::Output>> result) {
  history.returned(history.call(std::move(input)), std::move(result));
}

TEST(Histories, AStaleReadIsNamedWithWhatItShouldHaveSeen) {
  const RunResult result = judge_history(
      [](auto& history) {
        complete(history, Kv::put("x", "a"), Kv::done());
        complete(history, Kv::put("x", "b"), Kv::done());
        complete(history, Kv::put("y", "a"), Kv::done());
        complete(history, Kv::get("x"), Kv::found("a"));
        complete(history, Kv::get("x"), Kv::found("b"));
      },
      {.table = "entries"});
  ASSERT_EQ(result.violations.size(), 1U);
  EXPECT_THAT(result.violations[0].keys, testing::ElementsAre("operations 4", "entries x"));
  EXPECT_EQ(result.violations[0].expected, "read x to return 'b'");
  EXPECT_THAT(result.violations[0].actual, testing::StartsWith("'a', after: set x to 'a'"));
}

TEST(Histories, AReadDuringAWriteSeesEitherValueButNeverGoesBack) {
  const auto reads = [](std::vector<Kv::State> values) {
    return judge_history([&](auto& history) {
             const OperationId write = history.call(Kv::put("x", "a"));
             for (const Kv::State& value : values)
               complete(history, Kv::get("x"), Kv::found(value));
             history.returned(write, Kv::done());
           })
        .outcome();
  };
  EXPECT_EQ(reads({std::nullopt, "a"}), Outcome::pass);
  EXPECT_EQ(reads({"a", std::nullopt}), Outcome::violation);
}

TEST(Histories, ATimeoutMayTakeEffectLateOrNeverAndARefusalNotAtAll) {
  const auto after = [](Code code, std::vector<Kv::State> values) {
    return judge_history([&](auto& history) {
             complete(history, Kv::put("x", "a"), Error{code});
             complete(history, Kv::put("x", "b"), Kv::done());
             for (const Kv::State& value : values)
               complete(history, Kv::get("x"), Kv::found(value));
           })
        .outcome();
  };
  EXPECT_EQ(after(Code::timeout, {"b"}), Outcome::pass);
  EXPECT_EQ(after(Code::timeout, {"b", "a"}), Outcome::pass);
  EXPECT_EQ(after(Code::timeout, {"a", "b"}), Outcome::violation);
  EXPECT_EQ(after(Code::unavailable, {"a"}), Outcome::violation);
}

TEST(Histories, OfTwoRivalSwapsOfARegisterOnlyOneWins) {
  using R = RegisterModel;
  const auto second_gets = [](const R::Output& answer) {
    return judge_history<R>([&](auto& history) {
             const OperationId first = history.call(R::compare_and_set(std::nullopt, "a"));
             complete(history, R::compare_and_set(std::nullopt, "b"), answer);
             history.returned(first, R::done());
           })
        .outcome();
  };
  EXPECT_EQ(second_gets(R::mismatch()), Outcome::pass);
  EXPECT_EQ(second_gets(R::done()), Outcome::violation);
}

/// Adds a number, and answers with the sum.
struct SumModel {
  using State = int;
  using Input = int;
  using Output = long;
  static long apply(int& sum, int number) { return sum += number; }
  static std::string describe(long number) { return std::to_string(number); }
};

TEST(Histories, ASearchThatSpendsItsBudgetIsInconclusive) {
  const auto record = [](History<SumModel>& history) {
    for (int power = 1; power < 256; power *= 2) history.call(power);
    complete(history, 0, 5000L);
  };
  const RunResult short_of_budget = judge_history<SumModel>(record, {.budget = 1000});
  EXPECT_EQ(short_of_budget.outcome(), Outcome::inconclusive);
  EXPECT_FALSE(short_of_budget.harness_failed);
  EXPECT_THAT(short_of_budget.inconclusive, HasSubstr("spent its budget of 1000 steps"));
  EXPECT_EQ(judge_history<SumModel>(record).outcome(), Outcome::violation);
}

TEST(Histories, ALongOneWithManyTimeoutsIsDecided) {
  for (const char* last : {"7", "never written"}) {
    const RunResult result = judge_history([&](auto& history) {
      for (int index = 0; index < 150; ++index) {
        if (index < 12) history.call(Kv::put("x", std::to_string(index)));
        complete(history, Kv::put("x", "a"), Kv::done());
      }
      complete(history, Kv::get("x"), Kv::found(last));
    });
    EXPECT_EQ(result.outcome(), last[0] == '7' ? Outcome::pass : Outcome::violation);
  }
}

/// Tries every order. An open operation that comes last is one that never took effect.
bool some_order_explains(const std::vector<OperationSpan>& spans, const Transition& transition) {
  std::vector<std::size_t> order(spans.size());
  std::iota(order.begin(), order.end(), 0);
  do {
    std::optional<ModelState> state = 0;
    std::uint64_t latest_call = 0;
    for (const std::size_t index : order) {
      latest_call = std::max(latest_call, spans[index].called);
      if (state)
        state = spans[index].returned < latest_call ? std::nullopt : transition(*state, index);
    }
    if (state) return true;
  } while (std::ranges::next_permutation(order).found);
  return false;
}

TEST(Histories, TheSearchAgreesWithTryingEveryOrder) {
  Random random(1);
  int explained = 0;
  for (int trial = 0; trial < 600; ++trial) {
    std::vector<OperationSpan> spans;
    // Each sets a state, and may have answered with the one that it found.
    std::vector<std::pair<std::optional<ModelState>, ModelState>> swaps;
    for (std::uint64_t index = 0; index < 5; ++index) {
      const bool is_open = random.percent(30);
      spans.push_back(
          {index * 10, is_open ? OperationSpan::open : (index + random.below(3)) * 10 + index + 1});
      swaps.emplace_back(std::nullopt, random.below(3));
      if (!is_open && random.percent(70)) swaps.back().first = random.below(3);
    }
    const Transition transition = [&](ModelState state, std::size_t index) {
      const auto& [found, set] = swaps[index];
      return found.value_or(state) == state ? std::optional(set) : std::nullopt;
    };
    const bool found =
        linearize(spans, transition, 100'000).verdict == Linearization::Verdict::found;
    ASSERT_EQ(found, some_order_explains(spans, transition)) << "trial " << trial;
    explained += found ? 1 : 0;
  }
  EXPECT_GT(explained, 100);
  EXPECT_LT(explained, 500);
}

}  // namespace
}  // namespace stalemate::sim
