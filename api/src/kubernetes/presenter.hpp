#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kubernetes/resources.hpp"
#include "stalemate/api/exchange.hpp"

namespace stalemate::api::kubernetes {

/// Shows objects in the form that a request's Accept header asks for: whole, as metadata only, or
/// as the rows of a Table.
class Presenter {
 public:
  /// Throws Refusal if the request accepts no form of JSON.
  Presenter(const Request& request, Target target, Process& process);

  /// Whether it shows objects whole, so that any two presenters of a kind give the same text.
  bool is_plain() const { return form_ == Form::whole; }

  // These throw Refusal if the request asks for the metadata of a list and gets one object, or the
  // other way round.
  std::string object(const core::Object& object) const;
  std::string list(const std::vector<core::ObjectPtr>& items, Json metadata) const;
  /// An object that has nothing but this metadata.
  std::string bookmark(const Json& metadata) const;

 private:
  enum class Form : std::uint8_t { whole, metadata, metadata_list, table };

  bool accept(std::string_view media_range);
  Json metadata_only(Json metadata) const;
  Json table(const std::vector<const core::Object*>& objects, const Json& metadata) const;

  Target target_;
  Process& process_;
  Form form_ = Form::whole;
  /// Of the other forms, such as "meta.k8s.io/v1".
  std::string meta_version_;
  std::string object_in_row_;
};

}  // namespace stalemate::api::kubernetes
