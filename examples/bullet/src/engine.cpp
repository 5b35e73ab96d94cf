#include "engine.h"

namespace {

constexpr int kScenery = btBroadphaseProxy::CharacterFilter << 1;
constexpr btScalar kNear = 0.02f;   // Baton wants to hear of pairs this close.
constexpr btScalar kCreep = 0.05f;  // Anything slower may be at rest but for rounding.

// Bullet has Baton's units and axes.
btVector3 bullet(BatonVec3 v) { return {v.x, v.y, v.z}; }
BatonVec3 baton(const btVector3 &v) { return {v.x(), v.y(), v.z()}; }

btTransform bullet(const BatonPose &pose) {
  btQuaternion q(pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w);
  return btTransform(q.length2() > 0 ? q : btQuaternion::getIdentity(), bullet(pose.position));
}

BatonState stateOf(const btRigidBody &rigid) {
  btQuaternion q = rigid.getOrientation();
  return {{baton(rigid.getCenterOfMassPosition()), {q.x(), q.y(), q.z(), q.w()}},
          baton(rigid.getLinearVelocity()), baton(rigid.getAngularVelocity())};
}

btCollisionShape *build(const BatonShape &s, std::vector<std::unique_ptr<btCollisionShape>> &shapes) {
  btCollisionShape *shape;
  if (s.kind == BATON_SHAPE_SPHERE) {
    shape = new btSphereShape(s.radius);
  } else if (s.kind == BATON_SHAPE_BOX) {
    shape = new btBoxShape(bullet(s.size) / 2);
  } else if (s.kind == BATON_SHAPE_CAPSULE) {
    shape = new btCapsuleShape(s.radius, s.height - 2 * s.radius);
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

}  // namespace

Engine::Engine(BatonRoom session, btScalar step) : session(session), step(step) {
  world.setGravity({0, -9.81f, 0});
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
  claimContacts();  // before solving, so that what we hit gives way in this step
  applyChanges();
  world.stepSimulation(step, 0);
  commit();
}

void Engine::carry(BatonObjectId object, const btVector3 &to) {
  auto found = bodies.find(object);
  if (found == bodies.end() || !found->second.ours) return;
  btRigidBody &rigid = *found->second.rigid;
  rigid.activate();
  rigid.setLinearVelocity((to - rigid.getCenterOfMassPosition()) * 8);
  rigid.setAngularVelocity(rigid.getAngularVelocity() * 0.9f);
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
      if (void *shared = static_cast<btCollisionObject *>(proxy->m_clientObject)->getUserPointer()) bodies.push_back(static_cast<Body *>(shared));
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

void Engine::claimContacts() {
  auto pairUp = [&](const Body &body) { forNeighbours(body, [&](Body &other) { pairs.push_back({body.object, other.object}); }); };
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
      if (auto found = bodies.find(object); found != bodies.end()) pairUp(found->second);
    }
  }
}

void Engine::applyChanges() {
  for (const BatonChange &change : fill(changes, [&](auto... list) { return baton_changes(session, list...); })) {
    auto found = bodies.find(change.object);
    if (change.action == BATON_ACTION_ADD) {
      add(change);
    } else if (found == bodies.end()) {
      continue;  // it has no body
    } else if (change.action == BATON_ACTION_REMOVE) {
      wakeNeighbours(found->second);
      world.removeRigidBody(found->second.rigid.get());
      bodies.erase(found);
    } else {
      apply(found->second, change);
    }
  }
}

void Engine::add(const BatonChange &change) {
  BatonDef def;
  if (baton_describe(session, change.object, &def) != BATON_OK) return;
  if (def.body.shape.kind == BATON_SHAPE_NONE || def.body.shape.kind == BATON_SHAPE_MESH || def.body.sensor) return;
  Body &body = bodies[change.object];
  body.object = change.object;
  body.rigid = std::make_unique<btRigidBody>(0, nullptr, build(def.body.shape, body.shapes));
  btVector3 low, high;
  body.rigid->getAabb(low, high);
  btVector3 size = high - low;  // stands in for the volume
  body.mass = def.body.mass ? def.body.mass : size.x() * size.y() * size.z() * (def.body.density ? def.body.density : 1000);
  // Bullet multiplies a pair's frictions, where Baton takes their geometric mean.
  body.rigid->setFriction(def.body.frictionless ? 0 : btSqrt(def.body.friction ? def.body.friction : 0.6f));
  body.rigid->setRestitution(def.body.bounce);
  body.rigid->setSleepingThresholds(kCreep, 2 * kCreep);
  body.rigid->setWorldTransform(bullet(change.state.pose));
  body.rigid->setUserPointer(&body);
  setDynamic(body, false);
}

// Bullet reads a body's kind only as it enters the world.
void Engine::setDynamic(Body &body, bool dynamic) {
  btRigidBody &rigid = *body.rigid;
  if (rigid.isInWorld() && rigid.isKinematicObject() != dynamic) return;
  if (rigid.isInWorld()) world.removeRigidBody(&rigid);
  btVector3 inertia(0, 0, 0);
  if (dynamic) rigid.getCollisionShape()->calculateLocalInertia(body.mass, inertia);
  rigid.setMassProps(dynamic ? body.mass : 0, inertia);
  rigid.setCollisionFlags(dynamic ? 0 : btCollisionObject::CF_KINEMATIC_OBJECT);
  world.addRigidBody(&rigid);
}

void Engine::place(Body &body, const BatonChange &change) {
  btTransform pose = bullet(change.state.pose);
  if (pose.getOrigin().distance(body.rigid->getCenterOfMassPosition()) > kNear) wakeNeighbours(body);
  body.rigid->setLinearVelocity(bullet(change.state.velocity));
  body.rigid->setAngularVelocity(bullet(change.state.spin));
  body.rigid->setWorldTransform(pose);
  body.rigid->setCenterOfMassTransform(pose);
  world.updateSingleAabb(body.rigid.get());
}

void Engine::apply(Body &body, const BatonChange &change) {
  btRigidBody &rigid = *body.rigid;
  body.ours = change.ours, body.held = change.held;
  setDynamic(body, change.action == BATON_ACTION_SIMULATE || change.action == BATON_ACTION_REST);
  place(body, change);
  bool moving = rigid.getLinearVelocity().length() > kCreep || rigid.getAngularVelocity().length() > 10 * kCreep;
  if (change.action == BATON_ACTION_SIMULATE) {
    rigid.activate(true);
  } else if (change.action == BATON_ACTION_FOLLOW && moving) {
    // Bullet takes its speed from the last pose. A correction must not hit as hard as it jumps.
    btTransform before;
    btTransformUtil::integrateTransform(rigid.getWorldTransform(), rigid.getLinearVelocity(), rigid.getAngularVelocity(), -step, before);
    rigid.setInterpolationWorldTransform(before);
    rigid.activate(true);
  } else {
    halt(rigid);
  }
}

void Engine::commit() {
  awake.clear();
  for (auto &[object, body] : bodies) {
    if (body.rigid->isKinematicObject()) {
      halt(*body.rigid);  // until it is told to follow again
    } else if (body.rigid->isActive()) {
      awake.push_back({object, stateOf(*body.rigid), {}});
    }
  }
  // A body that has fallen out of the world is refused, and so comes to rest.
  BatonResult result = baton_commit(session, awake.data(), awake.size());
  if (result != BATON_ERR_INVALID) check(result);
}
