package rendezvous

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/internal/dev/golden"
)

func TestCodesCanBeReadAloud(t *testing.T) {
	alike := []string{"BCDEGPTVZ3", "AJK8", "MN", "FS", "QU2", "IY", "0OQD", "1IJ", "5S", "6G", "6X", "8B", "2Z", "UV"}
	random, seen := rand.New(rand.NewPCG(1, 2)), map[rune]bool{}
	for range 1000 {
		code := NewCode(random.IntN)
		require.Regexp(t, `^\w{4}-\w{4}$`, code)
		bare := []rune(strings.ReplaceAll(code, "-", ""))
		require.Len(t, slices.Compact(slices.Clone(bare)), 8, "no character comes twice running")
		for _, r := range bare {
			seen[r] = true
		}
	}
	assert.Len(t, seen, len(codeAlphabet))
	for _, group := range alike {
		assert.LessOrEqual(t, len(slices.DeleteFunc([]rune(group), func(r rune) bool { return !seen[r] })), 1, group)
	}
}

func TestACodeIsTakenAsItIsTyped(t *testing.T) {
	for _, typed := range []string{"K7WM-4RXH", "k7wm4rxh", " k7 wm - 4r xh\n", "K7WM\u20144rxh", "K7WM\u00a04RXH"} {
		code, err := ParseCode(typed)
		require.NoError(t, err, typed)
		assert.Equal(t, "K7WM-4RXH", code)
	}
	for _, typed := range []string{"", "K7WM-4RX", "K7WM-4RXHH", "K7WM-0RXH", "K7W/4RXH", "\u212a7WM4R"} {
		_, err := ParseCode(typed)
		assert.Error(t, err, typed)
	}
}

func TestOnlyAHubCanNameALobbysRoom(t *testing.T) {
	room := CodedRoom(strings.Repeat("a", MaxRoomName), "K7WM-4RXH")
	assert.Error(t, CheckRoom(CodedRoom("a", "K7WM-4RXH")))
	assert.NoError(t, CheckAnyRoom(room))
	for _, bad := range []string{"a+", "a+k7wm-4rxh", "../a+K7WM-4RXH", "+K7WM-4RXH", "a+K7WM-4RXH+K7WM-4RXH"} {
		assert.Error(t, CheckAnyRoom(bad), bad)
	}
}

func TestAListingIsBounded(t *testing.T) {
	many := map[string]string{}
	for i := range MaxProperties + 1 {
		many[fmt.Sprint(i)] = "v"
	}
	assert.NoError(t, Listing{Size: MaxPlayers, Properties: map[string]string{"k": strings.Repeat("v", MaxPropertyBytes-1)}}.Check())
	for _, l := range []Listing{
		{Size: 1}, {Size: -2}, {Size: MaxPlayers + 1}, {Properties: many}, {Properties: map[string]string{"": "v"}},
		{Properties: map[string]string{"k": "\xff"}}, {Properties: map[string]string{"k\x00": "v"}},
		{Properties: map[string]string{"k": strings.Repeat("v", MaxPropertyBytes)}},
	} {
		assert.Error(t, l.Check(), "%+v", l)
	}
}

func TestTheLobbysMessagesStand(t *testing.T) {
	const path = "testdata/lobby-v1.txt"
	listing := Listing{Code: "K7WM-4RXH", Players: 1, Watchers: 2, Size: 3, Listed: true, Locked: true, Properties: map[string]string{"k": "v"}}
	query := Query{Size: 3, Properties: listing.Properties, Vacant: true, After: "a", Limit: 4}
	standing := &Standing{Listing: listing, Memo: []byte{5}, Done: 6, Denied: "d"}
	for name, m := range map[string]Message{
		"seek":     {Version: Version, Seek: &Seek{Hello: Hello{Key: []byte{7}, Watcher: true, Memo: []byte{5}}, Way: Match, Listing: listing, Query: query}},
		"welcome":  {Welcome: &Welcome{Roster: []Member{{ID: 1, Watcher: true, NoKick: true}}, Abilities: []Ability{HasLobby, HasRoles}, Standing: standing}},
		"page":     {Page: &Page{Rooms: []Listing{listing}, Total: 2, Next: "n"}},
		"no-rooms": {Page: &Page{}},
		"request":  {Request: &Request{Number: 6, Sets: FieldListed | FieldProperties, Listing: listing, Kicks: []Kick{{8, "p"}}}},
		"standing": {Standing: standing},
	} {
		decoded, err := Decode(golden.Message(t, path, name, Encode(m)))
		require.NoError(t, err)
		assert.Equal(t, m, decoded)
	}
	golden.Message(t, path, "ways", Encode([]Way{ByCode, Create, Match, List}))
	golden.Message(t, path, "codes", Encode([]Code{CodeSeek, CodeNoRoom, CodeLocked, CodeBarred, CodeGuesses}))
}

func FuzzParseCode(f *testing.F) {
	f.Add("k7wm 4rxh")
	f.Fuzz(func(t *testing.T, typed string) {
		if code, err := ParseCode(typed); err == nil {
			assert.NoError(t, CheckAnyRoom(CodedRoom("a", code)))
		}
	})
}
