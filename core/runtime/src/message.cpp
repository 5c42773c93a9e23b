#include "stalemate/runtime/message.hpp"

#include "stalemate/runtime/hash.hpp"

namespace stalemate {

std::string to_text(const Subject& subject) {
  std::string text(subject.op);
  if (!subject.kind.empty()) text.append(" ").append(subject.kind);
  if (!subject.name.empty()) {
    text += ' ';
    if (!subject.ns.empty()) text.append(subject.ns).append("/");
    text += subject.name;
  }
  return text;
}

void Message::set_subject(const Subject& subject) {
  operation_hash_ = mix(hash_text(subject.op), subject.kind);
  subject_hash_ = mix(mix(operation_hash_, subject.ns), subject.name);
  subject_ = subject;
}

}  // namespace stalemate
