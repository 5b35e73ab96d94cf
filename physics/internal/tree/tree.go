package tree

import "github.com/batonphys/baton/physics/internal/lin"

// Tree holds items by their boxes. The zero Tree is empty.
type Tree struct {
	// nodes[0] is unused, so that 0 means no node.
	nodes      []node
	root, free int32
}

type node struct {
	box    lin.Box
	parent int32
	// A leaf has no left child, and its item in place of the right.
	left, right int32
	area        float32
}

// CopyFrom makes t the same as from, reusing t's memory.
func (t *Tree) CopyFrom(from *Tree) {
	t.nodes, t.root, t.free = append(t.nodes[:0], from.nodes...), from.root, from.free
}

// Insert adds an item and returns its leaf.
func (t *Tree) Insert(box lin.Box, item int32) int32 {
	leaf := t.take()
	t.nodes[leaf] = node{box: box, right: item, area: box.Area()}
	t.attach(leaf, t.root)
	return leaf
}

// Remove takes a leaf out.
func (t *Tree) Remove(leaf int32) {
	t.refit(t.detach(leaf))
	t.give(leaf)
}

// Move gives a leaf a new box.
func (t *Tree) Move(leaf int32, box lin.Box) {
	// Most moves are short, so the search for a new place starts from the
	// nearest ancestor that holds the box rather than from the root.
	old := t.detach(leaf)
	from := old
	for from != 0 && !t.nodes[from].box.Contains(&box) {
		from = t.nodes[from].parent
	}
	if from == 0 {
		from = t.root
	}
	t.refit(old)
	t.nodes[leaf].box, t.nodes[leaf].area = box, box.Area()
	t.attach(leaf, from)
}

func (t *Tree) take() int32 {
	if i := t.free; i != 0 {
		t.free = t.nodes[i].parent
		return i
	}
	if len(t.nodes) == 0 {
		t.nodes = append(t.nodes, node{})
	}
	t.nodes = append(t.nodes, node{})
	return int32(len(t.nodes) - 1)
}

func (t *Tree) give(i int32) { t.nodes[i].parent, t.free = t.free, i }

// replace puts node to where node from hangs under parent.
func (t *Tree) replace(parent, from, to int32) {
	t.nodes[to].parent = parent
	switch p := &t.nodes[parent]; {
	case parent == 0:
		t.root = to
	case p.left == from:
		p.left = to
	default:
		p.right = to
	}
}

// detach unlinks a leaf and returns the lowest node that has lost it.
func (t *Tree) detach(leaf int32) int32 {
	parent := t.nodes[leaf].parent
	if parent == 0 {
		t.root = 0
		return 0
	}
	p := &t.nodes[parent]
	above := p.parent
	t.replace(above, parent, p.left+p.right-leaf)
	t.give(parent)
	return above
}

// attach links a leaf in under from, beside the node where it adds the least
// surface area.
func (t *Tree) attach(leaf, from int32) {
	if t.root == 0 {
		t.root, t.nodes[leaf].parent = leaf, 0
		return
	}
	sibling := t.sibling(&t.nodes[leaf], from)
	parent := t.take()
	above := t.nodes[sibling].parent
	box := t.nodes[sibling].box.Union(t.nodes[leaf].box)
	t.nodes[parent] = node{box: box, left: sibling, right: leaf, area: box.Area()}
	t.replace(above, sibling, parent)
	t.nodes[sibling].parent, t.nodes[leaf].parent = parent, parent
	t.rotate(parent)
	for i := above; i != 0; i = t.nodes[i].parent {
		grown := t.fit(i)
		if !t.rotate(i) && !grown && i != above {
			return
		}
	}
}

func (t *Tree) sibling(leaf *node, i int32) int32 {
	joined := t.nodes[i].box.Union(leaf.box).Area()
	best, bestCost, inherited := i, joined, float32(0)
	for n := &t.nodes[i]; n.left != 0; n = &t.nodes[i] {
		inherited += joined - n.area
		lowest, from := float32(lin.Huge), i
		for _, child := range [2]int32{n.left, n.right} {
			c := &t.nodes[child]
			area := c.box.Union(leaf.box).Area()
			if area+inherited <= bestCost {
				best, bestCost = child, area+inherited
			}
			// Where both children hold the box, the smaller is the better guess.
			bound := inherited + area - c.area + lin.Min(leaf.area, c.area) + float32(c.area*1e-4)
			if c.left != 0 && bound < lowest {
				i, lowest, joined = child, bound, area
			}
		}
		if i == from || lowest >= bestCost {
			break
		}
	}
	return best
}

// fit wraps a node's box round its children, and reports whether it changed.
func (t *Tree) fit(i int32) bool {
	n := &t.nodes[i]
	box := t.nodes[n.left].box.Union(t.nodes[n.right].box)
	if box == n.box {
		return false
	}
	n.box, n.area = box, box.Area()
	return true
}

func (t *Tree) refit(i int32) {
	for i != 0 && t.fit(i) {
		i = t.nodes[i].parent
	}
}

// rotate swaps a child of i with a grandchild if that saves area, which keeps
// the tree shallow when items arrive in order.
func (t *Tree) rotate(i int32) bool {
	n := &t.nodes[i]
	var saved float32
	var down, up int32
	for _, child := range [2]int32{n.left, n.right} {
		other := &t.nodes[n.left+n.right-child]
		if other.left == 0 {
			continue
		}
		for _, stays := range [2]int32{other.left, other.right} {
			if s := other.area - t.nodes[child].box.Union(t.nodes[stays].box).Area(); s > saved {
				saved, down, up = s, child, other.left+other.right-stays
			}
		}
	}
	if down == 0 {
		return false
	}
	other := t.nodes[up].parent
	t.replace(i, down, up)
	t.replace(other, up, down)
	t.fit(other)
	return true
}
