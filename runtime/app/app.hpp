// The app under test: one that we start, or one that is already running.
#pragma once

#include <optional>
#include <string>

#include "app/clock.hpp"
#include "http/url.hpp"
#include "support/child.hpp"

namespace runabout {

struct AppOptions {
  std::string base_url;
  std::optional<Command> command;  ///< None for an app that is already running.
  std::string ready_path;          ///< If empty, the app is ready once its port accepts.
  Duration ready_timeout{};
  std::string ca_file;
};

class App {
 public:
  explicit App(AppOptions options);
  ~App() { stop(); }

  bool is_ours() const { return options_.command.has_value(); }

  /// Starts a new process if it is ours, under libfaketime if that is given, and does not wait for it.
  void launch(const std::optional<Faketime>& faketime);

  /// Throws the environment error "app_unreachable", with the end of its log.
  void wait_until_ready();

  void stop();

  /// How its process ended, if it has within `patience`.
  std::optional<ExitStatus> exit_status(Duration patience = {});

  std::string log_tail() const;

 private:
  /// Why it is not ready, or nothing if it is.
  std::optional<std::string> unready_reason(Duration patience) const;

  AppOptions options_;
  BaseUrl base_;
  std::optional<OutputLog> log_;
  std::optional<Child> process_;
  bool has_faketime_ = false;
};

bool accepts_connections(const UrlParts& url);

/// A loopback port that is free now, and that this process has not been given before.
int free_port();

struct Placeholder {
  std::string name;
  std::string value;
  bool is_secret = false;  ///< It reaches the shell by the environment, since `ps` shows the line.
};

/// Replaces each "{NAME}" of a shell command with its value, quoted to suit the quotes around it.
Command fill_command(Command command, const std::vector<Placeholder>& placeholders);

}  // namespace runabout
