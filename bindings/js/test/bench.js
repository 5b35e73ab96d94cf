// Prints the CPU time of a page's frame: for the owner of a falling pile, and for a player who watches it.

import { cube, Rig } from "./rig.js";

const FRAMES = 180;

// The first round warms the compiler up.
for (const count of [100, 100, 360]) {
  /** @type {(() => unknown)[]} */
  const endings = [];
  const rig = new Rig({ after: (f) => endings.push(f) });
  const worlds = [await rig.world(), await rig.world()];
  for (let i = 0; i < count; i++) {
    const layer = Math.floor(i / 36);
    worlds[0].spawn(cube(0.3 * (i % 6) + 0.08 * (layer % 2), 0.5 + 0.3 * layer, 0.3 * (Math.floor(i / 6) % 6)));
  }
  const spent = [0, 0];
  for (let frame = 0; frame < FRAMES; frame++) {
    rig.now += 1000 / 90;
    for (const [i, world] of worlds.entries()) {
      const before = process.cpuUsage();
      world.update(rig.now);
      world.events();
      world.draw(rig.now);
      const { user, system } = process.cpuUsage(before);
      spent[i] += (user + system) / 1000 / FRAMES;
    }
  }
  console.log(`${count} cubes: ${spent[0].toFixed(2)} ms for the owner, ${spent[1].toFixed(2)} ms for the watcher`);
  for (const end of endings) await end();
}
