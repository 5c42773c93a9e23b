// Lists, watches, and the caches and work queues that are built on them.
#include <gmock/gmock.h>

#include "core/object_rig.hpp"
#include "stalemate/core/objects/work_queue.hpp"

namespace stalemate::core {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

Task<> note_watch(Process& process, Address server, Version after, std::vector<std::string>& seen) {
  Stream stream = process.open(server, WatchObjects{config_map_kind, after});
  while (true) {
    const Answer input = co_await stream.next();
    seen.emplace_back(input ? to_text((*input)->subject()) : test::outcome_of(input));
    if (!input) co_return;
  }
}

class Watches : public ::testing::Test, public ObjectRig {
 protected:
  ~Watches() override { simulation.destroy_processes(); }

  void start_informer() {
    informer.emplace(servers, config_map_kind, [this](const Object* before, const Object* after) {
      const char* verb = before == nullptr ? "add " : after == nullptr ? "remove " : "change ";
      seen.push_back(verb + (after != nullptr ? after : before)->name());
    });
    client().run_ready();
    run_for(1s);
  }

  std::vector<std::string> seen;
  ServerList servers{client(), {server_host.address()}};
  std::optional<Informer> informer;
};

TEST_F(Watches, AListIsSortedByNameAndKeepsToItsNamespace) {
  create({.key = {namespace_kind, {"", "other"}}});
  create({.key = {config_map_kind, {"other", "c"}}});
  create(config_map("b"));
  create(config_map("a"));
  const ObjectList list = *ask(ListObjects{config_map_kind, "default"});
  for (const ObjectPtr& item : list.items) seen.push_back(item->name());
  EXPECT_THAT(seen, ElementsAre("a", "b"));
  EXPECT_EQ(ask(ListObjects{config_map_kind})->items.size(), 3U);
}

TEST_F(Watches, GiveEveryChangeOfTheKindAfterTheVersionInOrder) {
  const Object first = create(config_map("a", {"example.com/hold"}));
  label(first, "x");
  start(client(), note_watch(client(), server_host.address(), first.version, seen));
  label(first, "x");
  create({.key = {pod_kind, {"default", "other-kind"}}});
  ASSERT_TRUE(ask(DeleteObject{first.key}));
  ASSERT_TRUE(ask(remove_finalizer(first, {}, "example.com/hold")));
  run_for(1s);
  EXPECT_THAT(seen, ElementsAre("modified ConfigMap default/a", "modified ConfigMap default/a",
                                "deleted ConfigMap default/a"));
}

TEST_F(Watches, OneFromTooFarBackExpires) {
  const Object first = create(config_map("a"));
  for (int turn = 0; turn <= 1000; ++turn) label(first, std::to_string(turn));
  start(client(), note_watch(client(), server_host.address(), first.version, seen));
  run_for(1s);
  EXPECT_THAT(seen, ElementsAre("expired"));
}

TEST_F(Watches, AnInformerListsAndThenFollows) {
  const Object first = create(config_map("a"));
  start_informer();
  const Object changed = label(first, "x");
  run_for(1s);
  EXPECT_THAT(seen, ElementsAre("add a", "change a"));
  EXPECT_TRUE(*informer->get(first.key.name) == changed);
}

TEST_F(Watches, AnInformerCatchesUpOnWhatItMissed) {
  const Object recreated = create(config_map("a"));
  const Object removed = create(config_map("b"));
  start_informer();
  seen.clear();
  restart_server();
  simulation.network().break_streams(
      [&](Address opener, Address, const Message&) { return opener == client().address(); },
      sim::Network::Notice::by_timeout);
  ASSERT_TRUE(ask(DeleteObject{recreated.key}));
  ASSERT_TRUE(ask(DeleteObject{removed.key}));
  const Object successor = create(config_map("a"));
  ASSERT_THAT(seen, IsEmpty());
  restart_server();
  run_for(1min);
  EXPECT_THAT(seen, ::testing::UnorderedElementsAre("remove a", "add a", "remove b"));
  EXPECT_EQ(informer->get(recreated.key.name)->uid, successor.uid);
}

class WorkQueues : public ::testing::Test, public test::Rig {
 protected:
  ~WorkQueues() override { simulation.destroy_processes(); }

  /// Takes a second, unless it fails.
  Task<Status> sync(ObjectKey key) {
    note(key.name.name);
    if (failures_left > 0) {
      --failures_left;
      co_return Error{Code::conflict};
    }
    co_await client().sleep(1s);
    co_return Done{};
  }
  void add(const std::string& name) {
    queue.add({config_map_kind, {"default", name}});
    client().run_ready();
  }

  int failures_left = 0;
  WorkQueue queue{client(), 2, [this](ObjectKey key) { return sync(std::move(key)); }};
};

TEST_F(WorkQueues, WaitingKeysCollapseAndRunInOrderOnFewWorkers) {
  for (const char* name : {"c", "a", "c", "b"}) add(name);
  queue.start_after({});
  run_for(1min);
  EXPECT_THAT(journal, ElementsAre("0s c", "0s a", "1s b"));
}

TEST_F(WorkQueues, AKeyAddedWhileItRunsRunsOnceMoreAfterwards) {
  queue.start_after({});
  for (int turn = 0; turn < 3; ++turn) add("a");
  run_for(1min);
  EXPECT_THAT(journal, ElementsAre("0s a", "1s a"));
}

TEST_F(WorkQueues, FailuresBackOffAndSuccessStartsAfresh) {
  queue.start_after({});
  failures_left = 3;
  add("a");
  run_for(1min);
  failures_left = 1;
  add("a");
  run_for(1min);
  EXPECT_THAT(journal, ElementsAre("0s a", "5ms a", "15ms a", "35ms a", "1m a", "1m5ms a"));
}

}  // namespace
}  // namespace stalemate::core
