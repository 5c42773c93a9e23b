#include <boost/beast/core/detail/base64.hpp>
#include <fmt/format.h>

#include "rules/document_rules.hpp"
#include "rules/rules.hpp"

namespace stalemate::core {
namespace {

namespace base64 = boost::beast::detail::base64;

std::string to_base64(std::string_view bytes) {
  std::string text(base64::encoded_size(bytes.size()), '\0');
  base64::encode(text.data(), bytes.data(), bytes.size());
  return text;
}

bool holds_json_object(std::string_view encoded) {
  std::string bytes(encoded.size(), '\0');
  bytes.resize(base64::decode(bytes.data(), encoded.data(), encoded.size()).first);
  return manifest::Json::accept(bytes) && bytes[bytes.find_first_not_of(" \t\r\n")] == '{';
}

void check_keys_of_type(DocumentWrite& secret) {
  const std::string_view type = text_in(secret.at("type"));
  const manifest::Json& data = secret.at("data");
  const auto require = [&](std::string_view key) {
    if (!data.contains(key)) secret.errors.required(fmt::format("data[{}]", key));
    return data.contains(key);
  };
  if (type == "kubernetes.io/tls") {
    require("tls.crt");
    require("tls.key");
  } else if (type == "kubernetes.io/ssh-auth") {
    if (text_in(member_of(data, "ssh-privatekey")).empty())
      secret.errors.required("data[ssh-privatekey]");
  } else if (type == "kubernetes.io/basic-auth") {
    if (!data.contains("password") && !require("username")) require("password");
  } else if (type == "kubernetes.io/dockercfg" || type == "kubernetes.io/dockerconfigjson") {
    const std::string key = fmt::format(".{}", type.substr(type.find('/') + 1));
    if (require(key) && !holds_json_object(text_in(data[key])))
      secret.errors.invalid(fmt::format("data[{}]", key), "<secret contents redacted>",
                            "must be a JSON object");
  } else if (type == "kubernetes.io/service-account-token") {
    constexpr std::string_view key = "kubernetes.io/service-account.name";
    const manifest::Json remainder = manifest::from_json_text(secret.object.remainder);
    if (text_in(member_of(manifest::member_at(remainder, "metadata.annotations"), key)).empty())
      secret.errors.required(fmt::format("metadata.annotations[{}]", key));
  }
}

void secret_rule(DocumentWrite& secret) {
  for (const auto& [key, text] : secret.at("stringData").items())
    secret.content["data"][key] = to_base64(text_in(text));
  secret.content.erase("stringData");
  secret.content.emplace("type", "Opaque");

  secret.check_unchanged("type");
  for (const char* field : {"immutable", "data"}) {
    if (member_of(secret.before, "immutable") == true && secret.changes(field))
      secret.errors.forbidden(field, "field is immutable when `immutable` is set");
  }
  std::size_t bytes = 0;
  for (const auto& [key, value] : secret.at("data").items()) {
    check_data_key(secret.errors, "data", key);
    bytes += decoded_size(text_in(value));
  }
  if (bytes > most_data_bytes) secret.errors.too_long("data", most_data_bytes);
  check_keys_of_type(secret);
}

}  // namespace

void add_secret_rules(Kind& kind) {
  kind.admit = std::bind_front(admit_document, secret_rule);
  kind.selectable_fields = {"type"};
}

}  // namespace stalemate::core
