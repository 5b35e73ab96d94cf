package rendezvous

import (
	"errors"
	"fmt"

	"github.com/fxamacker/cbor/v2"
)

// ErrVersion reports a message of another version of this protocol.
var ErrVersion = errors.New("another protocol version")

var decoder = func() cbor.DecMode {
	mode, err := cbor.DecOptions{
		MaxNestedLevels:  8,
		MaxArrayElements: 2 * MaxPlayers,
		MaxMapPairs:      32,
		DupMapKey:        cbor.DupMapKeyEnforcedAPF,
		TagsMd:           cbor.TagsForbidden,
	}.DecMode()
	if err != nil {
		panic(err)
	}
	return mode
}()

// Encode returns v as CBOR. v is made of plain structs, which cannot fail.
func Encode(v any) []byte {
	data, err := cbor.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

// Unmarshal decodes CBOR from an untrusted source into v.
func Unmarshal(data []byte, v any) error { return decoder.Unmarshal(data, v) }

// Decode parses one message.
func Decode(data []byte) (Message, error) {
	var m Message
	// The decoder goes on past a field of the wrong type, so the version is
	// known even when the rest has another shape.
	err := Unmarshal(data, &m)
	if m.Version != Version && (m.Version != 0 || err == nil && (m.Hello != nil || m.Seek != nil)) {
		return Message{}, fmt.Errorf("%w: the peer speaks signaling version %d and the server %d", ErrVersion, m.Version, Version)
	}
	if err != nil {
		return Message{}, fmt.Errorf("malformed message: %w", err)
	}
	return m, nil
}
