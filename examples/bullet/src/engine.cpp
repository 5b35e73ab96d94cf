#include "engine.h"

#include <algorithm>

namespace {

constexpr int kScenery = btBroadphaseProxy::CharacterFilter << 1;
constexpr btScalar kNear = 0.02f;   // Baton wants to hear of pairs this close.
constexpr btScalar kCreep = 0.05f;  // Anything slower may be at rest but for rounding.
constexpr btScalar kStand = 0.05f;  // A body stands on what is this far below it.
constexpr int kSupportTicks = 9;    // A load is asked what it stands on once in so many.

btCollisionShape *build(const BatonShape &s, std::vector<std::unique_ptr<btCollisionShape>> &shapes) {
  btCollisionShape *shape;
  if (s.kind == BATON_SHAPE_SPHERE) {
    shape = new btSphereShape(s.radius);
  } else if (s.kind == BATON_SHAPE_BOX) {
    shape = new btBoxShape(bullet(s.size) / 2);
  } else if (s.kind == BATON_SHAPE_CAPSULE) {
    shape = new btCapsuleShape(s.radius, s.height - 2 * s.radius);
  } else if (s.kind == BATON_SHAPE_TRUE_CYLINDER) {
    shape = new btCylinderShape({s.radius, s.height / 2, s.radius});
  } else if (s.kind == BATON_SHAPE_HULL) {
    shape = new btConvexHullShape(&s.points->x, int(s.point_count), sizeof *s.points);
    shape->setMargin(0.002f);
  } else {
    auto *compound = new btCompoundShape;
    for (size_t i = 0; i < s.part_count; i++) compound->addChildShape(bullet(s.parts[i].pose), build(s.parts[i].shape, shapes));
    shape = compound;
  }
  shapes.emplace_back(shape);
  return shape;
}

// A kinematic body that Bullet thinks awake keeps all that it touches awake.
void halt(btRigidBody &rigid) {
  rigid.setLinearVelocity({0, 0, 0});
  rigid.setAngularVelocity({0, 0, 0});
  rigid.forceActivationState(ISLAND_SLEEPING);
}

// Finds what a body stands on: the first thing below it that is not too steep.
struct Footing : btCollisionWorld::ClosestConvexResultCallback {
  const btCollisionObject *self;

  Footing(const btCollisionWorld &world, const btRigidBody &rigid) : ClosestConvexResultCallback({0, 0, 0}, {0, 0, 0}), self(&rigid) {
    cast(world, *rigid.getCollisionShape(), rigid.getWorldTransform());
  }

  // It starts a little above, since Bullet may miss what a shape already touches.
  void cast(const btCollisionWorld &world, const btCollisionShape &shape, const btTransform &at) {
    if (shape.isConvex()) {
      btTransform up(btQuaternion::getIdentity(), {0, kStand, 0});
      return world.convexSweepTest(static_cast<const btConvexShape *>(&shape), up * at, up.inverse() * at, *this);
    }
    auto &parts = static_cast<const btCompoundShape &>(shape);
    for (int i = 0; i < parts.getNumChildShapes(); i++) cast(world, *parts.getChildShape(i), at * parts.getChildTransform(i));
  }

  btScalar addSingleResult(btCollisionWorld::LocalConvexResult &hit, bool inWorld) override {
    btVector3 normal = inWorld ? hit.m_hitNormalLocal : hit.m_hitCollisionObject->getWorldTransform().getBasis() * hit.m_hitNormalLocal;
    return hit.m_hitCollisionObject == self || normal.y() < 0.5f ? 1 : ClosestConvexResultCallback::addSingleResult(hit, inWorld);
  }
};

}  // namespace

Engine::Engine(BatonRoom session, btScalar step) : session(session), step(step) {
  world.setGravity({0, -9.81f, 0});
  world.getSolverInfo().m_numIterations = 30;  // or a chain stretches under its own weight
  gDeactivationTime = 0.5f;
}

void Engine::addScenery(const btVector3 &size, const btVector3 &centre) {
  Body &body = scenery.emplace_back();
  body.rigid = std::make_unique<btRigidBody>(0, nullptr, body.shapes.emplace_back(new btBoxShape(size / 2)).get());
  body.rigid->setWorldTransform(btTransform(btQuaternion::getIdentity(), centre));
  body.rigid->setFriction(btSqrt(0.6f));
  world.addRigidBody(body.rigid.get(), kScenery, btBroadphaseProxy::DefaultFilter);
}

