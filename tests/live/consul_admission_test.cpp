// A scenario's step and an HTTP client meet the same defaults and the same validation.
#include <random>

#include <fmt/format.h>

#include "consul/shapes.hpp"
#include "live/consul_fixture.hpp"
#include "stalemate/sim/stage.hpp"
#include "support/built_in_world.hpp"
#include "support/play.hpp"

namespace stalemate::api {
namespace {

/// One registration, in both spellings. A step can be written as JSON.
struct Registration {
  std::string verb;
  Json step;
  std::string path;
  Json body;
};

class RegistrationGenerator {
 public:
  explicit RegistrationGenerator(unsigned seed) : random_(seed) {}

  Registration next() {
    if (chance(35)) return in_catalog();
    return chance(70) ? service_at_agent() : check_at_agent();
  }

 private:
  bool chance(unsigned percent) { return random_() % 100 < percent; }
  Json pick(const Json& values) { return values[random_() % values.size()]; }

  /// Returns the instance's ID.
  std::string draw_instance(Json& step, Json& body, const char* name_field) {
    step["service"] = body[name_field] = pick({"web", "db", "Web", "Odd_name.1"});
    if (chance(20)) step["service-id"] = body["ID"] = pick({"one", "ONE", "serfHealth"});
    if (chance(40)) step["port"] = body["Port"] = pick({80, 0, -1, 70'000});
    if (chance(30)) step["tags"] = body["Tags"] = Json::array({pick({"blue", "green"})});
    if (chance(40)) {
      step["service-address"] = body["Address"] =
          pick({"192.0.2.7", "2001:db8::7", "db.example", "0.0.0.0", "::"});
    }
    if (chance(30)) {
      const std::string key = pick({"tier", "zone", "consul-a", "a.b", std::string(129, 'k')});
      const std::string value = pick({"", "a=b", "x", std::string(513, 'v')});
      step["meta"] = Json::array({key + "=" + value});
      body["Meta"][key] = value;
    }
    if (chance(30)) {
      step["weights"]["passing"] = body["Weights"]["Passing"] = pick({1, 5, 0, 65'536});
      step["weights"]["warning"] = body["Weights"]["Warning"] = pick({0, 2, 2, -1});
    }
    return step.value("service-id", step["service"]);
  }

  void draw_check(Json& step, Json& body) {
    step["ttl"] = body["TTL"] = chance(85) ? "1m" : "0s";
    step["status"] = body["Status"] =
        chance(90) ? pick({"passing", "warning", "critical"}) : Json("maintenance");
    if (chance(25)) {
      step.erase("ttl");
      body.erase("TTL");
      const std::string protocol = step["probe"] = pick({"HTTP", "TCP", "GRPC"});
      body[protocol] = "localhost:1";
      // Over HTTP a check starts with its status. A step also says that the probe finds the same.
      step["status"] = body["Status"] = "warning";
      if (chance(85)) step["interval"] = body["Interval"] = "10s";
      return;
    }
    if (chance(15)) step["interval"] = body["Interval"] = "10s";
    if (chance(15)) {
      const std::string protocol = step["probe"] = pick({"HTTP", "TCP"});
      body[protocol] = "localhost:1";
      step["status"] = body["Status"] = "warning";
    }
  }

  Registration in_catalog() {
    Registration made{"register", {}, "/v1/catalog/register"};
    made.step["node"] = made.body["Node"] = pick({"ext-1", "ext-2"});
    made.step["address"] = made.body["Address"] = chance(90) ? "192.0.2.1" : "";
    const std::string id = draw_instance(made.step, made.body["Service"], "Service");
    if (chance(40)) return made;
    Json step{{"name", "alive"},
              {"status-word", pick({"passing", "critical", "maintenance", "odd"})}};
    Json body{{"Name", "alive"},
              {"CheckID", id + ":alive"},
              {"ServiceID", id},
              {"Status", step["status-word"]}};
    for (const char* field : {"HTTP", "TCP", "GRPC", "AliasNode", "Interval", "TTL"}) {
      if (chance(60)) continue;
      step["definition"].push_back(field);
      body["Definition"][field] = "10s";
    }
    made.step["checks"].push_back(step);
    made.body["Check"] = body;
    return made;
  }

  Registration service_at_agent() {
    Registration made{"add-service", {{"agent", "server-0"}}, "/v1/agent/service/register"};
    const std::string id = draw_instance(made.step, made.body, "Name");
    made.step["keep-checks"] = chance(50);
    if (made.step["keep-checks"] == false) made.path += "?replace-existing-checks";
    for (auto count = random_() % 3; count > 0; --count) {
      Json& step = made.step["checks"].emplace_back();
      Json& body = made.body["Checks"].emplace_back();
      draw_check(step, body);
      if (chance(30)) continue;
      const std::string name = step["name"] = body["Name"] = pick({"alive", "ready"});
      step["default-id"] = chance(30);
      if (step["default-id"] == false) body["CheckID"] = id + ":" + name;
    }
    return made;
  }

  Registration check_at_agent() {
    Registration made{"add-check", {{"agent", "server-0"}}, "/v1/agent/check/register"};
    const std::string name = made.step["check"] = made.body["Name"] =
        pick({"alive", "ready", "serfHealth"});
    if (chance(60)) {
      const std::string id = made.step["service-id"] = made.body["ServiceID"] =
          pick({"web", "db", "absent"});
      made.body["ID"] = id + ":" + name;
    }
    draw_check(made.step, made.body);
    return made;
  }

  std::mt19937 random_;
};

/// The instances and checks of a catalog, by what identifies each, without what a step cannot say.
class Records {
 public:
  void put(const std::string& node, const char* id_field, Json record) {
    const std::string key = key_of(node, id_field, record[id_field]);
    if (key == "server-0 id consul" || key == "server-0 checkid serfhealth") return;
    for (const char* field : {"CreateIndex", "ModifyIndex", "Definition"}) record.erase(field);
    all[key] = std::move(record);
  }

  template <class Record>
  void follow(sim::Feed& feed, const char* id_field, Json (*shape)(const Record&)) {
    feed.on_change<Record>([this, id_field, shape](const ChangeOf<Record>& change) {
      all.erase(key_of(change.latest()->node, id_field, change.latest()->id));
      if (change.after != nullptr) put(change.after->node, id_field, shape(*change.after));
    });
  }

  Json all = Json::object();

 private:
  static std::string key_of(const std::string& node, const char* id_field, const std::string& id) {
    return core::fold_case(fmt::format("{} {} {}", node, id_field, id));
  }
};

class ConsulAdmission : public ConsulFixture, public testing::WithParamInterface<unsigned> {
 protected:
  Json records_over_http() {
    Records records;
    for (const Json& node : read("/v1/catalog/nodes")) {
      const std::string name = node["Node"];
      const Json listed = read("/v1/catalog/node-services/" + name);
      for (const Json& instance : listed["Services"]) records.put(name, "ID", instance);
    }
    for (const Json& check : read("/v1/health/state/any"))
      records.put(check["Node"], "CheckID", check);
    return records.all;
  }
};

TEST_P(ConsulAdmission, ARegistrationGetsTheSameAnswerFromAStepAndFromHttp) {
  RegistrationGenerator generator(GetParam());
  std::vector<Registration> registrations(50);
  Json steps = Json::array();
  for (Registration& one : registrations) {
    one = generator.next();
    steps.push_back({{one.verb, one.step}});
  }

  Records simulated;
  std::vector<Json> before_step;
  sim::RunOptions options;
  options.on_built = [&](sim::Stage& stage) {
    simulated.follow(stage.simulation().feed(), "ID", consul::instance_json);
    simulated.follow(stage.simulation().feed(), "CheckID", consul::check_json);
  };
  options.on_step = [&](std::size_t /*step*/) { before_step.push_back(simulated.all); };
  const sim::RunResult run =
      test::play(test::built_in_world(),
                 "world: {clusters: {dc1: {servers: 1}}}\nsteps: " + steps.dump(), options);
  ASSERT_EQ(run.outcome(), sim::Outcome::pass) << test::complaints(run);
  EXPECT_THAT(run.warnings.size(), testing::AllOf(testing::Gt(5U), testing::Lt(40U)));

  for (std::size_t index = 0; index < registrations.size(); ++index) {
    const Registration& one = registrations[index];
    SCOPED_TRACE(steps[index].dump() + "\n" + one.body.dump());
    const Response answer = put(one.path, one.body.dump());
    const auto refusal = std::ranges::find(run.warnings, index, &sim::StepNote::step);
    ASSERT_EQ(answer.status != 200, refusal != run.warnings.end()) << summary(answer);
    if (refusal != run.warnings.end()) {
      const std::string reason = refusal->text.substr(refusal->text.find(": ") + 2);
      EXPECT_THAT(core::fold_case(answer.body), testing::EndsWith(core::fold_case(reason)));
    }
    // On a busy machine, the agent may have answered before it has told the catalog.
    Json records = records_over_http();
    for (int tries = 0; tries < 100 && records != before_step[index + 1]; ++tries)
      records = records_over_http();
    ASSERT_EQ(Json::diff(before_step[index + 1], records), Json::array());
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, ConsulAdmission, testing::Range(1U, 5U));

}  // namespace
}  // namespace stalemate::api
