// What users stored with any release still opens. See tests/formats/README.md.
#include <gmock/gmock.h>

#include "consul/archive.hpp"
#include "disk.hpp"
#include "stalemate/core/catalog/snapshot.hpp"
#include "support/scratch_folder.hpp"

namespace stalemate::api {
namespace {

TEST(StoredFormats, AnArchiveHoldsItsCatalog) {
  const auto state =
      consul::unpack_snapshot(test::text_of(STALEMATE_SOURCE_DIR "/tests/formats/archive-v1.snap"));
  const auto tables = core::load_snapshot(*state);
  EXPECT_EQ(tables->instances.at({{"", "db-1"}, "default", "db"}).port, 5432);
}

TEST(StoredFormats, ADiskHoldsItsEntry) {
  EXPECT_EQ(live::Disk(STALEMATE_SOURCE_DIR "/tests/formats/disk-v1").read(""),
            (DiskEntries{{"lease", "held by a"}}));
}

}  // namespace
}  // namespace stalemate::api
