/* examples/throw, in C. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "baton.h"

static void must(BatonResult result) {
  if (result == BATON_OK) return;
  fprintf(stderr, "%s\n", baton_last_error());
  exit(1);
}

static double next_frame(void) {
  struct timespec t = {0, 1000000000 / 60};
  nanosleep(&t, NULL);
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec + t.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
  setvbuf(stdout, NULL, _IOLBF, 0);
  BatonRoom world;
  must(baton_join(argc > 1 ? argv[1] : "", NULL, &(BatonPhysicsConfig){0}, &world));
  while (baton_join_status(world) == BATON_ERR_JOINING) next_frame();

  BatonBodyId ground;
  BatonObjectId cube;
  BatonHand hand;
  BatonStatus status;
  BatonBodyDef slab = {.kind = BATON_BODY_STATIC, .shape = {BATON_SHAPE_BOX, {100, 1, 100}}, .state.pose.position.y = -0.5f};
  BatonDef box = {.body = {.shape = {BATON_SHAPE_BOX, {0.2f, 0.2f, 0.2f}}, .state.pose.position.y = 0.1f}};
  must(baton_add_body(world, &slab, &ground));
  must(baton_declare(world, "cube", &box, &cube));
  must(baton_new_hand(world, &hand));
  must(baton_status(world, &status));

  for (long frame = 0;; frame++) {
    double now = next_frame();
    BatonView view;
    must(baton_update(world, now));
    if (baton_view(world, cube, now, &view) != BATON_OK) continue;
    BatonVec3 at = view.state.pose.position;
    if (frame % 180 == 30 && baton_hand_move(hand, &view.state.pose) == BATON_OK && baton_hand_grab(hand, cube) == BATON_OK) {
      must(baton_hand_throw(hand, (BatonVec3){-at.x, 6, -at.z}, (BatonVec3){0, 0, 3}));
      puts("thrown: true");
    }
    if (frame % 15 == 0 && !view.resting) {
      printf("cube at %.2f %.2f %.2f, ours: %s\n", at.x, at.y, at.z, view.owner == status.self ? "true" : "false");
    }
  }
}
