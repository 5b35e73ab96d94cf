/* The shapes, bodies, joints and characters of baton.h, each by its effect. */
#include "rig.h"

static const BatonPose origin = {{0, 0, 0}, {0, 0, 0, 1}};
static const BatonVec3 along_x = {1, 0, 0}, up = {0, 1, 0};
/* It weighs 2 kg. */
static const BatonBodyDef crate = {.shape = {BATON_SHAPE_BOX, {1, 1, 1}}, .state.pose.position.y = 5, .mass = 2};

static BatonBodyId add(BatonBodyDef def) {
  BatonBodyId body;
  OK(baton_add_body(ann, &def, &body));
  return body;
}

static BatonState state(BatonBodyId body) {
  BatonState s;
  OK(baton_states(ann, &body, 1, &s));
  return s;
}

static BatonHit under(float x, float z) {
  BatonHit hit;
  OK(baton_cast_ray(ann, (BatonVec3){x, 20, z}, (BatonVec3){0, -30, 0}, NULL, &hit));
  return hit;
}

static void height_fields_and_materials(void) {
  const float heights[] = {1, 1, 3, 1, 1, 3};
  const uint8_t of_triangles[] = {0, 1, 0, 2};
  const BatonBodyMaterial materials[] = {{.frictionless = true}, {.bounce = 0.5f}};
  BatonShapeMore grid = {.heights = heights, .height_count = 6, .columns = 3, .materials = of_triangles, .material_count = 4};
  BatonBodyDefMore more = {.materials = materials, .material_count = 2};
  BatonBodyDef hill = {.kind = BATON_BODY_STATIC, .shape = {BATON_SHAPE_HEIGHT_FIELD, {8, 0, 4}, .more = &grid}, .more = &more}, got;
  BatonBodyId body = add(hill);
  BatonHit hit = under(3, 1.5f);
  CHECK(hit.body == body && hit.part == 3 && hit.material == 2);
  NEAR(hit.point.y, 2.5);

  OK(baton_engine_describe(ann, body, &got));
  CHECK(got.shape.more->columns == 3 && got.shape.more->heights[5] == 3 && got.shape.more->materials[3] == 2);
  CHECK(got.more->material_count == 2 && got.more->materials[0].frictionless && got.more->materials[1].bounce == 0.5f);

  BatonBodyId ball = add((BatonBodyDef){.shape = {BATON_SHAPE_SPHERE, .radius = 0.1f}, .state.pose.position = {-0.5f, 1.2f, 1.5f}});
  BatonContactEvent began;
  size_t count = 0;
  for (int i = 0; i < 90 && count == 0; i++) {
    play(1);
    OK(baton_contact_events(ann, &began, 1, &count));
  }
  CHECK(count == 1 && (began.a == ball ? began.material_b : began.material_a) == 1);

  grid.reserved[0] = 1;
  FAILS(INVALID, baton_add_body(ann, &hill, &body));
  grid.reserved[0] = 0, grid.height_count = 1 << 29;
  FAILS(INVALID, baton_add_body(ann, &hill, &body));
}

static void cylinders_and_parts(void) {
  const BatonPart parts[] = {{{BATON_SHAPE_SPHERE, .radius = 0.5f}, {{5, 0, 0}}},
                             {{BATON_SHAPE_TRUE_CYLINDER, .radius = 1, .height = 2}, .material = 1}};
  const BatonBodyDefMore more = {.materials = &(BatonBodyMaterial){.friction = 1}, .material_count = 1};
  BatonDef def = {.body = {.kind = BATON_BODY_STATIC, .shape = {BATON_SHAPE_COMPOUND, .parts = parts, .part_count = 2}, .more = &more}};
  spawn(bob, def, 0);
  play(30);
  BatonHit hit = under(0.7f, 0.7f);
  CHECK(hit.part == 1 && hit.material == 1);
  NEAR(hit.point.y, 1);

  /* A rod of 8 m, with its middle 2 m up, meets the ground 30 degrees from level. */
  const BatonShape rod = {BATON_SHAPE_BOX, {8, 0.002f, 0.002f}};
  OK(baton_cast_turning(ann, &rod, &(BatonPose){{0, 2, 9}}, still, (BatonVec3){0, 0, 1}, NULL, &hit));
  NEAR(hit.fraction, asin(0.5));
}

