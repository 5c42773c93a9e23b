#include "wiring/api_port.hpp"

#include <array>

#include <fmt/format.h>
#include <sys/socket.h>

#include "stalemate/api/http_connection.hpp"
#include "stalemate/api/request_reader.hpp"

namespace stalemate::program {
namespace {

/// A program may fall this far behind in reading, or send this far ahead, before it is dropped.
constexpr std::size_t largest_backlog = 64 << 20;

}  // namespace

class ApiPort::Connection final : public api::HttpConnection,
                                  public std::enable_shared_from_this<Connection> {
 public:
  Connection(ApiPort& port, Descriptor socket)
      : port_(port), socket_(std::move(socket)), reader_(port.largest_body_) {}

  bool is_open() const override { return static_cast<bool>(socket_); }
  api::Framing framing() const override { return reader_.framing(); }
  pollfd interest() const {
    return {*socket_,
            static_cast<short>((input_ended_ ? 0 : POLLIN) | (unsent_.empty() ? 0 : POLLOUT))};
  }

  void send(std::string_view bytes) override {
    unsent_ += bytes;
    port_.has_news_ = true;
  }
  void end_answer() override {
    call_.reset();
    is_closing_ = !framing().keeps_alive;
  }
  void close() override {
    call_.reset();
    socket_ = {};
    port_.has_news_ = true;
  }

  /// Returns whether the program can tell that anything has happened.
  bool exchange(short events) {
    bool moved = !is_open();
    if (!moved && (events & POLLIN) != 0) moved = receive();
    // A client that has closed only its sending half still waits for its answer.
    const bool has_left = (events & (POLLHUP | POLLERR)) != 0;
    if (is_open() && !call_ && !is_closing_) take_request();
    moved = flush() || moved;
    const bool is_done = unsent_.empty() && !call_ && (is_closing_ || input_ended_);
    if (!has_left && !is_done && unsent_.size() + reader_.unread() <= largest_backlog) return moved;
    socket_ = {};
    if (call_ && call_->on_gone) std::exchange(call_->on_gone, nullptr)();
    return true;
  }

 private:
  /// Returns whether it has made room for a program that was waiting to write.
  bool receive() {
    std::array<char, 64 << 10> bytes;
    std::size_t total = 0;
    ssize_t size = 0;
    while (total < largest_backlog &&
           (size = ::recv(*socket_, bytes.data(), bytes.size(), MSG_DONTWAIT)) > 0) {
      reader_.add({bytes.data(), static_cast<std::size_t>(size)});
      total += size;
    }
    input_ended_ = size == 0;
    return total > 0;
  }

  bool flush() {
    if (unsent_.empty() || !is_open()) return false;
    const ssize_t sent =
        ::send(*socket_, unsent_.data(), unsent_.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent > 0) unsent_.erase(0, sent);
    return sent > 0;
  }

  void take_request();

  ApiPort& port_;
  Descriptor socket_;
  api::RequestReader reader_;
  std::string unsent_;
  /// The one that is being answered.
  std::shared_ptr<api::HttpCall> call_;
  bool is_closing_ = false;
  bool input_ended_ = false;
};

void ApiPort::Connection::take_request() {
  api::RequestReader::Progress progress = reader_.read();
  if (progress.awaits_continue) send(api::frame_continue());
  if (progress.refusal) {
    const api::Response refusal = port_.refuse_(progress.refusal->status, progress.refusal->reason);
    send(frame_head(refusal, {}) + refusal.body);
    is_closing_ = true;
  }
  if (!progress.request) return;
  // A program may send a request and end at once.
  call_ = api::make_call(weak_from_this(), std::move(*progress.request),
                         api::AbandonedWrite::carried_out);
  port_.on_call_(call_);
}

ApiPort::ApiPort(Listener listener, api::Refuse refuse, std::size_t largest_body, OnCall on_call)
    : listener_(std::move(listener)),
      refuse_(refuse),
      largest_body_(largest_body),
      on_call_(std::move(on_call)) {}

ApiPort::~ApiPort() = default;

std::string ApiPort::url() const {
  return fmt::format("http://127.0.0.1:{}", listener_.port);
}

void ApiPort::watch(std::vector<pollfd>& inputs) const {
  inputs.push_back({*listener_.socket, POLLIN});
  for (const auto& connection : connections_) inputs.push_back(connection->interest());
}

bool ApiPort::exchange() {
  std::vector<pollfd> sockets;
  watch(sockets);
  const int ready = ::poll(sockets.data(), sockets.size(), 0);
  if (!std::exchange(has_news_, false) && ready <= 0) return false;
  while (sockets.front().revents != 0) {
    Descriptor socket(::accept4(*listener_.socket, nullptr, nullptr, SOCK_CLOEXEC));
    if (!socket) break;
    connections_.push_back(std::make_shared<Connection>(*this, std::move(socket)));
    sockets.push_back({.revents = POLLIN});
  }
  bool moved = false;
  auto socket = sockets.begin();
  for (const auto& connection : connections_)
    moved = connection->exchange((++socket)->revents) || moved;
  std::erase_if(connections_, [](const auto& connection) { return !connection->is_open(); });
  return moved;
}

void ApiPort::drop_connections() {
  connections_.clear();
  while (Descriptor(::accept4(*listener_.socket, nullptr, nullptr, SOCK_CLOEXEC))) {
  }
}

api::Response absent_api(api::Refuse refuse) {
  const std::string reason = "the scenario's world has nothing behind this API";
  api::Response refusal = refuse(503, reason);
  refusal.unmodelled = reason;
  return refusal;
}

}  // namespace stalemate::program
