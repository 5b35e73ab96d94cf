/* What one session is told through baton.h, the others tell again. The argument
 * is a file that may be written. */
#include "rig.h"

static const char *scratch;

static void definitions(void) {
  const BatonVec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  const BatonPart parts[] = {
      {.shape = {.kind = BATON_SHAPE_HULL, .points = corners, .point_count = 4}},
      {.shape = {.kind = BATON_SHAPE_CAPSULE, .radius = 0.25f, .height = 2}, .pose.position.z = 3},
  };
  BatonDef def = {.prefab = baton_text("lamp"), .data = {"a\0b", 3}, .policy = BATON_POLICY_STEALABLE}, got;
  def.body = (BatonBodyDef){.mass = 1, .density = 2, .friction = 3, .bounce = 0.5f, .rolling_resistance = 5, .linear_damping = 6,
                            .angular_damping = 7, .gravity_scale = 8, .layers = 9, .ignore = 16, .weightless = true};
  def.body.shape = (BatonShape){.kind = BATON_SHAPE_COMPOUND, .parts = parts, .part_count = 2};
  BatonObjectId lamp = spawn(ann, def, 0);
  BatonDef hinge = {.joint_a = lamp};
  const BatonPose origin = {{0}};
  OK(baton_make_joint(BATON_JOINT_HINGE, &origin, &origin, (BatonVec3){1, 2, 3}, (BatonVec3){0, 1, 0}, &hinge.joint));
  BatonObjectId joint = spawn(ann, hinge, 0);
  play(30);

  OK(baton_describe(cy, lamp, &got));
  CHECK(says(got.prefab, "lamp") && got.data.size == 3 && got.data.data[2] == 'b' && got.policy == def.policy);
  CHECK(!memcmp(&got.body.mass, &def.body.mass, offsetof(BatonBodyDef, reserved) - offsetof(BatonBodyDef, mass)));
  const BatonPart *part = got.body.shape.parts;
  CHECK(got.body.shape.part_count == 2 && part[1].pose.position.z == 3 && part[1].shape.height == 2);
  CHECK(part[0].shape.point_count == 4 && !memcmp(part[0].shape.points, corners, sizeof corners));
  OK(baton_describe(cy, joint, &got));
  CHECK(same(got.joint_a, lamp) && got.joint.kind == BATON_JOINT_HINGE && got.joint.frame_b.position.z == 3);
  BatonJointId id;
  OK(baton_joint(bob, joint, &id));
  FAILS(NOT_FOUND, baton_remove_joint(bob, id));
  OK(baton_set_motor(bob, id, 0, 1));
}

static void hands_and_avatars(void) {
  BatonObjectId o = spawn(ann, cube, 0), held;
  BatonHand left, right, other;
  BatonAvatar avatar = {.head.position = {0, 2, 3}, .left.position = {-1, 1, 3}, .right.position = {0, 0.5f, 0}}, seen[1];
  OK(baton_hands(bob, &left, &right));
  FAILS(INVALID, baton_hand_close(left));
  OK(baton_set_capsule(bob, 0.2f, 1.7f));
  OK(baton_set_avatar(bob, &avatar));
  play(90);
  OK(baton_hand_grab(right, o));
  avatar.right.position.y = 1.5f;
  OK(baton_set_avatar(bob, &avatar));
  play(120);
  size_t count;
  OK(baton_avatars(cy, now, seen, 1, &count));
  CHECK(count == 1 && seen->peer == BOB && view(cy, o).held);
  NEAR(seen->left.position.x, -1);
  NEAR(view(cy, o).state.pose.position.y, 1.5);
  OK(baton_new_hand(ann, &other));
  FAILS(HELD, baton_hand_grab(other, o));
  FAILS(HELD, baton_grab(cy, o, BATON_SIDE_NONE));
  OK(baton_hand_holding(right, &held));
  CHECK(same(held, o));
  OK(baton_hand_throw(right, (BatonVec3){3, 0, 0}, still));
  FAILS(NOT_HELD, baton_hand_release(right));
  play(360);
  BatonView a = view(ann, o), c = view(cy, o);
  CHECK(a.resting && a.owner == BOB && a.state.pose.position.x > 1 && !memcmp(&a.state, &c.state, sizeof a.state));
}

