// The forum's rules: communities hold posts, and members vote and reply within a daily quota.
#pragma once

#include <stdexcept>

#include "bugs.hpp"
#include "database.hpp"

namespace forum {

using Id = std::int64_t;

/// The rules do not allow what was asked.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Call each function inside a transaction, since it may throw `Refusal` halfway.
class Forum {
 public:
  static const char* const schema;

  Forum(Database& db, Bugs bugs) : db_(db), bugs_(std::move(bugs)) {}

  Id found_community(const std::string& name);

  Id draft(Id community, const std::string& title);
  void retitle(Id post, const std::string& title);
  void pin(Id post);
  void delete_post(Id post);

  void publish(Id post);
  void lock(Id post);
  void unlock(Id post);
  void archive(Id post);

  void vote(Id post, const std::string& member, std::int64_t value);
  Id reply(Id post, const std::string& member, const std::string& text);
  void delete_reply(Id reply);

 private:
  bool planted(Bug bug) const { return bugs_.contains(bug); }
  void require_live(Id post);
  bool is(Id post, const std::string& status);
  void move(Id post, const std::string& status);
  void recount_posts_beside(Id post);
  void refund(Id reply);

  Database& db_;
  Bugs bugs_;
};

}  // namespace forum
