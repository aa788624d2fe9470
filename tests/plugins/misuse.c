/* Breaks the rule of the ABI that the environment variable MISUSE names. */
#include <runabout/runabout.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const runabout_host* host;
static runabout_context declaring;

static int is(const char* name) {
  const char* asked = getenv("MISUSE");
  return asked && strcmp(asked, name) == 0;
}

static runabout_status when(runabout_context context, void* data) {
  int64_t value = 0;
  (void)data;
  if (is("draw in when")) host->draw(context, RUNABOUT_DRAW_NUMBER, 0, 1, &value);
  return RUNABOUT_OK;
}

static runabout_status run(runabout_context context, void* data) {
  const runabout_str key = RUNABOUT_STR("key");
  const runabout_str no_bytes = {NULL, 5};
  const runabout_journey late = {.struct_size = sizeof late};
  const runabout_check failed = {.struct_size = sizeof failed, .message = RUNABOUT_STR("it failed")};
  const runabout_value odd = {.kind = 99};
  runabout_value endless = {.kind = RUNABOUT_LIST, .count = 1};
  int64_t value = 0;
  (void)data;
  endless.items = &endless;
  if (is("null result")) host->draw(context, RUNABOUT_DRAW_NUMBER, 0, 1, NULL);
  if (is("null text")) host->noop(context, no_bytes);
  if (is("null request")) host->send(context, NULL, NULL);
  if (is("kept handle")) host->draw(declaring, RUNABOUT_DRAW_NUMBER, 0, 1, &value);
  if (is("late declaration")) host->add_journey(context, &late);
  if (is("unknown kind")) host->remember(context, key, &odd);
  if (is("endless value")) host->remember(context, key, &endless);
  if (is("proceed in a step")) host->proceed(context);
  if (is("ignored failure")) host->check(context, &failed);
  return is("odd status") ? 7 : RUNABOUT_OK;
}

static runabout_status declare(const runabout_host* given, runabout_context context) {
  const runabout_journey journey = {.struct_size = sizeof journey, .name = RUNABOUT_STR("misuse")};
  runabout_step step = {.struct_size = sizeof step,
                        .name = RUNABOUT_STR("step"),
                        .min = 1,
                        .max = 1,
                        .weight = 1,
                        .when = {when, NULL},
                        .run = {run, NULL}};
  int64_t value = 0;
  host = given;
  declaring = context;
  if (is("crash while loading")) raise(SIGSEGV);
  if (is("exit while loading")) _exit(0);
  if (is("no journey")) return RUNABOUT_OK;
  if (is("small struct")) step.struct_size = 8;
  if (is("no callback")) step.run.call = NULL;
  if (is("draw while declaring")) host->draw(context, RUNABOUT_DRAW_NUMBER, 0, 1, &value);
  if (!is("step first")) host->add_journey(context, &journey);
  return host->add_step(context, &step);
}

const runabout_plugin* runabout_entry(void) {
  static const runabout_plugin plugin = {sizeof plugin, RUNABOUT_ABI_VERSION, declare};
  static const runabout_plugin future = {sizeof future, 99, declare};
  if (is("null plugin")) return NULL;
  return is("future version") ? &future : &plugin;
}
