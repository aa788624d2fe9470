#include "app/app.hpp"

#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>
#include <memory>
#include <set>

#include "http/client.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/shell_line.hpp"
#include "support/text.hpp"

namespace runabout {

using namespace std::chrono_literals;

App::App(AppOptions options) : options_(std::move(options)), base_(options_.base_url) {}

void App::launch(const std::optional<Faketime>& faketime) {
  if (!is_ours()) return;
  stop();
  if (accepts_connections(base_.parts())) {
    throw environment_error(
        "app_unreachable",
        "something already listens on {}; stop it, use {{port}} in --app, or drop --app to test it",
        base_.parts().origin);
  }
  Command command = *options_.command;
  has_faketime_ = faketime.has_value();
  if (faketime) {
    faketime->rewind();
    std::ranges::copy(faketime->environment(), std::back_inserter(command.environment));
  }
  process_.emplace(Child::start(command, log_.emplace().descriptor()));
}

void App::wait_until_ready() {
  const auto give_up = [&](const std::string& why) {
    const std::string log = log_tail();
    return environment_error("app_unreachable", "{}{}{}", why,
                             log.empty() ? "" : "\nThe end of its output:\n", log);
  };
  const Instant start = now();
  while (const std::optional<std::string> reason = unready_reason(options_.ready_timeout - (now() - start))) {
    if (const std::optional<ExitStatus> status = exit_status()) {
      throw give_up(
          fmt::format("the app {} before it was ready; --app must be a command that stays in the foreground",
                      status->describe()));
    }
    if (now() - start >= options_.ready_timeout) {
      throw give_up(fmt::format("the app at {} was not ready within {}: {}. {}", base_.parts().origin,
                                display(options_.ready_timeout), *reason,
                                is_ours()
                                    ? "Check its port and --ready, or raise --ready-timeout."
                                    : "Start it, correct --base-url, or let runabout start it with --app."));
    }
    pause_for(std::clamp<Duration>((now() - start) / 20, 1ms, 50ms));
  }
}

void App::stop() {
  if (!process_) return;
  process_->stop(2s);
  if (has_faketime_) Faketime::clean_up_after(process_->id());
  process_.reset();
}

std::optional<ExitStatus> App::exit_status(Duration patience) {
  return process_ ? process_->wait(patience) : std::nullopt;
}

std::string App::log_tail() const { return log_ ? log_->tail(15) : ""; }

bool accepts_connections(const UrlParts& url) {
  const std::string& written = url.host;
  std::string host = written.starts_with('[') ? written.substr(1, written.size() - 2) : written;
  if (host.ends_with(".localhost")) host = "localhost";  // as libcurl resolves it
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (::getaddrinfo(host.c_str(), url.port.c_str(), &hints, &found) != 0) return false;
  const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> owned(found, ::freeaddrinfo);
  for (const addrinfo* address = found; address; address = address->ai_next) {
    const Descriptor socket(::socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const timeval patience{.tv_sec = 2};
    ::setsockopt(socket.get(), SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    if (::connect(socket.get(), address->ai_addr, address->ai_addrlen) == 0) return true;
  }
  return false;
}

std::optional<std::string> App::unready_reason(Duration patience) const {
  if (!accepts_connections(base_.parts())) return "its port takes no connection";
  if (options_.ready_path.empty()) return std::nullopt;
  try {
    const Request request{"GET", base_.url_for(options_.ready_path)};
    const int status =
        HttpClient({options_.ca_file}).send(request, std::clamp<Duration>(patience, 100ms, 5s)).status;
    if (status < 500) return std::nullopt;
    return fmt::format("{} answers {}", options_.ready_path, status);
  } catch (const TransportError& error) {
    return error.what();
  }
}

int free_port() {
  static std::set<int> given;
  while (true) {
    const Descriptor socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (::bind(socket.get(), generic, size) != 0 || ::getsockname(socket.get(), generic, &size) != 0) {
      throw system_error("find a free port");
    }
    if (const int port = ntohs(address.sin_port); given.insert(port).second) return port;
  }
}

Command fill_command(Command command, const std::vector<Placeholder>& placeholders) {
  std::vector<std::string> marks;
  marks.reserve(placeholders.size());
  for (const Placeholder& each : placeholders) marks.push_back('{' + each.name + '}');
  command.written = command.line;
  command.line = fill_marks(command.written, marks, [&](std::size_t index, const std::string& open_quote) {
    const Placeholder& placeholder = placeholders[index];
    if (!placeholder.is_secret) return literal_within(open_quote, placeholder.value);
    const std::string variable = fmt::format("runabout_secret_{}", command.environment.size());
    command.environment.push_back({variable, placeholder.value});
    return variable_within(open_quote, variable);
  });
  return command;
}

}  // namespace runabout
