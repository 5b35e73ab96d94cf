package replay

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"reflect"
	"sort"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/proto/tape"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

const (
	// maxHeld bounds the definitions, scenery and events that a playback keeps inflated.
	maxHeld = min(1<<30, math.MaxInt/8)
	// maxRunOn is how far from its update an object may be drawn.
	maxRunOn = 100 * time.Millisecond
)

// film shows the track of pictures.
type film struct {
	progress
	events   []peer.Event // of the last update
	over     bool         // a step has found no more
	offset   time.Duration
	objects  table[object]
	avatars  table[avatar]
	controls table[control]

	tape        *tape.Reader
	definitions []cbor.RawMessage
	keys        []key // the first is the start
	// changes has the progress after each update that left something lasting, and
	// last of all at the end.
	changes []progress
}

// key is where a key frame is.
type key struct {
	mark   tape.Mark
	before progress
	at     time.Duration
}

// scan reads the whole track, but for the edits, and returns the error that ends it.
func (f *film) scan(file *tape.Reader, first opening) error {
	f.tape, f.objects.columns, f.avatars.columns, f.controls.columns = file, first.Objects, first.Avatars, first.Controls
	if err := cmp.Or(matchColumns(first.Objects, reflect.TypeFor[object]()), matchColumns(first.Avatars, reflect.TypeFor[avatar]()),
		matchColumns(first.Controls, reflect.TypeFor[control]())); err != nil {
		return fmt.Errorf("%w: %w", tape.ErrFormat, err)
	}
	file.Follow(tape.Pictures)
	f.keys, f.changes = []key{{mark: file.Mark()}}, []progress{{}}
	held, passing, changed := 0, 0, false // passing is held until the next frame
	for held+passing <= maxHeld {
		var s shot
		mark, before := file.Mark(), f.progress
		if err := file.Next(&s); err != nil {
			f.changes = append(f.changes, f.progress)
			return err
		}
		switch size := file.Size() + 256; {
		case f.take(&s):
			held, changed = held+size, true
		case s.Frame != nil:
			if s.Frame.Key {
				f.keys, held = append(f.keys, key{mark, before, f.at}), held+256
			}
			if changed {
				f.changes = append(f.changes, f.progress)
			}
			passing, changed = 0, false
		case s.Definition != nil:
			f.definitions, held = append(f.definitions, s.Definition), held+size
		default:
			passing += size
		}
	}
	return fmt.Errorf("%w: its definitions, scenery and events take over %d MiB", tape.ErrFormat, maxHeld>>20)
}

func (f *film) end() progress { return f.changes[len(f.changes)-1] }

// approach goes to the last key frame before a time, unless going on is as quick.
// An update follows that one, so that its events are read.
func (f *film) approach(file []byte, to time.Duration) {
	i := sort.Search(len(f.keys), func(i int) bool { return f.keys[i].at >= min(to, f.end().at) })
	if k := f.keys[max(i-1, 0)]; to < f.at || k.before.updates > f.updates {
		f.start(file, k)
	}
}

func (f *film) start(file []byte, k key) {
	f.tape.Return(file, k.mark)
	f.progress, f.events, f.over = k.before, nil, false
	f.reset()
}

func (f *film) reset() {
	f.objects.reset()
	f.avatars.reset()
	f.controls.reset()
}

// step goes on to the next frame.
func (f *film) step() error {
	var events []peer.Event
	for {
		var s struct { // scan has the rest of a shot
			Frame *frame `cbor:"1,keyasint"`
			Event *event `cbor:"2,keyasint"`
		}
		switch err := f.tape.Next(&s); {
		case ended(err):
			f.progress, f.over = f.end(), true
			return io.EOF
		case err != nil:
			return err
		case s.Frame != nil:
			f.events = events
			return f.show(s.Frame)
		case s.Event != nil:
			events = append(events, s.Event.restore())
		}
	}
}

func (f *film) show(next *frame) error {
	f.update(next.Elapsed)
	changes := f.changes[:len(f.changes)-1]
	if i := sort.Search(len(changes), func(i int) bool { return changes[i].updates >= f.updates }); i < len(changes) && changes[i].updates == f.updates {
		f.progress = changes[i]
	}
	if f.offset = next.Offset; next.Key {
		f.reset()
	}
	if err := cmp.Or(f.objects.decode(next.Objects), f.avatars.decode(next.Avatars), f.controls.decode(next.Controls)); err != nil {
		return fmt.Errorf("%w: at %v, %w", tape.ErrFormat, f.at, err)
	}
	return nil
}

func (f *film) draw(since time.Duration, dst []peer.View) []peer.View {
	since = min(max(since, -maxRunOn), maxRunOn)
	for i := range f.objects.rows {
		v := f.objects.value(i).View
		v.Time += f.elapsed + f.offset + since
		if v.Rotation = v.Rotation.Unit(); since != 0 {
			dt := float32(since.Seconds())
			v.Position, v.Rotation = v.Position.Add(v.Velocity.Scale(dt)), geom.Turn(v.Spin.Scale(dt)).Mul(v.Rotation)
		}
		dst = append(dst, v)
	}
	return dst
}

func (f *film) drawAvatars(dst []peer.Avatar) []peer.Avatar {
	for i := range f.avatars.rows {
		a := f.avatars.value(i).Avatar
		a.Head.Rotation, a.Left.Rotation, a.Right.Rotation = a.Head.Rotation.Unit(), a.Left.Rotation.Unit(), a.Right.Rotation.Unit()
		dst = append(dst, a)
	}
	return dst
}

func (f *film) carrier(o peer.ObjectID) peer.ObjectID {
	if i := f.objects.find(o); i >= 0 {
		return f.objects.value(i).Carrier
	}
	return peer.ObjectID{}
}

func (f *film) control(o peer.ObjectID) (physics.JointControl, error) {
	if i := f.controls.find(o); i >= 0 {
		return f.controls.value(i).JointControl, nil
	}
	def, err := f.describe(o)
	if err != nil || def.Joint == nil {
		return physics.JointControl{}, cmp.Or(err, fmt.Errorf("%w: %v is no joint", peer.ErrInvalid, o))
	}
	d := &def.Joint.Def
	return physics.JointControl{MotorSpeed: d.MotorSpeed, MotorForce: d.MotorForce, MotorSpin: d.MotorSpin, Target: d.Target, TargetRotation: d.TargetRotation}, nil
}

// definition returns the number of an object's definition, or -1 if it is not drawn.
func (f *film) definition(o peer.ObjectID) int {
	if i := f.objects.find(o); i >= 0 {
		return max(f.objects.value(i).DefinitionNumber, 0)
	}
	return -1
}

func (f *film) describe(o peer.ObjectID) (def peer.Def, err error) {
	n := f.definition(o)
	if n < 0 {
		return def, fmt.Errorf("%w: %v", peer.ErrNotFound, o)
	}
	if n == 0 || n > len(f.definitions) || tape.Decoder.Unmarshal(f.definitions[n-1], &def) != nil {
		return peer.Def{}, fmt.Errorf("%w: %v has an unreadable definition", peer.ErrInvalid, o)
	}
	return def, nil
}
