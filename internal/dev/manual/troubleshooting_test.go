package manual

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
	"github.com/batonphys/baton/signaling"
)

var secret = []byte(strings.Repeat("s", 32))

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// On that page, words in backticks that start a table's row in lower case, or that
// a Problem is said to begin with, are an error's.
func TestTheManualQuotesErrorsAsTheyAreGiven(t *testing.T) {
	var given []string
	for _, err := range slices.Concat(errorsOfJoining(t), errorsOfPlay(t), errorsOfAnOlderRoom(), errorsOfALockOut(t), errorsOfPartOfARoom(t)) {
		require.Error(t, err)
		given = append(given, err.Error())
	}
	page := string(must(os.ReadFile("../../../docs/reference/errors.md")))
	quotes := regexp.MustCompile("(?m)(?:^\\||`Problem` that begins) `([a-z][^`]*)` ").FindAllStringSubmatch(page, -1)
	require.Greater(t, len(quotes), 15)
	for _, quote := range quotes {
		pattern := regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(quote[1]), "…", ".*"))
		assert.True(t, slices.ContainsFunc(given, pattern.MatchString),
			"docs/reference/errors.md quotes %q: provoke it in this file, or quote one of these:\n%s", quote[1], strings.Join(given, "\n"))
	}
}

func errorsOfJoining(t *testing.T) []error {
	rooms := must(signaling.New(signaling.Config{Secret: secret, Limits: signaling.Limits{RoomSize: 2, Guesses: 1}}))
	mux := http.NewServeMux()
	mux.Handle("/rooms/", rooms)
	plain, secure := httptest.NewServer(mux), httptest.NewUnstartedServer(mux)
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	t.Cleanup(func() { _ = rooms.Close(); plain.Close(); secure.Close() })
	hubless := must(signaling.New(signaling.Config{HubOnly: true}))
	waiting := httptest.NewServer(hubless)
	t.Cleanup(func() { _ = hubless.Close(); waiting.Close() })

	join := func(url string, network peer.Network) error {
		s, err := peer.Join(t.Context(), url, peer.Config{Network: network})
		if err == nil {
			t.Cleanup(func() { _ = s.Close() })
		}
		return err
	}
	token := func(room string, life time.Duration, secret []byte) string {
		return must(signaling.Token{Room: room, Player: "ada", Expires: time.Now().Add(life)}.Sign(secret))
	}
	lobby, good := plain.URL+"/rooms/lobby", token("lobby", time.Hour, secret)
	for range 2 {
		require.NoError(t, join(lobby, peer.Network{Token: good}))
	}
	guess := func() error {
		_, err := peer.JoinCode(t.Context(), lobby, "K7WM-4RXH", peer.Config{Network: peer.Network{Token: good}})
		return err
	}
	return []error{
		guess(), guess(),
		join(plain.URL+"/lobby", peer.Network{}),
		join(plain.URL+"/elsewhere/rooms/lobby", peer.Network{}),
		join(strings.Replace(lobby, "http", "wss", 1), peer.Network{}),
		join(secure.URL+"/rooms/lobby", peer.Network{}),
		join(lobby, peer.Network{}),
		join(lobby, peer.Network{Token: token("lobby", -time.Hour, secret)}),
		join(lobby, peer.Network{Token: token("cellar", time.Hour, secret)}),
		join(lobby, peer.Network{Token: token("lobby", time.Hour, []byte(strings.Repeat("x", 32)))}),
		join(lobby, peer.Network{Token: good}),
		join(waiting.URL+"/rooms/lobby", peer.Network{}),
		join(lobby, peer.Network{Token: good, Game: "chess/2"}),
		join(plain.URL+"/rooms/cellar", peer.Network{Token: token("cellar", time.Hour, secret), RelayOnly: true}),
	}
}

