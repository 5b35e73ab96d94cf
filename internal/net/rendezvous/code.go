package rendezvous

import (
	"fmt"
	"strings"
	"unicode"
)

const (
	// codeAlphabet has one character of each group that sounds alike in English (B C D E G P T V Z 3,
	// A J K, M N, F S, Q U 2, I Y), none of a pair that looks alike (0 O, 1 I, 5 S, 6 G, 8 B), and no vowel.
	codeAlphabet = "23479FHKLMRWXY"
	codeLength   = 8
	// codeMark joins a lobby's name to a code. No room's own name has it, so a server that
	// knows of no lobby, and so of no lock, can let nobody into such a room.
	codeMark = "+"
)

// NewCode returns a code like "K7WM-4RXH", given a source of numbers below n. No character
// comes twice running, which a listener would miss.
func NewCode(below func(n int) int) string {
	code, at := make([]byte, codeLength), below(len(codeAlphabet))
	for i := range code {
		code[i], at = codeAlphabet[at], (at+1+below(len(codeAlphabet)-1))%len(codeAlphabet)
	}
	return halved(string(code))
}

func halved(code string) string { return code[:codeLength/2] + "-" + code[codeLength/2:] }

// ParseCode returns what a player has typed, as NewCode wrote it.
func ParseCode(typed string) (string, error) {
	code := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r) || strings.ContainsRune("-\u2010\u2011\u2012\u2013\u2014\u2212", r):
			return -1
		case 'a' <= r && r <= 'z':
			return r - 'a' + 'A'
		}
		return r
	}, typed)
	if len(code) != codeLength || strings.Trim(code, codeAlphabet) != "" {
		return "", fmt.Errorf("a code is %d of the characters %s", codeLength, codeAlphabet)
	}
	return halved(code), nil
}

// CodedRoom returns the name by which servers know a lobby's room.
func CodedRoom(lobby, code string) string { return lobby + codeMark + code }

// SplitRoom undoes CodedRoom. Any other room has no code.
func SplitRoom(room string) (name, code string) {
	name, code, _ = strings.Cut(room, codeMark)
	return name, code
}

// CheckAnyRoom is CheckRoom for a hub, which is summoned to lobbies' rooms too.
func CheckAnyRoom(room string) error {
	name, code := SplitRoom(room)
	if parsed, err := ParseCode(code); err != nil || parsed != code {
		name = room
	}
	return CheckRoom(name)
}