static void properties(void) {
  BatonScope scope = {spawn(ann, cube, 0)};
  const BatonValue values[] = {
      {BATON_VALUE_BOOL, 1}, {BATON_VALUE_INTEGER, INT64_MIN}, {BATON_VALUE_NUMBER, 0, 0.1}, {BATON_VALUE_TEXT, .bytes = {"red", 3}},
      {BATON_VALUE_BYTES}, {BATON_VALUE_CBOR, .bytes = {"\x82\x01\x02", 3}}, {BATON_VALUE_NONE},
  };
  for (size_t i = 0; i < LENGTH(values); i++) {
    BatonValue want = values[i], got, old;
    OK(baton_set(ann, &scope, "k", &want));
    play(20);
    OK(baton_get(cy, &scope, "k", &got));
    CHECK(got.kind == want.kind && got.integer == want.integer && (want.integer || got.number == want.number));
    CHECK(want.kind < BATON_VALUE_TEXT || says(got.bytes, want.bytes.data ? want.bytes.data : ""));
    OK(baton_decode(event(cy, BATON_EVENT_PROPERTY_CHANGED).old, &old));
    CHECK(old.kind == (i ? values[i - 1].kind : BATON_VALUE_NONE));
  }
  FAILS(NOT_OWNER, baton_set(bob, &scope, "k", values));
  OK(baton_set(bob, &(BatonScope){.peer = BOB}, "team", values));
  OK(baton_announce(bob, "goal/1", baton_text("blue"), nothing));
  play(20);
  BatonBytes key;
  BatonFact fact;
  size_t count;
  OK(baton_properties(ann, &(BatonScope){.peer = BOB}, &key, 1, &count));
  OK(baton_facts(ann, &fact, 1, &count));
  CHECK(says(key, "team") && says(fact.key, "goal/1") && says(fact.value, "blue") && fact.peer == BOB);
  FAILS(NOT_FOUND, baton_fact(ann, "goal/2", &fact));
  OK(baton_fact(ann, "goal/1", &fact));
  CHECK(says(fact.value, "blue"));
  BatonStatus status;
  OK(baton_status(bob, &status));
  CHECK(status.flushed);
  CHECK(status.progress == 1);
  BatonMember members[BATON_MAX_PEERS];
  OK(baton_members(ann, members, BATON_MAX_PEERS, &count));
  CHECK(count == 3 && members[0].id < members[1].id);
}

static void messages(void) {
  static char large[BATON_MAX_MESSAGE];
  large[sizeof large - 1] = 7;
  BatonObjectId o = spawn(bob, cube, 0);
  play(20);
  OK(baton_set_cooldown(ann, "map", 60));
  OK(baton_set_in_step(bob, "map", true));
  FAILS(INVALID, baton_send(ann, &(BatonMessage){.priority = 1}));
  FAILS(INVALID, baton_send(ann, &(BatonMessage){.unreliable = true, .lifetime = -1}));
  BatonMessage message = {.object = o, .topic = baton_text("map"), .data = {large, sizeof large}};
  OK(baton_send(ann, &message));
  FAILS(COOLDOWN, baton_send(ann, &message));
  large[sizeof large - 1] = 0;
  size_t count;
  OK(baton_send(ann, &(BatonMessage){.to = CY, .data = {large, 500}, .unreliable = true}));
  BatonLink links[BATON_MAX_PEERS];
  OK(baton_links(ann, links, BATON_MAX_PEERS, &count));
  CHECK(count == 2 && links[links[1].peer == CY].unsent >= 500);
  count = 0;
  for (int second = 0; second < 60 && count == 0; second++) {
    play(90);
    OK(baton_messages(bob, &message, 1, &count));
  }
  CHECK(count == 1 && message.from == ANN && message.data.size == sizeof large && message.data.data[sizeof large - 1] == 7);
}

