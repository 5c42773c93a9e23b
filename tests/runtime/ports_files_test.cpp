// Files and rare paths, on both runtimes.
#include "runtime/ports_fixture.hpp"
#include "stalemate/runtime/file_request.hpp"

namespace stalemate::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

TEST_P(ThePorts, AReadSeesEachEditOfAFile) {
  perform([&](Blocking& io) {
    EXPECT_TRUE(io.wait(client().append_file("log", "abc")));
    EXPECT_TRUE(io.wait(client().append_file("log", "def")));
    EXPECT_TRUE(io.wait(client().write_file("log", 1, "XY")));
    note(*io.wait(client().read_file("log")));
    EXPECT_TRUE(io.wait(client().truncate_file("log", 2)));
    EXPECT_TRUE(io.wait(client().write_file("log", 3, "z")));
    note(*io.wait(client().read_file("log")));
  });
  EXPECT_THAT(journal, ElementsAre("aXYdef", std::string("aX\0z", 4)));
}

TEST_P(ThePorts, WhatIsSyncedRenamedOrRemovedStaysSoAfterACrash) {
  perform([&](Blocking& io) {
    io.wait(client().write_disk("log", "old"));
    io.wait(client().write_disk("stale", "old"));
    EXPECT_TRUE(io.wait(client().append_file("draft", "new")));
    EXPECT_TRUE(io.wait(client().sync_file("draft")));
    EXPECT_TRUE(io.wait(client().rename_file("draft", "log")));
    EXPECT_TRUE(io.wait(client().rename_file("log", "log")));
    EXPECT_TRUE(io.wait(client().remove_file("stale")));
  });
  reboot(client_address);
  EXPECT_THAT(client().read_disk(""), ElementsAre(Pair("log", "new")));
}

TEST_P(ThePorts, AMissingOrOversizedFileIsRefused) {
  perform([&](Blocking& io) {
    EXPECT_EQ(outcome_of(io.wait(client().read_file("none"))), "not-found");
    EXPECT_EQ(outcome_of(io.wait(client().sync_file("none"))), "not-found");
    EXPECT_EQ(outcome_of(io.wait(client().truncate_file("none", 0))), "not-found");
    EXPECT_EQ(outcome_of(io.wait(client().rename_file("none", "other"))), "not-found");
    EXPECT_EQ(outcome_of(io.wait(client().remove_file("none"))), "ok");
    EXPECT_EQ(outcome_of(io.wait(client().write_file("huge", largest_file, "x"))), "invalid");
    EXPECT_EQ(outcome_of(io.wait(client().write_file("huge", ~0ULL, "xx"))), "invalid");
  });
  EXPECT_THAT(client().read_disk(""), IsEmpty());
}

TEST_P(ThePorts, FileOperationsCompleteInTheOrderOfTheirStarts) {
  Callbacks callbacks(client());
  callbacks.then(client().append_file("log", "a"), [&](const Status&) { note("append"); });
  callbacks.then(client().sync_file("log"), [&](const Status&) { note("sync"); });
  callbacks.write_disk("other", "b", [&] { note("write"); });
  client().run_ready();
  await_notes(3);
  EXPECT_THAT(journal, ElementsAre("append", "sync", "write"));
}

TEST_P(ThePorts, NoRarePathIsTakenUnlessAPlanSaysSo) {
  for (int offer = 0; offer < 100; ++offer) EXPECT_FALSE(client().takes({"rare", ""}));
}

}  // namespace
}  // namespace stalemate::test