// errorsOfALockOut restarts the server with a secret, behind a player who has no token.
func errorsOfALockOut(t *testing.T) (errs []error) {
	open, guarded := must(signaling.New(signaling.Config{})), must(signaling.New(signaling.Config{Secret: secret}))
	var rooms atomic.Pointer[signaling.Server]
	rooms.Store(open)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { rooms.Load().ServeHTTP(w, r) }))
	t.Cleanup(func() { _ = guarded.Close(); server.Close() })
	w := must(peer.NewWorld(must(peer.Join(t.Context(), server.URL+"/rooms/lobby", peer.Config{})), physics.Config{}))
	t.Cleanup(func() { _ = w.Close() })

	require.NoError(t, rooms.Swap(guarded).Close())
	require.Eventually(t, func() bool {
		w.Update(time.Now())
		errs = problems(w)
		return len(errs) > 0
	}, time.Minute, 10*time.Millisecond)
	return errs
}

// errorsOfPartOfARoom has the only player who has a room vanish while it is arriving.
func errorsOfPartOfARoom(t *testing.T) []error {
	r := room{Network: netsim.New(1)}
	require.NoError(t, r.Set(netsim.Conditions{Delay: 20 * time.Millisecond, Rate: 64_000}))
	ann := r.join("ann", peer.Config{})
	r.Run(time.Second, r.frame)
	for i := range 2000 {
		must(ann.Spawn(ball(float32(i), 0)))
	}
	r.Run(time.Second, r.frame)
	ben := r.join("ben", peer.Config{})
	r.Run(300*time.Millisecond, r.frame) // enough to meet, and far too little for the room
	r.Cut("ann", "ben")
	require.True(t, r.RunUntil(time.Minute, r.frame, ben.Ready))
	return problems(ben)
}

func errorsOfAnOlderRoom() []error {
	r := room{Network: netsim.New(1)}
	ann := r.join("ann", peer.Config{Protocol: 1})
	r.Run(time.Second, r.frame)
	return []error{ann.Keep(must(ann.Spawn(ball(0, 0))), true)}
}

func errorsOfPlay(t *testing.T) []error {
	r := room{Network: netsim.New(1)}
	ann, ben := r.join("ann", peer.Config{}), r.join("ben", peer.Config{})
	_, early := ann.Spawn(ball(0, 0))
	must(ann.Declare("odd", ball(9, 0)))
	must(ben.Declare("odd", ball(9, peer.Forecast)))
	r.Run(time.Second, r.frame)
	held, joined, free := must(ann.Spawn(ball(0, 0))), must(ann.Spawn(ball(1, 0))), must(ann.Spawn(ball(2, 0)))
	personal, bare := must(ann.Spawn(ball(3, peer.Personal))), must(ann.Spawn(peer.Def{}))
	must(ann.Spawn(peer.Def{Joint: &peer.Joint{A: held, B: joined, Def: physics.FixedJoint(geom.At(0, 0, 0), geom.At(1, 0, 0))}}))
	anns, bens := ann.NewHand(), ben.NewHand()
	require.NoError(t, anns.Grab(held))
	r.join("cy", peer.Config{PositionPrecision: 0.01})
	r.join("di", peer.Config{Protocol: 1})
	r.Run(time.Second, r.frame)
	return append(problems(ann, ben), early, bens.Grab(held), bens.Grab(joined), bens.Grab(personal), bens.Grab(bare), bens.Release(), anns.Grab(free))
}

// room is players on a virtual network.
type room struct {
	*netsim.Network
	worlds []*peer.World
}

func (r *room) join(name string, cfg peer.Config) *peer.World {
	w := must(peer.NewWorld(must(peer.New(r.Join(name), cfg)), physics.Config{NoGravity: true}))
	r.worlds = append(r.worlds, w)
	return w
}

func (r *room) frame(now time.Time) {
	for _, w := range r.worlds {
		w.Update(now)
	}
}

func ball(x float32, policy peer.Policy) peer.Def {
	return peer.Def{Policy: policy, Body: physics.BodyDef{Shape: physics.Sphere(0.1), Pose: geom.At(x, 0, 0)}}
}

func problems(worlds ...*peer.World) (errs []error) {
	for _, w := range worlds {
		for _, e := range w.Events(nil) {
			if e.Kind == peer.Problem {
				errs = append(errs, e.Err)
			}
		}
	}
	return errs
}
