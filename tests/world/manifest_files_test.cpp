// Manifests as people keep them, and what a bad one is told.
#include "stalemate/sim/plan/manifest_files.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/scratch_folder.hpp"

namespace stalemate::sim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class ManifestFiles : public testing::Test {
 protected:
  static std::string config_map(const std::string& name) {
    return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\n";
  }

  /// The names of the objects at a path, or else the error.
  std::string read(const std::string& path) {
    ManifestReader reader(folder.path());
    std::string text;
    try {
      for (const Value& object : reader.read_all({path}))
        text += (text.empty() ? "" : " ") + object["metadata"]["name"].text();
    } catch (const InputError& error) {
      text = error.what();
    }
    notes = reader.notes();
    const std::string prefix = folder.path().string() + "/";
    for (std::size_t at = 0; (at = text.find(prefix)) != std::string::npos;)
      text.erase(at, prefix.size());
    return text;
  }

  std::string read_bytes(const std::string& bytes) {
    folder.write("a.yaml", bytes);
    return read("a.yaml");
  }

  test::ScratchFolder folder;
  std::vector<std::string> notes;
};

TEST_F(ManifestFiles, EverySpellingGivesTheSameObject) {
  const std::string json =
      R"({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"k": "😀"}})";
  const std::vector<Value> expected = parse_manifests(json);
  ASSERT_EQ(expected.size(), 1U);
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): the long ones are wrapped.
  const std::vector<std::string> spellings{
      "\xEF\xBB\xBF" + json,
      "---\n# nothing\n---\n" + config_map("a") + "data: {k: 😀}\n...\n---\n",
      std::string("\xEF\xBB\xBF") +
          "apiVersion: v1\r\nkind: ConfigMap\r\nmetadata:\r\n  name: a\r\ndata:\r\n  k: >-\r\n    "
          "😀\r\n",
      "{\n\t\"apiVersion\": \"v1\",\n\t\"kind\": \"ConfigMap\",\n\t\"metadata\": {\"name\": "
      "\"a\"},\n"
      "\t\"data\": {\"k\": \"\\ud83d\\ude00\"}\n}\n",
      R"({"apiVersion": "v1", "kind": "List", "items": [)" + json + "]}",
      "apiVersion: v1\nkind: ConfigMapList\nitems: [{metadata: {name: a}, data: {k: 😀}}]",
      "kind: List\nx: &base {apiVersion: v1, kind: ConfigMap}\n"
      "items: [{<<: *base, metadata: {name: a}, data: {k: 😀}}]",
      config_map("a") +
          "  uid: 1f\n  resourceVersion: '7'\n  creationTimestamp: null\ndata: {k: 😀}"};
  // NOLINTEND(bugprone-suspicious-missing-comma)
  for (const std::string& spelling : spellings) {
    const std::vector<Value> objects = parse_manifests(spelling);
    ASSERT_EQ(objects.size(), 1U) << spelling;
    for (const Field& field : expected[0].fields())
      EXPECT_EQ(to_text(objects[0][field.key]), to_text(field.value)) << spelling;
  }
  EXPECT_EQ(parse_manifests(json + "\n" + json).size(), 2U);
}

TEST_F(ManifestFiles, ScalarsHaveTheTypesThatKubectlGivesThem) {
  const Value object = parse_manifests(
      config_map("a") + R"(x: [3, "3", 0644, on, 1.5, !!str 3, !!int "3", ~, 2024-01-02])")[0];
  EXPECT_EQ(to_text(object["x"]), R"([3, "3", 420, true, 1.5, "3", 3, null, "2024-01-02"])");
}

TEST_F(ManifestFiles, ABadOneGetsItsFileLineAndCause) {
  const std::string good = config_map("a") + "---\n";
  EXPECT_EQ(read_bytes(good + "apiVersion: v1\nmetadata: {name: b}"),
            "a.yaml:6:1: a manifest needs text as its 'kind'");
  EXPECT_EQ(read_bytes(good + config_map("123")),
            "a.yaml:9:9: a manifest needs text as its 'metadata.name'; put it in quotes");
  EXPECT_THAT(read_bytes(good + "- a"), HasSubstr("a.yaml:6:1: a manifest is keys and values"));
  EXPECT_THAT(read_bytes(good + "a:\n\tb: 1"), HasSubstr("a.yaml:7:1: a tab cannot indent"));
  EXPECT_EQ(read_bytes(good + "a: 1\na: 2"), "a.yaml:7:1: the key 'a' appears twice");
  EXPECT_EQ(read_bytes("kind: List\nitems: {}"), "a.yaml:1:1: a List needs a list of 'items'");
  EXPECT_EQ(read_bytes("# only this\n---\n"), "a.yaml: there is no manifest in it");
  EXPECT_EQ(read("b.yaml"), "b.yaml: no such file or folder; did you mean 'a.yaml'?");
}

