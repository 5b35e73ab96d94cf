// How a mouse holds the hall's gear. It stays in the hand, which goes where each of these says.

import * as THREE from "three";
import { pointOn } from "./cart.js";
import { Batting } from "./tennis.js";

/** @import { Pose } from "@batonphys/baton" */
/** @import { Player } from "./player.js" */

/**
 * @typedef {object} Wielding
 * @property {THREE.Vector3} grip Where the hand takes it, turned as it is.
 * @property {(ray: THREE.Ray, now: number) => Pose | null} hand Null leaves the hand at rest.
 * @property {number} haste How quickly the hand gets there: the share of the way, per second.
 */

/** The sofa's two ends, above its centre of mass so that it hangs level. */
export const handlesOf = (/** @type {Pose} */ sofa) => [-0.9, 0.9].map((z) => pointOn(sofa, 0.05, 0.6, z));

/** @type {Record<string, (player: Player, thing: Pose) => Wielding>} */
export const WIELD = {
  bat(player, bat) {
    const batting = new Batting(player);
    return {
      grip: pointOn(bat, 0, 0, 0.17),
      haste: 45,
      hand(ray, now) {
        const pose = batting.pose(ray, now);
        return pose && { position: pointOn(pose, 0, 0, 0.17), rotation: pose.rotation };
      },
    };
  },

  sword: ({ avatar: { head } }, sword) => ({
    grip: pointOn(sword, 0, 0, 0),
    haste: 16,
    hand(ray) {
      const tip = ray.at(1.1, new THREE.Vector3());
      const position = pointOn(head, 0.22, -0.55, -0.3).lerp(tip, 0.3);
      const turn = new THREE.Matrix4().lookAt(position, tip, new THREE.Vector3(1, 0, 0).applyQuaternion(head.rotation));
      return { position, rotation: new THREE.Quaternion().setFromRotationMatrix(turn) };
    },
  }),

  sofa(player, sofa) {
    const [grip] = handlesOf(sofa).sort((a, b) => a.distanceTo(player.feet) - b.distanceTo(player.feet));
    const arm = grip.clone().sub(player.feet).setY(0).clampLength(0.6, 1.2).setY(1);
    return { grip, haste: 5, hand: () => ({ position: player.feet.add(arm), rotation: sofa.rotation }) };
  },
};
