// Each key of a catalog or membership step takes effect, or the step is refused.
#include <gmock/gmock.h>

#include "support/built_in_world.hpp"
#include "support/play.hpp"

namespace stalemate::world {
namespace {

std::string complaints_after_set_up(const std::string& steps) {
  return test::complaints(test::play(test::built_in_world(), R"(
    world: {clusters: {dc1: {agents: [n1]}}}
    steps:
    - register: {node: ext, service: web, service-id: one}
    - add-service: {agent: n1, service: web, service-id: one, checks: [{name: alive}, {name: beat, ttl: 1m}]}
    - )" + steps));
}

TEST(CatalogKeys, AStepWithAKeyThatCanHaveNoEffectIsRefused) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"register: {node: ext, port: 80}", "'port' has an effect only with 'service'"},
      {"register: {node: ext, tags: [blue]}", "'tags'"},
      {"register: {node: ext, namespace: shop, checks: [name: a]}", "'namespace'"},
      {"register: {node: ext, checks: [{name: a, status: critical, status-word: odd}]}",
       "'status'"},
      {"deregister: {node: ext, namespace: shop}", "'namespace'"},
      {"query-catalog: {list: nodes, name: ext}", "'name'"},
      {"query-catalog: {list: nodes, namespace: shop}", "'namespace'"},
      {"query-catalog: {list: services, tags: [blue]}", "only with the list instances"},
      {"query-catalog: {list: checks, name: any, passing: true}", "'passing'"},
      {"add-service: {agent: n1, service: db, checks: [{name: a, deregister-after: 1s}]}",
       "only with 'ttl' or 'probe'"},
      {"add-check: {agent: n1, check: a, ttl: 1m, deregister-after: 1s}", "'deregister-after'"},
      {"add-check: {agent: n1, check: a, ttl: 1m, namespace: shop}", "'namespace'"},
      {"set-maintenance: {agent: n1, namespace: shop}", "'namespace'"}};
  for (const auto& [step, reason] : cases) {
    EXPECT_THAT(complaints_after_set_up(step),
                testing::AllOf(testing::HasSubstr("was refused"), testing::HasSubstr(reason)))
        << step;
  }
}

TEST(CatalogKeys, AStepWhoseKeysContradictEachOtherIsRefusedAndChangesNothing) {
  EXPECT_EQ(complaints_after_set_up(
                R"(deregister: {node: ext, service: db, service-id: one, answer: refused}
    - remove-service: {agent: n1, service: db, service-id: one, answer: refused}
    - set-maintenance: {agent: n1, service: db, service-id: one, answer: refused}
    - add-check: {agent: n1, service: db, service-id: one, check: a, ttl: 1m, answer: refused}
    - set-service-check: {agent: n1, service: db, service-id: one, check: alive, status: critical, answer: refused}
    - remove-check: {agent: n1, check: other, check-id: "one:beat", answer: refused}
    - update-check: {agent: n1, service: db, check: beat, check-id: "one:beat", status: critical, answer: refused}
    - wait: 1s
    - expect: {table: instances, where: {service: web, status: passing}, count: 2}
    - remove-check: {agent: n1, check: beat, check-id: "one:beat", answer: ok}
    - remove-service: {agent: n1, service: WEB, service-id: one, answer: ok}
    - set-service-check: {agent: n1, service: web, service-id: one, check: alive, status: critical, answer: refused})"),
            "");
}

TEST(CatalogKeys, AKeyAtItsDefaultAsksForNothing) {
  EXPECT_EQ(complaints_after_set_up(R"(register: {node: ext, namespace: default, port: 0, tags: []}
    - query-catalog: {list: nodes, passing: false})"),
            "");
}

}  // namespace
}  // namespace stalemate::world
