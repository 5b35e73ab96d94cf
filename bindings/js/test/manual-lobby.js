// The code that docs/guide/finding-a-game.md quotes. `npm run check` checks its types.

import { listRooms, World } from "@batonphys/baton";

/**
 * @param {string} typed
 * @param {(text: string) => void} show
 */
export async function find(typed, show) {
  const lobby = "wss://example.org/rooms/darts";
  const world = await World.createRoom(lobby, { size: 4 });
  show(world.listing.code);
  world.setListing({ locked: true });

  const friends = await World.joinCode(lobby, typed);
  const strangers = await World.quickMatch(lobby, { size: 8, properties: { map: "pier" } });
  const { rooms } = await listRooms(lobby, { vacant: true });
  return { friends, strangers, rooms };
}
