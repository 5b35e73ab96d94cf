// Package football is one game that can be synchronised in three ways: by
// ownership ([Shared]), by a referee ([Refereed]) and in lockstep ([Lockstep]).
// It has the rules and the scripted players. examples/football follows the same
// rules in the browser, so the two can share a room.
//
// # Pitch
//
// The grass is at y = 0, 24 m along x and 14 m along z, round the origin. Each
// end has a goal 5 m wide, 2.4 m high and 2 m deep. Team 0 (red) defends the
// goal at -x, and team 1 (blue) the one at +x. [Scenery] lists the static boxes,
// which close the pitch on every side and above.
//
// # Rules
//
// A player runs at up to 5 m/s, and keeps its centre 1 m inside the walls, so
// that it cannot squeeze the ball through one. It may kick every 0.4 s, if the
// ball's centre is within 1.1 m of it along the ground and under 1.5 m high. A
// kick replaces the ball's velocity with 12 m/s along the aim and 2 m/s up. A
// goal is scored when the whole ball is over the line. Nobody kicks for the next
// second, and the ball is then put back on the centre spot. So is a ball that has
// kept within 1.5 m of one spot for 5 s, and is nearer a wall than players can run.
//
// # In a shared room
//
// Every peer adds the scenery and declares [BallDef] under the name "ball". Each
// player spawns [PlayerDef]: a Personal object with the prefab "player", whose
// one byte of data is its team. It joins the smaller team, moves with Move, and
// kicks with Push, by the difference from the velocity that it sees.
//
// The Nth goal, counting from 1, is the fact "goal/N". Its value is one byte:
// the team that scored. The ball's owner announces it with the ball as witness,
// unless goal N-1 still lacks its kick-off. A second after a goal's At, the
// ball's owner teleports the ball to the centre spot and announces "kickoff/N",
// with no value and no witness. The owner teleports a stuck ball too, and
// announces nothing.
//
// It may import peer, predict, lockstep, physics and geom.
package football
