/* Built against the first released header, which must never be edited: this plugin has to keep working. */
#include "frozen/runabout_v1.h"

static const runabout_host* host;

static runabout_status count(runabout_context context, void* data) {
  const runabout_str key = RUNABOUT_STR("drawn");
  runabout_value drawn = {.kind = RUNABOUT_INTEGER};
  (void)data;
  if (host->draw(context, RUNABOUT_DRAW_NUMBER, 0, 99, &drawn.integer) != RUNABOUT_OK) return RUNABOUT_FAILED;
  return host->push(context, key, &drawn);
}

static runabout_status few_drawn(runabout_context context, void* data) {
  const runabout_str key = RUNABOUT_STR("drawn");
  runabout_check check = {
      .struct_size = sizeof check, .place = RUNABOUT_HERE, .message = RUNABOUT_STR("too many")};
  runabout_value list;
  (void)data;
  if (host->recall(context, key, RUNABOUT_LIST, &list) != RUNABOUT_OK) return RUNABOUT_FAILED;
  check.passed = list.count < 3;
  return host->check(context, &check);
}

static runabout_status declare(const runabout_host* given, runabout_context context) {
  const runabout_journey journey = {.struct_size = sizeof journey, .name = RUNABOUT_STR("frozen")};
  const runabout_step step = {.struct_size = sizeof step,
                              .name = RUNABOUT_STR("count"),
                              .min = 3,
                              .max = 9,
                              .weight = 1,
                              .run = {count, NULL}};
  const runabout_invariant invariant = {
      .struct_size = sizeof invariant, .name = RUNABOUT_STR("few"), .check = {few_drawn, NULL}};
  host = given;
  host->add_journey(context, &journey);
  host->add_step(context, &step);
  return host->add_invariant(context, &invariant);
}

const runabout_plugin* runabout_entry(void) {
  static const runabout_plugin plugin = {sizeof plugin, RUNABOUT_ABI_VERSION, declare};
  return &plugin;
}
