#include "routes.hpp"

#include <nlohmann/json.hpp>

namespace forum {
namespace {

using nlohmann::json;

/// One request, as a route sees it.
struct Call {
  const httplib::Request& request;
  httplib::Response& response;

  Id id() const { return std::stoll(request.matches[1]); }
  std::string member() const { return request.get_header_value("X-Member"); }
  json field(const char* name) const { return json::parse(request.body).at(name); }

  void created(Id new_id) const { answer(201, {{"id", new_id}}); }
  void answer(int status, const json& body) const {
    response.status = status;
    response.set_content(body.dump(-1, ' ', false, json::error_handler_t::replace), "application/json");
  }
};

void serve(const Call& call, Database& db, const std::function<void(Call)>& route) {
  call.response.status = 204;
  try {
    db.transaction([&] { route(call); });
  } catch (const Refusal& refusal) {
    call.answer(409, {{"error", refusal.what()}});
  } catch (const json::exception& error) {
    call.answer(400, {{"error", error.what()}});
  } catch (const std::exception& error) {
    call.answer(500, {{"error", error.what()}});
  }
}

}  // namespace

void add_routes(httplib::Server& server, Forum& forum, Database& db) {
  const auto handler = [&db](const std::function<void(Call)>& route) -> httplib::Server::Handler {
    return [&db, route](const auto& request, auto& response) { serve({request, response}, db, route); };
  };
  const std::string id = R"(/(\d{1,18}))";
  const std::string post = "/posts" + id;

  server.Post("/communities",
              handler([&](Call call) { call.created(forum.found_community(call.field("name"))); }));
  server.Post("/communities" + id + "/posts",
              handler([&](Call call) { call.created(forum.draft(call.id(), call.field("title"))); }));

  server.Patch(post, handler([&](Call call) { forum.retitle(call.id(), call.field("title")); }));
  server.Delete(post, handler([&](Call call) { forum.delete_post(call.id()); }));
  server.Post(post + "/pin", handler([&](Call call) { forum.pin(call.id()); }));
  server.Post(post + "/publish", handler([&](Call call) { forum.publish(call.id()); }));
  server.Post(post + "/lock", handler([&](Call call) { forum.lock(call.id()); }));
  server.Post(post + "/unlock", handler([&](Call call) { forum.unlock(call.id()); }));
  server.Post(post + "/archive", handler([&](Call call) { forum.archive(call.id()); }));

  server.Put(post + "/vote",
             handler([&](Call call) { forum.vote(call.id(), call.member(), call.field("value")); }));
  server.Post(post + "/replies", handler([&](Call call) {
                call.created(forum.reply(call.id(), call.member(), call.field("text")));
              }));
  server.Delete("/replies" + id, handler([&](Call call) { forum.delete_reply(call.id()); }));
}

}  // namespace forum
