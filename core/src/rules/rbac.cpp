// ServiceAccounts, roles and bindings. They grant nothing, because nothing is denied.
#include "rules/document_rules.hpp"
#include "rules/rules.hpp"

namespace stalemate::core {
namespace {

constexpr const char* rbac_group = "rbac.authorization.k8s.io";

void check_policy_rule(DocumentWrite& role, const manifest::Json& rule, const std::string& path) {
  FieldErrors& errors = role.errors;
  if (!rule.contains("verbs"))
    errors.required(path + ".verbs", "verbs must contain at least one value");
  if (!rule.contains("nonResourceURLs")) {
    for (const char* field : {"apiGroups", "resources"}) {
      if (!rule.contains(field))
        errors.required(path + "." + field, "a rule about resources needs one");
    }
    return;
  }
  const std::string at = path + ".nonResourceURLs";
  if (!role.object.ns().empty())
    errors.invalid(at, rule["nonResourceURLs"],
                   "namespaced rules cannot apply to non-resource URLs");
  if (rule.contains("apiGroups") || rule.contains("resources") || rule.contains("resourceNames"))
    errors.invalid(at, rule["nonResourceURLs"],
                   "a rule is about resources or about URLs, and not both");
}

void role_rule(DocumentWrite& role) {
  for_each_item(role.content, "rules", "", std::bind_front(check_policy_rule, std::ref(role)));
  const manifest::Json& aggregation = role.at("aggregationRule");
  if (aggregation.is_null()) return;
  if (aggregation.empty())
    role.errors.required("aggregationRule.clusterRoleSelectors", "at least one is needed");
  for_each_item(aggregation, "clusterRoleSelectors", "aggregationRule",
                [&](const manifest::Json& selector, const std::string& at) {
                  role.errors.check_label_selector(at, selector);
                });
}

void admit_subject(DocumentWrite& binding, manifest::Json& subject, const std::string& path) {
  FieldErrors& errors = binding.errors;
  const manifest::Json& kind = member_of(subject, "kind");
  const manifest::Json& name = member_of(subject, "name");
  if (text_in(name).empty()) errors.required(path + ".name");
  errors.check_choice(path + ".kind", kind, {"ServiceAccount", "User", "Group"});
  if (kind == "ServiceAccount") {
    if (!text_in(name).empty()) errors.check_dns_subdomain(path + ".name", name);
    errors.check_choice(path + ".apiGroup", member_of(subject, "apiGroup"), {""});
    if (binding.object.ns().empty() && !subject.contains("namespace"))
      errors.required(path + ".namespace");
  } else if (kind == "User" || kind == "Group") {
    subject.emplace("apiGroup", rbac_group);
    errors.check_choice(path + ".apiGroup", subject["apiGroup"], {rbac_group});
  }
}

void role_binding_rule(DocumentWrite& binding) {
  FieldErrors& errors = binding.errors;
  manifest::Json& role = binding.content["roleRef"];
  if (text_in(role["apiGroup"]).empty()) role["apiGroup"] = rbac_group;
  errors.check_choice("roleRef.apiGroup", role["apiGroup"], {rbac_group});
  if (binding.object.ns().empty()) {
    errors.check_choice("roleRef.kind", member_of(role, "kind"), {"ClusterRole"});
  } else {
    errors.check_choice("roleRef.kind", member_of(role, "kind"), {"Role", "ClusterRole"});
  }
  const std::string_view name = text_in(member_of(role, "name"));
  if (name.empty()) errors.required("roleRef.name");
  if (name == "." || name == ".." || name.find_first_of("/%") != std::string_view::npos)
    errors.invalid("roleRef.name", name, "may not be '.' or '..', or contain '/' or '%'");
  for_each_item(binding.content, "subjects", "", std::bind_front(admit_subject, std::ref(binding)));
  if (binding.changes("roleRef")) errors.invalid("roleRef", role, "cannot change roleRef");
}

void service_account_rule(DocumentWrite& account) {
  for_each_item(account.content, "secrets", "",
                [](manifest::Json& reference, const std::string& /*path*/) {
                  const manifest::Json name = member_of(reference, "name");
                  manifest::put_if_set(reference = manifest::Json::object(), "name", name);
                });
}

}  // namespace

void add_service_account_rules(Kind& kind) {
  kind.admit = std::bind_front(admit_document, service_account_rule);
}

void add_role_rules(Kind& kind) {
  kind.admit = std::bind_front(admit_document, role_rule);
  kind.any_path_segment_is_a_name = true;
}

void add_role_binding_rules(Kind& kind) {
  kind.admit = std::bind_front(admit_document, role_binding_rule);
  kind.any_path_segment_is_a_name = true;
}

}  // namespace stalemate::core
