#include "catalog/instance_params.hpp"

#include <limits>

namespace stalemate::world {
namespace {

/// The range of the HTTP API's numbers. Which of them are allowed is for the core to say.
Param whole_number(std::string name, std::string doc) {
  return param::integer(std::move(name), std::move(doc))
      .between(std::numeric_limits<int>::min(), std::numeric_limits<int>::max());
}

/// Throws InputError.
core::TextPairs meta_in(const Value& list) {
  core::TextPairs meta;
  for (const sim::Field& item : list.fields()) {
    const std::string& pair = item.value.text();
    const std::size_t equals = pair.find('=');
    if (equals == std::string::npos) {
      throw sim::InputError("each item of 'meta' must be KEY=VALUE", item.value.position());
    }
    if (!meta.emplace(pair.substr(0, equals), pair.substr(equals + 1)).second) {
      throw sim::InputError("'meta' has this key twice", item.value.position());
    }
  }
  return meta;
}

}  // namespace

Param only_with_instance(Param key) {
  return std::move(key).only_with("'service' or 'service-id'",
                                  [](const Value& args) { return !instance_id(args).empty(); });
}

std::vector<Param> instance_params() {
  std::vector<Param> keys{
      whole_number("port", "The instance's port.").by_default(0).pool({80, 443}),
      tags_param("The instance's tags."),
      param::text("service-address", "The instance's address; otherwise its node's.")
          .pool({"192.0.2.7", "2001:db8::7", "db.example", "0.0.0.0"})
          .as_setting(),
      param::list("meta", "The instance's metadata.",
                  param::text("pair", "KEY=VALUE.")
                      .pool({"tier=front", "zone=a", "rack=7", "consul-role=x"}))
          .pool({1, 2})
          .checked_by([](const Value& list, const Context& /*context*/) { meta_in(list); }),
      param::record(
          "weights",
          "The instance's share of the traffic. An agent refuses bad ones, and the catalog "
          "stores 1 and 1 in their place.",
          {whole_number("passing", "While it passes.").by_default(1).pool({2, 10, 0}),
           whole_number("warning", "While it warns.").by_default(1).pool({0, 2})})};
  for (Param& key : keys) key = only_with_instance(std::move(key).drawn(Drawn::rarely));
  return keys;
}

core::InstanceDetails instance_details_in(const Value& args) {
  core::InstanceDetails details{.address = args["service-address"].text(),
                                .meta = meta_in(args["meta"]),
                                .tag_override = args["tag-override"].flag()};
  if (const Value& weights = args["weights"]; weights.given()) {
    details.weights = {static_cast<int>(weights["passing"].integer()),
                       static_cast<int>(weights["warning"].integer())};
  }
  return details;
}

Status check_service_matches(const Value& args, const std::string* service) {
  const std::string& named = args["service"].text();
  if (service == nullptr || named.empty() || !args["service-id"].given() ||
      core::fold_case(named) == core::fold_case(*service)) {
    return Done{};
  }
  return Error{Code::not_found, fmt::format("the instance {} is of the service {}, and not of {}",
                                            instance_id(args), *service, named)};
}

}  // namespace stalemate::world