static void locks_and_inertia(void) {
  BatonBodyDef def = crate, got;
  def.locks = BATON_LOCK_MOVE_Y | BATON_LOCK_TURN_X;
  def.more = &(BatonBodyDefMore){.center_offset = {0, 0, 0.5f}, .moments = {1, 4, 1}};
  BatonBodyId body = add(def);
  OK(baton_apply_impulse(ann, body, (BatonVec3){2, 2, 0}, &(BatonVec3){0, 5, 1.5f}));
  NEAR(state(body).spin.y, 0.5);
  NEAR(state(body).spin.x, 0);
  play(30);
  OK(baton_engine_describe(ann, body, &got));
  NEAR(got.state.pose.position.y, 5);
  CHECK(got.locks == def.locks && got.more->moments.y == 4 && got.shape.more == NULL);
}

static void redefining_and_contacts(void) {
  BatonBodyDef def = crate;
  def.state.pose.position.y = 0.5f;
  BatonBodyId body = add(def), prop, shared;
  def.mass = 10;
  OK(baton_engine_redefine(ann, body, &def));
  play(45);
  BatonContact contact;
  size_t count;
  OK(baton_engine_contacts(ann, body, &contact, 1, &count));
  CHECK(count == 1 && contact.other == under(9, 9).body && fabs(contact.force - 98.1) < 1);
  NEAR(contact.normal.y, 1);

  OK(baton_add_prop(ann, &crate, &prop));
  OK(baton_engine_redefine(ann, prop, &def));
  OK(baton_body(ann, spawn(ann, cube, 9), &shared));
  FAILS(INVALID, baton_engine_redefine(ann, shared, &def));
}

static void local_joints(void) {
  BatonBodyId body = add(crate);
  BatonJointDef def;
  BatonJointId joint, broken;
  OK(baton_make_joint(BATON_JOINT_SLIDER, &crate.state.pose, &(BatonPose){0}, still, along_x, &def));
  def.more = &(BatonJointDefMore){.stiffness = 2000, .damping = 130, .break_force = 3000};
  OK(baton_add_joint(ann, body, 0, &def, &joint));
  OK(baton_engine_set_control(ann, joint, &(BatonJointControl){.target = 0.25f}));
  play(90);
  float position;
  BatonVec3 force, torque;
  OK(baton_joint_position(ann, joint, &position));
  OK(baton_joint_force(ann, joint, &force, &torque));
  NEAR(position, 0.25);
  CHECK(fabs(force.y + 19.62) < 0.2);

  size_t count;
  OK(baton_apply_impulse(ann, body, (BatonVec3){0, 0, 100}, NULL));
  now += 2.0 / 90; /* It breaks in the first of three ticks. */
  play(1);
  OK(baton_broken_joints(ann, &broken, 1, &count));
  CHECK(count == 1 && broken == joint);
  FAILS(NOT_FOUND, baton_engine_set_control(ann, joint, &(BatonJointControl){0}));
}

static void cones(void) {
  BatonBodyId body = add(crate);
  BatonJointDef def;
  BatonJointId joint;
  OK(baton_make_cone_joint(&crate.state.pose, &origin, (BatonVec3){-1, 5, 0}, along_x, 0.5f, 0.1f, &def));
  CHECK(def.more == NULL);
  OK(baton_add_joint(ann, body, 0, &def, &joint));
  play(180);
  NEAR(state(body).pose.position.y, 5 - sin(0.5));
}