void Engine::tick(double due) {
  check(baton_tick(session, due));
  stopSweeps();
  applyChanges();
  if (optsIn) reportSupports();
  claimContacts();  // before solving, so that what we hit gives way in this step
  applyChanges();
  seatRiders();
  pullGrips();
  world.stepSimulation(step, 0);
  exchangeImpacts();
  commit();
}

// Keeps the guesses at late objects from passing through the scenery.
void Engine::stopSweeps() {
  for (BatonSweep &sweep : fill(sweeps, [&](auto... list) { return baton_sweeps(session, list...); })) {
    btVector3 from = bullet(sweep.from.position), to = bullet(sweep.to.pose.position);
    if (from.distance2(to) < 1e-8f) continue;
    btCollisionWorld::ClosestRayResultCallback ray(from, to);
    ray.m_collisionFilterMask = kScenery;
    world.rayTest(from, to, ray);
    if (ray.hasHit()) sweep.to = {sweep.from, {}, {}};
  }
  baton_stop_sweeps(session, sweeps.data(), sweeps.size());  // a guess that it refuses is left as it was
}

// Visits the shared bodies whose bounds this one's may reach in a step.
template <class Visit>
void Engine::forNeighbours(const Body &body, Visit visit) {
  struct Found : btBroadphaseAabbCallback {
    std::vector<Body *> bodies;
    bool process(const btBroadphaseProxy *proxy) override {
      if (Body *body = shared(static_cast<btCollisionObject *>(proxy->m_clientObject))) bodies.push_back(body);
      return true;
    }
  } found;
  btVector3 low, high, otherLow, otherHigh;
  btVector3 reach = body.rigid->getLinearVelocity().absolute() * step + btVector3(kNear, kNear, kNear);
  body.rigid->getAabb(low, high);
  broadphase.aabbTest(low -= reach, high += reach, found);
  for (Body *other : found.bodies) {
    other->rigid->getAabb(otherLow, otherHigh);
    if (other != &body && TestAabbAgainstAabb2(low, high, otherLow, otherHigh)) visit(*other);
  }
}

void Engine::wakeNeighbours(const Body &body) {
  forNeighbours(body, [](Body &other) { other.rigid->activate(); });
}

// Baton picks the carriers from these. The call opts us in, so it is made even with none.
void Engine::reportSupports() {
  uint64_t turn = ticks++;
  for (auto &[object, body] : bodies) {
    bool due = turn++ % kSupportTicks == 0 && body.rigid->isActive() && !body.rigid->isKinematicObject();
    if (!body.ours || body.held || !(due || body.character)) continue;
    if (Footing footing(world, *body.rigid); footing.hasHit()) {
      Body *under = shared(footing.m_hitCollisionObject);
      pairs.push_back({object, under ? under->object : BatonObjectId{}});
    }
  }
  check(baton_supports(session, pairs.data(), pairs.size()));
  pairs.clear();
}

void Engine::claimContacts() {
  auto pairUp = [&](const Body &body) {
    forNeighbours(body, [&](Body &other) { pairs.push_back({body.object, other.object}); });
    for (const Body *other : joints.on(body)) pairs.push_back({body.object, other->object});
  };
  for (auto &[object, body] : bodies) {
    if (body.held || body.rigid->isActive()) pairUp(body);
  }
  // What we take may have a sleeping pile on it, which we must take too.
  while (!pairs.empty()) {
    fill(taken, [&](auto... list) {
      BatonResult result = baton_contacts(session, pairs.data(), pairs.size(), list...);
      pairs.clear();
      return result;
    });
    for (BatonObjectId object : taken) {
      if (Body *body = find(bodies, object)) pairUp(*body);
    }
  }
}

void Engine::applyChanges() {
  bool added = false;
  for (const BatonChange &change : fill(changes, [&](auto... list) { return baton_changes(session, list...); })) {
    if (change.action == BATON_ACTION_ADD) {
      add(change);
      added = true;
    } else if (change.action == BATON_ACTION_REMOVE) {
      remove(change.object);
    } else if (Body *body = find(bodies, change.object)) {
      apply(*body, change);
    }
  }
  if (added) joints.connect();
}

