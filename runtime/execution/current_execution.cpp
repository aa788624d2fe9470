#include "execution/current_execution.hpp"

#include <algorithm>
#include <utility>

#include "support/percent.hpp"
#include "support/text.hpp"
#include "trail/limits.hpp"

namespace runabout {
namespace {

/// A write may do its work and then lead there, as signing up does; it is turned away if it is to come back.
bool is_sent_to_log_in(const Reply& reply) {
  const std::string* location = reply.exchange.response.redirect();
  if (!location || reply.judged) return false;
  const std::string query = location->substr(std::min(location->find('?'), location->size()));
  if (reply.is_to_write &&
      percent_decode(query).value_or(query).find(path_of(reply.exchange.request.url)) == std::string::npos)
    return false;
  const std::string path = lower_case(location->substr(0, location->find('?')));
  return std::ranges::any_of(WordList{"login", "log_in", "log-in", "signin", "sign_in", "sign-in"},
                             [&](std::string_view word) { return path.find(word) != std::string::npos; });
}

}  // namespace

CurrentExecution::CurrentExecution(Execution& execution, std::vector<std::int64_t> forced,
                                   const Roster& roster, const Plan& plan, Chooser& chooser,
                                   Recorder& recorder)
    : execution_(execution),
      forced_(std::move(forced)),
      roster_(roster),
      plan_(plan),
      chooser_(chooser),
      recorder_(recorder) {}

Stream& CurrentExecution::stream() {
  const Move move = execution_.move;
  if (!stream_)
    stream_.emplace(execution_key(plan_.seed, roster_.label(move), roster_.step(move).name, execution_.run));
  return *stream_;
}

std::int64_t CurrentExecution::draw(DrawKind kind, std::int64_t low, std::int64_t high) {
  const std::size_t index = execution_.draws.size();
  if (index == limits::draws) {
    throw input_error("too_large", "an execution is limited to {} draws; draw fewer, or use the raw engine",
                      limits::draws);
  }
  Draw drawn{.low = low, .high = high, .kind = kind};
  if (index < forced_.size()) {
    drawn.value = std::clamp(forced_[index], low, high);
  } else if (const std::optional<std::int64_t> chosen = chooser_.value_for(drawn)) {
    drawn.value = *chosen;
    execution_.forced = true;
  } else {
    drawn.value = stream().between(low, high);
  }
  recorder_.note_draw(index, drawn, execution_.forced);
  return execution_.draws.emplace_back(std::move(drawn)).value;
}

std::uint32_t CurrentExecution::raw_random() {
  if (!std::exchange(execution_.used_engine, true)) recorder_.note_engine_use();
  return stream().next();
}

/// The latest pick or length that has no caption yet.
std::size_t CurrentExecution::open_draw() const {
  for (std::size_t i = execution_.draws.size(); i-- > 0;) {
    if (execution_.draws[i].kind != DrawKind::number && execution_.draws[i].covers == 0) return i;
  }
  throw input_error("bad_call", "a caption must follow a draw of a pick or a length");
}

void CurrentExecution::set_caption(std::optional<std::string> text) {
  const std::size_t index = open_draw();
  Draw& open = execution_.draws[index];
  open.caption =
      text ? std::move(*text) : "[" + abbreviate(join(execution_.shown(index + 1), ", "), 200) + "]";
  open.covers = static_cast<std::uint32_t>(execution_.draws.size() - index);
  recorder_.note_draw(index, open, execution_.forced);
}

void CurrentExecution::note_exchange(const Exchange& exchange) {
  if (!plan_.detailed) return;
  // A kept body is copied many times on its way into the reports.
  constexpr std::size_t longest_kept = std::size_t{8} << 20;
  Exchange& kept = execution_.exchanges.emplace_back(exchange);
  if (kept.response.body.size() > longest_kept)
    abbreviate(kept.response.body, longest_kept).swap(kept.response.body);
  recorder_.note_exchange(kept);
}

void CurrentExecution::note_final_reply(const Reply& reply) {
  Answers& answers = reply.is_to_write && !reply.is_preparatory ? writes_ : reads_;
  if (is_sent_to_log_in(reply)) {
    answers.latest_rejection = "sent to the login page";
  } else if (reply.rejection.empty()) {
    answers.any_accepted |= !reply.is_preparatory;
  } else {
    answers.latest_rejection = reply.rejection;
  }
}

void CurrentExecution::end_step(bool made_checks) {
  execution_.checked = made_checks;
  const Answers& answers = writes_.any_accepted || !writes_.latest_rejection.empty() ? writes_ : reads_;
  if (execution_.no_effect.empty() && !answers.any_accepted) execution_.no_effect = answers.latest_rejection;
}

}  // namespace runabout
