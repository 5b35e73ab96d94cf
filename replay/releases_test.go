package replay_test

import (
	"bytes"
	"flag"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/proto/tape"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
	"github.com/batonphys/baton/replay"
)

var stories = flag.String("stories", "testdata", "a directory that testdata/record has written to")

// item is an entry of either track, by its keys in the file.
type item = map[int]any

func field(v any) map[any]any { return v.(map[any]any) }

// edit copies a recording, with a change made to each entry. One that is emptied is left out.
func edit(t testing.TB, file []byte, change func(track tape.Track, n int, e item)) []byte {
	var out bytes.Buffer
	header := must(tape.NewReader(bytes.NewReader(file))).Header
	w := must(tape.NewWriter(&out, header))
	for track := range tape.Track(header.Version) {
		r := must(tape.NewReader(bytes.NewReader(file)))
		r.Follow(track)
		for n, e := 0, (item{}); r.Next(&e) == nil; n, e = n+1, (item{}) {
			if change(track, n, e); len(e) > 0 {
				w.PutOn(track, e)
			}
		}
	}
	require.NoError(t, w.Close())
	return out.Bytes()
}

// settings stands in for a later release by giving the live code other settings than
// those that were recorded.
func settings(session, engine map[any]any) func() func(tape.Track, int, item) {
	return func() func(tape.Track, int, item) {
		return func(track tape.Track, n int, e item) {
			if track == tape.Main && n == 0 {
				maps.Copy(field(e[2]), session)
				maps.Copy(field(e[3]), engine)
			}
		}
	}
}

var laterReleases = map[string]func() func(tape.Track, int, item){
	"this one":     settings(nil, nil),
	"sends less":   settings(map[any]any{"SendRate": 10, "LinkBudget": 24_000}, nil),
	"sends more":   settings(map[any]any{"LinkBudget": peer.Unlimited, "TotalBudget": peer.Unlimited}, map[any]any{"Substeps": 2}),
	"other engine": settings(nil, map[any]any{"Substeps": 1, "Gravity": map[string]float32{"X": 0.5, "Y": -4}}),
	"other batches": func() func(tape.Track, int, item) {
		sends := 0
		return func(_ tape.Track, _ int, e item) {
			if e[1] == "Send" {
				if sends++; sends%2 == 1 {
					clear(e)
				}
			}
		}
	},
	// The first word from the room comes an update late, and so our round has another name.
	"other rounds": func() func(tape.Track, int, item) {
		var held []any
		done := false
		return func(_ tape.Track, _ int, e item) {
			if done || e[1] != "Update" || e[4] == nil {
				return
			}
			traffic := field(e[4])
			packets, _ := traffic[uint64(2)].([]any)
			if held != nil {
				traffic[uint64(2)], done = append(held, packets...), true
			} else if held = slices.DeleteFunc(slices.Clone(packets), func(p any) bool { return p.([]any)[1] == nil }); len(held) > 0 {
				delete(traffic, uint64(2))
			} else {
				held = nil
			}
		}
	},
}

