package savefile

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/fxamacker/cbor/v2"

	"github.com/batonphys/baton/internal/replica"
)

// A file is the magic, the version and the body's length as little-endian
// 32-bit numbers, the body in CBOR, and the SHA-256 of all that.
const (
	magic      = "BATONROOM\r\n\x00"
	version    = 1
	headerSize = len(magic) + 8
	maxBody    = 1 << 29
)

// Encode returns a room as a file. Nil is an empty room.
func Encode(room *replica.Save) ([]byte, error) {
	if room == nil {
		room = new(replica.Save)
	}
	body, err := cbor.Marshal(pack(room))
	if err != nil {
		return nil, fmt.Errorf("encoding a saved room: %w", err)
	}
	return wrap(body), nil
}

func wrap(body []byte) []byte {
	file := binary.LittleEndian.AppendUint32([]byte(magic), version)
	file = append(binary.LittleEndian.AppendUint32(file, uint32(len(body))), body...)
	sum := sha256.Sum256(file)
	return append(file, sum[:]...)
}

// Read reads and checks a whole file.
func Read(r io.Reader) (*replica.Save, error) {
	file, err := io.ReadAll(io.LimitReader(r, int64(headerSize+maxBody+sha256.Size+1)))
	if err != nil {
		return nil, fmt.Errorf("reading a saved room: %w", err)
	}
	body, err := unwrap(file)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", replica.ErrInvalid, err)
	}
	var packed roomV1
	mode, err := cbor.DecOptions{MaxNestedLevels: 8, MaxArrayElements: 1 << 20, MaxMapPairs: 16}.DecMode()
	if err == nil {
		err = mode.Unmarshal(body, &packed)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: the saved room is damaged: %w", replica.ErrInvalid, err)
	}
	room := packed.unpack()
	if err := room.Check(); err != nil {
		return nil, fmt.Errorf("the saved room is damaged: %w", err)
	}
	return room, nil
}

func unwrap(file []byte) (body []byte, err error) {
	switch {
	case len(file) == 0:
		return nil, errors.New("the saved room is empty")
	case !bytes.HasPrefix([]byte(magic), file[:min(len(file), len(magic))]):
		return nil, errors.New("this is not a saved room, or was copied as text")
	case len(file) < headerSize:
		return nil, fmt.Errorf("the saved room is cut off after %d bytes", len(file))
	}
	if v := binary.LittleEndian.Uint32(file[len(magic):]); v > version {
		return nil, fmt.Errorf("the saved room is of format %d, newer than this release's %d; update the game", v, version)
	}
	end := int64(headerSize) + int64(binary.LittleEndian.Uint32(file[len(magic)+4:]))
	if whole := end + sha256.Size; int64(len(file)) < whole {
		return nil, fmt.Errorf("the saved room is cut off after %d of its %d bytes", len(file), whole)
	}
	if sum := sha256.Sum256(file[:end]); !bytes.Equal(sum[:], file[end:]) {
		return nil, errors.New("the saved room is damaged: its checksum is wrong")
	}
	return file[headerSize:end], nil
}
