#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <set>

#include "pods/json_fields.hpp"
#include "pods/manifests.hpp"
#include "stalemate/core/objects/names.hpp"

namespace stalemate::core::manifest {
namespace {

bool is_port_name(std::string_view name) {
  constexpr std::size_t longest = 15;
  return is_dns_label(name) && name.size() <= longest &&
         name.find("--") == std::string_view::npos &&
         name.find_first_not_of("0123456789-") != std::string_view::npos;
}

void check_container_ports(const Json& container, const std::string& path, FieldErrors& errors) {
  std::set<std::string> names;
  for_each_item(container, path, "ports", [&](const Json& port, const std::string& at) {
    const std::string name = text_field(port, "name");
    if (!name.empty() && !is_port_name(name)) {
      errors.invalid(
          at + ".name", name,
          "must be at most 15 lowercase letters, digits or '-', with at least one letter");
    } else if (!name.empty() && !names.insert(name).second) {
      errors.duplicate(at + ".name", name);
    }
    if (number_field(port, "containerPort") == 0) {
      errors.required(at + ".containerPort");
    } else {
      errors.check_port(at + ".containerPort", field(port, "containerPort"));
    }
    errors.check_port(at + ".hostPort", field(port, "hostPort"));
    errors.check_choice(at + ".protocol", field(port, "protocol"), {"SCTP", "TCP", "UDP"});
  });
}

void check_environment(const Json& container, const std::string& path, FieldErrors& errors) {
  for_each_item(container, path, "env", [&](const Json& entry, const std::string& at) {
    const std::string name = text_field(entry, "name");
    if (name.empty()) errors.required(at + ".name");
    if (std::ranges::any_of(
            name, [](char letter) { return letter < ' ' || letter > '~' || letter == '='; }))
      errors.invalid(at + ".name", name,
                     "must consist of printable ASCII characters other than '='");
    const Json& source = field(entry, "valueFrom");
    if (source.is_null()) return;
    if (source.size() != 1) {
      errors.invalid(at + ".valueFrom", "", "must specify exactly one source");
    } else if (entry.contains("value")) {
      errors.invalid(at + ".valueFrom", "", "may not be specified when `value` is not empty");
    }
    for (const char* reference : {"configMapKeyRef", "secretKeyRef"}) {
      if (!source.contains(reference)) continue;
      errors.check_dns_subdomain(at + ".valueFrom." + reference + ".name",
                                 field(source, reference, "name"));
      if (text_field(source, reference, "key").empty())
        errors.required(at + ".valueFrom." + reference + ".key");
    }
  });
  for_each_item(container, path, "envFrom", [&](const Json& source, const std::string& at) {
    if (source.count("configMapRef") + source.count("secretRef") != 1)
      errors.invalid(at, "", "must specify exactly one of `configMapRef` and `secretRef`");
  });
}

void check_mounts(const Json& container, const std::string& path,
                  const std::vector<std::string>& volumes, FieldErrors& errors) {
  std::set<std::string> places;
  for_each_item(container, path, "volumeMounts", [&](const Json& mount, const std::string& at) {
    const std::string name = text_field(mount, "name");
    if (name.empty()) errors.required(at + ".name");
    if (std::ranges::count(volumes, name) == 0) errors.not_found(at + ".name", name);
    const std::string place = text_field(mount, "mountPath");
    if (place.empty()) errors.required(at + ".mountPath");
    if (!places.insert(place).second) errors.invalid(at + ".mountPath", place, "must be unique");
    if (text_field(mount, "subPath").starts_with('/'))
      errors.invalid(at + ".subPath", field(mount, "subPath"), "must be a relative path");
  });
}

void check_probe(const Json& probe, const std::string& path, FieldErrors& errors) {
  std::size_t handlers = 0;
  for (const char* handler : {"exec", "httpGet", "tcpSocket", "grpc"}) {
    if (!probe.contains(handler)) continue;
    const std::string at = path + "." + handler;
    if (++handlers > 1) errors.forbidden(at, "may not specify more than 1 handler type");
    const Json& port = field(probe, handler, "port");
    errors.check_port(at + ".port", port);
    if (port.is_string() && !is_port_name(text_in(port)))
      errors.invalid(at + ".port", port, "must be a number, or a port's name");
  }
  if (handlers == 0) errors.required(path, "must specify a handler type");
  for (const char* key : {"initialDelaySeconds", "timeoutSeconds", "periodSeconds",
                          "successThreshold", "failureThreshold"})
    errors.check_not_negative(path + "." + key, field(probe, key));
  if (!path.ends_with("readinessProbe") && field(probe, "successThreshold") != 1)
    errors.invalid(path + ".successThreshold", field(probe, "successThreshold"), "must be 1");
}

void check_resources(const Json& resources, const std::string& path, FieldErrors& errors) {
  for (const char* list : {"limits", "requests"}) {
    for (const auto& [name, amount] : field(resources, list).items()) {
      const std::string at = path + "." + list + "[" + name + "]";
      const bool standard = name == "cpu" || name == "memory" || name == "ephemeral-storage" ||
                            name.starts_with("hugepages-");
      if (!standard && name.find('/') == std::string::npos)
        errors.invalid(at, name, "must be a standard resource for containers");
      if (amount_of(amount) < 0) errors.invalid(at, amount, "must be greater than or equal to 0");
    }
  }
  for (const auto& [name, amount] : field(resources, "requests").items()) {
    const Json& limit = field(resources, "limits", name);
    if (!limit.is_null() && amount_of(amount) > amount_of(limit))
      errors.invalid(
          path + ".requests", amount,
          "must be less than or equal to " + name + " limit of " + std::string(text_in(limit)));
  }
}

}  // namespace

double amount_of(const Json& quantity) {
  const std::string text(text_in(quantity));
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  const std::string_view suffix(end);
  if (suffix.empty()) return number;
  if (suffix.ends_with('i'))
    return number *
           std::pow(1024.0, static_cast<double>(std::string_view(" KMGTPE").find(suffix[0])));
  return number *
         std::pow(1000.0, static_cast<double>(std::string_view("num kMGTPE").find(suffix[0])) - 3);
}

void check_container(const Json& container, const std::string& path,
                     const std::vector<std::string>& volumes, FieldErrors& errors) {
  if (text_field(container, "name").empty()) {
    errors.required(path + ".name");
  } else {
    errors.check_dns_label(path + ".name", field(container, "name"));
  }
  if (text_field(container, "image").empty()) errors.required(path + ".image");
  errors.check_choice(path + ".imagePullPolicy", field(container, "imagePullPolicy"),
                      {"Always", "IfNotPresent", "Never"});
  errors.check_choice(path + ".terminationMessagePolicy",
                      field(container, "terminationMessagePolicy"),
                      {"FallbackToLogsOnError", "File"});
  check_container_ports(container, path, errors);
  check_environment(container, path, errors);
  check_mounts(container, path, volumes, errors);
  check_resources(field(container, "resources"), path + ".resources", errors);
  for (const char* probe : {"livenessProbe", "readinessProbe", "startupProbe"}) {
    if (container.contains(probe)) check_probe(container[probe], path + "." + probe, errors);
  }
}

}  // namespace stalemate::core::manifest
