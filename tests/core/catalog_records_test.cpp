// Registration, deregistration and the indexes that blocking queries wait on.
#include <gmock/gmock.h>

#include "core/catalog_rig.hpp"

namespace stalemate::core {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

/// The node "n1" has "web", with the check "alive", and "db".
class CatalogRecords : public ::testing::Test, public CatalogRig {
 protected:
  CatalogRecords() {
    apply(checked_web());
    apply(registration("n1", no_id, "db"));
  }

  static Register checked_web() {
    Register request = registration("n1", no_id, "web");
    request.checks = {{.name = "alive", .instance = "web"}};
    return request;
  }
  CatalogIndex index_of(const std::string& service) const {
    return catalog.index_of({"", {"default", service}});
  }
};

TEST_F(CatalogRecords, IdsDefaultToNamesAndACheckStartsCritical) {
  EXPECT_THAT(instances(), ElementsAre("n1/db", "n1/web"));
  EXPECT_EQ(tables().checks.at({{"", "n1"}, "default", "alive"}).status, CheckStatus::critical);
}

TEST_F(CatalogRecords, AnUnchangedRegistrationMovesNoIndex) {
  const CatalogTables before = tables();
  EXPECT_EQ(apply(checked_web()), "ok");
  EXPECT_TRUE(tables() == before);
}

TEST_F(CatalogRecords, ABadPartRefusesTheWholeTransaction) {
  const CatalogTables before = tables();
  const std::vector<void (*)(Register&)> flaws{
      [](Register& request) { request.node.name.clear(); },
      [](Register& request) { request.node.address.clear(); },
      [](Register& request) { request.instance = {.id = "nameless"}; },
      [](Register& request) { request.checks = {{.name = "a", .instance = "unknown"}}; },
      [](Register& request) { request.checks = {{.node = "n1", .name = "a"}}; }};
  for (const auto spoil : flaws) {
    Register request = registration("n2", no_id, "api");
    spoil(request);
    EXPECT_EQ(apply(request), "invalid");
  }
  EXPECT_TRUE(tables() == before);
}

TEST_F(CatalogRecords, AnInstanceTakesItsChecksAlongAndItsNodeOutlivesIt) {
  apply(Deregister{.node = "N1", .ns = "default", .instance = "WEB"});
  EXPECT_THAT(tables().checks, IsEmpty());
  apply(Deregister{.node = "n1", .ns = "default", .instance = "db"});
  EXPECT_THAT(instances(), IsEmpty());
  EXPECT_EQ(tables().nodes.size(), 1U);
}

TEST_F(CatalogRecords, ANodeTakesEveryNamespaceAlong) {
  Register elsewhere = registration("n1", no_id);
  elsewhere.instance = {.ns = "shop", .service = "web"};
  apply(elsewhere);
  apply(Deregister{.node = "n1", .ns = "default", .instance = "web"});
  EXPECT_THAT(instances(), ElementsAre("n1/db", "n1/web"));
  apply(Deregister{.node = "n1"});
  EXPECT_THAT(instances(), IsEmpty());
  EXPECT_THAT(tables().instances_by_service, IsEmpty());
}

TEST_F(CatalogRecords, RemovingWhatIsMissingSucceedsAndChangesNothing) {
  const CatalogTables before = tables();
  EXPECT_EQ(apply(Deregister{.node = "absent"}), "ok");
  EXPECT_EQ(apply(Deregister{.node = "n1", .ns = "default", .instance = "absent"}), "ok");
  EXPECT_EQ(apply(Deregister{.node = "n1", .node_created = 99}), "ok");
  EXPECT_TRUE(tables() == before);
}

TEST_F(CatalogRecords, AServicesIndexFollowsItsOwnChecksAndItsNodeButNotItsNeighbour) {
  const CatalogIndex web = index_of("web");
  const CatalogIndex db = index_of("db");
  apply(Deregister{.node = "n1", .ns = "default", .check = "alive"});
  const CatalogIndex web_later = index_of("web");
  EXPECT_GT(web_later, web);
  EXPECT_EQ(index_of("db"), db);
  set_liveness("n1", CheckStatus::passing);
  EXPECT_GT(index_of("web"), web_later);
  EXPECT_GT(index_of("db"), db);
}

TEST_F(CatalogRecords, AnIndexIsNeverZeroAndRisesWhenTheLastInstanceGoes) {
  EXPECT_GT(index_of("unknown"), 0U);
  const CatalogIndex db = index_of("db");
  apply(Deregister{.node = "n1", .ns = "default", .instance = "db"});
  EXPECT_GT(index_of("db"), db);
}

TEST_F(CatalogRecords, AViewHasTheNodesChecksAndTheInstancesOwn) {
  set_liveness("n1", CheckStatus::passing);
  EXPECT_EQ(catalog.view_of({"", {"default", "web"}}).entries.at(0).checks.size(), 2U);
  EXPECT_EQ(catalog.view_of({"", {"default", "db"}}).entries.at(0).checks.size(), 1U);
}

}  // namespace
}  // namespace stalemate::core