// Each census is of what the release that made the recording drew.
func TestARecordingPlaysWithEveryObjectWhateverAReleaseChanges(t *testing.T) {
	censuses := must(filepath.Glob(filepath.Join(*stories, "*-v?.txt")))
	require.NotEmpty(t, censuses)
	for _, path := range censuses {
		for name, change := range laterReleases {
			t.Run(filepath.Base(path)+"/"+name, func(t *testing.T) {
				t.Parallel()
				file := edit(t, must(os.ReadFile(strings.TrimSuffix(path, "txt")+"baton")), change())
				p := must(replay.NewPlayback(bytes.NewReader(file)))
				world, updates, looks, misplaced := p.World(), 0, 0, 0
				for line := range strings.Lines(string(must(os.ReadFile(path)))) {
					var update, objects int
					var ids uint32
					var lift float32
					must(fmt.Sscan(line, &update, &objects, &ids, &lift))
					for ; updates < update; updates++ {
						require.NoError(t, p.Step())
					}
					for _, views := range [][]peer.View{p.Draw(p.Now(), nil), world.Draw(p.Now(), nil)} {
						require.Len(t, views, objects, "at %v", p.At())
						var sum uint32
						for _, v := range views {
							if sum += crc32.ChecksumIEEE([]byte(v.Object.String())); v.Position.Y > 49.9 && v.Position.Y < 50.1 {
								if looks++; max(v.Position.X-lift, lift-v.Position.X) > 0.05 {
									misplaced++
								}
							}
						}
						require.Equal(t, ids, sum, "at %v", p.At())
					}
				}
				// Releases differ in how they draw an object that has just appeared.
				assert.Less(t, misplaced, looks/8, "the host's lift moves as it was recorded")
				require.NoError(t, p.Seek(p.Len()))
				assert.Equal(t, p.Len(), p.At())
				assert.Equal(t, io.EOF, p.Step())
				assert.True(t, world.Ready())
				_, err := world.Save()
				assert.NoError(t, err, "it has the whole room")
				if _, err = p.Verify(t.Context()); name != "this one" || err != nil {
					assert.ErrorIs(t, err, replay.ErrDiverged)
				}
			})
		}
	}
}

func TestAPlaybackThatHasGoneItsOwnWayWaitsForNobody(t *testing.T) {
	s := newSession(t)
	theirs := must(s.other.Spawn(cubeAt(5, 0.2)))
	s.run(time.Second)
	for range 6 {
		require.NoError(t, s.ours.Send(peer.Message{Object: theirs}))
		s.run(200 * time.Millisecond)
	}
	s.run(2 * time.Second)
	require.NoError(t, s.ours.Close())
	p := must(replay.NewPlayback(bytes.NewReader(edit(t, s.file.Bytes(), laterReleases["other batches"]()))))
	require.NoError(t, p.Seek(p.Len()))
	assert.True(t, p.World().Flushed())
}

func TestAPlaybackTakesPacketsThoughItsInboxIsFull(t *testing.T) {
	s := newSessionWith(t, peer.Config{LinkBudget: peer.Unlimited, TotalBudget: peer.Unlimited})
	require.NoError(t, s.net.Set(netsim.Conditions{}))
	for range 24 {
		require.NoError(t, s.other.Send(peer.Message{Data: make([]byte, 250<<10)}))
		s.run(300 * time.Millisecond)
		s.ours.Messages(nil)
	}
	late := must(s.other.Spawn(cubeAt(5, 0.2)))
	s.run(time.Second)
	require.NoError(t, s.ours.Close())
	p := must(replay.NewPlayback(bytes.NewReader(edit(t, s.file.Bytes(), func(_ tape.Track, _ int, e item) {
		if e[1] == "Messages" {
			e[1] = "Unknown"
		}
	}))))
	require.NoError(t, p.Seek(p.Len()))
	_, arrived := p.World().Inspect(late)
	assert.True(t, arrived)
	assert.Zero(t, p.World().Stats().Damaged)
}

func TestTheFirstRecordingOfFormat1IsStillPlayed(t *testing.T) {
	p := must(replay.NewPlayback(bytes.NewReader(must(os.ReadFile("testdata/session-v1.baton")))))
	for _, to := range []time.Duration{time.Hour, time.Second} {
		require.NoError(t, p.Seek(to))
		assert.InDelta(t, min(to.Seconds(), 6.4), p.At().Seconds(), 0.1)
		assert.Equal(t, []physics.BodyDef{floor}, p.Scenery())
		assert.Equal(t, 1, p.World().Protocol())
	}
	assert.Equal(t, cube, must(p.Describe(p.Draw(p.Now(), nil)[2].Object)).Body.Shape)
}

