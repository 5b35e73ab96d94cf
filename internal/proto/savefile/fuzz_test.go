package savefile_test

import (
	"bytes"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/proto/savefile"
	"github.com/batonphys/baton/internal/proto/wire"
	"github.com/batonphys/baton/internal/replica"
	"github.com/batonphys/baton/internal/room/definitions"
)

type nowhere struct{}

func (nowhere) Send(authority.PeerID, []byte) error          { return nil }
func (nowhere) Receive([]byte) (authority.PeerID, int, bool) { return 0, 0, false }

// FuzzRead gives each body a right checksum, so that the rest is reached.
func FuzzRead(f *testing.F) {
	for _, name := range []string{"room-v1", "room-v2", "room-v3", "joints-v3"} {
		file, err := os.ReadFile("../../../peer/testdata/" + name + ".baton")
		require.NoError(f, err)
		_, body, err := savefile.Unwrap(bytes.NewReader(file))
		require.NoError(f, err)
		f.Add(body)
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		_, _ = savefile.Read(bytes.NewReader(body))
		room, err := savefile.Read(bytes.NewReader(savefile.Wrap(savefile.Newest, body)))
		if err != nil {
			return
		}
		r, err := replica.New(nowhere{}, replica.Config{
			Self: 1, TickRate: 90, Config: mesh.Config{Precision: wire.DefaultPrecision, Protocol: model.Newest},
			Traits: func([]byte) (t definitions.Traits) { return t },
		})
		require.NoError(t, err)
		if r.Joiner.Load(room) != nil {
			present, _ := r.Table.Len()
			require.Zero(t, present, "nothing is half loaded")
			return
		}
		for i := range 3 {
			r.Tick(time.Duration(i)*600*time.Millisecond, nil)
			r.Commit()
		}
		r.Viewer.Draw(0, func(v model.View) { require.True(t, v.Finite()) })
	})
}
