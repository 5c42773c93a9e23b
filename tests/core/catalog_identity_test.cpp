// Who gets a node's name: one test for each case that was observed on Consul.
#include <gmock/gmock.h>

#include "core/catalog_rig.hpp"

namespace stalemate::core {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

/// The node "held" has the first ID and an instance of "old", and guards its name.
class NodeIdentity : public ::testing::Test, public CatalogRig {
 protected:
  NodeIdentity() {
    apply(registration("held", first_id, "old"));
    set_liveness("held", CheckStatus::passing);
  }

  void expect_refused(const Register& request) {
    const CatalogTables before = tables();
    EXPECT_EQ(apply(request), "conflict");
    EXPECT_TRUE(tables() == before);
  }
};

TEST_F(NodeIdentity, SkippingTheNodeUpdateWritesTheServiceUnderAForeignId) {
  const Node before = node("held");
  Register request = registration("held", second_id, "new");
  request.skip_node_update = true;
  EXPECT_EQ(apply(request), "ok");
  EXPECT_TRUE(node("held") == before);
  EXPECT_THAT(instances(), ElementsAre("held/new", "held/old"));
}

TEST_F(NodeIdentity, SkippingTheNodeUpdateStillCreatesAMissingNode) {
  EXPECT_EQ(apply(Register{.node = {.name = "bare"}, .skip_node_update = true}), "ok");
  EXPECT_EQ(node("bare").address, "");
}

TEST_F(NodeIdentity, NoIdOverwritesAGuardedNodeAndBlanksItsId) {
  EXPECT_EQ(apply(registration("held", no_id)), "ok");
  EXPECT_EQ(node("held").id, no_id);
  EXPECT_THAT(tables().nodes_by_id, IsEmpty());
}

TEST_F(NodeIdentity, AGuardedNodeWithNoIdGainsANewOne) {
  apply(registration("held", no_id));
  EXPECT_EQ(apply(registration("held", second_id)), "ok");
  EXPECT_EQ(node("held").id, second_id);
}

TEST_F(NodeIdentity, ANewIdIsRefusedWhileLivenessIsNotCritical) {
  expect_refused(registration("held", second_id, "new"));
  set_liveness("held", CheckStatus::warning);
  expect_refused(registration("HELD", second_id, "new"));
}

TEST_F(NodeIdentity, ANewIdTakesOverAnUnguardedNodeAndInheritsAll) {
  set_liveness("held", CheckStatus::critical);
  const CatalogIndex created = node("held").stamps.created;
  EXPECT_EQ(apply(registration("held", second_id)), "ok");
  EXPECT_EQ(node("held").id, second_id);
  EXPECT_EQ(node("held").stamps.created, created);
  EXPECT_THAT(instances(), ElementsAre("held/old"));
  EXPECT_EQ(tables().checks.size(), 1U);
}

TEST_F(NodeIdentity, ARenameDeletesServicesAndChecksButKeepsTheCreationIndex) {
  const CatalogIndex created = node("held").stamps.created;
  EXPECT_EQ(apply(registration("free", first_id)), "ok");
  EXPECT_EQ(tables().nodes.size(), 1U);
  EXPECT_EQ(node("free").stamps.created, created);
  EXPECT_THAT(instances(), IsEmpty());
  EXPECT_THAT(tables().checks, IsEmpty());
}

TEST_F(NodeIdentity, ARenameOntoAGuardedNameIsRefusedEvenIfItsHolderHasNoId) {
  apply(registration("mover", second_id, "own"));
  expect_refused(registration("held", second_id));
  apply(registration("held", no_id));
  expect_refused(registration("held", second_id));
}

TEST_F(NodeIdentity, ARenameOntoAnUnguardedNameSwapsTheMoversServicesForTheHolders) {
  apply(registration("mover", second_id, "own"));
  set_liveness("held", CheckStatus::critical);
  EXPECT_EQ(apply(registration("held", second_id)), "ok");
  EXPECT_EQ(tables().nodes.size(), 1U);
  EXPECT_THAT(instances(), ElementsAre("held/old"));
}

TEST_F(NodeIdentity, AChangeOfCaseAloneIsNoRename) {
  EXPECT_EQ(apply(registration("Held", first_id)), "ok");
  EXPECT_EQ(node("held").name, "Held");
  EXPECT_THAT(instances(), ElementsAre("held/old"));
}

TEST_F(NodeIdentity, EachPeerHasItsOwnNamesAndIds) {
  Register imported = registration("held", second_id);
  imported.node.peer = "east";
  EXPECT_EQ(apply(imported), "invalid");
  apply(WritePeering{{"east"}});
  EXPECT_EQ(apply(imported), "ok");
  imported.node.name = "other";
  imported.node.id = first_id;
  EXPECT_EQ(apply(imported), "ok");
  EXPECT_EQ(node("held").id, first_id);
  EXPECT_EQ(tables().nodes.size(), 3U);
}

}  // namespace
}  // namespace stalemate::core
