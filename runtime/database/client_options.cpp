#include "database/client_options.hpp"

#include <libpq-fe.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "support/text.hpp"

namespace runabout {
namespace {

/// Makes one of ssl-ca, ssl_ca and sslCa.
std::string folded(std::string_view name) {
  return lower_case(replace_all(replace_all(name, "-", ""), "_", ""));
}

/// That of the last option with one of those folded names.
std::string option(const Address& address, std::initializer_list<std::string_view> names,
                   std::string otherwise = {}) {
  for (const Field& each : address.options) {
    if (std::ranges::count(names, folded(each.name)) > 0) otherwise = each.value;
  }
  return otherwise;
}

std::string named_host(const Address& address) {
  const std::string host = option(address, {"host"}, address.host);
  return address.engine == Engine::mysql ? option(address, {"socket", "unixsocket", "socketpath"}, host)
                                         : option(address, {"socketdir"}, host);
}

const char* usual_port(Engine engine) {
  if (engine == Engine::postgres) return "5432";
  return engine == Engine::mysql ? "3306" : "6379";
}

bool demands_tls(const Address& address) {
  constexpr std::array lenient{"", "0", "false", "disable", "disabled", "allow", "prefer", "preferred"};
  const std::string wish = option(address, {"ssl", "tls", "usessl", "requiressl", "sslmode", "sslaccept"});
  return std::ranges::count(lenient, lower_case(wish)) == 0;
}

bool libpq_knows(std::string_view name) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> all(PQconninfoParse("", nullptr),
                                                                         &PQconninfoFree);
  if (!all) throw std::bad_alloc();
  for (const PQconninfoOption* each = all.get(); each->keyword; ++each) {
    if (name == each->keyword) return true;
  }
  return false;
}

}  // namespace

Endpoint endpoint_of(const Address& server) {
  const std::string host = named_host(server);
  return {host.empty() ? "localhost" : host,
          option(server, {"port"}, server.port.empty() ? usual_port(server.engine) : server.port)};
}

std::string libpq_url(Address address) {
  const Address given = address;
  address.scheme = "postgresql";
  std::erase_if(address.options, [](const Field& each) { return !libpq_knows(each.name); });
  // Of two options with one name, the later counts.
  if (const std::string folder = option(given, {"socketdir"}); !folder.empty())
    address.options.push_back({"host", folder});
  const std::string mode = option(address, {"sslmode"});
  if (mode == "no-verify" || (mode.empty() && demands_tls(given)))
    address.options.push_back({"sslmode", "require"});

  // Journeys' SQL finds the tables that the app's does. Prisma's `schema` is one name, taken as it is.
  const std::string schema = option(given, {"schema"});
  const std::string path = option(given, {"searchpath", "schemasearchpath", "currentschema"},
                                  schema.empty() ? "" : '"' + replace_all(schema, "\"", "\"\"") + '"');
  if (!path.empty()) {
    const std::string escaped = replace_all(replace_all(path, "\\", "\\\\"), " ", "\\ ");
    address.options.push_back({"options", option(given, {"options"}) + " -c search_path=" + escaped});
  }
  return address.url();
}

std::map<std::string, std::string> mysql_settings(const Address& address) {
  std::map<std::string, std::string> settings{
      {"db", address.path}, {"user", address.user}, {"password", address.password}};
  for (const char* name : {"sslca", "sslcert", "sslkey"}) settings[name] = option(address, {name});
  if (demands_tls(address) && settings["sslca"].empty() && !address.is_local()) {
    throw input_error("bad_database_url", "{} asks for TLS, for which runabout needs the option ssl-ca=FILE",
                      address.display());
  }
  const std::string host = named_host(address);
  const std::string port = option(address, {"port"}, address.port);
  if (host.starts_with('/') || !option(address, {"socket"}).empty()) {
    settings["unix_socket"] = host;
    return settings;
  }
  // To the client library "localhost" means the default socket, which may well be another server than the
  // port.
  settings["host"] = (host.empty() || host == "localhost") && !port.empty() ? "127.0.0.1" : host;
  settings["port"] = port;
  return settings;
}

}  // namespace runabout
