// The API server's rules for one object.
#include <gmock/gmock.h>

#include "core/object_rig.hpp"

namespace stalemate::core {
namespace {

using test::outcome_of;
using ::testing::ElementsAre;

PodTemplate web_template(const std::string& image) {
  return {JsonText(R"({"metadata":{"labels":{"app":"web"}},"spec":{"containers":[{"image":")" +
                   image + R"(","name":"main"}]}})"),
          std::make_shared<Labels>(Labels{{"app", "web"}}), image};
}

Object web_set(int replicas) {
  return {.key = {stateful_set_kind, {"default", "web"}},
          .spec = Payload(StatefulSetSpec{replicas, {{"app", "web"}}, web_template("v1")})};
}

class ObjectRules : public ::testing::Test, public ObjectRig {};

TEST_F(ObjectRules, ACreateIgnoresTheClientsUidStatusAndDeletionTime) {
  Object wanted = web_set(1);
  wanted.uid = Uid{2};
  wanted.deleted = WallTime(1s);
  wanted.status = Payload(StatefulSetStatus{.replicas = 9});
  const Object stored = create(wanted);
  EXPECT_NE(stored.uid, Uid{2});
  EXPECT_FALSE(stored.deleted);
  EXPECT_EQ(stored.status.as<StatefulSetStatus>().replicas, 0);
}

TEST_F(ObjectRules, ACreateNeedsAFreeNameANamespaceAndNoVersion) {
  Object stored = create(config_map("a"));
  EXPECT_EQ(outcome_of(ask(CreateObject{config_map("a")})), "already-exists");
  EXPECT_EQ(outcome_of(ask(CreateObject{{.key = {config_map_kind, {"other", "a"}}}})), "not-found");
  stored.key.name.name = "b";
  EXPECT_EQ(outcome_of(ask(CreateObject{stored})), "invalid");
}

TEST_F(ObjectRules, ARecreatedObjectHasANewUidEvenFromARestartedServer) {
  const Object first = create(config_map("a"));
  ASSERT_TRUE(ask(DeleteObject{first.key}));
  restart_server();
  EXPECT_NE(create(config_map("a")).uid, first.uid);
  EXPECT_EQ(outcome_of(ask(DeleteObject{first.key, Preconditions::same_object(first)})),
            "conflict");
}

TEST_F(ObjectRules, OneCounterCoversAllKindsAndOnlyRealChanges) {
  const Object map = create(config_map("a"));
  EXPECT_EQ(create(web_set(1)).version, map.version + 1);
  EXPECT_EQ(label(map, "x").version, map.version + 2);
  EXPECT_EQ(label(map, "x").version, map.version + 2);
  ASSERT_TRUE(ask(DeleteObject{map.key}));
  EXPECT_EQ(ask(ListObjects{pod_kind})->version, map.version + 3);
}

TEST_F(ObjectRules, AnOldVersionConflictsEvenWhenNothingWouldChange) {
  const Version old = create(config_map("a")).version;
  Object same = label(config_map("a"), "x");
  same.version = old;
  EXPECT_EQ(outcome_of(ask(UpdateObject{same})), "conflict");
  same.version = 0;
  EXPECT_EQ(outcome_of(ask(UpdateObject{same})), "ok");
}

TEST_F(ObjectRules, AnUpdateReplacesAllButIdentityAndStatus) {
  const Object first = label(create(web_set(1)), "x");
  ASSERT_TRUE(
      ask(UpdateStatus{first.key, {}, Payload(StatefulSetStatus{.replicas = 1, .ready = 1})}));
  const Object second = **ask(UpdateObject{web_set(2)});
  EXPECT_TRUE(second.labels.empty());
  EXPECT_EQ(second.uid, first.uid);
  EXPECT_EQ(second.created, first.created);
  EXPECT_EQ(second.status.as<StatefulSetStatus>().ready, 1);
  EXPECT_EQ(outcome_of(ask(UpdateObject{config_map("absent")})), "not-found");
}

TEST_F(ObjectRules, TheGenerationCountsSpecChangesAndTheDeletionMark) {
  Object set = web_set(1);
  EXPECT_EQ(create(set).generation, 1);
  EXPECT_EQ(label(set, "x").generation, 1);
  set = web_set(2);
  set.finalizers = {"example.com/hold"};
  EXPECT_EQ((*ask(UpdateObject{set}))->generation, 2);
  EXPECT_EQ((*ask(DeleteObject{set.key}))->generation, 3);
  EXPECT_EQ(create(config_map("a")).generation, 0);
}

