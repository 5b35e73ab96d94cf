package main

// The contact solver. A manifold's four points can only push along its normal
// and tip about its two tangents, so each pass finds the bodies' relative motion
// once, at the middle of the contact, settles the points among themselves with
// a 4×4 matrix, and applies one impulse and one torque.

// level is how far above the lowest point another may be and still be expected
// to bear a load.
const level = 0.002

type vec [3]*value

func (a vec) add(b vec) vec      { return vec{a[0].add(b[0]), a[1].add(b[1]), a[2].add(b[2])} }
func (a vec) sub(b vec) vec      { return vec{a[0].sub(b[0]), a[1].sub(b[1]), a[2].sub(b[2])} }
func (a vec) scale(s *value) vec { return vec{a[0].mul(s), a[1].mul(s), a[2].mul(s)} }
func (a vec) dot(b vec) *value   { return a[0].mul(b[0]).add(a[1].mul(b[1])).add(a[2].mul(b[2])) }

func (a vec) cross(b vec) vec {
	return vec{a[1].mul(b[2]).sub(a[2].mul(b[1])), a[2].mul(b[0]).sub(a[0].mul(b[2])), a[0].mul(b[1]).sub(a[1].mul(b[0]))}
}

func (g *graph) vec(name string, i int) vec {
	return vec{g.load(name, 3*i), g.load(name, 3*i+1), g.load(name, 3*i+2)}
}

func (g *graph) axes() (normal, tangent, bitangent vec) {
	return g.vec("axes", 0), g.vec("axes", 1), g.vec("axes", 2)
}

// spin returns a body's inverse inertia times v.
func (g *graph) spin(body int, v vec) vec {
	at := func(i int) *value { return g.load("inertia", 7*body+1+i) }
	return vec{vec{at(0), at(3), at(4)}.dot(v), vec{at(3), at(1), at(5)}.dot(v), vec{at(4), at(5), at(2)}.dot(v)}
}

// atPoint returns, from a motion along the normal and about the tangents, the
// motion of one point along the normal.
func (g *graph) atPoint(i int, m vec) *value {
	return m[0].add(g.load("lever", 2*i).mul(m[1]).add(g.load("lever", 2*i+1).mul(m[2])))
}

// resultant returns the push along the normal, and the torques about the
// tangents, of a push at each point.
func (g *graph) resultant(p [4]*value) vec {
	torque := func(k int) *value {
		at := func(i int) *value { return g.load("lever", 2*i+k).mul(p[i]) }
		return at(0).add(at(1)).add(at(2).add(at(3)))
	}
	return vec{p[0].add(p[1]).add(p[2].add(p[3])), torque(0), torque(1)}
}

func (g *graph) pushes() [4]*value {
	return [4]*value{g.load("push", 0), g.load("push", 1), g.load("push", 2), g.load("push", 3)}
}

// couplingRun says where the coupling of two different points is kept.
func couplingRun(i, j int) int {
	return [4][4]int{{-1, 0, 1, 2}, {0, -1, 3, 4}, {1, 3, -1, 5}, {2, 4, 5, -1}}[i][j]
}

type motion struct{ linear, angular vec }

func (g *graph) motion(r row, body int) motion {
	c := g.gather(r, "read", body)
	return motion{vec(c[:3]), vec(c[3:])}
}

// relative returns both bodies' motions, and the second's less the first's at
// the middle of the contact.
func (g *graph) relative(r row) (bodies [2]motion, apart motion) {
	var at [2]vec
	for k := range bodies {
		bodies[k] = g.motion(r, k)
		at[k] = bodies[k].linear.add(bodies[k].angular.cross(g.vec("arm", k)))
	}
	return bodies, motion{at[1].sub(at[0]), bodies[1].angular.sub(bodies[0].angular)}
}

// opening returns the part of a motion that the points can resist.
func (g *graph) opening(m motion) vec {
	n, t, u := g.axes()
	return vec{n.dot(m.linear), t.dot(m.angular), u.dot(m.angular)}
}

