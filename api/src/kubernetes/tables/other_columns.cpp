// The columns of the built-in kinds that are not workloads.
#include <algorithm>
#include <cctype>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "kubernetes/resources.hpp"
#include "kubernetes/tables/columns.hpp"

namespace stalemate::api::kubernetes {
namespace {

/// Shows the first three.
std::string abridged(const Json& list, std::string_view if_none) {
  constexpr std::size_t most_shown = 3;
  auto texts = list.get<std::vector<std::string>>();
  texts.resize(std::min(texts.size(), most_shown));
  const std::string shown = fmt::format("{}", fmt::join(texts, ","));
  if (list.size() > most_shown)
    return fmt::format("{} + {} more...", shown, list.size() - most_shown);
  return shown.empty() ? std::string(if_none) : shown;
}

/// Each item of a list, as a row of its own.
std::vector<Row> rows_in(const Row& row, std::string_view path) {
  std::vector<Row> rows;
  for (const Json& item : row.at(path)) rows.push_back({item, row.now});
  return rows;
}

Json balancer_addresses(const Row& row) {
  Json addresses = Json::array();
  for (const Row& ingress : rows_in(row, "status.loadBalancer.ingress"))
    addresses.push_back(ingress.text("ip", ingress.text("hostname")));
  return addresses;
}

std::string external_addresses(const Row& service) {
  const std::string type = service.text("spec.type");
  if (type == "ExternalName") return service.text("spec.externalName");
  Json addresses = balancer_addresses(service);
  for (const Json& address : service.at("spec.externalIPs")) addresses.push_back(address);
  return joined(addresses, {}, type == "LoadBalancer" ? "<pending>" : "<none>");
}

std::string service_ports(const Row& service) {
  Json ports = Json::array();
  for (const Row& port : rows_in(service, "spec.ports")) {
    ports.push_back(fmt::format("{}{}{}/{}", port.count("port"),
                                port.count("nodePort") > 0 ? ":" : "", port.text("nodePort"),
                                port.text("protocol")));
  }
  return joined(ports);
}

std::string endpoint_addresses(const Row& endpoints) {
  Json all = Json::array();
  for (const Row& subset : rows_in(endpoints, "subsets")) {
    const std::vector<Row> addresses = rows_in(subset, "addresses");
    for (const Row& port : rows_in(subset, "ports")) {
      for (const Row& address : addresses) {
        const std::string host = address.text("ip");
        all.push_back((host.find(':') == std::string::npos ? host : "[" + host + "]") + ":" +
                      port.text("port"));
      }
    }
    if (!subset.at("ports").empty()) continue;
    for (const Row& address : addresses) all.push_back(address.text("ip"));
  }
  return abridged(all, endpoints.at("subsets").empty() ? "<none>" : "");
}

std::string slice_ports(const Row& slice) {
  Json ports = Json::array();
  for (const Row& port : rows_in(slice, "ports"))
    ports.push_back(port.text("port", port.text("name")));
  return abridged(ports, "<unset>");
}

std::string slice_addresses(const Row& slice) {
  Json all = Json::array();
  for (const Row& endpoint : rows_in(slice, "endpoints")) {
    for (const Json& address : endpoint.at("addresses")) all.push_back(address);
  }
  return abridged(all, "<unset>");
}

std::string node_status(const Row& node) {
  std::string status = "Unknown";
  for (const Row& condition : rows_in(node, "status.conditions")) {
    if (condition.text("type") == "Ready")
      status = condition.text("status") == "True" ? "Ready" : "NotReady";
  }
  return node.at("spec.unschedulable") == true ? status + ",SchedulingDisabled" : status;
}

std::string node_roles(const Row& node) {
  constexpr std::string_view prefix = "node-role.kubernetes.io/";
  Json roles = Json::array();
  for (const auto& label : node.at("metadata.labels").items()) {
    if (label.key().starts_with(prefix)) roles.push_back(label.key().substr(prefix.size()));
  }
  return joined(roles);
}

/// "RWO" for "ReadWriteOnce", but "ROX" for "ReadOnlyMany".
std::string access_modes(const Json& modes) {
  Json short_forms = Json::array();
  for (const Json& mode : modes) {
    std::string capitals(manifest::text_in(mode));
    std::erase_if(capitals, [](unsigned char letter) { return std::isupper(letter) == 0; });
    std::ranges::replace(capitals, 'M', 'X');
    short_forms.push_back(capitals);
  }
  return joined(short_forms, {}, "");
}

Column size_column(std::string name, const char* path, const char* other_path = "") {
  return {std::move(name),
          [=](const Row& row) { return row.at(path).size() + row.at(other_path).size(); }};
}

Column pair_column(std::string name, const char* first, const char* second) {
  return {std::move(name), [=](const Row& row) {
            return row.at(second).is_null() ? "" : row.text(first) + "/" + row.text(second);
          }};
}

Column subjects_column(const std::string& kind) {
  const auto cell = [kind](const Row& binding) {
    std::string text;
    for (const Row& subject : rows_in(binding, "subjects")) {
      if (subject.text("kind") != kind) continue;
      text += fmt::format("{}{}{}", text.empty() ? "" : ", ",
                          kind == "ServiceAccount" ? subject.text("namespace") + "/" : "",
                          subject.text("name"));
    }
    return text;
  };
  return {kind + "s", cell, 1};
}

Column access_column(const char* path) {
  return {"Access Modes", [path](const Row& row) { return access_modes(row.at(path)); }};
}

Column selector_column(std::string name, const char* path, int priority) {
  return {std::move(name), [path](const Row& row) { return selector_text(row.at(path)); },
          priority};
}

}  // namespace

std::vector<Column> other_built_in_columns(std::string_view kind) {
  static const Column name = name_column();
  static const Column volume_status{"Status", [](const Row& row) {
                                      return row.at("metadata.deletionTimestamp").is_null()
                                                 ? row.text("status.phase")
                                                 : "Terminating";
                                    }};
  static const Column age = age_column();
  static const std::vector<Column> binding{name,
                                           pair_column("Role", "roleRef.kind", "roleRef.name"),
                                           age,
                                           subjects_column("User"),
                                           subjects_column("Group"),
                                           subjects_column("ServiceAccount")};
  static const std::map<std::string_view, std::vector<Column>> columns{
      {"ConfigMap", {name, size_column("Data", "data", "binaryData"), age}},
      {"Secret", {name, text_column("Type", "type"), size_column("Data", "data"), age}},
      {"Namespace", {name, text_column("Status", "status.phase"), age}},
      {"ServiceAccount", {name, size_column("Secrets", "secrets"), age}},
      {"Lease", {name, text_column("Holder", "spec.holderIdentity", ""), age}},
      {"RoleBinding", binding},
      {"ClusterRoleBinding", binding},
      {"ControllerRevision", {name, count_column("Revision", "revision"), age}},
      {"NetworkPolicy", {name, selector_column("Pod-Selector", "spec.podSelector", 0), age}},
      {"Service",
       {name,
        text_column("Type", "spec.type"),
        text_column("Cluster-IP", "spec.clusterIP"),
        {"External-IP", external_addresses},
        {"Port(s)", service_ports},
        age,
        selector_column("Selector", "spec.selector", 1)}},
      {"Endpoints", {name, {"Endpoints", endpoint_addresses}, age}},
      {"EndpointSlice",
       {name,
        text_column("AddressType", "addressType"),
        {"Ports", slice_ports},
        {"Endpoints", slice_addresses},
        age}},
      {"Ingress",
       {name,
        text_column("Class", "spec.ingressClassName"),
        {"Hosts", [](const Row& row) { return joined(row.at("spec.rules"), "host", "*"); }},
        {"Address", [](const Row& row) { return joined(balancer_addresses(row), {}, ""); }},
        {"Ports", [](const Row& row) { return row.at("spec.tls").empty() ? "80" : "80, 443"; }},
        age}},
      {"Node",
       {name,
        {"Status", node_status},
        {"Roles", node_roles},
        age,
        text_column("Version", "status.nodeInfo.kubeletVersion", "")}},
      {"PersistentVolumeClaim",
       {name, volume_status, text_column("Volume", "spec.volumeName", ""),
        text_column("Capacity", "status.capacity.storage", ""), access_column("status.accessModes"),
        text_column("StorageClass", "spec.storageClassName", ""),
        text_column("VolumeAttributesClass", "spec.volumeAttributesClassName", "<unset>"), age,
        text_column("VolumeMode", "spec.volumeMode", "<unset>", 1)}},
      {"PersistentVolume",
       {name, text_column("Capacity", "spec.capacity.storage", ""),
        access_column("spec.accessModes"),
        text_column("Reclaim Policy", "spec.persistentVolumeReclaimPolicy", ""), volume_status,
        pair_column("Claim", "spec.claimRef.namespace", "spec.claimRef.name"),
        text_column("StorageClass", "spec.storageClassName", ""), age}},
      {"PodDisruptionBudget",
       {name, text_column("Min Available", "spec.minAvailable", "N/A"),
        text_column("Max Unavailable", "spec.maxUnavailable", "N/A"),
        count_column("Allowed Disruptions", "status.disruptionsAllowed"), age}},
      {"Event", event_columns()}};
  const std::vector<Column>* found = core::find_in(columns, kind);
  return found != nullptr ? *found : std::vector<Column>();
}

}  // namespace stalemate::api::kubernetes
