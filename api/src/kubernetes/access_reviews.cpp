#include "kubernetes/access_reviews.hpp"

#include "kubernetes/bodies.hpp"

namespace stalemate::api::kubernetes {

std::optional<Response> review_access(const Request& request) {
  const bool of_self = request.path == "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews";
  if (request.method != "POST" ||
      (!of_self && request.path != "/apis/authorization.k8s.io/v1/subjectaccessreviews"))
    return std::nullopt;
  Json review = object_body_of(request).json;
  review.update({{"apiVersion", "authorization.k8s.io/v1"},
                 {"kind", of_self ? "SelfSubjectAccessReview" : "SubjectAccessReview"},
                 {"status", {{"allowed", true}}}});
  return Response{201, to_text(review)};
}

}  // namespace stalemate::api::kubernetes
