#include "stalemate/runtime/signal.hpp"

namespace stalemate {

void Signal::notify() {
  for (const Token token : waiting_) executor_.wake(token);
  waiting_.clear();
}

void Signal::enlist(Token token) {
  // Waits that timed out leave their tokens behind. Drop those before the vector would grow.
  if (waiting_.size() == waiting_.capacity()) {
    std::erase_if(waiting_, [this](Token old) { return executor_.find(old) == nullptr; });
  }
  waiting_.push_back(token);
}

Mutex::Lock::~Lock() {
  if (mutex_ == nullptr) return;
  mutex_->held_ = false;
  mutex_->released_.notify();
}

Task<Mutex::Lock> Mutex::lock() {
  while (held_) co_await released_.wait();
  co_return Lock(*this);
}

}  // namespace stalemate
