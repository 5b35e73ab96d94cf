/* Every mistake that a caller can make is an error, and loses nothing. The
 * arguments are the URLs of a room, and of a server that never answers. */
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <time.h>

#include "rig.h"

static void stale_handles(void) {
  BatonRoom world, next;
  BatonHand hand, closed;
  BatonSave save;
  OK(baton_new(9, NULL, &builtin, &world));
  OK(baton_new_hand(world, &hand));
  OK(baton_new_hand(world, &closed));
  FAILS(NOT_READY, baton_save(world, &save));
  OK(baton_set_members(world, &(BatonMember){9}, 1));
  for (int tick = 0; tick < 180; tick++) OK(baton_update(world, tick / 90.0));
  OK(baton_save(world, &save));
  OK(baton_hand_close(closed));
  FAILS(STALE, baton_hand_close(closed));
  FAILS(STALE, baton_update(0, 0));
  FAILS(STALE, baton_update(hand, 0));
  FAILS(STALE, baton_close(save));
  FAILS(STALE, baton_load(world, hand));
  OK(baton_close(world));
  OK(baton_new(9, NULL, &builtin, &next));
  FAILS(STALE, baton_update(world, 0));
  FAILS(STALE, baton_close(world));
  FAILS(STALE, baton_hand_release(hand));
  CHECK(strstr(baton_last_error(), "not an open hand"));
  OK(baton_load(next, save));
  OK(baton_save_free(save));
  FAILS(STALE, baton_save_free(save));
  OK(baton_close(next));
}

static void null_pointers(void) {
  BatonObjectId o = spawn(ann, cube, 0), other;
  BatonRoom s;
  BatonSave save;
  BatonHand hand;
  BatonBodyId body = 0;
  BatonValue value = {0};
  BatonPose pose = {{0}};
  BatonHit hit;
  BatonJointDef joint = {0};
  BatonBytes lie = {NULL, 3};
  size_t n;
  OK(baton_save(ann, &save));
  OK(baton_new_hand(ann, &hand));
  const BatonResult results[] = {
      baton_join(NULL, NULL, NULL, &s), baton_join("ws://127.0.0.1/", NULL, NULL, NULL), baton_new(9, NULL, NULL, NULL),
      baton_status(ann, NULL), baton_links(ann, NULL, 1, &n), baton_links(ann, NULL, 0, NULL), baton_member(ann, BOB, NULL),
      baton_set_members(ann, NULL, 1), baton_deliver(ann, BOB, lie), baton_outgoing(ann, NULL, 1, &n),
      baton_make_joint(BATON_JOINT_FIXED, NULL, &pose, still, still, &joint),
      baton_make_joint(BATON_JOINT_FIXED, &pose, &pose, still, still, NULL),
      baton_declare(ann, NULL, &cube, &other), baton_declare(ann, "a", NULL, &other), baton_declare(ann, "a", &cube, NULL),
      baton_spawn(ann, NULL, &other), baton_spawn(ann, &cube, NULL), baton_spawn(ann, &(BatonDef){.data = lie}, &other),
      baton_spawn(ann, &(BatonDef){.body.shape = {.kind = BATON_SHAPE_HULL, .point_count = 4}}, &other),
      baton_describe(ann, o, NULL), baton_teleport(ann, o, NULL), baton_holds(ann, o, NULL), baton_move(ann, o, NULL),
      baton_draw(ann, now, NULL, 1, &n), baton_view(ann, o, now, NULL), baton_inspect(ann, o, NULL),
      baton_events(ann, NULL, 1, &n), baton_set(ann, NULL, NULL, &value), baton_set(ann, NULL, "k", NULL),
      baton_get(ann, NULL, NULL, &value), baton_get(ann, NULL, "k", NULL), baton_properties(ann, NULL, NULL, 1, &n),
      baton_decode(lie, &value), baton_announce(ann, NULL, baton_text(""), o), baton_announce(ann, "k", lie, o),
      baton_facts(ann, NULL, 1, &n), baton_send(ann, NULL), baton_send(ann, &(BatonMessage){.topic = lie}),
      baton_messages(ann, NULL, 1, &n), baton_set_cooldown(ann, NULL, 1), baton_set_avatar(ann, NULL),
      baton_stats(ann, NULL), baton_set_token(ann, NULL),
      baton_avatars(ann, now, NULL, 1, &n), baton_state_updates(ann, NULL, 1, &n), baton_save(ann, NULL), baton_save_read(lie, &s),
      baton_save_read_file(NULL, &s), baton_save_write(save, NULL, 1, &n), baton_save_write_file(save, NULL),
      baton_change_scene(ann, NULL, 0), baton_scene(ann, NULL), baton_sweeps(cy, NULL, 1, &n), baton_stop_sweeps(cy, NULL, 1),
      baton_contacts(cy, NULL, 1, NULL, 0, NULL), baton_changes(cy, NULL, 1, &n), baton_commit(cy, NULL, 1),
      baton_new_hand(ann, NULL), baton_hands(ann, NULL, &s), baton_hand_move(hand, NULL), baton_hand_holding(hand, NULL),
      baton_body(ann, o, NULL), baton_joint(ann, o, NULL), baton_object(ann, body, NULL), baton_add_body(ann, NULL, &body),
      baton_add_prop(ann, &cube.body, NULL), baton_states(ann, &body, 1, NULL), baton_set_state(ann, body, NULL),
      baton_move_kinematic(ann, body, NULL), baton_add_joint(ann, body, 0, NULL, &s), baton_joint_position(ann, 0, NULL),
      baton_cast_ray(ann, still, still, NULL, NULL), baton_cast_shape(ann, NULL, &pose, still, NULL, &hit),
      baton_overlap(ann, &cube.body.shape, NULL, NULL, NULL, 0, &n), baton_contact_events(ann, NULL, 1, &n),
      baton_attach(ann, o, o, NULL), baton_carrier(ann, o, NULL), baton_replace(ann, o, NULL, 1, &other),
      baton_replace(ann, o, &cube, 1, NULL), baton_redefine(ann, o, NULL), baton_teleport_avatar(ann, NULL),
      baton_avatar_part(ann, BATON_SIDE_NONE, NULL), baton_supports(cy, NULL, 1), baton_grips(cy, NULL, 1, NULL, 0, &n),
      baton_grips(cy, NULL, 0, NULL, 0, NULL), baton_impacts(cy, NULL, 1, NULL, 0, &n), baton_impacts(cy, NULL, 0, NULL, 1, &n),
  };
  for (size_t i = 0; i < LENGTH(results); i++) {
    if (results[i] != BATON_ERR_NULL) fprintf(stderr, "call %zu returned %d\n", i, results[i]);
    FAILS(NULL, results[i]);
  }
  BatonStats stats;
  OK(baton_stats(ann, &stats));
  CHECK(stats.objects == 1);
}

