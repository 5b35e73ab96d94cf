/* The calls of baton.h by which players act on one thing, each by its effect. */
#include "rig.h"

/* It weighs 2 kg, and hangs in the air. */
static const BatonDef crate = {
    .body = {.shape = {BATON_SHAPE_BOX, {1, 1, 1}}, .state.pose.position.y = 5, .mass = 2, .weightless = true}};

static BatonDef crate_with(uint32_t policy) {
  BatonDef def = crate;
  def.policy = policy;
  return def;
}

static BatonObjectId carrier(BatonRoom session, BatonObjectId object) {
  BatonObjectId under;
  OK(baton_carrier(session, object, &under));
  return under;
}

/* Takes Cy's changes, and returns the last for an object. */
static BatonChange change(BatonObjectId object) {
  BatonChange changes[64];
  size_t count;
  OK(baton_changes(cy, changes, LENGTH(changes), &count));
  while (count > 0 && !same(changes[count - 1].object, object)) count--;
  CHECK(count > 0);
  return changes[count - 1];
}

static void impulses_and_forces(void) {
  BatonObjectId struck = spawn(ann, crate, 0), towed = spawn(ann, crate, 9);
  play(30);
  OK(baton_room_apply_impulse(bob, struck, (BatonVec3){0, 0, 2}, (BatonVec3){0.5f, 5, 0}));
  OK(baton_apply_force(bob, towed, (BatonVec3){4, 0, 0}, (BatonVec3){9, 5, 0}, 0.5));
  FAILS(INVALID, baton_apply_force(bob, towed, still, still, 61));
  play(90);
  NEAR(view(bob, struck).state.velocity.z, 1);
  CHECK(fabs(view(bob, struck).state.spin.y + 3) < 0.3);
  NEAR(view(bob, towed).state.velocity.x, 1);
}

static void keeping(void) {
  BatonObjectId truck = spawn(ann, crate, 0);
  OK(baton_keep(ann, truck, true));
  play(30);
  FAILS(HELD, baton_grab(cy, truck, BATON_SIDE_NONE));
  OK(baton_keep(ann, truck, false));
  play(30);
  OK(baton_grab(cy, truck, BATON_SIDE_NONE));
}

static void attaching(void) {
  BatonObjectId ship = spawn(ann, crate, 0), chair = spawn(bob, crate, 9);
  OK(baton_supports(cy, NULL, 0));
  OK(baton_push(ann, ship, (BatonVec3){2, 0, 0}, still));
  play(30);
  CHECK(!change(chair).carried);
  OK(baton_attach(bob, chair, ship, &(BatonPose){{0, 0, 3}}));
  play(90);
  CHECK(same(carrier(ann, chair), ship) && change(chair).carried);
  NEAR(view(cy, chair).state.pose.position.x, view(cy, ship).state.pose.position.x);
  NEAR(view(cy, chair).state.pose.position.z, 3);
  OK(baton_detach(bob, chair));
  play(30);
  CHECK(same(carrier(ann, chair), nothing) && fabs(view(bob, chair).state.velocity.x - 2) < 0.1);
}

static void avatars(void) {
  BatonObjectId ship = spawn(ann, crate, 9), sword = spawn(bob, crate, 0), head, hand, holster = spawn(bob, crate, -9);
  BatonAvatar avatar = {.head.position = {0, 6, 0}, .left.position = {-3, 5, 0}, .right.position = {0, 5, 0}};
  BatonHand left, right;
  OK(baton_hands(bob, &left, &right));
  OK(baton_set_avatar(bob, &avatar));
  play(30);
  OK(baton_hand_grab(right, sword));
  play(10);
  /* This is too short a jump for baton_set_avatar to take it for one. */
  avatar.head.position.z = avatar.left.position.z = avatar.right.position.z = 0.5f;
  OK(baton_teleport_avatar(bob, &avatar));
  NEAR(view(bob, sword).state.pose.position.z, 0.5);

  OK(baton_avatar_part(bob, BATON_SIDE_LEFT, &hand));
  OK(baton_attach(bob, holster, hand, &(BatonPose){{0}}));
  play(90);
  NEAR(view(ann, holster).state.pose.position.x, -3);

  OK(baton_avatar_part(bob, BATON_SIDE_NONE, &head));
  OK(baton_attach_avatar(bob, ship));
  play(30);
  CHECK(same(carrier(ann, head), ship));
  OK(baton_attach_avatar(bob, nothing));
  play(30);
  CHECK(same(carrier(ann, head), nothing));
}

