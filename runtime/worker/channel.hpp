// Whole messages over a socket.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "support/files.hpp"

namespace runabout {

class Channel {
 public:
  static std::pair<Channel, Channel> pair();

  int descriptor() const { return socket_.get(); }

  /// If the other end is gone the message is dropped, and `receive` will tell.
  void send(std::string_view message) const;

  /// Reads what there is, waiting for a whole message only if `wait` is set.
  std::optional<std::string> receive(bool wait);

  bool is_closed() const { return closed_; }
  void close() { socket_ = Descriptor(); }

 private:
  explicit Channel(int socket) : socket_(socket) {}

  Descriptor socket_;
  std::string received_;
  bool closed_ = false;
};

}  // namespace runabout