static void short_buffers(void) {
  for (int i = 0; i < 3; i++) {
    spawn(ann, cube, 2.0f * i);
    OK(baton_send(ann, &(BatonMessage){.topic = baton_text("hello")}));
  }
  play(30);
  /* The sanitizer sees any write past these. */
  BatonView two[2] = {{.owner = 77}}, three[3];
  size_t needed, count;
  FAILS(SHORT_BUFFER, baton_draw(bob, now, two, 2, &needed));
  CHECK(needed == 3 && two[0].owner == 77);
  OK(baton_draw(bob, now, three, 3, &count));

  BatonMessage messages[3];
  FAILS(SHORT_BUFFER, baton_messages(bob, NULL, 0, &needed));
  OK(baton_send(ann, &(BatonMessage){.topic = baton_text("later")}));
  play(30);
  OK(baton_messages(bob, messages, needed, &count));
  CHECK(count == 3 && says(messages[2].topic, "hello"));
  OK(baton_messages(bob, messages, 3, &count));
  CHECK(count == 1 && says(messages[0].topic, "later"));

  BatonChange changes[6];
  FAILS(SHORT_BUFFER, baton_changes(cy, changes, 5, &needed));
  OK(baton_changes(cy, changes, 6, &count));
  CHECK(count == 6 && changes[0].action == BATON_ACTION_ADD);
  FAILS(SHORT_BUFFER, baton_events(cy, NULL, 0, &needed));
  event(cy, BATON_EVENT_READY);
}

