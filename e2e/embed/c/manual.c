/* The client that docs/guide/engines.md quotes. It joins the room that its argument
 * names, and ends once it has drawn its cube at rest on the floor. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "baton.h"

enum { MOST = 256 };
static BatonEvent events[MOST];
static BatonMessage messages[MOST];
static BatonView views[MOST];
static bool ready, playing = true;

static void must(BatonResult result) {
  if (result == BATON_OK) return;
  fprintf(stderr, "%s\n", baton_last_error());
  _Exit(1);
}

static double next_frame(void) {
  struct timespec t = {0, 1000000000 / 60};
  nanosleep(&t, NULL);
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec + t.tv_nsec / 1e9;
}

static void react(const BatonEvent *list, size_t count) {
  for (size_t i = 0; i < count; i++) ready |= list[i].kind == BATON_EVENT_READY;
}

static void hear(const BatonMessage *list, size_t count) {
  for (size_t i = 0; i < count; i++) puts(list[i].topic.data);
}

static void render(const BatonView *list, size_t count) {
  if (ready && count == 1 && list->resting && list->state.pose.position.y < 0.51f) playing = false;
}

int main(int argc, char **argv) {
  const char *url = argc > 1 ? argv[1] : "";

  BatonRoom world;
  BatonPhysicsConfig physics = {0};
  must(baton_join(url, NULL, &physics, &world)); /* returns at once */
  while (baton_join_status(world) == BATON_ERR_JOINING) next_frame();
  must(baton_join_status(world));

  BatonBodyId floor;
  BatonObjectId cube;
  BatonBodyDef slab = {.kind = BATON_BODY_STATIC, .shape = {BATON_SHAPE_BOX, {20, 1, 20}}, .state.pose.position.y = -0.5f};
  BatonDef box = {.body = {.shape = {BATON_SHAPE_BOX, {1, 1, 1}}, .state.pose.position.y = 0.5f}};
  must(baton_add_body(world, &slab, &floor));
  must(baton_declare(world, "cube", &box, &cube));

  while (playing) {
    size_t count;
    double now = next_frame();
    must(baton_update(world, now));
    if (baton_events(world, events, MOST, &count) == BATON_OK) react(events, count);
    if (baton_messages(world, messages, MOST, &count) == BATON_OK) hear(messages, count);
    if (baton_draw(world, now, views, MOST, &count) == BATON_OK) render(views, count);
  }
  must(baton_close(world));
  return 0;
}
