#include "execution/commands.hpp"
#include "execution/requests.hpp"
#include "plugin/host.hpp"

namespace runabout {
namespace {

JourneyCommand spec_from(const runabout_command* lent) {
  const runabout_command command = read_sized(lent);
  JourneyCommand spec{.place = place_from(command.place),
                      .line = text_from(command.line),
                      .preparatory = (command.flags & RUNABOUT_PREPARATORY) != 0};
  for (const Value& value : list_from(command.values)) spec.values.push_back(plain_text(value));
  return spec;
}

void race_command(Frame& frame, const runabout_race* race, const runabout_command* competitor,
                  runabout_response* response, runabout_value& output) {
  auto [reply, text] = run_race(frame.context(), race_from(read_sized(race)), spec_from(competitor));
  Loan& loan = frame.new_loan();
  write_sized(response, loan.lend_reply(reply));
  output = loan.lend(std::move(text));
}

}  // namespace

void offer_commands(runabout_host& host) {
  offer<Scope::changing>(host.run_command, "run_command",
                         [](Frame& frame, const runabout_command* command, runabout_value* output) {
                           std::string text = run_command(frame.context(), spec_from(command));
                           required(output) = frame.new_loan().lend(std::move(text));
                         });
  offer<Scope::in_trail>(host.race_command, "race_command",
                         [](Frame& frame, const runabout_race* race, const runabout_command* competitor,
                            runabout_response* response, runabout_value* output) {
                           race_command(frame, race, competitor, response, required(output));
                         });
}

}  // namespace runabout
