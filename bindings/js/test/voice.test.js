import assert from "node:assert/strict";
import { test } from "node:test";
import { at, Rig } from "./rig.js";

const avatarAt = (x) => ({ head: at(x, 1.6, 0), left: at(x - 0.3, 1, 0), right: at(x + 0.3, 1, 0) });

test("speech is heard, unless it is muted or out of range", async (t) => {
  const rig = new Rig(t);
  const [ann, ben] = [await rig.world(), await rig.world()];
  const data = Uint8Array.of(1, 2, 3);
  const say = () => {
    rig.run(30);
    ann.speak(data, 0.25);
    assert.equal(ann.voiceLevel(ann.self), 0.25);
    ann.speak(null, 0);
    rig.run(15);
    return ben.hear(rig.now);
  };
  const heard = [{ peer: ann.self, data, lost: false, next: null }];
  assert.deepEqual(say(), heard);
  for (const peer of [ann.self, null]) {
    ben.mute(peer);
    assert.deepEqual(say(), []);
    ben.mute(peer, false);
  }
  ann.setAvatar(avatarAt(0));
  ben.setAvatar(avatarAt(9));
  ben.setHearingRange(8);
  assert.deepEqual(say(), []);
  ben.setHearingRange(10);
  assert.deepEqual(say(), heard);
  assert.throws(() => ann.speak(data, 2), { code: "invalid" });
});

test("a skeleton takes WebXR's joints, and gives OpenXR's", async (t) => {
  const rig = new Rig(t);
  const [ann, ben, cy] = [await rig.world(), await rig.world(), await rig.world()];
  const joints = (count, x) => Array.from({ length: count }, (_, i) => at(x, 1, -0.02 * i));
  ann.setSkeleton({ avatar: avatarAt(0), rightJoints: joints(25, 0.3), points: [at(0, 0.9, 0)] });
  ben.setSkeleton({ avatar: avatarAt(5), leftJoints: joints(26, 4.7) });
  rig.run(90);
  const [hers, his] = cy.skeletons(rig.now);
  const near = (actual, expected) => assert.ok(Math.abs(actual - expected) < 0.003, `${actual} is not ${expected}`);
  assert.deepEqual([hers.avatar.peer, hers.leftJoints.length, hers.rightJoints.length], [ann.self, 0, 26]);
  near(hers.rightJoints[0].position.z, -0.21);
  near(hers.rightJoints[25].position.z, -0.48);
  near(hers.points[0].position.y, 0.9);
  near(his.avatar.head.position.x, 5);
  near(his.leftJoints[25].position.z, -0.5);

  for (const bad of [{ leftJoints: joints(24, 0) }, { points: 3 }, { leftJoints: Array(25) }, { avatar: null }]) {
    assert.throws(() => ann.setSkeleton(/** @type {any} */ ({ avatar: avatarAt(0), ...bad })), { code: "invalid" });
  }
});
