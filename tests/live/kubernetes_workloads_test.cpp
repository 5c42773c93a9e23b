// The rules of pods and of the kinds that make them, beyond the recorded cases.
#include <gmock/gmock.h>

#include "live/kubernetes_api_fixture.hpp"

namespace stalemate::api {
namespace {

using ::testing::HasSubstr;

class WorkloadKinds : public KubernetesApi {
 protected:
  static Json pod_with(const std::string& name, const std::string& extra = "{}") {
    Json spec = Json::parse(R"({"containers":[{"name":"main","image":"app:1"}]})");
    spec.merge_patch(Json::parse(extra));
    return {{"metadata", {{"name", name}}}, {"spec", spec}};
  }
  Json answer_to(const char* method, const std::string& path, const Json& body, unsigned status) {
    const Response& answer = send(method, path, body.is_null() ? "" : to_text(body)).answer;
    EXPECT_EQ(answer.status, status) << to_text(body) << answer.body;
    return Json::parse(answer.body);
  }
  std::string refused_field(const char* method, const std::string& path, const Json& body) {
    return answer_to(method, path, body, 422)
        .value(Json::json_pointer("/details/causes/0/field"), "");
  }

  const std::string pods = "/api/v1/namespaces/default/pods";
  const std::string claims = "/api/v1/namespaces/default/persistentvolumeclaims";
  const std::string batch = "/apis/batch/v1/namespaces/default/";
};

TEST_F(WorkloadKinds, ABadPodIsRefusedByItsField) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"("volumeMounts":[{"name":"x","mountPath":"/x"}])", "volumeMounts[0].name"},
      {R"("ports":[{"containerPort":70000}])", "ports[0].containerPort"},
      {R"("env":[{"name":"A","value":"1","valueFrom":{"fieldRef":{"fieldPath":"metadata.name"}}}])",
       "env[0].valueFrom"},
      {R"("livenessProbe":{})", "livenessProbe"},
      {R"("resources":{"requests":{"memory":"1Gi"},"limits":{"memory":"1000M"}})",
       "resources.requests"}};
  for (const auto& [fields, path] : cases) {
    const Json pod = pod_with("a", R"({"containers":[{"name":"c","image":"i",)" + fields + "}]}");
    EXPECT_EQ(refused_field("POST", pods, pod), "spec.containers[0]." + path);
  }
}

TEST_F(WorkloadKinds, APodIsBoundOnceAndThenWaitsOutTheShortestGracePeriod) {
  answer_to("POST", pods, pod_with("a", R"({"schedulerName":"other"})"), 201);
  const Json binding{{"metadata", {{"name", "a"}}}, {"target", {{"name", "n2"}}}};
  answer_to("POST", pods + "/a/binding", binding, 201);
  answer_to("POST", pods + "/a/binding", binding, 409);
  const Json bound = answer_to("GET", pods + "/a", nullptr, 200);
  EXPECT_EQ(bound["spec"]["nodeName"], "n2");
  EXPECT_EQ(answer_to("PUT", pods + "/a", bound, 200)["metadata"]["resourceVersion"],
            bound["metadata"]["resourceVersion"]);
  const auto grace_after = [&](const std::string& query) {
    return answer_to("DELETE", pods + "/a" + query, nullptr,
                     200)["metadata"]["deletionGracePeriodSeconds"];
  };
  EXPECT_EQ(grace_after(""), 30);
  EXPECT_EQ(grace_after("?gracePeriodSeconds=5"), 5);
  EXPECT_EQ(grace_after("?gracePeriodSeconds=50"), 5);
}

TEST_F(WorkloadKinds, APodThatNothingRunsGoesAtOnce) {
  answer_to("POST", pods, pod_with("unplaced", R"({"schedulerName":"other"})"), 201);
  answer_to("POST", pods, pod_with("ended", R"({"nodeName":"n1"})"), 201);
  answer_to("PATCH", pods + "/ended/status", {{"status", {{"phase", "Failed"}}}}, 200);
  for (const char* name : {"/unplaced", "/ended"}) {
    answer_to("DELETE", pods + name, nullptr, 200);
    answer_to("GET", pods + name, nullptr, 404);
  }
}

