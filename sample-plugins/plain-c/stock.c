/* A journey in C99 that uses nothing but runabout.h. The "app" is a shelf of stock, kept in the context.
 * With --param bug=1, cancelling an order puts its items back even if they have been shipped. */
#include <runabout/runabout.h>
#include <string.h>

enum { STOCKED = 10 };

static const runabout_host* host;
static int bug_is_planted;

static runabout_str str(const char* text) {
  const runabout_str made = {text, strlen(text)};
  return made;
}

static runabout_value integer(int64_t number) {
  const runabout_value made = {.kind = RUNABOUT_INTEGER, .integer = number};
  return made;
}

/* A host call that fails has already failed the trail, so these two need not pass its status on. */

static int64_t items_in(runabout_context context, const char* place) {
  runabout_value count = {.kind = RUNABOUT_NULL};
  host->recall(context, str(place), RUNABOUT_NULL, &count);
  return count.kind == RUNABOUT_INTEGER ? count.integer : 0;
}

static void add_items(runabout_context context, const char* place, int64_t count) {
  const runabout_value total = integer(items_in(context, place) + count);
  host->remember(context, str(place), &total);
}

static runabout_status move_items(runabout_context context, int64_t count, const char* from, const char* to) {
  if (count == 0) return host->noop(context, str("there is nothing to move"));
  add_items(context, from, -count);
  add_items(context, to, count);
  return RUNABOUT_OK;
}

static runabout_status stock_the_shelf(runabout_context context, void* data) {
  (void)data;
  add_items(context, "shelf", STOCKED);
  return RUNABOUT_OK;
}

static runabout_status order(runabout_context context, void* data) {
  int64_t count = 0;
  (void)data;
  if (host->draw(context, RUNABOUT_DRAW_NUMBER, 1, STOCKED, &count) != RUNABOUT_OK) return RUNABOUT_FAILED;
  return move_items(context, count, "shelf", "reserved");
}

static runabout_status cancel(runabout_context context, void* data) {
  (void)data;
  if (bug_is_planted) add_items(context, "shelf", items_in(context, "shipped"));
  return move_items(context, items_in(context, "reserved"), "reserved", "shelf");
}

static runabout_status ship(runabout_context context, void* data) {
  (void)data;
  return move_items(context, items_in(context, "reserved"), "reserved", "shipped");
}

static runabout_status count_the_items(runabout_context context, void* data) {
  const runabout_value expected = integer(STOCKED);
  const runabout_value actual =
      integer(items_in(context, "shelf") + items_in(context, "reserved") + items_in(context, "shipped"));
  const runabout_check check = {.struct_size = sizeof check,
                                .passed = actual.integer == expected.integer,
                                .place = RUNABOUT_HERE,
                                .message = RUNABOUT_STR("the number of items changed"),
                                .expected = &expected,
                                .actual = &actual};
  (void)data;
  return host->check(context, &check);
}

/* Adds a step that runs once in each trail. `after` may be NULL. */
static void add_step(runabout_context context, const char* name, const char* after,
                     runabout_status (*run)(runabout_context, void*)) {
  const runabout_str earlier = str(after ? after : "");
  const runabout_step step = {.struct_size = sizeof step,
                              .name = str(name),
                              .place = RUNABOUT_HERE,
                              .after = &earlier,
                              .after_count = after ? 1 : 0,
                              .min = 1,
                              .max = 1,
                              .weight = 1,
                              .run = {run, NULL}};
  host->add_step(context, &step);
}

static runabout_status declare(const runabout_host* given, runabout_context context) {
  const runabout_journey journey = {
      .struct_size = sizeof journey, .name = RUNABOUT_STR("stock"), .place = RUNABOUT_HERE};
  const runabout_callback set_up = {stock_the_shelf, NULL};
  const runabout_invariant invariant = {.struct_size = sizeof invariant,
                                        .kind = RUNABOUT_CALLBACK,
                                        .name = RUNABOUT_STR("every item is somewhere"),
                                        .place = RUNABOUT_HERE,
                                        .check = {count_the_items, NULL}};
  runabout_value bug = {.kind = RUNABOUT_NULL};

  host = given;
  host->param(context, str("bug"), &bug);
  bug_is_planted = bug.text.size == 1 && bug.text.data[0] == '1';

  host->add_journey(context, &journey);
  host->add_hook(context, RUNABOUT_SET_UP, set_up);
  add_step(context, "order", NULL, order);
  add_step(context, "cancel", "order", cancel);
  add_step(context, "ship", "order", ship);
  return host->add_invariant(context, &invariant);
}

const runabout_plugin* runabout_entry(void) {
  static const runabout_plugin plugin = {sizeof plugin, RUNABOUT_ABI_VERSION, declare};
  return &plugin;
}
