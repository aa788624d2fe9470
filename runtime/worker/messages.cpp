#include "worker/messages.hpp"

#include "worker/wire.hpp"

namespace runabout {

template <typename Wire>
void transfer(Wire& wire, Value& value) {
  wire(static_cast<Value::variant&>(value));
}

RUNABOUT_WIRE(Blob, bytes)
RUNABOUT_WIRE(Member, name, value)
RUNABOUT_WIRE(Problem, blame, code, message)
RUNABOUT_WIRE(Field, name, value)
RUNABOUT_WIRE(Part, name, content, filename, content_type)
RUNABOUT_WIRE(Request, method, url, headers, body, parts)
RUNABOUT_WIRE(Response, status, headers, body)
RUNABOUT_WIRE(CommandRun, line, values, assignments, placeholders, status, errors)
RUNABOUT_WIRE(Exchange, actor, request, response, took, overlaps_previous, command)
RUNABOUT_WIRE(RowChange, before, after)
RUNABOUT_WIRE(TableChanges, database, table, columns, key, rows, omitted)

RUNABOUT_WIRE(Place, file, line)
RUNABOUT_WIRE(StepDeclaration, name, place, after, min, max, weight, has_condition, effect_share)
RUNABOUT_WIRE(InvariantDeclaration, name, place, from_start)
RUNABOUT_WIRE(KnownFailure, name, step)
RUNABOUT_WIRE(JourneyDeclaration, name, place, steps, invariants, known_failures, require_effect, has_set_up)
RUNABOUT_WIRE(PlannedExecution, move, run, values)
RUNABOUT_WIRE(Overlap, database, table, write, request, competitor_request, logs)
RUNABOUT_WIRE(Writing, position, request, tables)
RUNABOUT_WIRE(SerialOrder, title, changes)
RUNABOUT_WIRE(RaceNotes, writings, was_held, remark, serial_orders)
RUNABOUT_WIRE(FailedOverlap, held, competitor, table, write, columns, exchanges)
RUNABOUT_WIRE(Plan, mode, seed, executions, purpose, detailed, overlap)
RUNABOUT_WIRE(Draw, value, low, high, kind, covers, caption)
RUNABOUT_WIRE(Execution, move, run, forced, used_engine, draws, no_effect, checked, statuses, impact, state,
              exchanges)
RUNABOUT_WIRE(Trail, mode, seed, executions, overlap)
RUNABOUT_WIRE(Failure, kind, name, step, invariant_label, step_label, check, endpoint, query, message, place,
              position, overlap)
RUNABOUT_WIRE(HiddenFailure, known, failure)
RUNABOUT_WIRE(Site, table, column)
RUNABOUT_WIRE(WriteCount, accepted, any_change)
RUNABOUT_WIRE(Outcome, trail, ending, failure, also_broken, error, shrinkable, spoils_worker, app_trouble,
              checks, requests, hidden, changes, writes, footprint, left_behind, app_log, step_log, race)

RUNABOUT_WIRE(Cookie, name, value, path, expires)
RUNABOUT_WIRE(CookieJar, cookies)
RUNABOUT_WIRE(Login, guard, user, secret)
RUNABOUT_WIRE(Actor, name, logins, headers, session)
RUNABOUT_WIRE(Session, actor, guard, jar, standing, csrf_page, csrf_token, page_url, shares_login_path)
RUNABOUT_WIRE(BrowserState, actors, sessions, given_sections)
RUNABOUT_WIRE(SetUpState, memory, browser, generated_ids)
RUNABOUT_WIRE(Violation, key, text)
RUNABOUT_WIRE(Beginning, instances, wrong_rows)
RUNABOUT_WIRE(Suspect, invariant, step)
RUNABOUT_WIRE(LateWrites, delay, never_quiet, background, lags, lasting, presumed)
RUNABOUT_WIRE(AppTraits, drops_connections, late_writes, was_awaited, changes_stores, has_random_keys,
              already_wrong)
RUNABOUT_WIRE(TimeSpent, app, resets, starts, waits, checks, other)
RUNABOUT_WIRE(Allowance, executions, deadline)
RUNABOUT_WIRE(Circumstance, id, weight)
RUNABOUT_WIRE(Change, impact, sites, updates, cascades, undone)
RUNABOUT_WIRE(Trial, move, refused, found_no_row, failed, drew, checked, sent_requests, met, features, makers,
              searched, change)

RUNABOUT_WIRE(Column, name, type, nullable, generated)
RUNABOUT_WIRE(Reference, columns, parent, parent_columns, cascades)
RUNABOUT_WIRE(UniqueIndex, name, columns, partial)
RUNABOUT_WIRE(Table, name, quoted, columns, key, references, unique_indexes)
RUNABOUT_WIRE(Schema, tables)
RUNABOUT_WIRE(Rows, columns, rows, affected)
RUNABOUT_WIRE(AppFacts, schema, database, quote, actors, users, steps)
RUNABOUT_WIRE(ProbeRequest, actor, method, path, query, headers, format, body)
RUNABOUT_WIRE(ProbeAnswer, response, refusal, changed, tables, was_reset)
RUNABOUT_WIRE(Probe, kind, request, sql, values, step, seed)
RUNABOUT_WIRE(ProbeResult, facts, rows, answer)

RUNABOUT_WIRE(Address::Spelling, before, after, is_plain_file)
RUNABOUT_WIRE(Address, name, engine, path, host, port, user, password, options, scheme, is_copy, spelling)
RUNABOUT_WIRE(Command, line, folder, environment, written)
RUNABOUT_WIRE(Placeholder, name, value, is_secret)
RUNABOUT_WIRE(ClockWiring, faketime_file, header, faketime_environment)
RUNABOUT_WIRE(Target, base_url, ca_file, app_is_ours, state, after_reset, restart_app, allows_unchanged,
              invariants_must_run_at_start, logs, app_folder, app_assignments, placeholders, clock,
              known_failures, ignored_in_races, step_timeout, request_timeout)
RUNABOUT_WIRE(ShuffleOptions, repeat_bias, min_length)
RUNABOUT_WIRE(Assignment, journeys, target, shuffle)

/// A worker opens its stores in the usual way.
template <typename Wire>
void transfer(Wire& wire, StateSettings& settings) {
  auto& [stores, originals, reset, truncate, allows_in_place, lock_timeout, quiet_period, open] = settings;
  wire(stores, originals, reset, truncate, allows_in_place, lock_timeout, quiet_period);
}

RUNABOUT_WIRE(Order, kind, traits, beginning, reset_first, plan, allowance, lessons, wants_changes, probe)
RUNABOUT_WIRE(Answer, error, traits, secrets, journeys, beginning, outcome, still_since, undone, time, lesson,
              changes, probed)
RUNABOUT_WIRE(Drew, index, draw, forced)
RUNABOUT_WIRE(Began, move, run, forced)
RUNABOUT_WIRE(Secret, text)

namespace {

template <typename Message>
Message decode(std::string_view bytes) {
  Message message;
  WireReader reader(bytes);
  reader(message);
  if (!reader.at_end()) WireReader::refuse();
  return message;
}

}  // namespace

void encode(const Assignment& assignment, std::string& out) { WireWriter{out}(assignment); }
void encode(const Order& order, std::string& out) { WireWriter{out}(order); }
void encode(const Answer& answer, std::string& out) { WireWriter{out}(answer); }
void encode(const Event& event, std::string& out) { WireWriter{out}(event); }

Assignment decode_assignment(std::string_view bytes) { return decode<Assignment>(bytes); }
Order decode_order(std::string_view bytes) { return decode<Order>(bytes); }
Answer decode_answer(std::string_view bytes) { return decode<Answer>(bytes); }

std::vector<Event> decode_events(std::string_view bytes) {
  std::vector<Event> events;
  for (WireReader reader(bytes); !reader.at_end();) reader(events.emplace_back());
  return events;
}

}  // namespace runabout