void Engine::add(const BatonChange &change) {
  BatonDef def;
  if (baton_describe(session, change.object, &def) != BATON_OK) return;
  if (def.joint.kind != BATON_JOINT_NONE) joints.add(change.object, def);
  auto kind = def.body.shape.kind;
  if (kind == BATON_SHAPE_NONE || kind == BATON_SHAPE_MESH || kind == BATON_SHAPE_HEIGHT_FIELD || def.body.sensor) return;
  Body &body = bodies[change.object];
  body.object = change.object;
  body.rigid = std::make_unique<btRigidBody>(0, nullptr, build(def.body.shape, body.shapes));
  btVector3 low, high;
  body.rigid->getAabb(low, high);
  btVector3 size = high - low;  // stands in for the volume
  body.mass = def.body.mass ? def.body.mass : size.x() * size.y() * size.z() * (def.body.density ? def.body.density : 1000);
  body.character = def.body.kind == BATON_BODY_DYNAMIC ? def.policy & BATON_POLICY_PERSONAL
                                                       : def.body.kind == BATON_BODY_KINEMATIC && def.body.shape.kind == BATON_SHAPE_CAPSULE;
  body.rigid->setFlags(body.rigid->getFlags() | BT_DISABLE_WORLD_GRAVITY);
  body.rigid->setGravity(world.getGravity() * (def.body.weightless ? 0 : def.body.gravity_scale ? def.body.gravity_scale : 1));
  // Bullet multiplies a pair's frictions, where Baton takes their geometric mean.
  body.rigid->setFriction(def.body.frictionless ? 0 : btSqrt(def.body.friction ? def.body.friction : 0.6f));
  body.rigid->setRestitution(def.body.bounce);
  body.rigid->setSleepingThresholds(kCreep, 2 * kCreep);
  body.rigid->setWorldTransform(bullet(change.state.pose));
  body.rigid->setUserPointer(&body);
  setDynamic(body, false);
}

// A redefined object is added again at once, and gets back its joints and grips.
void Engine::remove(BatonObjectId object) {
  joints.remove(object);
  grips.open(object);
  if (Body *body = find(bodies, object)) {
    wakeNeighbours(*body);
    world.removeRigidBody(body->rigid.get());
    bodies.erase(object);
  }
}

// Bullet reads a body's kind only as it enters the world.
void Engine::setDynamic(Body &body, bool dynamic) {
  btRigidBody &rigid = *body.rigid;
  if (rigid.isInWorld() && rigid.isKinematicObject() != dynamic) return;
  if (rigid.isInWorld()) world.removeRigidBody(&rigid);
  btVector3 inertia(0, 0, 0);
  if (dynamic) rigid.getCollisionShape()->calculateLocalInertia(body.mass, inertia);
  rigid.setMassProps(dynamic ? body.mass : 0, inertia);
  rigid.updateInertiaTensor();
  rigid.setCollisionFlags(dynamic ? 0 : btCollisionObject::CF_KINEMATIC_OBJECT);
  world.addRigidBody(&rigid);
}

void Engine::place(Body &body, const btTransform &pose) {
  if (pose.getOrigin().distance(body.rigid->getCenterOfMassPosition()) > kNear) {
    wakeNeighbours(body);
    grips.open(body.object);
  }
  body.rigid->setWorldTransform(pose);
  body.rigid->setCenterOfMassTransform(pose);
  world.updateSingleAabb(body.rigid.get());
}

// A proxy needs nothing of its own: it is simulated, and committed, as if it were ours.
void Engine::apply(Body &body, const BatonChange &change) {
  btRigidBody &rigid = *body.rigid;
  body.ours = change.ours, body.held = change.held, body.carried = change.carried;
  body.goal.reset();
  setDynamic(body, change.action == BATON_ACTION_SIMULATE || change.action == BATON_ACTION_REST);
  rigid.setLinearVelocity(bullet(change.state.velocity));
  rigid.setAngularVelocity(bullet(change.state.spin));
  bool moving = rigid.getLinearVelocity().length() > kCreep || rigid.getAngularVelocity().length() > 10 * kCreep;
  if (change.action == BATON_ACTION_FOLLOW && moving) return follow(body, change.state);
  place(body, bullet(change.state.pose));
  if (change.action == BATON_ACTION_SIMULATE) {
    rigid.activate(true);
  } else {
    halt(rigid);
  }
}

