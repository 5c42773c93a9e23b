#include <string>
#include <utility>

#include "stalemate/api/http_connection.hpp"

namespace stalemate::api {
namespace {

class ConnectionCall final : public HttpCall {
 public:
  ConnectionCall(std::weak_ptr<HttpConnection> connection, Request request,
                 AbandonedWrite abandoned)
      : connection_(std::move(connection)), request_(std::move(request)), abandoned_(abandoned) {}

  const Request& request() const override { return request_; }
  unsigned status() const override { return status_; }
  const std::string& unmodelled() const override { return unmodelled_; }
  bool is_gone() const override {
    if (abandoned_ == AbandonedWrite::carried_out && request_.method != "GET") return false;
    const auto connection = connection_.lock();
    return !connection || !connection->is_open();
  }

  void respond(Response response) override {
    const auto connection = connection_.lock();
    if (status_ != 0) return;
    status_ = response.status;
    unmodelled_ = std::move(response.unmodelled);
    if (!connection) return;
    connection->send(frame_head(response, connection->framing()) +
                     (request_.method == "HEAD" ? "" : response.body));
    connection->end_answer();
    connection_.reset();
  }

  void begin_stream(Response head) override {
    status_ = head.status;
    if (const auto connection = connection_.lock()) {
      connection->send(frame_stream_head(head, connection->framing()));
    }
  }

  void stream(std::string piece) override {
    const auto connection = connection_.lock();
    if (!connection || piece.empty()) return;
    connection->send(frame_stream_piece(piece, connection->framing()));
  }

  void finish() override {
    if (status_ == 0) abort();
    if (const auto connection = std::exchange(connection_, {}).lock()) {
      connection->send(frame_stream_end(connection->framing()));
      connection->end_answer();
    }
  }

  void abort() override {
    on_gone = nullptr;
    if (const auto connection = std::exchange(connection_, {}).lock()) connection->close();
  }

 private:
  /// Empty once the answer is whole.
  std::weak_ptr<HttpConnection> connection_;
  Request request_;
  AbandonedWrite abandoned_;
  unsigned status_ = 0;
  std::string unmodelled_;
};

}  // namespace

std::shared_ptr<HttpCall> make_call(std::weak_ptr<HttpConnection> connection, Request request,
                                    AbandonedWrite abandoned) {
  return std::make_shared<ConnectionCall>(std::move(connection), std::move(request), abandoned);
}

}  // namespace stalemate::api