// apply gives the second body an impulse and a torque, and the first their
// opposites. slide is friction's share, if it has one.
func (g *graph) apply(body func(int) motion, pushed vec, slide *vec) {
	n, t, u := g.axes()
	impulse, torque := n.scale(pushed[0]), t.scale(pushed[1]).add(u.scale(pushed[2]))
	if slide != nil {
		impulse, torque = impulse.add(t.scale(slide[0]).add(u.scale(slide[1]))), torque.add(n.scale(slide[2]))
	}
	for k, combine := range []func(a, b vec) vec{vec.sub, vec.add} {
		turn := g.spin(k, g.vec("arm", k).cross(impulse).add(torque))
		m := body(k)
		v, w := combine(m.linear, impulse.scale(g.load("inertia", 7*k))), combine(m.angular, turn)
		g.scatter(velocityRow, "write", k, v[0], v[1], v[2], w[0], w[1], w[2])
	}
}

// respond adds to each point's speed the effect of a change to the push at one.
func (g *graph) respond(speed *[4]*value, i int, change *value) {
	for j := range speed {
		speed[j] = speed[j].add(g.response(i, j).mul(change))
	}
}

// response returns how a unit push at point i speeds up point j.
func (g *graph) response(i, j int) *value {
	if i == j {
		return g.load("give", i)
	}
	return g.load("coupling", couplingRun(i, j))
}

// leap returns the change to the pushes that would meet every point at once, cut
// short where one would begin to pull.
func (g *graph) leap(pushes, excess [4]*value) (change [4]*value) {
	for i := range change {
		change[i] = g.constant(0).sub(excess[i])
		for k := range i {
			change[i] = change[i].sub(g.load("lower", couplingRun(i, k)).mul(change[k]))
		}
	}
	var share *value
	for i := 3; i >= 0; i-- {
		change[i] = change[i].mul(g.load("pivot", i))
		for k := i + 1; k < 4; k++ {
			change[i] = change[i].sub(g.load("lower", couplingRun(i, k)).mul(change[k]))
		}
		have := pushes[i].add(g.constant(1e-20))
		if room := have.div(g.constant(0).sub(change[i]).max(have)); share == nil {
			share = room
		} else {
			share = share.min(room)
		}
	}
	for i := range change {
		change[i] = change[i].mul(share)
	}
	return change
}

// factor prepares leap, for the points that are level with the lowest.
func (g *graph) factor() {
	gap := func(i int) *value { return g.load("start", i) }
	highest := gap(0).min(gap(1)).min(gap(2).min(gap(3))).max(g.constant(0)).add(g.constant(level))
	stiffness := g.constant(1).div(g.load("soft", 1))
	for i := range 4 {
		pivot := g.load("give", i).mul(stiffness)
		var scaled [4]*value
		for j := range i {
			scaled[j] = g.response(i, j)
			for k := range j {
				scaled[j] = scaled[j].sub(scaled[k].mul(g.load("lower", couplingRun(j, k))))
			}
			lower := scaled[j].mul(g.load("pivot", j))
			g.store("lower", couplingRun(i, j), lower)
			pivot = pivot.sub(scaled[j].mul(lower))
		}
		g.store("pivot", i, gap(i).ifAbove(highest, g.constant(0), pivot.inverse()))
	}
}

// settle finds the points' new pushes, stores them, and returns the resultant of
// their changes. speed is how much faster each point opens than it should; scale,
// if given, makes it soft. Gauss-Seidel alone would favour the first point and
// tip a box that lands flat, so it only tidies up after a leap.
func (g *graph) settle(speed [4]*value, scale *[4]*value) vec {
	before, excess := g.pushes(), speed
	if scale != nil {
		for i := range excess {
			excess[i] = speed[i].add(g.constant(1).ifAbove(scale[i], g.load("soft", 2), g.constant(0)).mul(g.load("give", i)).mul(before[i]))
		}
	}
	var now [4]*value
	for i, change := range g.leap(before, excess) {
		now[i] = before[i].add(change)
		g.respond(&speed, i, change)
	}
	for i := range now {
		next := now[i].sub(g.load("mass", i).mul(speed[i]))
		if scale != nil {
			next = next.mul(scale[i])
		}
		next = next.max(g.constant(0))
		g.respond(&speed, i, next.sub(now[i]))
		now[i] = next
	}
	var change [4]*value
	for i := range now {
		change[i] = now[i].sub(before[i])
		g.store("push", i, now[i])
	}
	return g.resultant(change)
}

