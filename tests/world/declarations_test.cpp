// All that `stalemate list` shows has one name, in one style, and a line of help.
#include <set>

#include <gmock/gmock.h>

#include "support/built_in_world.hpp"

namespace stalemate::sim {
namespace {

using test::built_in_world;
using ::testing::MatchesRegex;

template <class Items>
void expect_help(const Items& items, const std::string& place) {
  std::set<std::string> names;
  for (const auto& item : items) {
    const std::string name(item.name);
    SCOPED_TRACE(place + ": " + name);
    EXPECT_THAT(name, MatchesRegex("[a-z][a-z0-9]*(-[a-z0-9]+)*"));
    EXPECT_THAT(std::string(item.doc), MatchesRegex("[^\n]{4,}[.]"));
    EXPECT_TRUE(names.insert(name).second) << "declared twice";
  }
}

void expect_help_inside(const Param& param, const std::string& place) {
  // Only a record's keys are ever shown; the item of a list or a map has no name of its own.
  if (param.type == Value::Type::record && !param.is_map) expect_help(param.fields, place);
  for (const Param& field : param.fields) expect_help_inside(field, place + "." + field.name);
}

TEST(Help, CoversEveryVerbAndKey) {
  expect_help(built_in_world().verbs, "verbs");
  for (const Verb& verb : built_in_world().verbs) expect_help_inside(verb.args, verb.name);
  expect_help_inside(built_in_world().setup, "world");
}

TEST(Help, CoversEveryTableAndColumn) {
  expect_help(built_in_world().tables, "tables");
  for (const Table& table : built_in_world().tables) expect_help(table.columns, table.name);
}

TEST(Help, CoversEveryInvariantProbeDefectAndSubsystem) {
  expect_help(built_in_world().invariants, "invariants");
  std::vector<Probe> probes;
  for (const Probe* probe : built_in_world().probes) probes.push_back(*probe);
  expect_help(probes, "probes");
  expect_help(built_in_world().defects, "defects");
  expect_help(built_in_world().subsystems, "subsystems");
}

}  // namespace
}  // namespace stalemate::sim