static void shared_wheels(void) {
  BatonDef def = {.body = crate}, got;
  def.body.kind = BATON_BODY_STATIC;
  BatonDef axle = {.joint_a = spawn(ann, def, 0)};
  def.body.kind = BATON_BODY_DYNAMIC;
  axle.joint_b = spawn(ann, def, 2);
  FAILS(INVALID, baton_make_wheel_joint(&origin, &origin, up, up, &axle.joint));
  OK(baton_make_wheel_joint(&crate.state.pose, &(BatonPose){{2, 5, 0}}, along_x, up, &axle.joint));
  axle.joint.more = &(BatonJointDefMore){.stiffness = 196.2f, .damping = 40, .break_force = 1e4f};
  BatonObjectId joint = spawn(ann, axle, 0);
  play(30);
  OK(baton_describe(bob, joint, &got));
  CHECK(got.joint.kind == BATON_JOINT_WHEEL && got.joint.more->damping == 40 && got.body.more == NULL);

  OK(baton_set_control(bob, joint, &(BatonJointControl){.motor_speed = 2, .motor_force = 50}));
  play(120);
  BatonJointControl control;
  OK(baton_control(ann, joint, &control));
  CHECK(control.motor_speed == 2);
  NEAR(view(bob, axle.joint_b).state.spin.x, 2);
  NEAR(view(bob, axle.joint_b).state.pose.position.y, 4.9);

  BatonChange changes[64];
  size_t count;
  bool controlled = false;
  OK(baton_changes(cy, changes, LENGTH(changes), &count));
  while (count-- > 0) controlled |= changes[count].controlled && same(changes[count].object, joint);
  CHECK(controlled);

  FAILS(NOT_OWNER, baton_break(cy, joint));
  OK(baton_grab(cy, axle.joint_b, BATON_SIDE_NONE));
  OK(baton_break(cy, joint));
  play(30);
  CHECK(same(event(ann, BATON_EVENT_BROKE).object, joint));
}

static void characters(void) {
  BatonBodyId step = add((BatonBodyDef){.kind = BATON_BODY_STATIC, .shape = {BATON_SHAPE_BOX, {4, 1, 4}}, .state.pose.position.x = 3});
  BatonDef def = {.body = {.kind = BATON_BODY_KINEMATIC, .shape = {BATON_SHAPE_CAPSULE, .radius = 0.3f, .height = 1.8f}}};
  def.body.state.pose.position.y = 0.92f;
  BatonObjectId hero = spawn(ann, def, 0);
  OK(baton_move_character(ann, hero, &(BatonStride){.velocity = {2, 0, 0}, .step_height = 0.6f}));
  play(135);
  BatonFooting footing;
  OK(baton_footing(ann, hero, &footing));
  CHECK(footing.ground == step && view(bob, hero).state.pose.position.x > 2);
  NEAR(footing.point.y, 0.5);
}

static void workers(void) {
  BatonRoom world;
  FAILS(INVALID, baton_new(9, NULL, &(BatonPhysicsConfig){.workers = 65}, &world));
  OK(baton_new(9, NULL, &(BatonPhysicsConfig){.workers = 2}, &world));
  OK(baton_close(world));
}

static void an_older_room(void) {
  close_room();
  open_room(&(BatonConfig){.protocol = 1});
  BatonDef def = {.body = crate};
  BatonObjectId object;
  def.body.more = &(BatonBodyDefMore){0};
  OK(baton_spawn(ann, &def, &object));
  def.body.locks = BATON_LOCK_MOVE_X;
  FAILS(INCOMPATIBLE, baton_spawn(ann, &def, &object));
}

int main(void) {
  void (*tests[])(void) = {height_fields_and_materials, cylinders_and_parts, locks_and_inertia, redefining_and_contacts, local_joints,
                           cones, shared_wheels, characters, workers, an_older_room};
  for (size_t i = 0; i < LENGTH(tests); i++) {
    open_room(NULL);
    tests[i]();
    close_room();
  }
}
