#include "campaign/shared_observations.hpp"

#include <filesystem>

#include <fcntl.h>
#include <unistd.h>

namespace stalemate::fuzz {
namespace {

constexpr std::uint64_t most_bytes_of_notes = std::uint64_t{1} << 30U;

int open_nameless_file() {
  std::error_code ignored;
  return ::open(std::filesystem::temp_directory_path(ignored).c_str(),
                O_TMPFILE | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

}  // namespace

SharedObservations::SharedObservations() : file_(open_nameless_file()) {}

SharedObservations::~SharedObservations() {
  ::close(file_);
}

std::uint64_t SharedObservations::append(std::string_view note) {
  const std::uint64_t start = index_->used.fetch_add(note.size());
  const bool is_written =
      start + note.size() <= most_bytes_of_notes &&
      ::pwrite(file_, note.data(), note.size(), static_cast<off_t>(start)) == std::ssize(note);
  return is_written ? start << 32U | note.size() : 0;
}

void SharedObservations::post(std::uint64_t key, std::string_view note) {
  if (key < index_->places.size()) std::atomic_ref(index_->places[key]) = append(note);
}

void SharedObservations::post_first(std::uint64_t key, std::string_view note) {
  std::uint64_t none = 0;
  if (key < index_->places.size())
    std::atomic_ref(index_->places[key]).compare_exchange_strong(none, append(note));
}

std::optional<std::string> SharedObservations::read(std::uint64_t key) const {
  if (key >= index_->places.size()) return std::nullopt;
  const std::uint64_t place = std::atomic_ref(index_->places[key]);
  if (place == 0) return std::nullopt;
  std::string note(place & 0xffff'ffffU, '\0');
  if (::pread(file_, note.data(), note.size(), static_cast<off_t>(place >> 32U)) !=
      std::ssize(note))
    return std::nullopt;
  return note;
}

}  // namespace stalemate::fuzz
