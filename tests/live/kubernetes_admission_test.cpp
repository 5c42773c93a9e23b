// The same object gets the same answer from a scenario's step and from HTTP.
#include <set>

#include <gmock/gmock.h>

#include "live/kubernetes_world.hpp"
#include "stalemate/sim/random.hpp"
#include "stalemate/world/control_plane.hpp"
#include "support/play.hpp"
#include "support/sanitized.hpp"

namespace stalemate::api {
namespace {

/// A good manifest, and for some of its fields, the values to try: both good and bad ones.
struct Sample {
  std::string path;
  Json manifest;
  Json variations;
};

std::vector<Sample> admission_samples() {
  const std::string pod = R"({"containers": [{"name": "main", "image": "v1"}]})";
  const auto sample = [](const std::string& path, const std::string& manifest,
                         const char* variations) {
    Sample made{path, Json::parse(manifest), Json::parse(variations)};
    made.manifest["metadata"]["name"] = "web";
    made.variations.update(Json::parse(R"({
      "/metadata/name": ["db", "a.b", "Bad_Name", "-a"],
      "/metadata/labels": [{"a": "b"}, {"a b": "c"}, {"a": "-"}, {"a": 1}],
      "/metadata/finalizers": [["example.com/hold"], ["hold"], ["orphan", "foregroundDeletion"]],
      "/metadata/annotations": [{"note": "<any> text"}, []]})"));
    return made;
  };
  return {
      sample("/api/v1/namespaces", R"({"apiVersion": "v1", "kind": "Namespace"})",
             R"({"/spec/finalizers": [["mine"]]})"),
      sample("/api/v1/namespaces/default/configmaps",
             R"({"apiVersion": "v1", "kind": "ConfigMap"})",
             R"({"/data": [{"a": "1"}, {"a": 1}, {"a b": ""}], "/immutable": [true, false]})"),
      sample(
          "/api/v1/namespaces/default/services",
          R"({"apiVersion": "v1", "kind": "Service", "spec": {"ports": [{"port": 80}]}})",
          R"({"/spec/ports": [[], [{"port": 0}], [{"port": 65536}], [{"port": 443}], [{"port": 0.5}]],
                 "/spec/type": ["NodePort", "Other"], "/spec/clusterIP": ["None"],
                 "/spec/externalTrafficPolicy": ["Local"]})"),
      sample("/api/v1/namespaces/default/pods",
             R"({"apiVersion": "v1", "kind": "Pod", "spec": )" + pod + "}",
             R"({"/spec/containers": [[], [{"image": "v2"}], [{"name": "other"}]]})"),
      sample(
          "/apis/apps/v1/namespaces/default/statefulsets",
          R"({"apiVersion": "apps/v1", "kind": "StatefulSet", "spec": {"selector": {"matchLabels": {"a": "b"}},
                 "template": {"metadata": {"labels": {"a": "b"}}, "spec": )" +
              pod + "}}}",
          R"({"/spec/replicas": [0, -1, "2"], "/spec/podManagementPolicy": ["Parallel"],
                 "/spec/selector/matchLabels/a": ["c"], "/spec/template/metadata/labels/c": ["d", "-"],
                 "/spec/minReadySeconds": [5]})")};
}

Json varied(const Sample& sample, sim::Random& random) {
  Json manifest = sample.manifest;
  for (const auto& [path, values] : sample.variations.items()) {
    if (random.percent(15))
      manifest[Json::json_pointer(path)] = values[random.below(values.size())];
  }
  return manifest;
}

/// The HTTP API names the object and lists its faults in Kubernetes' way, and a step in ours.
std::string faults_in(std::string message) {
  constexpr std::string_view lead = " is invalid: ";
  if (const std::size_t at = message.find(lead); at != std::string::npos)
    message.erase(0, at + lead.size());
  std::erase_if(message, [](char letter) {
    return std::string_view("[],;").find(letter) != std::string_view::npos;
  });
  return message;
}

Task<Status> note_answer(sim::Verb::Request request, std::vector<std::string>* answers,
                         sim::Stage& stage, sim::Value args) {
  const Status status = co_await request(stage, std::move(args));
  answers->push_back(status ? "ok" : faults_in(status.error().message));
  co_return status;
}

class OneAdmissionPath : public ::testing::Test {
 protected:
  OneAdmissionPath() {
    add_http_verb(world_, responses_);
    for (sim::Verb& verb : world_.verbs) {
      if (verb.name == "apply" || verb.name == "apply-service")
        verb.request = std::bind_front(note_answer, verb.request, &answers_);
    }
  }

  /// The answer to each step, and then the object as it is stored, without what differs by chance.
  std::vector<std::string> outcome_of(const std::vector<std::string>& steps,
                                      const std::string& path) {
    answers_.clear();
    responses_.clear();
    std::string text = "world: {kubernetes: {}}\nsteps:\n  - apply-configmap: {name: first}\n";
    for (const std::string& step : steps) text += "  - " + step + "\n";
    sim::RunResult result = test::play(world_, text + "  - " + http_step("GET", path));
    result.warnings.clear();  // Each refused step has one.
    EXPECT_EQ(test::complaints(result), "") << text;
    Json stored = Json::parse(responses_.back().body);
    responses_.pop_back();
    for (const Response& response : responses_)
      answers_.push_back(response.status < 300 ? "ok"
                                               : faults_in(Json::parse(response.body)["message"]));
    stored.erase("status");
    for (const char* field : {"creationTimestamp", "resourceVersion", "managedFields"})
      stored["metadata"].erase(field);
    answers_.push_back(to_text(stored));
    return answers_;
  }

