// `install`, `apply` with a file, and field paths in `where`.
#include <gmock/gmock.h>

#include "stalemate/sim/plan/scenario_file.hpp"
#include "support/built_in_world.hpp"
#include "support/play.hpp"
#include "support/scratch_folder.hpp"

namespace stalemate::world {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class ManifestSteps : public testing::Test {
 protected:
  ManifestSteps() {
    folder.write("crds/widget.yaml", R"(
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com, namespace: added-by-a-tool, creationTimestamp: null}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: {type: object, properties: {size: {type: integer, default: 1}}}
            status: {type: object, x-kubernetes-preserve-unknown-fields: true}
status: {acceptedNames: {kind: "", plural: ""}, conditions: [], storedVersions: []}
)");
    folder.write("widget.yaml", R"(apiVersion: example.com/v1
kind: Widget
metadata: {name: demo, labels: {app.kubernetes.io/name: shop}, finalizers: [example.com/a]}
spec: {}
)");
  }

  sim::Scenario read(const std::string& text) const {
    return sim::read_scenario(folder.write("story.yaml", "version: 1\n" + text),
                              test::built_in_world());
  }
  sim::RunResult run(const std::string& steps) const {
    return sim::run(test::built_in_world(),
                    read("world: {kubernetes: {install: [crds/]}}\nsteps:\n" + steps).plan,
                    {.audit = true});
  }
  std::string error_of(const std::string& text) const {
    try {
      read(text);
    } catch (const sim::InputError& error) {
      return error.what();
    }
    return "no error";
  }

  test::ScratchFolder folder;
};

TEST_F(ManifestSteps, EveryMissingFileIsReportedButNoKindThatOneOfThemMayDefine) {
  const std::string error = error_of(R"(world: {kubernetes: {install: [one/, two/]}}
steps:
- apply: {file: three.yaml}
- delete: {kind: Gadget, name: a}
- wait: 5)");
  EXPECT_THAT(error, AllOf(HasSubstr("one/: no such"), HasSubstr("two/: no such"),
                           HasSubstr("three.yaml: no such"), HasSubstr("has no unit")));
  EXPECT_EQ(std::ranges::count(error, '\n'), 3) << error;
}

TEST_F(ManifestSteps, FieldPathsLookIntoTheManifest) {
  const std::vector<std::pair<std::string, int>> cases{
      {"spec.size: 1", 1},
      {"spec.size: '1'", 1},
      {"spec.size: 2", 0},
      {"spec.size: null", 0},
      {"status.phase: null", 1},
      {".spec: {size: 1}", 1},
      {".apiVersion: example.com/v1", 1},
      {"metadata.labels.app.kubernetes.io/name: shop", 1},
      {R"(metadata.labels.app\.kubernetes\.io/name: shop)", 1},
      {R"("metadata.labels['app.kubernetes.io/name']": shop)", 1},
      {"metadata.finalizers: example.com/a", 1},
      {"status.conditions.type: Full", 1},
      {"status.conditions.0.type: Full", 0},
      {"'status.conditions[1].type': Full", 1},
      {"'status.conditions[type=Ready].status': True", 1},
      {"'status.conditions[type=Full].status': True", 0},
      {"name: other, spec.size: 1", 0}};
  std::string steps = R"(
- apply: {file: widget.yaml, answer: ok}
- patch: {kind: Widget, name: demo, subresource: status, answer: ok,
    merge: {status: {conditions: [{type: Ready, status: "True"}, {type: Full, status: "False"}]}}}
)";
  for (const auto& [where, count] : cases) {
    steps += "- expect: {table: objects, where: {kind: Widget, " + where +
             "}, count: " + std::to_string(count) + "}\n";
  }
  EXPECT_EQ(test::complaints(run(steps)), "");
}