TEST_F(WorkloadKinds, AClaimGrowsOnlyOnceItIsBound) {
  const auto sized = [](const char* size) {
    return Json{{"spec", {{"resources", {{"requests", {{"storage", size}}}}}}}};
  };
  Json claim = sized("1Gi");
  claim["metadata"]["name"] = "a";
  EXPECT_EQ(refused_field("POST", claims, claim), "spec.accessModes");
  claim["spec"]["accessModes"].push_back("ReadWriteOnce");
  EXPECT_EQ(answer_to("POST", claims, claim, 201)["metadata"]["finalizers"][0],
            "kubernetes.io/pvc-protection");
  EXPECT_EQ(refused_field("PATCH", claims + "/a", sized("2Gi")), "spec");
  answer_to("PATCH", claims + "/a/status",
            {{"status", {{"phase", "Bound"}, {"capacity", {{"storage", "1Gi"}}}}}}, 200);
  answer_to("PATCH", claims + "/a", sized("2Gi"), 200);
  EXPECT_EQ(refused_field("PATCH", claims + "/a", sized("900Mi")),
            "spec.resources.requests.storage");
}

TEST_F(WorkloadKinds, AJobsVerdictFollowsItsTargetAndIsFinal) {
  const Json job{
      {"metadata", {{"name", "a"}}},
      {"spec", {{"template", {{"spec", pod_with("", R"({"restartPolicy":"Never"})")["spec"]}}}}}};
  const Json created = answer_to("POST", batch + "jobs", job, 201);
  EXPECT_EQ(created["spec"]["selector"]["matchLabels"]["batch.kubernetes.io/controller-uid"],
            created["metadata"]["uid"]);
  const auto with = [](const std::vector<std::string>& types) {
    Json status{{"startTime", "2026-01-01T00:00:00Z"}, {"conditions", Json::array()}};
    for (const std::string& type : types)
      status["conditions"].push_back({{"type", type}, {"status", "True"}});
    return Json{{"status", status}};
  };
  EXPECT_EQ(refused_field("PATCH", batch + "jobs/a/status", with({"Failed"})), "status.conditions");
  answer_to("PATCH", batch + "jobs/a/status", with({"FailureTarget", "Failed"}), 200);
  EXPECT_EQ(refused_field("PATCH", batch + "jobs/a/status", with({})), "status.conditions");
}

TEST_F(WorkloadKinds, AScheduleMustParse) {
  Json cron_job{{"metadata", {{"name", "a"}}}};
  cron_job["spec"]["jobTemplate"]["spec"]["template"]["spec"] =
      pod_with("", R"({"restartPolicy":"Never"})")["spec"];
  for (const char* schedule : {"*/5 1-3,7 ? JAN-jun mon", "@hourly", "@every 1h30m"}) {
    cron_job["spec"]["schedule"] = schedule;
    answer_to("POST", batch + "cronjobs?dryRun=All", cron_job, 201);
  }
  for (const char* schedule :
       {"60 * * * *", "* * * *", "* * * * * *", "*/0 * * * *", "3-1 * * * *", "@often"}) {
    cron_job["spec"]["schedule"] = schedule;
    EXPECT_EQ(refused_field("POST", batch + "cronjobs", cron_job), "spec.schedule");
  }
}

TEST_F(WorkloadKinds, ADeploymentCountsAnnotationsAsAGenerationAndShowsItsWholeSelector) {
  const std::string path = "/apis/apps/v1/namespaces/default/deployments";
  Json deployment =
      Json::parse(R"({"metadata":{"name":"a"},"spec":{"selector":{"matchLabels":{"b":"1"},
      "matchExpressions":[{"key":"a","operator":"NotIn","values":["y","x"]}]}}})");
  deployment["spec"]["template"] = {{"metadata", {{"labels", {{"b", "1"}}}}},
                                    {"spec", pod_with("")["spec"]}};
  answer_to("POST", path, deployment, 201);
  const auto annotated = [](const char* value) {
    return Json{{"metadata", {{"annotations", {{"k", value}}}}}};
  };
  EXPECT_EQ(answer_to("PATCH", path + "/a/status", annotated("1"), 200)["metadata"]["generation"],
            1);
  EXPECT_EQ(answer_to("PATCH", path + "/a", annotated("2"), 200)["metadata"]["generation"], 2);
  EXPECT_EQ(answer_to("GET", path + "/a/scale", nullptr, 200)["status"]["selector"],
            "a notin (x,y),b=1");
  EXPECT_THAT(
      refused_field("PATCH", path + "/a", {{"spec", {{"strategy", {{"type", "Recreate"}}}}}}),
      HasSubstr("rollingUpdate"));
}

}  // namespace
}  // namespace stalemate::api