 private:
  sim::WorldType world_ = world::control_plane();
  std::vector<Response> responses_;
  std::vector<std::string> answers_;
};

TEST_F(OneAdmissionPath, AManifestIsCreatedAndEditedAlikeByApplyAndOverHttp) {
  const std::vector<Sample> samples = admission_samples();
  sim::Random random(1);
  std::set<std::string> answers;
  for (int turn = 0; turn < (test::sanitized ? 30 : 120); ++turn) {
    const Sample& sample = random.pick(samples);
    const Json first = varied(sample, random);
    Json second = varied(sample, random);
    second["metadata"]["name"] = first["metadata"]["name"];
    const std::string path = sample.path + "/" + first["metadata"]["name"].get<std::string>();
    std::vector steps{to_text({{"apply", {{"object", first}}}})};
    std::vector requests{http_step("POST", sample.path, first)};
    std::vector<std::string> outcome = outcome_of(steps, path);
    ASSERT_EQ(outcome, outcome_of(requests, path)) << first;
    if (outcome.front() == "ok") {
      steps.push_back(to_text({{"apply", {{"object", second}}}}));
      requests.push_back(http_step("PATCH", path, second));
      outcome = outcome_of(steps, path);
      ASSERT_EQ(outcome, outcome_of(requests, path)) << first << second;
    }
    answers.insert(outcome.begin(), outcome.end() - 1);
  }
  EXPECT_TRUE(answers.contains("ok"));
  EXPECT_GT(answers.size(), 8U) << "too few of the rules were met";
}

TEST_F(OneAdmissionPath, AVerbWithKeysOfItsOwnMeetsTheSameRules) {
  const std::string services = "/api/v1/namespaces/default/services";
  for (const std::string name : {"web", "a.b", "Bad_Name"}) {
    for (const std::vector<int>& ports : {std::vector<int>(), {0}, {80, 65'535}, {80, 65'536}}) {
      Json manifest{{"metadata", {{"name", name}}}};
      Json& list = manifest["spec"]["ports"];
      for (const int port : ports)
        list.push_back({{"port", port}, {"name", "port-" + std::to_string(list.size())}});
      if (ports.size() == 1) list[0].erase("name");
      const std::string step = to_text({{"apply-service", {{"name", name}, {"ports", ports}}}});
      const std::string path = std::string(services).append("/").append(name);
      // What is stored shows whether it was refused. A manifest has more fields to find fault with.
      EXPECT_EQ(outcome_of({step}, path).back(),
                outcome_of({http_step("POST", services, manifest)}, path).back());
    }
  }
}

TEST_F(OneAdmissionPath, ApplyStatefulSetChangesOnlyTheImageOfATemplate) {
  const Sample sample = admission_samples().back();
  Json manifest = sample.manifest;
  Json& container = manifest["spec"]["template"]["spec"]["containers"][0];
  container["args"] = {"--kept"};
  const std::string create = http_step("POST", sample.path, manifest);
  container["image"] = "v2";
  const std::string path = sample.path + "/web";
  EXPECT_EQ(outcome_of({create, "apply-statefulset: {name: web, template: v2}"}, path).back(),
            outcome_of({create, http_step("PATCH", path, manifest)}, path).back());
}

TEST_F(OneAdmissionPath, ApplyServiceLeavesNothingOfAnEarlierTypeOrPort) {
  const std::string services = "/api/v1/namespaces/default/services";
  const Json manifest = Json::parse(R"({"metadata": {"name": "web"}, "spec": {"type": "NodePort",
      "selector": {"a": "b"}, "ports": [{"port": 80, "targetPort": 8080, "nodePort": 30001}]}})");
  const std::string create = http_step("POST", services, manifest);
  const std::string path = services + "/web";
  EXPECT_EQ(
      outcome_of({create, "apply-service: {name: web, type: ClusterIP}"}, path).back(),
      outcome_of({create, http_step("PATCH", path, {{"spec", {{"type", "ClusterIP"}}}})}, path)
          .back());
  EXPECT_EQ(outcome_of({create, "apply-service: {name: web, ports: [443]}"}, path).back(),
            outcome_of({create, http_step("PATCH", path,
                                          Json::parse(R"({"spec": {"ports": [{"port": 443}]}})"))},
                       path)
                .back());
}

TEST_F(OneAdmissionPath, ApplyConfigMapKeepsTheFieldsThatItDoesNotGive) {
  const std::string maps = "/api/v1/namespaces/default/configmaps";
  const Json manifest{{"metadata", {{"name", "a"}, {"annotations", {{"x", "y"}}}}},
                      {"data", {{"other", "1"}}}};
  const std::string stored =
      outcome_of({http_step("POST", maps, manifest), "apply-configmap: {name: a, data: b}"},
                 maps + "/a")
          .back();
  EXPECT_THAT(stored, ::testing::HasSubstr(R"("data":{"other":"1","value":"b"})"));
  EXPECT_THAT(stored, ::testing::HasSubstr(R"("annotations":{"x":"y"})"));
}

}  // namespace
}  // namespace stalemate::api
