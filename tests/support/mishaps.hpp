#pragma once

#include <csignal>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include <unistd.h>

#include "stalemate/sim/world_type.hpp"

namespace stalemate::test {

/// A request verb with no keys, which only a test's own plans use.
inline void add_verb(sim::WorldType& world, std::string name,
                     std::function<void(sim::Stage&)> action) {
  static constexpr auto perform = [](std::function<void(sim::Stage&)> act,
                                     sim::Stage* stage) -> Task<Status> {
    act(*stage);
    co_return Done{};
  };
  world.add_request({.name = std::move(name), .weight = 0}, {},
                    [action = std::move(action)](sim::Stage& stage, const sim::Value& /*args*/) {
                      return perform(action, &stage);
                    });
}

/// Adds an invariant, and returns a function by which a verb breaks it in some way.
inline std::function<void(const std::string& what)> add_alarm(sim::WorldType& world) {
  const auto referee = std::make_shared<sim::Referee*>();
  world.invariants.push_back({"alarm", "", [referee](sim::Stage&, sim::Referee& of_this_run) {
                                *referee = &of_this_run;
                                return std::make_unique<sim::Checker>();
                              }});
  return [referee](const std::string& what) { (*referee)->report({what}); };
}

/// Sanitizers leave this signal alone, and it leaves no core file.
inline void crash() {
  std::raise(SIGALRM);
}

inline void hang() {
  ::pause();
}

/// True only the first time, in whichever process that is.
inline bool is_first_time(const std::filesystem::path& marker) {
  return std::filesystem::create_directory(marker);
}

}  // namespace stalemate::test