// Bullet finds contacts where a step begins, and takes a kinematic body's speed from its pose
// before that. Both are worked back from the goal, so a correction does not hit as hard as it jumps.
void Engine::follow(Body &body, const BatonState &to) {
  btTransform from, before;
  body.goal = bullet(to.pose);
  btTransformUtil::integrateTransform(*body.goal, -bullet(to.velocity), -bullet(to.spin), step, from);
  btTransformUtil::integrateTransform(from, -bullet(to.velocity), -bullet(to.spin), step, before);
  body.correction = from * body.rigid->getWorldTransform().inverse() * body.correction;
  place(body, from);
  body.rigid->setInterpolationWorldTransform(before);
  body.rigid->activate(true);
}

// A kinematic rider would press on its carrier with infinite mass, so it passes through.
// A dynamic one would be left behind by its carrier's corrections, so it makes them too.
void Engine::seatRiders() {
  for (auto &[object, body] : bodies) {
    BatonObjectId carrier{};
    if (body.carried) check(baton_carrier(session, object, &carrier));
    bool kinematic = body.rigid->isKinematicObject();
    if (BatonObjectId through = kinematic ? carrier : BatonObjectId{}; !(through == body.through)) {
      body.through = through;
      broadphase.getOverlappingPairCache()->cleanProxyFromPairs(body.rigid->getBroadphaseHandle(), &dispatcher);
    }
    if (Body *under = find(bodies, carrier); under && under->goal && !kinematic && body.rigid->isActive()) {
      body.rigid->setCenterOfMassTransform(under->correction * body.rigid->getWorldTransform());
    }
  }
}

bool Engine::Dispatcher::needsCollision(const btCollisionObject *a, const btCollisionObject *b) {
  const Body *x = shared(a), *y = shared(b);
  return !(x && y && (x->through == y->object || y->through == x->object)) && btCollisionDispatcher::needsCollision(a, b);
}

void Engine::pullGrips() {
  grips.pull(fill(acting, [&](auto... list) { return forgive(baton_grips(session, hands.data(), hands.size(), list...)); }));
}

// Bullet has no event for a contact that begins, so this compares what presses on what with the last step.
void Engine::exchangeImpacts() {
  std::map<std::pair<BatonObjectId, BatonObjectId>, BatonImpact> pressing;
  for (int i = 0; i < dispatcher.getNumManifolds(); i++) {
    const btPersistentManifold &manifold = *dispatcher.getManifoldByIndexInternal(i);
    const Body *a = shared(manifold.getBody0()), *b = shared(manifold.getBody1());
    for (int k = 0; a && b && k < manifold.getNumContacts(); k++) {
      const btManifoldPoint &point = manifold.getContactPoint(k);
      if (point.getAppliedImpulse() <= 0) continue;
      BatonImpact first{a->object, b->object, {}, baton(-point.m_normalWorldOnB), 0, {}};
      BatonImpact &sum = pressing.try_emplace(std::minmax(a->object, b->object), first).first->second;
      sum.impulse += point.getAppliedImpulse();
      sum.point = baton(bullet(sum.point).lerp(point.getPositionWorldOnB(), point.getAppliedImpulse() / sum.impulse));
    }
  }
  impacts.clear();
  for (auto &[pair, impact] : pressing) {
    if (!touching.count(pair)) impacts.push_back(impact);
  }
  touching.clear();
  for (auto &[pair, impact] : pressing) touching.insert(pair);
  fill(felt, [&](auto... list) { return forgive(baton_impacts(session, impacts.data(), impacts.size(), list...)); });
  impacts.insert(impacts.end(), felt.begin(), felt.end());
}

void Engine::commit() {
  awake.clear();
  for (auto &[object, body] : bodies) {
    btRigidBody &rigid = *body.rigid;
    if (body.goal) rigid.setWorldTransform(*body.goal);
    body.goal.reset();
    body.correction.setIdentity();
    if (rigid.isKinematicObject()) {
      halt(rigid);  // until it is told to follow again
    } else if (rigid.isActive()) {
      awake.push_back({object, {baton(rigid.getWorldTransform()), baton(rigid.getLinearVelocity()), baton(rigid.getAngularVelocity())}, {}});
    }
  }
  // A body that has fallen out of the world is refused, and so comes to rest.
  check(forgive(baton_commit(session, awake.data(), awake.size())));
}
