package physics

// PassThrough has a body ignore another, and all that is joined to that, during the next step, and no longer.
// It may be told of several. A [Snapshot] does not hold this.
func (w *World) PassThrough(id, other BodyID) error {
	i, b := w.find(id)
	j, c := w.find(other)
	switch {
	case b == nil:
		return id.notFound()
	case c == nil:
		return other.notFound()
	}
	w.pass(i, j)
	return nil
}

// passage is what a body has to do with passing through, in one step.
type passage struct {
	// through is the number of its last pass, from 1, and assembly is its own, if any body ignores that.
	// An assembly goes by one of its bodies.
	through, assembly int32
}

// pass is an assembly that a body ignores, and the number of that body's pass before.
type pass struct{ assembly, before int32 }

func (w *World) endPassing() { w.passing, w.passed = w.passing[:0], w.passed[:0] }

func (w *World) passageOf(i int32) *passage {
	for len(w.passing) <= int(i) {
		w.passing = append(w.passing, passage{})
	}
	return &w.passing[i]
}

func (w *World) pass(i, other int32) {
	if w.passageOf(other).assembly == 0 {
		w.passing[other].assembly = other
		for w.stack = append(w.stack[:0], other); len(w.stack) > 0; {
			at := w.stack[len(w.stack)-1]
			w.stack = w.stack[:len(w.stack)-1]
			for j := w.bodies[at].joints; j != 0; j = w.nextJoint(j, at) {
				if k := w.joints[j].other(at); k != 0 && w.bodies[k].kind != Static && w.passageOf(k).assembly == 0 {
					w.passing[k].assembly, w.stack = other, append(w.stack, k)
				}
			}
		}
	}
	if p := w.passageOf(i); !w.ignores(*p, w.passing[other].assembly) {
		w.passed = append(w.passed, pass{w.passing[other].assembly, p.through})
		p.through = int32(len(w.passed))
	}
}

func (w *World) ignores(p passage, assembly int32) bool {
	for n := p.through; n != 0; n = w.passed[n-1].before {
		if w.passed[n-1].assembly == assembly {
			return true
		}
	}
	return false
}

func (w *World) passes(i, j int32) bool {
	if int(max(i, j)) >= len(w.passing) {
		return false
	}
	a, b := w.passing[i], w.passing[j]
	return w.ignores(a, b.assembly) || w.ignores(b, a.assembly)
}
