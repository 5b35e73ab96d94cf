package objects

import (
	"iter"
	"slices"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/room/definitions"
)

// Joints knows what is joined to what. An assembly is the objects that joints
// connect, short of those that are Fixed.
type Joints struct {
	table *Table
	// byEnd has the Visible joints under the id of each end, which may not have come.
	byEnd map[model.ObjectID][]*Object
	filed *Column[*definitions.Definition] // under whose ends a joint is
	// listed is the last Assembly's walk. Any has its own, and so may be called while that is read.
	listed, searched walk
}

// walk is an assembly's parts, with how each was reached.
type walk struct {
	parts *List
	links []Link
}

// Link is the joint by which a walk reached a part, from one that it had reached before.
type Link struct{ From, Joint *Object }

func newJoints(t *Table) *Joints {
	j := &Joints{table: t, byEnd: map[model.ObjectID][]*Object{}, filed: NewColumn[*definitions.Definition](t)}
	j.listed.parts, j.searched.parts = NewList(t), NewList(t)
	t.Notify(j)
	return j
}

// Settled files a joint.
func (j *Joints) Settled(o *Object, _ Life) {
	var def *definitions.Definition
	if o.Life >= Visible && o.Def.Ends[0] != (model.ObjectID{}) {
		def = o.Def
	}
	was := j.filed.Get(o)
	if was == def {
		return
	}
	for i := 0; was != nil && i < 2; i++ {
		end := was.Ends[i]
		if j.byEnd[end] = slices.DeleteFunc(j.byEnd[end], func(k *Object) bool { return k == o }); len(j.byEnd[end]) == 0 {
			delete(j.byEnd, end)
		}
	}
	for i := 0; def != nil && i < 2 && def.Ends[i] != (model.ObjectID{}); i++ {
		j.byEnd[def.Ends[i]] = append(j.byEnd[def.Ends[i]], o)
	}
	*j.filed.Of(o) = def
}

// On returns the joints on an object, which must not be changed.
func (j *Joints) On(o *Object) []*Object {
	if len(j.byEnd) == 0 {
		return nil
	}
	return j.byEnd[o.Record.ID]
}

// Neighbours yields the Visible objects that are one joint away from o, each with that joint.
func (j *Joints) Neighbours(o *Object) iter.Seq2[*Object, *Object] {
	return func(yield func(part, joint *Object) bool) {
		for _, joint := range j.On(o) {
			for _, end := range j.filed.Get(joint).Ends {
				if part := j.table.Visible(end); part != nil && part != o && !yield(part, joint) {
					return
				}
			}
		}
	}
}

// Assembly returns o and then the rest of its assembly, nearest first. It is valid
// until the next call.
func (j *Joints) Assembly(o *Object) []*Object { return j.walk(&j.listed, o) }

// Links returns how the last Assembly reached each of its parts but the first.
func (j *Joints) Links() []Link { return j.listed.links }

// Any reports whether a part of o's assembly passes a test, which must not itself call Any.
func (j *Joints) Any(o *Object, test func(part *Object) bool) bool {
	return slices.ContainsFunc(j.walk(&j.searched, o), test)
}

func (j *Joints) walk(w *walk, o *Object) []*Object {
	w.parts.Clear()
	w.parts.Add(o)
	w.links = append(w.links[:0], Link{})
	for i := 0; i < len(w.parts.Objects); i++ {
		from := w.parts.Objects[i]
		for part, joint := range j.Neighbours(from) {
			if !part.Fixed() && w.parts.Add(part) {
				w.links = append(w.links, Link{from, joint})
			}
		}
	}
	return w.parts.Objects
}