static void replacing(void) {
  BatonObjectId vase = spawn(ann, crate, 0), shards[2];
  BatonDef defs[] = {{.prefab = baton_text("rim")}, {.prefab = baton_text("foot"), .body.mass = NAN, .body.shape = crate.body.shape}}, got;
  BatonStats stats;
  play(30);
  FAILS(INVALID, baton_replace(bob, vase, defs, 2, shards));
  defs[1].body.mass = 1;
  OK(baton_replace(bob, vase, defs, 2, shards));
  play(30);
  FAILS(NOT_FOUND, baton_describe(cy, vase, &got));
  OK(baton_describe(cy, shards[1], &got));
  OK(baton_stats(cy, &stats));
  CHECK(says(got.prefab, "foot") && stats.objects == 2);
}

static void redefining(void) {
  BatonObjectId o = spawn(ann, crate, 4);
  play(30);
  change(o);
  BatonDef def = {.body = {.shape = {.kind = BATON_SHAPE_SPHERE, .radius = 2}, .weightless = true}};
  OK(baton_redefine(bob, o, &def));
  play(30);
  BatonChange changes[8];
  size_t count;
  OK(baton_changes(cy, changes, LENGTH(changes), &count));
  CHECK(count == 3 && changes[0].action == BATON_ACTION_REMOVE && changes[1].action == BATON_ACTION_ADD);
  NEAR(changes[1].state.pose.position.x, 4);
  CHECK(same(event(cy, BATON_EVENT_REDEFINED).object, o));
  OK(baton_describe(cy, o, &def));
  CHECK(def.body.shape.radius == 2);
}

static void supports_and_proxies(void) {
  BatonObjectId deck = spawn(ann, crate, 0), rival = spawn(ann, crate_with(BATON_POLICY_PERSONAL), 9);
  play(30);
  BatonObjectId rider = spawn(cy, crate_with(BATON_POLICY_PERSONAL), 0), runner = spawn(cy, crate_with(BATON_POLICY_PERSONAL), 8);
  OK(baton_contacts(cy, &(BatonPair){runner, rival}, 1, NULL, 0, NULL));
  CHECK(!change(rival).proxy);

  OK(baton_supports(cy, &(BatonPair){rider, deck}, 1));
  OK(baton_contacts(cy, &(BatonPair){runner, rival}, 1, NULL, 0, NULL));
  BatonChange proxy = change(rival);
  CHECK(proxy.proxy && !proxy.carried && !proxy.ours && proxy.action == BATON_ACTION_SIMULATE);
  play(30);
  CHECK(same(carrier(ann, rider), deck));
}

static BatonGrip cys_hand, acting[2];
static size_t acting_count;

static void pull(void) {
  OK(baton_grips(cy, &cys_hand, 1, acting, LENGTH(acting), &acting_count));
  OK(baton_commit(cy, NULL, 0));
}