func TestARecordingOfALaterReleaseIsShown(t *testing.T) {
	golden := must(os.ReadFile("testdata/joiner-v2.baton"))
	for name, later := range map[string]func(track tape.Track, n int, e item){
		"calls": func(_ tape.Track, _ int, e item) {
			if e[1] == "Push" {
				e[1] = "Shove"
			}
		},
		"protocol": settings(map[any]any{"Protocol": 99}, nil)(),
		"fields": func(track tape.Track, n int, e item) {
			if e[99] = "more"; track == tape.Pictures && e[2] != nil {
				field(e[2])["Carrier"] = 1
			}
		},
	} {
		want, p := must(replay.NewPlayback(bytes.NewReader(golden))), must(replay.NewPlayback(bytes.NewReader(edit(t, golden, later))))
		assert.Equal(t, name == "protocol", p.World() == nil)
		for want.Step() == nil {
			require.NoError(t, p.Step(), name)
			require.Equal(t, want.Draw(want.Now(), nil), p.Draw(p.Now(), nil), name)
			require.Equal(t, want.Events(nil), p.Events(nil), name)
		}
		if _, err := p.Verify(t.Context()); name == "protocol" {
			assert.ErrorIs(t, err, tape.ErrFormat)
		}
	}
}

func TestFormat2KeepsItsMeaning(t *testing.T) {
	p := must(replay.NewPlayback(bytes.NewReader(must(os.ReadFile("testdata/joiner-v2.baton")))))
	var kinds []peer.EventKind
	for p.At() < 2*time.Second {
		require.NoError(t, p.Step())
		for _, e := range p.Events(nil) {
			kinds = append(kinds, e.Kind)
		}
	}
	assert.Subset(t, kinds, []peer.EventKind{peer.Joined, peer.Spawned, peer.Ready, peer.Gained})
	assert.Len(t, p.Scenery(), 2)
	avatars := p.Avatars(nil)
	require.Len(t, avatars, 2)
	ours := avatars[slices.IndexFunc(avatars, func(a peer.Avatar) bool { return a.Peer == p.Self() })]
	assert.InDelta(t, 0, ours.Right.Position.Distance(geom.V(2.3, 1, 0.7)), 0.003)
	assert.Equal(t, cube, must(p.Describe(p.Draw(p.Now(), nil)[0].Object)).Body.Shape)
}

// A block's checksum would stop nearly every mutation, so the fuzzer is also given
// the entries of each track.
func FuzzPlayback(f *testing.F) {
	for _, name := range []string{"session-v1", "joiner-v2", "controls-v2"} {
		var tracks [2][]byte
		file := must(os.ReadFile("testdata/" + name + ".baton"))
		edit(f, file, func(track tape.Track, n int, e item) {
			if n < 60 {
				tracks[track] = append(tracks[track], must(cbor.Marshal(e))...)
			}
		})
		f.Add(file[:4096], tracks[0], tracks[1])
	}
	f.Fuzz(func(t *testing.T, raw, calls, pictures []byte) {
		var built bytes.Buffer
		w := must(tape.NewWriter(&built, tape.Header{Version: 1 + min(len(pictures), 1), Kind: tape.Ownership, TickRate: 60}))
		for track, items := range [][]byte{calls, pictures} {
			for len(items) > 0 {
				var e cbor.RawMessage
				if items, _ = cbor.UnmarshalFirst(items, &e); e != nil {
					w.PutOn(tape.Track(track), e)
				}
			}
		}
		_ = w.Close() // an item that it refuses cuts the file short
		for _, file := range [][]byte{raw, built.Bytes()} {
			p, err := replay.NewPlayback(bytes.NewReader(file))
			if err != nil {
				continue
			}
			for _, to := range []time.Duration{p.Len(), p.Len() / 2} {
				_ = p.Seek(to) // damage may show only here
				for _, v := range p.Draw(p.Now(), nil) {
					_, _ = p.Describe(v.Object)
				}
				p.Avatars(nil)
				p.World()
				require.LessOrEqual(t, p.At(), p.Len())
			}
		}
	})
}