static void walking_and_props(void) {
  BatonDef def = cube;
  def.body.kind = BATON_BODY_KINEMATIC;
  BatonObjectId walker = spawn(ann, def, 0);
  BatonBodyDef debris = cube.body;
  debris.state.pose.position.x = 2;
  BatonBodyId prop;
  OK(baton_add_prop(bob, &debris, &prop));
  OK(baton_walk_to(ann, walker, (BatonVec3){3, 0.5f, 0}, 1));
  size_t began = 0, count;
  for (int i = 0; i < 400; i++) {
    BatonContactEvent contacts[8];
    play(1);
    OK(baton_contact_events(bob, contacts, 8, &count));
    while (count-- > 0) began += contacts[count].kind == BATON_CONTACT_BEGAN;
  }
  NEAR(view(cy, walker).state.pose.position.x, 3);
  BatonState state;
  BatonHit hit;
  OK(baton_states(bob, &prop, 1, &state));
  CHECK(state.pose.position.x > 3.9f && began >= 2);
  OK(baton_cast_ray(bob, (BatonVec3){3, 5, 0}, (BatonVec3){0, -8, 0}, NULL, &hit));
  CHECK(same(hit.object, walker));
  NEAR(hit.fraction, 0.5);
  OK(baton_remove_body(bob, prop));
  FAILS(NOT_FOUND, baton_states(bob, &prop, 1, &state));
}

static void keeping_order(void) {
  close_room();
  open_room(&(BatonConfig){.limits = {.max_speed = 10, .watch = true}});
  BatonObjectId o = spawn(bob, cube, 0);
  OK(baton_preside(ann, 1));
  play(20);
  OK(baton_push(bob, o, (BatonVec3){0, 30, 0}, still));
  play(20);
  BatonStateUpdate update = {0};
  size_t count;
  for (int i = 0; i < 20 && update.peer == 0; i++) {
    play(1);
    OK(baton_state_updates(ann, &update, 1, &count));
  }
  CHECK(update.peer == BOB && update.state.pose.position.y > update.previous.pose.position.y);
  BatonEvent e = event(ann, BATON_EVENT_VIOLATED);
  CHECK(says(e.key, "Bob") && e.message.size > 0);
  FAILS(NOT_OWNER, baton_kick(cy, BOB));
  OK(baton_kick(ann, BOB));
  play(30);
  CHECK(event(cy, BATON_EVENT_KICKED).peer == BOB);
  BatonLink link;
  OK(baton_links(cy, &link, 1, &count));
  CHECK(says(link.name, "Ann") && link.referee && link.round_trip > 0 && link.round_trip < 0.1);
}

static void saves(void) {
  BatonObjectId o = spawn(ann, cube, 4);
  play(120);
  BatonSave save, cut;
  char bytes[4096];
  size_t size;
  OK(baton_save(cy, &save));
  OK(baton_save_write_file(save, scratch));
  FAILS(SHORT_BUFFER, baton_save_write(save, bytes, 4, &size));
  OK(baton_save_write(save, bytes, size, &size));
  FAILS(INVALID, baton_save_read((BatonBytes){bytes, size - 1}, &cut));

  OK(baton_despawn(ann, o));
  play(30);
  OK(baton_save_read_file(scratch, &save));
  OK(baton_change_scene(bob, "attic", save));
  play(60);
  BatonBytes name;
  OK(baton_scene(ann, &name));
  CHECK(says(name, "attic") && says(event(ann, BATON_EVENT_SCENE_CHANGED).key, "attic"));
  NEAR(view(ann, o).state.pose.position.x, 4);
}