static void bad_values(void) {
  BatonObjectId o = spawn(ann, cube, 0), other;
  BatonRoom s;
  BatonBodyId body;
  BatonValue value;
  FAILS(INVALID, baton_update(ann, NAN));
  FAILS(INVALID, baton_update(ann, 1e300));
  FAILS(INVALID, baton_tick(ann, now));
  FAILS(INVALID, baton_update(cy, now));
  FAILS(INVALID, baton_push(ann, o, (BatonVec3){INFINITY, 0, 0}, still));
  FAILS(INVALID, baton_new(0, NULL, NULL, &s));
  FAILS(INVALID, baton_new(9, &(BatonConfig){.tick_rate = 3}, NULL, &s));
  FAILS(INVALID, baton_new(9, NULL, &(BatonPhysicsConfig){.substeps = -1}, &s));
  FAILS(INVALID, baton_new(9, &(BatonConfig){.network.reserved[10] = 1}, NULL, &s));
  CHECK(s == 0 && strstr(baton_last_error(), "network.reserved"));
  FAILS(INVALID, baton_spawn(ann, &(BatonDef){.body.shape = {256 + BATON_SHAPE_BOX, {1, 1, 1}}}, &other));
  FAILS(INVALID, baton_commit(cy, &(BatonMotion){{0}}, (size_t)-1));
  FAILS(INVALID, baton_set(ann, NULL, "k", &(BatonValue){.kind = 99}));
  FAILS(INVALID, baton_set(ann, NULL, "k", &(BatonValue){.kind = BATON_VALUE_TEXT, .bytes = baton_text("\xff")}));
  FAILS(INVALID, baton_decode(baton_text("\x65" "ab"), &value));
  FAILS(NOT_FOUND, baton_despawn(ann, nothing));
  OK(baton_body(ann, o, &body));
  FAILS(INVALID, baton_remove_body(ann, body));

  BatonPart loop[2] = {{.shape = {.kind = BATON_SHAPE_COMPOUND, .parts = loop, .part_count = 2}}};
  loop[1] = loop[0];
  FAILS(INVALID, baton_spawn(ann, &(BatonDef){.body.shape = loop[0].shape}, &other));

  BatonResult result = BATON_OK;
  for (int i = 0; i < 5000 && result == BATON_OK; i++) result = baton_deliver(ann, BOB, baton_text("junk"));
  FAILS(QUEUE_FULL, result);
}

static void *meddle(void *world) {
  CHECK(*baton_last_error() == 0);
  BatonResult result = BATON_OK;
  while (result == BATON_OK) {
    BatonHand hand;
    if ((result = baton_new_hand(*(BatonRoom *)world, &hand)) == BATON_OK) result = baton_hand_close(hand);
  }
  FAILS(STALE, result);
  return NULL;
}

static void closing_under_other_threads(void) {
  BatonRoom world;
  pthread_t threads[3];
  OK(baton_new(9, NULL, &builtin, &world));
  FAILS(NULL, baton_status(world, NULL));
  for (int i = 0; i < 3; i++) CHECK(pthread_create(&threads[i], NULL, meddle, &world) == 0);
  for (int i = 0; i < 500; i++) OK(baton_update(world, i / 90.0));
  OK(baton_close(world));
  for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
  CHECK(!strcmp(baton_last_error(), "null pointer: status"));
}

static BatonResult join(const char *url, const char *game, BatonRoom *session) {
  BatonResult result;
  OK(baton_join(url, &(BatonConfig){.network.game = game}, NULL, session));
  while ((result = baton_join_status(*session)) == BATON_ERR_JOINING) nanosleep(&(struct timespec){0, 1000000}, NULL);
  return result;
}

static void joining(const char *url, const char *silent) {
  BatonRoom first, second;
  /* This server never answers, so a join that waited for it could not say this. */
  OK(baton_join(silent, NULL, NULL, &first));
  FAILS(JOINING, baton_tick(first, 0));
  OK(baton_close(first));

  FAILS(INVALID, join("lobby", NULL, &first));
  OK(baton_close(first));
  OK(join(url, "chess", &first));
  FAILS(INVALID, baton_leave(first));
  FAILS(VERSION, join(url, "draughts", &second));
  FAILS(VERSION, baton_tick(second, 0));
  OK(baton_close(second));
  OK(baton_close(first));
}

int main(int argc, char **argv) {
  void (*tests[])(void) = {stale_handles, null_pointers, short_buffers, bad_values, closing_under_other_threads};
  CHECK(argc == 3 && baton_abi_version() == BATON_ABI_VERSION);
  for (size_t i = 0; i < LENGTH(tests); i++) {
    open_room(NULL);
    tests[i]();
    close_room();
  }
  joining(argv[1], argv[2]);
}