TEST_F(ManifestSteps, AMissShowsWhatIsAtThePath) {
  EXPECT_THAT(test::complaints(run(R"(
- apply: {file: widget.yaml}
- expect: {table: objects, where: {kind: Widget, spec.size: 3}, count: 1})")),
              HasSubstr("kind: Widget, spec.size: 1}"));
}

TEST_F(ManifestSteps, APathThatTheSchemaLacksCannotMakeAPass) {
  const sim::RunResult result = run(R"(
- apply: {file: widget.yaml}
- expect: {table: objects, where: {kind: Widget, spec.szie: 3}, count: 0}
- expect: {table: pods, where: {spec.containers.imgae: a}, count: 0}
- expect: {table: objects, where: {kind: Widget, status.anything: 3, spec.size: 3}, count: 0})");
  std::string causes;
  for (const sim::Untested& one : result.untested) causes += one.text + "\n";
  EXPECT_THAT(causes, AllOf(HasSubstr("did you mean 'size'"), HasSubstr("did you mean 'image'"),
                            testing::Not(HasSubstr("anything"))));
}

TEST_F(ManifestSteps, ASavedPlanNeedsNoOtherFile) {
  const sim::Scenario scenario = read(R"(
world: {kubernetes: {install: [widget.yaml, crds, {apiVersion: v1, kind: Secret, metadata: {name: s}}]}}
steps:
- expect: {table: objects, where: {kind: Widget, spec.size: 1}, count: 1}
- expect: {table: objects, where: {kind: Secret}, count: 1}
- apply: {file: widget.yaml, answer: ok})");
  const sim::Scenario saved =
      sim::parse_scenario(sim::print_scenario(scenario), test::built_in_world());
  EXPECT_EQ(saved, scenario);
  const sim::RunResult result = sim::run(test::built_in_world(), saved.plan);
  EXPECT_EQ(test::complaints(result), "");
  EXPECT_EQ(result.trace_hash, sim::run(test::built_in_world(), scenario.plan).trace_hash);
}

TEST_F(ManifestSteps, ARefusedManifestIsNamedWithItsLineAndTheOthersAreApplied) {
  folder.write("two.yaml", R"(apiVersion: example.com/v1
kind: Widget
metadata: {name: bad}
spec:
  size: large
---
{apiVersion: example.com/v1, kind: Widget, metadata: {name: good}})");
  const sim::RunResult result = run(R"(
- apply: {file: two.yaml}
- expect: {table: objects, where: {kind: Widget}, count: 1})");
  EXPECT_TRUE(result.misses.empty());
  EXPECT_THAT(test::complaints(result), HasSubstr("two.yaml:5: Widget bad: "));

  const sim::Plan plan = read("world: {kubernetes: {install: [crds, two.yaml]}}\nsteps: []").plan;
  EXPECT_THAT(sim::run(test::built_in_world(), plan).inconclusive, HasSubstr("two.yaml:5: Widget"));
}

TEST_F(ManifestSteps, MistakesInTheScenarioAreToldWhere) {
  const std::string start = "world: {kubernetes: {}}\nsteps:\n";
  EXPECT_THAT(error_of(start + "- apply: {file: wigdet.yaml}"),
              AllOf(HasSubstr("story.yaml:4:17: "), HasSubstr("widget.yaml'?")));
  EXPECT_THAT(error_of(start + "- apply: {}"), HasSubstr("takes one of 'file'"));
  EXPECT_THAT(error_of(start + "- expect: {table: objects, where: {spec..a: 1}, count: 1}"),
              HasSubstr("has an empty part"));
  EXPECT_THAT(error_of(start + "- expect: {table: calls, where: {spec.a: 1}, count: 1}"),
              HasSubstr("rows are not Kubernetes objects"));
  EXPECT_THROW(sim::parse_scenario("version: 1\n" + start + "- apply: {file: /dev/null}",
                                   test::built_in_world()),
               sim::InputError);
}

TEST_F(ManifestSteps, AFolderOfScenariosMayHoldTheirManifests) {
  read("steps: []");
  folder.write("crds/kustomization.yaml", "resources: [widget.yaml]");
  EXPECT_THAT(sim::find_scenario_files(folder.path()), testing::ElementsAre(folder / "story.yaml"));
}

}  // namespace
}  // namespace stalemate::world
