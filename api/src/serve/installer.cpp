#include "serve/installer.hpp"

#include <optional>

#include <fmt/format.h>

#include "stalemate/api/kubernetes.hpp"
#include "stalemate/core/manifests/manifest.hpp"
#include "stalemate/records/object_requests.hpp"

namespace stalemate::api {
namespace {

class ExchangeInMemory final : public Exchange {
 public:
  const Request& request() const override { return sent; }
  void respond(Response response) override { answer = std::move(response); }
  void begin_stream(Response head) override { answer = std::move(head); }
  void stream(std::string piece) override { answer.body += piece; }

  Request sent;
  Response answer;
};

/// A warning's header is `299 - "TEXT"`, and its text is quoted as JSON's is.
std::string text_of_warning(const std::string& header) {
  const std::size_t quote = header.find('"');
  if (quote == std::string::npos) return header;
  const Json text = Json::parse(header.substr(quote), nullptr, false);
  return text.is_string() ? text.get<std::string>() : header;
}

InstallOutcome install_outcome_of(const Response& response) {
  InstallOutcome outcome;
  for (const auto& [name, value] : response.headers) {
    if (name == "Warning") outcome.warnings.push_back(text_of_warning(value));
  }
  if (response.status < 300) return outcome;
  const Json status = Json::parse(response.body, nullptr, false);
  outcome.refusal = status.is_object() ? status.value("message", response.body) : response.body;
  return outcome;
}

Task<> keep_outcome(Task<InstallOutcome> task, std::optional<InstallOutcome>* outcome,
                    live::RealRuntime* runtime) {
  *outcome = co_await std::move(task);
  runtime->stop();
}

}  // namespace

Installer::Installer(live::RealRuntime& runtime, Address api_server)
    : runtime_(runtime), api_server_(api_server), address_(runtime.add_process("installer")) {
  runtime.start(address_, [this](Process& process) {
    std::shared_ptr<Front> front = make_kubernetes_front(process, {api_server_});
    front_ = front.get();
    return front;
  });
}

InstallOutcome Installer::install(const std::string& manifest) {
  Result<Json> json = parse_json(manifest);
  if (!json) return {json.error().message};
  std::optional<InstallOutcome> outcome;
  Process& process = *runtime_.process(address_);
  process.spawn(keep_outcome(apply(std::move(*json)), &outcome, &runtime_));
  process.run_ready();
  while (!outcome) runtime_.run();
  return *outcome;
}

Task<InstallOutcome> Installer::apply(Json manifest) {
  const std::string version = manifest.value("apiVersion", "");
  const std::string kind_name = manifest.value("kind", "");
  const auto kinds = co_await runtime_.process(address_)->call(api_server_, core::DiscoverKinds{});
  if (!kinds) co_return InstallOutcome{kinds.error().message};
  const std::string_view group = core::manifest::group_of(version);
  const core::Kind* kind = kinds->find_in_group(group, kind_name);
  if (kind == nullptr || !kind->is_served_as(version)) {
    co_return InstallOutcome{fmt::format(
        "there is no kind {} of {}; install its CustomResourceDefinition too", kind_name, version)};
  }

  Json& metadata = manifest["metadata"];
  std::string path = (group.empty() ? "/api/" : "/apis/") + version;
  if (kind->namespaced) {
    std::string space = metadata["namespace"].is_string() ? metadata.value("namespace", "") : "";
    if (space.empty()) space = core::default_namespace;
    const Json wanted{{"apiVersion", "v1"}, {"kind", "Namespace"}, {"metadata", {{"name", space}}}};
    const Response made = co_await send("POST", "/api/v1/namespaces", to_text(wanted));
    if (made.status >= 300 && made.status != 409) co_return install_outcome_of(made);
    metadata["namespace"] = space;
    path += "/namespaces/" + space;
  } else {
    metadata.erase("namespace");
  }
  path += fmt::format("/{}", kind->plural);

  Response response = co_await send("POST", path, to_text(manifest));
  if (response.status == 409)
    response = co_await send("PATCH", path + "/" + metadata.value("name", ""), to_text(manifest));
  co_return install_outcome_of(response);
}

Task<Response> Installer::send(std::string method, std::string path, std::string body) {
  const char* type = method == "PATCH" ? "application/merge-patch+json" : "application/json";
  ExchangeInMemory exchange;
  exchange.sent = {std::move(method),
                   std::move(path),
                   {{"fieldManager", "stalemate"}, {"fieldValidation", "Strict"}},
                   {{"content-type", type}},
                   std::move(body)};
  if (exchange.sent.body.size() > largest_kubernetes_body)
    co_return kubernetes_refusal(
        413, fmt::format("it is larger than {} MiB", largest_kubernetes_body >> 20U));
  co_await front_->handle(&exchange);
  co_return std::move(exchange.answer);
}

}  // namespace stalemate::api
