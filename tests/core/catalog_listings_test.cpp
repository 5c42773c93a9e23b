#include <gmock/gmock.h>

#include "core/catalog_rig.hpp"

namespace stalemate::core {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Words = std::vector<std::string>;

/// The service web is on two nodes. On the second, its check warns.
class Listings : public ::testing::Test, public CatalogRig {
 protected:
  Listings() {
    add("n1", {0xaa11ULL << 48U, 1}, {"Blue", "v1"}, CheckStatus::passing);
    add("n2", {0xaa22ULL << 48U, 2}, {"blue"}, CheckStatus::warning);
  }

  void add(const std::string& name, NodeId id, Words tags, CheckStatus status) {
    Register request = registration(name, id, "web");
    request.node.details = NodeDetails{.meta = {{"rack", name}}};
    request.instance->tags = std::move(tags);
    request.checks = {{.name = "alive", .instance = "web", .status = status}};
    EXPECT_EQ(apply(request), "ok");
  }

  Words nodes_in(const QueryCatalog& query) const {
    const CatalogPage page = catalog.page_of(query);
    Words names;
    for (const Node& each : page.nodes) names.push_back(each.name);
    for (const ServiceEntry& entry : page.entries) names.push_back(entry.node.name);
    return names;
  }

  std::string_view register_with(InstanceDetails details) {
    Register request = registration("n3", no_id, "db");
    request.instance->details = std::move(details);
    return apply(request);
  }
};

TEST_F(Listings, InstancesAreFilteredByTagsHealthAndMeta) {
  const auto web = [&](QueryCatalog query) {
    query.listing = Listing::instances;
    query.name = "WEB";
    return nodes_in(query);
  };
  EXPECT_THAT(web({.tags = {"BLUE"}}), ElementsAre("n1", "n2"));
  EXPECT_THAT(web({.tags = {"blue", "v1"}}), ElementsAre("n1"));
  EXPECT_THAT(web({.only_passing = true}), ElementsAre("n1"));
  EXPECT_THAT(web({.node_meta = {{"rack", "n2"}}}), ElementsAre("n2"));
}

TEST_F(Listings, ANodeIsFoundByAStartOfItsIdThatNoOtherHas) {
  EXPECT_THAT(nodes_in({.listing = Listing::node, .name = "AA22"}), ElementsAre("n2"));
  EXPECT_THAT(nodes_in({.listing = Listing::node, .name = "aa"}), IsEmpty());
}

TEST_F(Listings, ACheckKeepsTheTagsThatItWasWrittenUnder) {
  apply(registration("n2", node("n2").id, "web"));
  const CatalogPage page = catalog.page_of({.listing = Listing::checks, .name = "warning"});
  ASSERT_EQ(page.checks.size(), 1U);
  EXPECT_THAT(*page.checks[0].service_tags, ElementsAre("blue"));
}

TEST_F(Listings, AnIndexMovesOnlyWithTheTablesThatItsPageReads) {
  const CatalogIndex before = tables().last_write;
  apply(Deregister{.node = "n1", .ns = "default", .check = "alive"});
  EXPECT_EQ(catalog.index_of_page({.listing = Listing::nodes}), before);
  EXPECT_EQ(catalog.index_of_page({.listing = Listing::services}), before);
  EXPECT_GT(catalog.index_of_page({.listing = Listing::checks}), before);
}

TEST_F(Listings, BadDetailsAreRefusedAndBadWeightsAreReplaced) {
  EXPECT_EQ(register_with({.address = "0.0.0.0"}), "invalid");
  EXPECT_EQ(register_with({.meta = {{"consul-key", ""}}}), "invalid");
  EXPECT_EQ(register_with({.weights = {0, 5}}), "ok");
  EXPECT_TRUE(tables().instances.at({{"", "n3"}, "default", "db"}).details->weights == Weights());
}

}  // namespace
}  // namespace stalemate::core
