// What a story leaves out and how it names records, shown on traces that are made by hand.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "stalemate/reports/story.hpp"

namespace stalemate::reports {
namespace {

using sim::TraceNote;
using testing::HasSubstr;
using testing::Not;

class HandMadeTrace : public testing::Test {
 protected:
  static constexpr Address worker{1};

  EventNumber add(TraceNote note = {}) {
    const EventNumber number = trace.events.size() + 1;
    note.task = 1;
    sim::TraceEvent& event = trace.events.emplace_back(number, Instant(number * 1s),
                                                       sim::EventKind::timer, worker, worker);
    if (!note.table.empty()) event.notes.push_back(std::move(note));
    return number;
  }
  void write(std::string table, std::string before, std::string after, std::string source = {}) {
    add({.kind = TraceNote::Kind::change,
         .table = std::move(table),
         .key = "a",
         .before = std::move(before),
         .text = std::move(after),
         .source_table = std::move(source)});
  }
  void read_cache(std::string text) {
    add({.kind = TraceNote::Kind::read,
         .table = "cache",
         .key = "a",
         .text = std::move(text),
         .source_table = "entries"});
  }
  void call(std::string error) {
    const EventNumber sent = add();
    trace.calls.push_back({.caller = {worker, 0, 1},
                           .sent = sent,
                           .ended = add(),
                           .subject = "update Entry a",
                           .error = std::move(error)});
  }
  std::string told(const std::string& table = "entries") {
    const sim::Violation violation{.what = "wrong", .keys = {table + " a"}, .event = add()};
    return fmt::format("{}", fmt::join(to_lines(tell_story({}, trace, violation)), "\n"));
  }

  sim::Trace trace{.processes = {"user", "worker"}};
};

TEST_F(HandMadeTrace, TellsAConflictOnlyUntilTheCallHasSucceeded) {
  call("conflict (the entry has changed)");
  EXPECT_THAT(told(), HasSubstr("fails: conflict"));
  call("");
  EXPECT_THAT(told(), Not(HasSubstr("fails: conflict")));
}

TEST_F(HandMadeTrace, TellsAStaleReadOnlyIfNoFreshOneFollowedBeforeAWrite) {
  write("entries", "", "old");
  write("cache", "", "old", "entries");
  write("entries", "old", "new");
  read_cache("old");
  EXPECT_THAT(told(), HasSubstr("stale"));

  const sim::Trace after_stale_read = trace;
  const auto catch_up = [this] {
    write("cache", "old", "new", "entries");
    read_cache("new");
  };
  catch_up();
  EXPECT_THAT(told(), Not(HasSubstr("stale")));

  trace = after_stale_read;
  write("receipts", "", "for old");
  catch_up();
  EXPECT_THAT(told(), HasSubstr("stale"));
}

TEST_F(HandMadeTrace, NamesARecordByTheSingularOfItsTable) {
  for (const auto& [table, singular] : std::map<std::string, std::string>{{"entries", "entry"},
                                                                          {"leases", "lease"},
                                                                          {"addresses", "address"},
                                                                          {"watches", "watch"},
                                                                          {"caches", "cache"},
                                                                          {"status", "status"},
                                                                          {"indexes", "index"},
                                                                          {"log", "log"}}) {
    write(table, "", "new");
    EXPECT_THAT(told(table), HasSubstr("adds " + singular + " a:"));
  }
}

}  // namespace
}  // namespace stalemate::reports