static void own_engine(void) {
  BatonAvatar avatar = {.head.position = {3, 1.5f, 0}};
  BatonChange changes[16];
  size_t count;
  OK(baton_set_capsule(cy, 0.25f, 1));
  OK(baton_set_avatar(cy, &avatar));
  OK(baton_changes(cy, changes, LENGTH(changes), &count));
  BatonDef def;
  CHECK(count > 0);
  OK(baton_describe(cy, changes[count - 1].object, &def));
  CHECK(def.body.shape.kind == BATON_SHAPE_CAPSULE && def.body.shape.radius == 0.25f);
  NEAR(changes[count - 1].state.pose.position.y, 1);

  BatonState near = {.pose.position.x = 1}, far = {.pose.position.x = 1e20f};
  OK(baton_check_state(cy, &near));
  FAILS(INVALID, baton_check_state(cy, &far));
  BatonObjectId lift = spawn(ann, (BatonDef){.body.kind = BATON_BODY_KINEMATIC}, 0), dynamic = spawn(ann, cube, 9);
  FAILS(NOT_FOUND, baton_check_move(cy, lift));
  play(30);
  OK(baton_check_move(cy, lift));
  FAILS(INVALID, baton_check_move(cy, dynamic));
  CHECK(view(cy, lift).owner == ANN);
}

static void versions(void) {
  BatonStatus status;
  OK(baton_status(cy, &status));
  CHECK(status.protocol == 2);
  close_room();
  open_room(&(BatonConfig){.protocol = 1});

  /* A fourth, who asks for the default, links with Ann. */
  const BatonMember members[] = {{ANN}, {CY + 1}};
  BatonRoom late;
  FAILS(INVALID, baton_new(CY + 1, &(BatonConfig){.protocol = 3}, NULL, &late));
  OK(baton_new(CY + 1, NULL, NULL, &late));
  OK(baton_set_members(late, members, LENGTH(members)));
  OK(baton_set_members(ann, members, LENGTH(members)));
  for (int tick = 0; tick < 90; tick++) {
    BatonPacket packets[64];
    size_t count;
    now += 1.0 / 90;
    OK(baton_update(ann, now));
    OK(baton_outgoing(ann, packets, LENGTH(packets), &count));
    for (size_t i = 0; i < count; i++)
      if (packets[i].peer == CY + 1) OK(baton_deliver(late, ANN, packets[i].data));
    OK(baton_tick(late, now));
    OK(baton_outgoing(late, packets, LENGTH(packets), &count));
    for (size_t i = 0; i < count; i++)
      if (packets[i].peer == ANN) OK(baton_deliver(ann, CY + 1, packets[i].data));
  }
  OK(baton_status(late, &status));
  CHECK(status.ready && status.protocol == 1);
  event(late, BATON_EVENT_OLDER_ROOM);
  OK(baton_close(late));
}

static void lag(void) {
  BatonLink links[2];
  size_t count;
  FAILS(INVALID, baton_set_lag(cy, &(BatonLag){.delay = 50}));
  FAILS(INVALID, baton_set_lag(cy, &(BatonLag){.jitter = NAN}));
  OK(baton_set_lag(cy, &(BatonLag){.delay = 0.1, .loss = 0.05f}));
  play(900);
  OK(baton_links(cy, links, LENGTH(links), &count));
  CHECK(count == 2 && fabs(links->round_trip - 0.22) < 0.03);
}

static void leaving(void) {
  OK(baton_leave(bob));
  play(10);
  CHECK(event(ann, BATON_EVENT_LEFT).peer == BOB);
}

int main(int argc, char **argv) {
  void (*tests[])(void) = {definitions, hands_and_avatars, properties, messages, walking_and_props, keeping_order, saves,
                           own_engine, versions, lag, leaving};
  CHECK(argc == 2);
  scratch = argv[1];
  for (size_t i = 0; i < LENGTH(tests); i++) {
    open_room(NULL);
    tests[i]();
    close_room();
  }
}
