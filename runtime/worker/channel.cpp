#include "worker/channel.hpp"

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "support/error.hpp"

namespace runabout {

using Length = std::uint64_t;

std::pair<Channel, Channel> Channel::pair() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw system_error("make a socket");
  return {Channel(ends[0]), Channel(ends[1])};
}

void Channel::send(std::string_view message) const {
  const Length length = message.size();
  write_all(socket_.get(),
            std::string(reinterpret_cast<const char*>(&length), sizeof length).append(message));
}

std::optional<std::string> Channel::receive(bool wait) {
  std::array<char, 65536> buffer;
  while (true) {
    if (Length length = 0; received_.size() >= sizeof length) {
      std::memcpy(&length, received_.data(), sizeof length);
      if (received_.size() - sizeof length >= length) {
        std::string message = received_.substr(sizeof length, length);
        received_.erase(0, sizeof length + length);
        return message;
      }
    }
    const ssize_t count = ::recv(socket_.get(), buffer.data(), buffer.size(), wait ? 0 : MSG_DONTWAIT);
    if (count > 0) {
      received_.append(buffer.data(), static_cast<std::size_t>(count));
    } else if (count == 0 || errno != EINTR) {
      closed_ = count == 0 || errno != EAGAIN;
      return std::nullopt;
    }
  }
}

}  // namespace runabout
