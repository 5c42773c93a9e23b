#include "properties/catalog_model.hpp"

#include <rapidcheck/state.h>

#include "properties/property.hpp"
#include "stalemate/core/catalog/catalog.hpp"
#include "stalemate/core/catalog/snapshot.hpp"

namespace stalemate::test::catalog_model {
namespace {

using namespace core;
using Model = CatalogModel;

template <class... Texts>
std::string one_of(Texts... texts) {
  return *rc::gen::elementOf(std::vector<std::string>{texts...});
}

void add(Model::Nodes& nodes, const Node& node, const std::vector<Instance>& instances,
         const std::vector<Check>& checks) {
  Model::Node& seen = nodes[{node.peer, fold_case(node.name)}];
  seen.id = node.id;
  seen.address = node.address;
  for (const Instance& each : instances) {
    seen.instances[{each.ns, each.id}] = {fold_case(each.service), each.port};
  }
  for (const Check& each : checks) {
    seen.checks[{each.ns, fold_case(each.id)}] = {each.instance, each.status};
  }
}

struct Store {
  Store() {
    perform(WritePeering{{"east"}});
    saved = save_snapshot(catalog.tables());
  }

  template <class Request>
  std::string_view perform(Request request) {
    const Answer answer = catalog.apply(*box(std::move(request)), 0, {});
    return answer ? "ok" : to_text(answer.error().code);
  }

  void check_against(const Model& model, const Catalog& before) const {
    Model::Nodes nodes;
    std::size_t entries = 0;
    for (const auto& [key, node] : catalog.tables().nodes) {
      const NodeRecords records = catalog.records_of(key);
      add(nodes, node, records.instances, records.checks);
      entries += records.instances.size() + records.checks.size();
    }
    RC_ASSERT(nodes == model.nodes);
    RC_ASSERT(entries == catalog.tables().instances.size() + catalog.tables().checks.size());
    for (const char* peer : {"", "east"}) {
      for (const char* ns : {"default", "shop"}) {
        for (const char* name : {"web", "db"}) check_query({peer, {ns, name}}, model, before);
      }
    }
  }

  void check_query(const ServiceKey& service, const Model& model, const Catalog& before) const {
    const ServiceView view = catalog.view_of(service);
    Model::Nodes nodes;
    for (const ServiceEntry& entry : view.entries)
      add(nodes, entry.node, {entry.instance}, entry.checks);
    RC_ASSERT(nodes == model.view_of(service));
    const ServiceView old = before.view_of(service);
    if (view.epoch != old.epoch) return;
    RC_ASSERT(view.index >= old.index + (view.entries == old.entries ? 0 : 1));
  }

  Catalog catalog;
  std::string saved;
};

template <class Request>
struct Write : rc::state::Command<Model, Store> {
  void apply(Model& model) const override { model.apply(request); }
  void run(const Model& model, Store& store) const override {
    const Catalog before = store.catalog;
    Model after = model;
    RC_ASSERT(store.perform(request) == after.apply(request));
    store.check_against(after, before);
  }

  Request request;
};

struct Registration : Write<Register> {
  Registration() {
    request.node = {one_of("", "", "east"),
                    one_of("a", "A", "b"),
                    {0, *rc::gen::element<std::uint64_t>(0, 1, 2)},
                    one_of("10.0.0.1", "10.0.0.2")};
    request.skip_node_update = *rc::gen::element(false, false, true);
    const std::string ns = one_of("default", "shop");
    if (*rc::gen::arbitrary<bool>()) {
      request.instance = Instance{.ns = ns,
                                  .id = one_of("one", "two"),
                                  .service = one_of("web", "Web", "db"),
                                  .port = *rc::gen::element(80, 81)};
    }
    for (int left = *rc::gen::element(0, 1, 2); left > 0; --left) {
      const std::string instance = one_of("", "", "one", "two");
      request.checks.push_back(
          {.ns = instance.empty() ? "default" : ns,
           .id = instance.empty() ? one_of("serfHealth", "alive") : "alive",
           .instance = instance,
           .status = *rc::gen::element(CheckStatus::passing, CheckStatus::warning,
                                       CheckStatus::critical)});
    }
  }

  void show(std::ostream& out) const override {
    out << "register " << request.node.key_text() << ": " << request.node.describe();
    if (request.skip_node_update) out << ", skipping the node";
    if (const auto& instance = request.instance)
      out << "; " << instance->key_text() << ": " << instance->describe();
    for (const Check& check : request.checks)
      out << "; " << check.key_text() << ": " << check.describe();
  }
};

struct Removal : Write<Deregister> {
  Removal() {
    request = {one_of("", "", "east"), one_of("a", "B"), one_of("default", "shop"),
               one_of("", "", "one", "two"), one_of("", "alive", "serfHealth")};
  }

  void show(std::ostream& out) const override {
    out << fmt::format("deregister peer '{}' node {} namespace {} instance '{}' check '{}'",
                       request.peer, request.node, request.ns, request.instance, request.check);
  }
};

struct Save : rc::state::Command<Model, Store> {
  void apply(Model& model) const override { model.saved = model.nodes; }
  void run(const Model& /*model*/, Store& store) const override {
    store.saved = save_snapshot(store.catalog.tables());
  }
};

struct Restore : rc::state::Command<Model, Store> {
  void apply(Model& model) const override { model.nodes = model.saved; }
  void run(const Model& model, Store& store) const override {
    const Catalog before = store.catalog;
    RC_ASSERT(store.perform(RestoreSnapshot{std::make_shared<std::string>(store.saved)}) == "ok");
    store.check_against(nextState(model), before);
  }
};

Store any_store() {
  Store store;
  rc::state::check(
      Model(), store,
      rc::state::gen::execOneOfWithArgs<Registration, Registration, Registration, Registration,
                                        Removal, Removal, Save, Restore>());
  return store;
}

TEST(CatalogModel, RecordsQueriesAndIndexesAgreeWithIt) {
  check_property(100, [] { any_store(); });
}

TEST(SnapshotProperties, AnyCatalogRoundTripsAndAnyDamageIsRefused) {
  check_property(40, [] {
    Store store = any_store();
    store.perform(SetExport{{"east", {one_of("default", "é名"), one_of("web", "*")}}});
    std::string bytes = save_snapshot(store.catalog.tables());
    const Result<CatalogTables> loaded = load_snapshot(bytes);
    RC_ASSERT(loaded && *loaded == store.catalog.tables());

    const auto place =
        *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, bytes.size()));
    RC_ASSERT(!load_snapshot(bytes.substr(0, place)));
    bytes[place] = static_cast<char>(bytes[place] ^ *rc::gen::inRange(1, 256));
    RC_ASSERT(!load_snapshot(bytes));
  });
}

}  // namespace
}  // namespace stalemate::test::catalog_model
