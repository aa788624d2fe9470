#include "database/address.hpp"

#include <algorithm>
#include <cstdlib>
#include <tuple>
#include <utility>

#include "database/sqlite/url.hpp"
#include "support/error.hpp"
#include "support/host.hpp"
#include "support/percent.hpp"
#include "support/text.hpp"

namespace runabout {
namespace {

constexpr auto npos = std::string_view::npos;

/// Frameworks wrap the engine's name: jdbc:postgresql, pdo-mysql, postgresql+psycopg.
Engine engine_of(std::string_view scheme) {
  for (const std::string_view prefix : {"jdbc:", "pdo-", "pdo_"}) {
    if (scheme.starts_with(prefix)) scheme.remove_prefix(prefix.size());
  }
  const auto is_among = [name = scheme.substr(0, scheme.find('+'))](std::string_view names) {
    return std::ranges::count(split(names, ' '), name) > 0;
  };
  if (is_among("sqlite sqlite3 spatialite file")) return Engine::sqlite;
  if (is_among("postgres postgresql pg pgsql psql postgis timescale timescalegis ecto"))
    return Engine::postgres;
  if (is_among("mysql mariadb mysql2 mysqli mysqlgis mysql-connector trilogy")) return Engine::mysql;
  return Engine::not_sql;
}

/// What stands before the first `separator` and after it; without one, everything stands before.
std::pair<std::string_view, std::string_view> cut(std::string_view text, char separator) {
  const std::size_t at = text.find(separator);
  if (at == npos) return {text, {}};
  return {text.substr(0, at), text.substr(at + 1)};
}

std::string decoded(std::string_view part) {
  if (auto text = percent_decode(part)) return *std::move(text);
  throw malformed_url("has a malformed percent escape");
}

void read_authority(std::string_view authority, Address& address) {
  if (const std::size_t at = authority.rfind('@'); at != npos) {
    const auto [user, password] = cut(authority.substr(0, at), ':');
    address.user = decoded(user);
    address.password = decoded(password);
    authority.remove_prefix(at + 1);
  }
  auto [host, port] = cut(authority, ':');
  if (authority.starts_with('[')) {
    std::tie(host, port) = cut(authority.substr(1), ']');
    if (authority.find(']') == npos || (!port.empty() && port[0] != ':'))
      throw malformed_url("has a malformed host");
    if (!port.empty()) port.remove_prefix(1);
  }
  if (const auto number = parse_integer(port).value_or(0); !port.empty() && (number < 1 || number > 65535)) {
    throw malformed_url("has a port that is not a number from 1 to 65535");
  }
  address.host = decoded(host);
  address.port = port;
}

/// `url` is the whole, and `text` what follows its scheme.
void read_server(std::string_view url, std::string_view text, Address& address) {
  if (!text.starts_with("//")) throw malformed_url("lacks the // after its scheme");
  const auto [location, query] = cut(text.substr(2), '?');
  const auto [authority, database] = cut(location, '/');
  // An unescaped slash in a password would otherwise put the rest of it in a name that we display.
  if (database.find_first_of("@/#") != npos) throw malformed_url("has an @, / or # in the database's name");
  read_authority(authority, address);
  address.path = decoded(database);
  const auto start_of = [&](std::string_view part) {
    return static_cast<std::size_t>(part.data() - url.data());
  };
  address.spelling = {std::string(url.substr(0, start_of(authority) + authority.size())) + '/',
                      std::string(url.substr(start_of(location) + location.size()))};
  for (const std::string_view option : split(query, '&')) {
    if (option.empty()) continue;
    const auto [name, value] = cut(option, '=');
    if (name == option || name.find('@') != npos) throw malformed_url("has an option that is not NAME=VALUE");
    Field field{decoded(name), decoded(value)};
    if (field.name == "password") {
      address.password = field.value;
    } else if (field.name == "user" || field.name == "username") {
      address.user = field.value;
    } else if (field.name == "dbname" || field.name == "database") {
      address.spelling = {std::string(url.substr(0, start_of(value))),
                          std::string(url.substr(start_of(value) + value.size()))};
      // Spelled with two names, a copy's URL would still hold that of the original.
      if (!std::exchange(address.path, field.value).empty()) address.spelling = {};
    } else {
      address.options.push_back(std::move(field));
    }
  }
  if (address.path.empty() && address.engine != Engine::not_sql) throw malformed_url("names no database");
  if (address.scheme == "ecto" && address.port == "3306") address.engine = Engine::mysql;
}

/// A list of hosts, in which an empty one or a path means a Unix socket.
bool all_on_this_machine(std::string_view hosts) {
  return std::ranges::all_of(split(hosts, ','), [](std::string_view host) {
    return host.empty() || host.starts_with('/') || is_this_machine(host);
  });
}

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

}  // namespace

Error malformed_url(std::string_view cause) {
  return input_error(
      "bad_database_url",
      "the database URL {}. Write [NAME=]sqlite:PATH, [NAME=]postgres://USER:PASSWORD@HOST:PORT/DATABASE "
      "or the same with mysql:// or redis://, and percent-encode any of @ / ? # % inside a part",
      cause);
}

Address Address::parse(std::string_view text, const std::filesystem::path& folder) {
  if (text.find('\0') != npos) throw malformed_url("holds a NUL byte");
  Address address;
  if (text.find('=') < text.find(':') && text.find(':') != npos) {
    std::tie(address.name, text) = cut(text, '=');
    if (address.name.empty()) throw malformed_url("has an empty name before its =");
  }
  const std::size_t colon = text.find(':', text.starts_with("jdbc:") ? 5 : 0);
  const std::string_view rest = colon == npos ? "" : text.substr(colon + 1);
  address.scheme = lower_case(text.substr(0, colon));
  address.engine = engine_of(address.scheme);
  if (address.engine == Engine::not_sql && (!rest.starts_with("//") || address.is_directory()))
    throw malformed_url("does not start with a known scheme");
  if (address.engine == Engine::sqlite) {
    read_sqlite_url(rest, folder, address);
  } else {
    read_server(text, rest, address);
  }
  return address;
}

Address Address::of_directory(std::string name, std::string path) {
  return {.name = std::move(name), .engine = Engine::not_sql, .path = std::move(path), .scheme = "dir"};
}

std::string Address::spelled_url() const {
  if (engine == Engine::sqlite) return spelled_sqlite_url(*this);
  return spelling.before.empty() ? url() : spelling.before + percent_encode(path) + spelling.after;
}

std::string Address::url() const {
  std::string text = scheme + "://" + percent_encode(user);
  if (!password.empty()) text += ":" + percent_encode(password);
  if (!user.empty() || !password.empty()) text += '@';
  const std::string encoded_host = percent_encode(host, ":");
  text += host.find(':') == npos ? encoded_host : "[" + encoded_host + "]";
  if (!port.empty()) text += ":" + port;
  text += "/" + percent_encode(path);
  char separator = '?';
  for (const Field& option : options)
    text +=
        std::exchange(separator, '&') + percent_encode(option.name) + "=" + percent_encode(option.value, "/");
  return text;
}

std::string Address::display() const {
  if (is_on_disk()) return is_directory() ? path : "sqlite:" + path;
  Address shown = *this;
  shown.password.clear();
  std::erase_if(shown.options,
                [](const Field& option) { return lower_case(option.name).find("pass") != npos; });
  return shown.url();
}

bool Address::is_local() const {
  if (engine == Engine::postgres) {
    // libpq fills in from these what the URL leaves out, and a service file can name any host.
    if (!environment("PGSERVICE").empty() || !all_on_this_machine(environment("PGHOSTADDR"))) return false;
    if (host.empty() && !all_on_this_machine(environment("PGHOST"))) return false;
  }
  return all_on_this_machine(host) && std::ranges::none_of(options, [](const Field& option) {
           const bool names_host = option.name == "host" || option.name == "hostaddr";
           return option.name == "service" || (names_host && !all_on_this_machine(option.value));
         });
}

}  // namespace runabout