static void grips(void) {
  BatonObjectId sofa = spawn(ann, crate_with(BATON_POLICY_COOPERATIVE), 0);
  BatonHand hand;
  OK(baton_new_hand(ann, &hand));
  OK(baton_hand_set_strength(hand, 10, 1));
  OK(baton_hand_grab(hand, sofa));
  play(30);
  FAILS(HELD, baton_grab(cy, sofa, BATON_SIDE_NONE));
  OK(baton_supports(cy, NULL, 0));
  OK(baton_grab(cy, sofa, BATON_SIDE_NONE));
  cys_hand = (BatonGrip){.object = sofa, .hand = 7, .target.position = {0, 5, 1}, .force = 500};
  cys_step = pull;
  play(180);
  CHECK(acting_count == 2 && acting[0].holder == CY && acting[0].hand == 7 && acting[0].give > 0);
  CHECK(acting[1].holder == ANN && same(acting[1].object, sofa) && acting[1].force == 10 && acting[1].torque == 1 && acting[1].give > 0);
  NEAR(view(ann, sofa).state.pose.position.z, 1); /* the stronger hand has it */

  /* A bad hand costs neither the others nor the list, and a second try takes no hands. */
  BatonGrip hands[] = {{.object = sofa, .target.position.x = NAN}, cys_hand};
  FAILS(SHORT_BUFFER, baton_grips(cy, hands, 2, acting, 1, &acting_count));
  hands[1].hand = 8;
  FAILS(INVALID, baton_grips(cy, hands + 1, 1, acting, 2, &acting_count));
  CHECK(acting_count == 2 && acting[0].hand == 7);
  /* What was never fetched is not taken for the next tick's. */
  FAILS(SHORT_BUFFER, baton_grips(cy, hands + 1, 1, NULL, 0, &acting_count));
  play(1);
  CHECK(acting[0].hand == 7);
}

static BatonImpact blow, felt;
static int felt_count;

/* Strikes in the tick in which it feels a blow, when a buffer can be short and a second try could strike again. */
static void strike_back(void) {
  size_t count;
  OK(baton_impacts(cy, NULL, 0, &felt, 1, &count));
  if (count > 0) {
    FAILS(SHORT_BUFFER, baton_impacts(cy, &blow, 1, NULL, 0, &count));
    OK(baton_impacts(cy, &blow, 1, &felt, 1, &count));
    felt_count += count;
  }
  OK(baton_commit(cy, NULL, 0));
}

static void impacts(void) {
  /* The vase does not move in its owner's engine. A light one would come back, and be struck again. */
  BatonDef heavy = crate;
  heavy.body.mass = 200;
  BatonObjectId vase = spawn(cy, heavy, 0), rock = spawn(ann, crate, -3), stone = spawn(cy, crate, 20);
  BatonObjectId target = spawn(ann, crate_with(BATON_POLICY_PERSONAL), 30);
  OK(baton_supports(cy, NULL, 0));
  OK(baton_grab(cy, vase, BATON_SIDE_NONE));
  /* The engine took the target for immovable. The two weigh the same, so half of this is sent. */
  blow = (BatonImpact){.a = stone, .b = target, .point = {29.5f, 5, 0}, .normal = {1, 0, 0}, .impulse = 12};
  cys_step = strike_back;
  play(30);
  OK(baton_push(ann, rock, (BatonVec3){5, 0, 0}, still));
  play(120);
  CHECK(felt_count == 1 && same(felt.a, rock) && same(felt.b, vase) && felt.impulse > 2);
  NEAR(felt.normal.x, 1);
  NEAR(view(ann, target).state.velocity.x, 3);
}

static void an_older_room(void) {
  close_room();
  open_room(&(BatonConfig){.protocol = 1});
  BatonObjectId o = spawn(ann, crate, 0);
  FAILS(INCOMPATIBLE, baton_keep(ann, o, true));
  FAILS(INCOMPATIBLE, baton_replace(ann, o, NULL, 0, NULL));
}

int main(void) {
  void (*tests[])(void) = {impulses_and_forces, keeping, attaching, avatars, replacing, redefining, supports_and_proxies, grips, impacts,
                           an_older_room};
  for (size_t i = 0; i < LENGTH(tests); i++) {
    cys_step = NULL;
    open_room(NULL);
    tests[i]();
    close_room();
  }
}
