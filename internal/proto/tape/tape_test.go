package tape

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"testing"

	"github.com/fxamacker/cbor/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// sample has the numbers from 0 to 29, ten to a block.
func sample(t testing.TB) []byte {
	var file bytes.Buffer
	w, err := NewWriter(&file, Header{Kind: Lockstep, Game: "counting", TickRate: 90})
	require.NoError(t, err)
	for i := range 30 {
		if w.Put(i); i%10 == 9 {
			require.NoError(t, w.Flush())
		}
	}
	require.NoError(t, w.Close())
	return file.Bytes()
}

func count(file []byte) (n int, err error) {
	r, err := NewReader(bytes.NewReader(file))
	for ; err == nil; n++ {
		var entry any
		if err = r.Next(&entry); err != nil {
			break
		}
	}
	return n, err
}

func TestAFileIsReadToItsEndOrItsCut(t *testing.T) {
	file := sample(t)
	n, err := count(file)
	assert.Equal(t, io.EOF, err)
	assert.Equal(t, 30, n)

	lengths := map[int]bool{}
	for size := range file {
		n, err := count(file[:size])
		if _, unusable := NewReader(bytes.NewReader(file[:size])); unusable != nil {
			require.ErrorIs(t, err, ErrFormat)
		} else {
			require.ErrorIs(t, err, ErrCut)
			lengths[n] = true
		}
	}
	assert.Equal(t, map[int]bool{0: true, 10: true, 20: true, 30: true}, lengths)

	_, err = count(append(file[:len(file)-blockHead], make([]byte, 100)...))
	assert.ErrorIs(t, err, ErrCut)
}

func TestAnyFlippedBitIsNoticed(t *testing.T) {
	file := sample(t)
	for i := range file {
		file[i] ^= 4
		_, err := count(file)
		require.ErrorIs(t, err, ErrFormat, "byte %d", i)
		file[i] ^= 4
	}
}

func TestALaterVersionIsRefused(t *testing.T) {
	for kind, version := range newest {
		var file bytes.Buffer
		_, err := NewWriter(&file, Header{Version: version + 1, Kind: kind, TickRate: 90})
		require.NoError(t, err)
		_, err = NewReader(&file)
		assert.ErrorIs(t, err, ErrFormat)
		assert.ErrorContains(t, err, fmt.Sprint("format version ", version+1))
	}
}

func TestATrackIsReadAloneAndFromAnyMark(t *testing.T) {
	var file bytes.Buffer
	w, err := NewWriter(&file, Header{Kind: Ownership, TickRate: 90})
	require.NoError(t, err)
	for i := range 30 {
		w.Put("main")
		if w.PutOn(Pictures, i); i%10 == 9 {
			require.NoError(t, w.Flush())
		}
	}
	r, err := NewReader(bytes.NewReader(file.Bytes()))
	require.NoError(t, err)
	r.Follow(Pictures)
	var marks []Mark
	for mark := r.Mark(); r.Next(new(int)) == nil; mark = r.Mark() {
		marks = append(marks, mark)
	}
	require.Len(t, marks, 30)
	for want, mark := range slices.Backward(marks) {
		var got int
		r.Return(file.Bytes(), mark)
		require.NoError(t, r.Next(&got))
		assert.Equal(t, want, got)
	}
}

// resealed returns a file with the checks of each whole block made right.
func resealed(file []byte) []byte {
	file = slices.Clone(file)
	for rest := file[min(len(magic)+1, len(file)):]; len(rest) >= blockHead; {
		size := binary.LittleEndian.Uint32(rest)
		if uint64(size) > uint64(len(rest)-blockHead) {
			break
		}
		binary.LittleEndian.PutUint32(rest[4:], ^size)
		binary.LittleEndian.PutUint32(rest[8:], crc32.Checksum(rest[blockHead:][:size], castagnoli))
		rest = rest[blockHead+size:]
	}
	return file
}

// FuzzReader checks that a file ends with a known error, and that an entry is read again from its mark.
func FuzzReader(f *testing.F) {
	var tracked bytes.Buffer
	w, err := NewWriter(&tracked, Header{Kind: Ownership, TickRate: 90})
	require.NoError(f, err)
	for i := range 6 {
		w.Put("main")
		if w.PutOn(Pictures, i); i%2 == 1 {
			require.NoError(f, w.Flush())
		}
	}
	require.NoError(f, w.Close())
	f.Add(sample(f))
	f.Add(tracked.Bytes())
	f.Fuzz(func(t *testing.T, raw []byte) {
		for _, file := range [][]byte{raw, resealed(raw)} {
			_, err := count(file)
			require.True(t, errors.Is(err, io.EOF) || errors.Is(err, ErrCut) || errors.Is(err, ErrFormat), err)
			r, err := NewReader(bytes.NewReader(file))
			if err != nil {
				continue
			}
			r.Follow(Track(r.Version - 1))
			var first, second, again cbor.RawMessage
			if r.Next(&first) != nil {
				continue
			}
			if mark := r.Mark(); r.Next(&second) == nil {
				r.Return(file, mark)
				require.NoError(t, r.Next(&again))
				require.Equal(t, second, again)
			}
		}
	})
}

func TestARecordingHasALimit(t *testing.T) {
	r, err := NewReader(bytes.NewReader(sample(t)))
	require.NoError(t, err)
	r.offset = maxFile
	err = r.Next(new(int))
	assert.ErrorIs(t, err, ErrFormat)
	assert.ErrorContains(t, err, "over the limit")
}