// sliding returns the part of a motion that friction resists.
func (g *graph) sliding(m motion) vec {
	n, t, u := g.axes()
	return vec{t.dot(m.linear), u.dot(m.linear), n.dot(m.angular)}
}

// rub finds friction's new impulses, stores them, and returns their change.
// sliding is from before the change to the pushes.
func (g *graph) rub(sliding, pushed vec) vec {
	for i := range sliding {
		sliding[i] = sliding[i].add(g.vec("drag", i).dot(pushed))
	}

	p, before, friction := g.pushes(), g.vec("slide", 0), g.load("friction", 0)
	at := func(i int) *value { return g.load("radius", i).mul(p[i]) }
	limit := at(0).add(at(1)).add(at(2).add(at(3))).mul(friction)
	twist := before[2].sub(g.load("slideMass", 1).mul(sliding[2])).min(limit).max(g.constant(0).sub(limit))
	twisted := twist.sub(before[2])

	load := p[0].add(p[1]).add(p[2].add(p[3]))
	var slide [2]*value
	for i := range slide {
		slide[i] = before[i].sub(g.load("slideMass", 0).mul(sliding[i].add(g.load("drag", 9+i).mul(twisted))))
	}
	limit, square := load.mul(friction), slide[0].mul(slide[0]).add(slide[1].mul(slide[1]))
	scale := square.ifAbove(limit.mul(limit), limit.div(square.sqrt()), g.constant(1))
	x, y := slide[0].mul(scale), slide[1].mul(scale)
	change := vec{x.sub(before[0]), y.sub(before[1]), twisted}
	g.store("slide", 0, x, y, twist)
	return change
}

// prepare copies a step's contacts into lanes and works out their masses.
func prepare(g *graph) {
	axis := g.gather(axisRow, "manifold", 0)
	bitangent := vec(axis[:3]).cross(vec(axis[3:6]))
	g.store("axes", 0, axis[:6]...)
	g.store("axes", 6, bitangent[:]...)
	g.store("friction", 0, axis[6])
	g.store("arm", 0, g.gather(armRow, "manifold", 0)...)
	g.store("lever", 0, g.gather(leverRow, "manifold", 0)...)
	gap := g.gather(gapRow, "manifold", 0)
	g.store("gap", 0, gap...)
	g.store("start", 0, gap...)
	impulse := g.gather(impulseRow, "manifold", 0)
	g.store("push", 0, impulse[:4]...)
	g.store("slide", 0, impulse[4:7]...)
	g.store("total", 0, g.constant(0))
	for k := range 2 {
		g.store("inertia", 7*k, g.gather(inertiaRow, "write", k)...)
	}
	lesser := g.load("inertia", 0).min(g.load("inertia", 7))
	for i, name := range []string{"Rate", "Scale"} {
		g.store("soft", i, lesser.ifAbove(g.constant(0), g.tuning("Moving."+name), g.tuning("Fixed."+name)))
	}

	// k[i][j] is the speed along direction i from a unit impulse along j. The
	// directions are push, two tips, two slides and twist.
	const along, tipT, tipU, slideT, slideU, twist = 0, 1, 2, 3, 4, 5
	var k [6][6]*value
	n, t, u := g.axes()
	for body := range 2 {
		arm := g.vec("arm", body)
		torques := [6]vec{arm.cross(n), t, u, arm.cross(t), arm.cross(u), n}
		for i, torque := range torques {
			turn := g.spin(body, torque)
			for j := range i + 1 {
				term := turn.dot(torques[j])
				if body == 1 {
					term = term.add(k[i][j])
				}
				k[i][j], k[j][i] = term, term
			}
		}
	}
	linear := g.load("inertia", 0).add(g.load("inertia", 7))
	for _, i := range []int{along, slideT, slideU} {
		k[i][i] = k[i][i].add(linear)
	}
	for i := range 3 {
		g.store("drag", 3*i, k[slideT+i][along], k[slideT+i][tipT], k[slideT+i][tipU])
	}
	g.store("drag", 9, k[twist][slideT], k[twist][slideU])
	// Sliding uses one mass, the lightest of any direction, so that friction at
	// its limit opposes the motion exactly.
	half := g.constant(0.5)
	skew := k[slideT][slideT].sub(k[slideU][slideU]).mul(half)
	spread := skew.mul(skew).add(k[slideT][slideU].mul(k[slideT][slideU])).sqrt()
	g.store("slideMass", 0, k[slideT][slideT].add(k[slideU][slideU]).mul(half).add(spread).inverse(), k[twist][twist].inverse())
	for i := range 4 {
		var response vec
		for c := range response {
			response[c] = g.atPoint(i, vec(k[c][:3]))
		}
		give := g.atPoint(i, response)
		g.store("give", i, give)
		g.store("mass", i, give.inverse())
		for j := i + 1; j < 4; j++ {
			g.store("coupling", couplingRun(i, j), g.atPoint(j, response))
		}
		p, q := g.load("lever", 2*i), g.load("lever", 2*i+1)
		g.store("radius", i, p.mul(p).add(q.mul(q)).sqrt())
	}
	g.store("soft", 2, g.constant(1).div(g.load("soft", 1)).sub(g.constant(1)))
	g.factor()
}

