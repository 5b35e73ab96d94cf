// Bullet as the engine of a Baton session. It uses nothing but baton.h.
#pragma once

#include <btBulletDynamicsCommon.h>

#include <map>
#include <memory>
#include <stdexcept>
#include <tuple>
#include <vector>

#include "baton.h"

inline bool operator<(BatonObjectId a, BatonObjectId b) { return std::tie(a.spawner, a.counter) < std::tie(b.spawner, b.counter); }

inline void check(BatonResult result) {
  if (result != BATON_OK) throw std::runtime_error(baton_last_error());
}

// Fills a vector from one of Baton's lists, growing it if that is longer.
template <class T, class Call>
std::vector<T> &fill(std::vector<T> &items, Call call) {
  size_t count;
  items.resize(items.capacity());
  BatonResult result;
  while ((result = call(items.data(), items.size(), &count)) == BATON_ERR_SHORT_BUFFER) items.resize(count);
  check(result);
  items.resize(count);
  return items;
}

// It simulates every shape but meshes, and leaves out joints, sensors and layers.
class Engine {
 public:
  Engine(BatonRoom session, btScalar step);

  // Adds a static box, which every peer must add alike.
  void addScenery(const btVector3 &size, const btVector3 &centre);
  // Runs the tick that was due at a time.
  void tick(double due);
  // Steers an object that we hold toward a point, for the next tick.
  void carry(BatonObjectId object, const btVector3 &to);

 private:
  struct Body {
    BatonObjectId object{};
    std::vector<std::unique_ptr<btCollisionShape>> shapes;  // the last is the whole
    std::unique_ptr<btRigidBody> rigid;
    btScalar mass = 0;
    bool ours = false, held = false;
  };

  void stopSweeps();
  void claimContacts();
  void applyChanges();
  void commit();

  void add(const BatonChange &change);
  void apply(Body &body, const BatonChange &change);
  void setDynamic(Body &body, bool dynamic);
  void place(Body &body, const BatonChange &change);
  void wakeNeighbours(const Body &body);
  template <class Visit>
  void forNeighbours(const Body &body, Visit visit);

  BatonRoom session;
  btScalar step;
  // The world refers to these as it is destroyed, so they come before it.
  std::map<BatonObjectId, Body> bodies;
  std::vector<Body> scenery;
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher{&configuration};
  btDbvtBroadphase broadphase;
  btSequentialImpulseConstraintSolver solver;
  btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};

  std::vector<BatonSweep> sweeps;
  std::vector<BatonPair> pairs;
  std::vector<BatonObjectId> taken;
  std::vector<BatonChange> changes;
  std::vector<BatonMotion> awake;
};