TEST_F(ObjectRules, AFinalizerTurnsADeleteIntoAMarkThatIsSetOnce) {
  const Object map = create(config_map("a", {"example.com/hold"}));
  const Object marked = **ask(DeleteObject{map.key});
  EXPECT_TRUE(marked.deleted);
  run_for(1s);
  EXPECT_TRUE(**ask(DeleteObject{.key = map.key, .skip_grace_period = true}) == marked);
  EXPECT_EQ(outcome_of(ask(CreateObject{config_map("a")})), "already-exists");
}

TEST_F(ObjectRules, AFinalizingObjectStaysMutableButTakesNoNewFinalizer) {
  Object set = web_set(1);
  set.finalizers = {"example.com/one", "example.com/two"};
  create(set);
  ASSERT_TRUE(ask(DeleteObject{set.key}));
  set.spec = web_set(5).spec;
  set.finalizers = {"example.com/two", "example.com/one"};
  const Object edited = **ask(UpdateObject{set});
  EXPECT_EQ(edited.spec.as<StatefulSetSpec>().replicas, 5);
  EXPECT_TRUE(edited.deleted) << "an update that leaves out the mark does not clear it";
  set.finalizers.emplace_back("example.com/three");
  EXPECT_EQ(outcome_of(ask(UpdateObject{set})), "invalid");
  EXPECT_THAT((*ask(DeleteObject{set.key, {}, Propagation::foreground}))->finalizers,
              ElementsAre("example.com/two", "example.com/one", foreground_finalizer));
}

TEST_F(ObjectRules, OnlyTheLastFinalizerReleasesIt) {
  const Object map = create(config_map("a", {"example.com/one", "example.com/two"}));
  ASSERT_TRUE(ask(DeleteObject{map.key}));
  ASSERT_TRUE(ask(remove_finalizer(map, {}, "example.com/one")));
  EXPECT_TRUE(exists(map));
  ASSERT_TRUE(ask(remove_finalizer(map, {}, "example.com/two")));
  EXPECT_FALSE(exists(map));
}

TEST_F(ObjectRules, OnlyADeleteMayMarkAnObject) {
  Object map = create(config_map("a"));
  map.deleted = WallTime(1s);
  EXPECT_EQ(outcome_of(ask(UpdateObject{map})), "invalid");
}

TEST_F(ObjectRules, APodWaitsOutItsGracePeriod) {
  const Object pod = create({.key = {pod_kind, {"default", "web-0"}}});
  ASSERT_TRUE(ask(DeleteObject{pod.key}));
  EXPECT_TRUE(exists(pod));
  ASSERT_TRUE(ask(DeleteObject{.key = pod.key, .skip_grace_period = true}));
  EXPECT_FALSE(exists(pod));
}

TEST_F(ObjectRules, ARevisionMayChangeItsNumberButNotItsData) {
  Object revision{.key = {revision_kind, {"default", "web-1"}},
                  .spec = Payload(RevisionSpec{web_template("v1"), 1})};
  create(revision);
  revision.spec = Payload(RevisionSpec{web_template("v1"), 3});
  EXPECT_EQ(outcome_of(ask(UpdateObject{revision})), "ok");
  revision.spec = Payload(RevisionSpec{web_template("v2"), 3});
  EXPECT_EQ(outcome_of(ask(UpdateObject{revision})), "invalid");
}

// Worked out apart from the core, by Kubernetes' rule: 32-bit FNV-1 over the revision's data and
// the collision count, in decimal, with each digit mapped into "456789bcdf".
TEST(RevisionNames, HashTheDataAndTheCollisionCount) {
  EXPECT_EQ(revision_name("web", web_template("v1"), 0), "web-6466b89fb");
  EXPECT_EQ(revision_name("web", web_template("v1"), 1), "web-6466b89fc");
  EXPECT_EQ(revision_name("db", web_template("v1"), 0), "db-6466b89fb");
  EXPECT_NE(revision_name("web", web_template("v2"), 0), "web-6466b89fb");
}

}  // namespace
}  // namespace stalemate::core
