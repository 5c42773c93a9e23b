#include "http/connection.hpp"

#include <array>

#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <fmt/format.h>

#include "stalemate/api/http_connection.hpp"
#include "stalemate/api/request_reader.hpp"

namespace stalemate::api {
namespace {

using boost::asio::ip::tcp;
using boost::system::error_code;

constexpr Duration longest_idle = 2min;
/// A client may close its sending half and still wait for the answer.
constexpr Duration half_close_grace = 1s;
/// What a client may send ahead while it waits for an answer.
constexpr std::size_t most_sent_ahead = 4 << 20;
/// A stream's reader may fall this far behind before it is dropped.
constexpr std::size_t largest_backlog = 64 << 20;

/// It always has a read under way, which is how it learns that a waiting client has gone.
class Connection final : public HttpConnection, public std::enable_shared_from_this<Connection> {
 public:
  Connection(tcp::socket socket, const std::shared_ptr<const ServerOptions>& options)
      : socket_(std::move(socket)),
        read_deadline_(socket_.get_executor()),
        write_deadline_(socket_.get_executor()),
        options_(options),
        refuse_(options->refuse),
        stall_timeout_(options->stall_timeout),
        reader_(options->largest_body) {}

  void start() {
    take_input();
    receive();
  }

  bool is_open() const override { return socket_.is_open(); }
  Framing framing() const override { return reader_.framing(); }

  void send(std::string_view bytes) override {
    if (!socket_.is_open() || bytes.empty()) return;
    if (queued_.size() > largest_backlog) {
      close();
      return;
    }
    queued_ += bytes;
    flush();
  }

  /// The next request is read only when this answer has left, so answers never pile up.
  void end_answer() override {
    call_.reset();
    state_ = framing().keeps_alive ? State::answered : State::closing;
    boost::asio::post(socket_.get_executor(), [self = shared_from_this()] { self->flush(); });
  }

  void close() override {
    error_code ignored;
    socket_.close(ignored);  // NOLINT(bugprone-unused-return-value): it is closed either way.
    read_deadline_.cancel();
    write_deadline_.cancel();
    if (!call_) return;
    boost::asio::post(socket_.get_executor(), [call = std::exchange(call_, nullptr)] {
      if (const auto tell = std::exchange(call->on_gone, nullptr)) tell();
    });
  }

 private:
  enum class State : std::uint8_t { reading, serving, answered, closing, draining };

  void receive();
  void take_input();
  void hand_over(Request request);
  void refuse(unsigned status, const std::string& reason);
  void flush();
  void on_flushed();
  void arm(boost::asio::steady_timer& timer, Duration delay, void (Connection::*action)());
  void time_out() {
    refuse(408,
           fmt::format("the request stopped arriving for {}", stalemate::to_text(stall_timeout_)));
  }
  static void disarm(boost::asio::steady_timer& timer) {
    timer.expires_at(std::chrono::steady_clock::time_point::max());
  }

  tcp::socket socket_;
  boost::asio::steady_timer read_deadline_;
  boost::asio::steady_timer write_deadline_;
  std::weak_ptr<const ServerOptions> options_;
  Refuse refuse_;
  Duration stall_timeout_;
  RequestReader reader_;
  State state_ = State::reading;
  bool input_ended_ = false;
  std::shared_ptr<HttpCall> call_;
  std::array<char, 16 << 10> input_{};
  std::string queued_;
  /// With the socket, which has taken `sent_` of it.
  std::string sending_;
  std::size_t sent_ = 0;
  bool writing_ = false;
};

void Connection::arm(boost::asio::steady_timer& timer, Duration delay,
                     void (Connection::*action)()) {
  if (!socket_.is_open()) return;
  timer.expires_after(delay);
  timer.async_wait([self = shared_from_this(), &timer, action](const error_code& cancelled) {
    // It may have been set again after it had expired.
    if (!cancelled && timer.expiry() <= std::chrono::steady_clock::now()) (self.get()->*action)();
  });
}

void Connection::receive() {
  socket_.async_read_some(boost::asio::buffer(input_), [this, self = shared_from_this()](
                                                           const error_code& error,
                                                           std::size_t size) {
    if (error == boost::asio::error::eof && state_ != State::reading && state_ != State::draining) {
      input_ended_ = true;
      arm(read_deadline_, half_close_grace, &Connection::close);
    } else if (error || (state_ != State::reading && reader_.unread() > most_sent_ahead)) {
      close();
    } else {
      if (state_ < State::closing) reader_.add({input_.data(), size});
      if (state_ == State::reading) take_input();
      receive();
    }
  });
}

void Connection::take_input() {
  RequestReader::Progress progress = reader_.read();
  if (progress.refusal) {
    refuse(progress.refusal->status, progress.refusal->reason);
  } else if (progress.request) {
    hand_over(std::move(*progress.request));
  } else if (input_ended_) {
    close();
  } else if (reader_.is_midway()) {
    if (progress.awaits_continue) send(frame_continue());
    arm(read_deadline_, stall_timeout_, &Connection::time_out);
  } else {
    arm(read_deadline_, longest_idle, &Connection::close);
  }
}

void Connection::hand_over(Request request) {
  const auto options = options_.lock();
  if (!options) {
    close();
    return;
  }
  state_ = State::serving;
  if (!input_ended_) disarm(read_deadline_);
  call_ = make_call(weak_from_this(), std::move(request), AbandonedWrite::dropped);
  options->on_call(call_);
}

void Connection::refuse(unsigned status, const std::string& reason) {
  state_ = State::closing;
  disarm(read_deadline_);
  const Response response = refuse_(status, reason);
  send(frame_head(response, {}) + response.body);
}

void Connection::flush() {
  if (writing_ || !socket_.is_open()) return;
  if (sent_ == sending_.size()) {
    sending_ = std::exchange(queued_, {});
    sent_ = 0;
  }
  if (sending_.empty()) {
    on_flushed();
    return;
  }
  writing_ = true;
  arm(write_deadline_, stall_timeout_, &Connection::close);
  socket_.async_write_some(
      boost::asio::buffer(sending_) + sent_,
      [this, self = shared_from_this()](const error_code& error, std::size_t size) {
        writing_ = false;
        sent_ += size;
        if (error) close();
        flush();
      });
}

void Connection::on_flushed() {
  disarm(write_deadline_);
  if (state_ == State::answered) {
    state_ = State::reading;
    take_input();
  } else if (state_ == State::closing) {
    // Closing on unread input would reset the connection, and the client might lose the answer.
    state_ = State::draining;
    error_code error;
    // NOLINTNEXTLINE(bugprone-unused-return-value): it is `error` again.
    socket_.shutdown(tcp::socket::shutdown_send, error);
    arm(read_deadline_, input_ended_ || error ? 0s : stall_timeout_, &Connection::close);
  }
}

}  // namespace

void serve_connection(tcp::socket socket, std::weak_ptr<const ServerOptions> options) {
  if (const auto present = options.lock()) {
    std::make_shared<Connection>(std::move(socket), present)->start();
  }
}

}  // namespace stalemate::api