TEST_F(ManifestFiles, AFolderGivesItsManifestsAndPassesOverTheRest) {
  folder.write("app/b.yml", config_map("b"));
  folder.write("app/a.YAML", config_map("a"));
  folder.write("app/z.json",
               R"({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "z"}})");
  folder.write("app/README.md", "# Not: [yaml");
  folder.write("app/._a.yaml", "\x05\x16");
  folder.write("app/empty.yaml", "");
  folder.write("app/Chart.yaml", "apiVersion: v2\nname: app\n");
  folder.write("app/inner/c.yaml", config_map("c"));
  EXPECT_EQ(read("app"), "z a b");
  EXPECT_THAT(notes, ElementsAre(HasSubstr("Chart.yaml: passed over")));

  folder.write("app/slip.yaml", "apiVersion: v1\nKind: Secret\nmetadata: {name: s}");
  EXPECT_EQ(read("app/"), "app/slip.yaml:1:1: a manifest needs text as its 'kind'");
  folder.write("outer/inner/c.yaml", config_map("c"));
  EXPECT_THAT(read("outer"), HasSubstr("a folder inside it is read only if you name it"));
}

TEST_F(ManifestFiles, AKustomizationAddsItsResourcesAndKeepsItsPatchesOut) {
  folder.write("crd/kustomization.yaml",
               "resources: [bases/b.yaml, a.yaml, ../more, .]\nconfigurations: [config.yaml]\n"
               "patches: [{path: patch.yaml}]\nnamePrefix: my-\nimages:\n");
  folder.write("crd/bases/b.yaml", config_map("b"));
  folder.write("crd/bases/unlisted.yaml", config_map("unlisted"));
  folder.write("crd/a.yaml", config_map("a"));
  folder.write("crd/beside.yaml", config_map("beside"));
  folder.write("crd/patch.yaml", config_map("patch"));
  folder.write("crd/config.yaml", "nameReference: []");
  folder.write("more/kustomization.yml", "resources: [c.yaml]");
  folder.write("more/c.yaml", config_map("c"));
  folder.write("more/d.yaml", config_map("d"));
  EXPECT_EQ(read("crd"), "b a c beside");
  EXPECT_THAT(notes, ElementsAre(HasSubstr("without its patches, namePrefix")));
  EXPECT_EQ(read("more/kustomization.yml"), "c");

  folder.write("more/kustomization.yml", "resources:\n- c.yaml\n- https://example.invalid/a.yaml");
  EXPECT_EQ(read("more"),
            "more/kustomization.yml:3:3: this resource is remote, and nothing is downloaded");
  folder.write("more/kustomization.yml", "resources:\n- cc.yaml");
  EXPECT_THAT(read("more"), HasSubstr("kustomization.yml:2:3: more/cc.yaml: no such file"));
}

TEST_F(ManifestFiles, WhatIsPastALimitIsRefused) {
  EXPECT_EQ(read("/dev/zero"), "/dev/zero: with it, the manifests exceed 16 MiB");
  const std::string deep = std::string(125, '[') + std::string(125, ']');
  EXPECT_THAT(read_bytes(config_map("a") + "x: " + deep), HasSubstr("nested more than 120 deep"));
  EXPECT_THAT(
      read_bytes(R"({} {"x": )" + std::string(100'000, '[') + std::string(100'000, ']') + "}"),
      HasSubstr("nested more than 120 deep"));
  EXPECT_EQ(read_bytes(config_map("a") + "data: {" + std::string(317, 'k') + ": v}"), "a");

  std::string doubling = config_map("a") + "x-0: &0 " + std::string(100'000, 'a');
  for (int i = 1; i <= 5; ++i) doubling += fmt::format("\nx-{0}: &{0} [*{1}, *{1}]", i, i - 1);
  for (const char* name : {"many/a.yaml", "many/b.yaml", "many/c.yaml"})
    folder.write(name, doubling);
  EXPECT_EQ(read("many"), "many/c.yaml: with it, the manifests exceed 16 MiB");
}

}  // namespace
}  // namespace stalemate::sim