// warm applies the last substep's impulses again, as a first guess.
func warm(g *graph) {
	slide := g.vec("slide", 0)
	g.apply(func(k int) motion { return g.motion(velocityRow, k) }, g.resultant(g.pushes()), &slide)
}

// push lets each point close its gap but no more, and eases it out of overlap.
func push(g *graph) {
	bodies, apart := g.relative(velocityRow)
	opening := g.opening(apart)
	var speed, scale [4]*value
	for i := range speed {
		gap, zero := g.load("gap", i), g.constant(0)
		bias := gap.mul(gap.ifAbove(zero, g.tuning("Rate"), g.load("soft", 0))).max(zero.sub(g.tuning("MaxPush")))
		speed[i], scale[i] = g.atPoint(i, opening).add(bias), gap.ifAbove(zero, g.constant(1), g.load("soft", 1))
	}
	g.apply(func(k int) motion { return bodies[k] }, g.settle(speed, &scale), nil)
}

// relax measures the gaps after the bodies have moved, takes back the speed that
// easing out gave them, and applies friction.
func relax(g *graph) {
	_, moved := g.relative(moveRow)
	opened := g.opening(moved)
	for i := range 4 {
		g.store("gap", i, g.load("start", i).add(g.atPoint(i, opened)))
	}
	bodies, apart := g.relative(velocityRow)
	sliding := g.sliding(apart)
	opening := g.opening(apart)
	var speed [4]*value
	for i := range speed {
		// Any large number would do in place of Rate.
		gap := g.load("gap", i)
		gap = gap.ifAbove(g.tuning("horizon"), g.tuning("Rate"), gap.max(g.constant(0)))
		speed[i] = g.atPoint(i, opening).add(gap.mul(g.tuning("Rate")))
	}
	pushed := g.settle(speed, nil)
	change := g.rub(sliding, pushed)
	p := g.pushes()
	g.store("total", 0, g.load("total", 0).add(p[0].add(p[1]).add(p[2].add(p[3]))))
	g.apply(func(k int) motion { return bodies[k] }, pushed, &change)
}

// finish hands the impulses back to the manifolds, for the next step.
func finish(g *graph) {
	p, slide := g.pushes(), g.vec("slide", 0)
	g.scatter(impulseRow, "manifold", 0, p[0], p[1], p[2], p[3], slide[0], slide[1], slide[2], g.load("total", 0))
}
