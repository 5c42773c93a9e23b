#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "general_checks/compare.hpp"
#include "general_checks/conventions.hpp"
#include "general_checks/field_reader.hpp"

namespace stalemate::program {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Fields fields_of(const char* manifest) {
  const auto json = FieldReader::Json::parse(manifest);
  FieldReader reader;
  reader.note_live_object(json);
  return reader.read(json);
}

ObjectState made(std::string kind, const std::string& name, Fields fields = {},
                 std::string owner_kind = "Widget") {
  return {.kind = std::move(kind),
          .name = "default/" + name,
          .has_generated_name = name.starts_with("generated"),
          .owner_kind = std::move(owner_kind),
          .ancestors = {"Widget default/demo"},
          .maker = Maker::program,
          .program_wrote = true,
          .program_wrote_status = true,
          .fields = std::move(fields)};
}

std::vector<std::string> told(const Differences& differences) {
  std::vector<std::string> texts;
  for (const Difference& one : differences)
    texts.push_back(one.is_extra()     ? "extra " + one.object().kind
                    : one.is_missing() ? "no " + one.object().kind
                                       : one.path);
  return texts;
}

TEST(StateComparison, TimesVersionsAndTheOrderOfListsDoNotCount) {
  EXPECT_EQ(
      fields_of(
          R"({"metadata": {"generation": 2, "resourceVersion": "7"}, "spec": {"hosts": ["a", "b"]},
      "status": {"observedGeneration": 2, "since": "at 2026-01-01T00:00:05Z", "lastError": "timeout",
      "conditions": [{"type": "Degraded", "status": "False"}, {"type": "Ready", "status": "True", "reason": "Mended"}]}})"),
      fields_of(
          R"({"metadata": {"generation": 1, "resourceVersion": "3"}, "spec": {"hosts": ["b", "a"]},
      "status": {"observedGeneration": 1, "since": "at 2026-01-01T00:09:00.5Z",
      "conditions": [{"type": "Ready", "status": "True", "reason": "Made"}]}})"));
}

TEST(StateComparison, AStaleGenerationOrReferenceCounts) {
  const Fields current =
      fields_of(R"({"metadata": {"generation": 2, "uid": "00000000-0000-0000-0000-000000000001"},
      "status": {"observedGeneration": 2, "of": "00000000-0000-0000-0000-000000000001"}})");
  const Fields stale =
      fields_of(R"({"metadata": {"generation": 2, "uid": "00000000-0000-0000-0000-000000000002"},
      "status": {"observedGeneration": 1, "of": "00000000-0000-0000-0000-000000000001"}})");
  EXPECT_THAT(differing_paths(current, stale),
              ElementsAre("status.observedGeneration", "status.of"));
}

TEST(StateComparison, GeneratedNamesMatchByOwnerKindAndLikeness) {
  const Snapshot twin{made("Pod", "generated-a", {{"role", "first"}}),
                      made("Pod", "generated-b", {{"role", "second"}})};
  Snapshot run{made("Pod", "generated-c", {{"role", "second"}}),
               made("Pod", "generated-d", {{"role", "first"}})};
  EXPECT_THAT(told(compare(run, twin, {})), IsEmpty());
  run.push_back(made("Pod", "generated-e"));
  EXPECT_THAT(told(compare(run, twin, {})), ElementsAre("extra Pod"));
  EXPECT_THAT(told(compare(twin, run, {})), ElementsAre("no Pod"));
}

TEST(StateComparison, ScheduledWorkMayBeMissedButNotForgotten) {
  const Signatures periodic{presence_signature("Backup", "Widget"),
                            field_signature("Widget", "status.running[any]")};
  const Snapshot twin{
      made("Widget", "demo", {{"status.running[one]", "listed"}, {"status.running[two]", "listed"}},
           ""),
      made("Backup", "one"), made("Backup", "two")};
  Snapshot run{made("Widget", "demo", {{"status.running[two]", "listed"}}, ""),
               made("Backup", "two")};
  EXPECT_THAT(told(compare(run, twin, periodic)), IsEmpty());
  run.push_back(made("Backup", "one"));
  EXPECT_THAT(told(compare(run, twin, periodic)), ElementsAre("status.running[one]"));
}

TEST(StateComparison, AMissingPodIsExcusedOnlyBesideAnUnreadyOneOfItsOwner) {
  const ObjectState unready = made("Pod", "db-0", {{"status.phase", "Running"}});
  ObjectState ready = unready;
  ready.fields["status.conditions[Ready].status"] = "True";
  ObjectState stranger = unready;
  stranger.ancestors = {"Widget default/other"};
  const auto is_excused = [](const ObjectState& pod, const std::string& missing_kind) {
    const Snapshot run{pod};
    const Snapshot twin{pod, made(missing_kind, "db-1")};
    return stops_at_unready_pod(compare(run, twin, {}), run);
  };
  EXPECT_TRUE(is_excused(unready, "Pod"));
  EXPECT_FALSE(is_excused(unready, "Service"));
  EXPECT_FALSE(is_excused(ready, "Pod"));
  EXPECT_FALSE(is_excused(stranger, "Pod"));
}

TEST(StateComparison, OnlyHistoryIsExcusedAgainstAFreshStart) {
  const Snapshot fresh{
      made("ConfigMap", "settings-5f7b9c2d",
           {{"status.revision", "1"}, {"status.replicas", "2"}, {"status.phase", "Created"}})};
  const Snapshot run{
      made("ConfigMap", "settings-5f7b9c2d",
           {{"status.revision", "4"}, {"status.replicas", "3"}, {"status.phase", "Updated"}}),
      made("ConfigMap", "settings-88d6c4b1"), made("PersistentVolumeClaim", "data-2"),
      made("ReplicaSet", "old", {{"spec.replicas", "0"}}), made("Service", "member-2")};
  Differences differences = compare(run, fresh, {});
  std::erase_if(differences, [&](const Difference& one) { return is_history(one, fresh); });
  EXPECT_THAT(told(differences), ElementsAre("extra Service", "status.replicas"));
}

}  // namespace
}  // namespace stalemate::program
