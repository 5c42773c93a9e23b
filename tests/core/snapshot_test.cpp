#include "stalemate/core/catalog/snapshot.hpp"

#include <fstream>
#include <iterator>

#include <gmock/gmock.h>

#include "core/catalog_rig.hpp"
#include "stalemate/runtime/hash.hpp"

namespace stalemate::core {
namespace {

using ::testing::HasSubstr;

constexpr std::size_t version_offset = std::string_view("STALEMATE-CATALOG\n").size();
constexpr std::size_t checksum_size = 8;

/// Gives edited bytes a checksum that suits them.
std::string resealed(std::string bytes) {
  bytes.resize(bytes.size() - checksum_size);
  const std::uint64_t hash = hash_text(bytes);
  for (std::size_t byte = 0; byte < checksum_size; ++byte) {
    bytes += static_cast<char>(hash >> (8 * byte));
  }
  return bytes;
}

/// The catalog has something in every table.
class Snapshots : public ::testing::Test, public CatalogRig {
 protected:
  Snapshots() {
    apply(WritePeering{{"east", {Address{3}}}});
    apply(SetExport{{"east", {"shop", "web"}}});
    Register own = registration("n1", first_id);
    own.instance = {.ns = "shop", .service = "Web", .port = 8080};
    own.checks = {{.ns = "shop", .name = "alive", .instance = "web"}};
    apply(own);
    set_liveness("n1", CheckStatus::passing);
    Register imported = registration("n1", no_id, "db");
    imported.node.peer = "east";
    apply(imported);
    // Its records now spell their node in another case than it does.
    apply(registration("N1", first_id, "gone"));
    apply(Deregister{.node = "n1", .ns = "default", .instance = "gone"});
    bytes = save_snapshot(tables());
  }

  std::string_view restore(const std::string& from) {
    return apply(RestoreSnapshot{std::make_shared<const std::string>(from)});
  }

  std::string bytes;
};

TEST_F(Snapshots, LoadAsTheyWereSaved) {
  ASSERT_EQ(tables().instances.size(), 2U);
  EXPECT_TRUE(*load_snapshot(bytes) == tables());
  EXPECT_TRUE(*load_snapshot(save_snapshot({})) == CatalogTables());
}

// Each sample holds this fixture's catalog. Never save one again: add one for each new version.
TEST_F(Snapshots, OneOfEachVersionStillLoads) {
  for (int version = 1; version <= snapshot_version; ++version) {
    std::ifstream file(
        STALEMATE_SOURCE_DIR "/tests/formats/catalog-v" + std::to_string(version) + ".snapshot",
        std::ios::binary);
    const auto loaded = load_snapshot(std::string(std::istreambuf_iterator<char>(file), {}));
    ASSERT_TRUE(loaded) << version << ": " << loaded.error().message;
    CatalogTables wanted = tables();
    if (version == 1)
      wanted.table_indexes = {wanted.last_write, wanted.last_write, wanted.last_write};
    EXPECT_TRUE(*loaded == wanted) << version;
  }
}

TEST_F(Snapshots, EveryTruncationAndEveryDamagedByteIsRefused) {
  for (std::size_t place = 0; place < bytes.size(); ++place) {
    EXPECT_TRUE(load_snapshot(bytes.substr(0, place)).failed_with(Code::corrupt)) << place;
    std::string damaged = bytes;
    damaged[place] = static_cast<char>(damaged[place] ^ (1U << place % 8));
    EXPECT_FALSE(load_snapshot(damaged)) << place;
  }
  EXPECT_TRUE(load_snapshot(bytes + "x").failed_with(Code::corrupt));
}

TEST_F(Snapshots, ANewerVersionIsRefusedByName) {
  bytes[version_offset] = snapshot_version + 1;
  const auto loaded = load_snapshot(resealed(bytes));
  ASSERT_TRUE(loaded.failed_with(Code::invalid));
  EXPECT_THAT(loaded.error().message, HasSubstr("version 3, and this build reads 1 to 2"));
}

TEST_F(Snapshots, NonsenseUnderAGoodChecksumIsRefusedOrLoadsAsAWholeState) {
  int refused = 0;
  for (std::size_t place = version_offset + 1; place < bytes.size() - checksum_size; ++place) {
    for (const char value : {'\x00', '\x7f', '\xff'}) {
      std::string edited = bytes;
      edited[place] = value;
      const auto loaded = load_snapshot(resealed(edited));
      if (loaded) {
        EXPECT_TRUE(*load_snapshot(save_snapshot(*loaded)) == *loaded) << place;
      } else {
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, 0);
}

TEST_F(Snapshots, OneThatListsARecordTwiceIsRefused) {
  const auto error_with_double_in = [this](auto table) {
    CatalogTables doubled = tables();
    (doubled.*table)[{}] = (doubled.*table).rbegin()->second;
    const auto loaded = load_snapshot(save_snapshot(doubled));
    return loaded ? "" : loaded.error().message;
  };
  EXPECT_THAT(error_with_double_in(&CatalogTables::nodes), HasSubstr("have one key"));
  EXPECT_THAT(error_with_double_in(&CatalogTables::instances), HasSubstr("have one key"));
  EXPECT_THAT(error_with_double_in(&CatalogTables::checks), HasSubstr("have one key"));
}

TEST_F(Snapshots, ARefusedRestoreChangesNothing) {
  const CatalogTables before = tables();
  EXPECT_EQ(restore(bytes.substr(0, bytes.size() / 2)), "corrupt");
  EXPECT_TRUE(tables() == before);
  EXPECT_EQ(catalog.epoch(), 0U);
}

TEST_F(Snapshots, ARestoreRewindsQueryIndexesButNotTheWriteCounter) {
  const CatalogTables saved = tables();
  for (const char* service : {"a", "b", "c"}) apply(registration("n2", no_id, service));
  const CatalogIndex newest = tables().last_write;
  EXPECT_EQ(restore(bytes), "ok");
  EXPECT_TRUE(tables() == saved);
  EXPECT_EQ(catalog.epoch(), 1U);
  apply(registration("n3", no_id));
  EXPECT_GT(node("n3").stamps.created, newest);
}

}  // namespace
}  // namespace stalemate::core
