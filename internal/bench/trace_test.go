package main

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
)

// traceBytes returns t as it is stored, before gzip.
func traceBytes(t *trace) []byte {
	raw := []byte("PTRC")
	put := func(v any) { raw, _ = binary.Append(raw, binary.LittleEndian, v) }
	put([]uint32{traceVersion, uint32(len(t.Frames[0])), uint32(len(t.Frames)), math.Float32bits(float32(t.Rate))})
	for _, frame := range t.Frames {
		for _, b := range frame {
			put(b)
			put([3]byte{})
		}
	}
	return raw
}

// writeTrace stores t in a temporary file and returns its path.
func writeTrace(tb testing.TB, t *trace) string {
	var file bytes.Buffer
	z := gzip.NewWriter(&file)
	_, err := z.Write(traceBytes(t))
	require.NoError(tb, err)
	require.NoError(tb, z.Close())
	path := filepath.Join(tb.TempDir(), "test.ptrc.gz")
	require.NoError(tb, os.WriteFile(path, file.Bytes(), 0o600))
	return path
}

func tinyTrace() *trace {
	moving := geom.State{Pose: geom.At(1, 2, 3), Velocity: geom.V(4, 5, 6), Spin: geom.V(7, 8, 9)}
	return &trace{Rate: 60, Frames: [][]traceBody{{{State: moving}}, {{State: moving, Asleep: true}}}}
}

func TestTraceIsReadAsWritten(t *testing.T) {
	got, err := readTrace(writeTrace(t, tinyTrace()))
	require.NoError(t, err)
	assert.Equal(t, tinyTrace(), got)
}

func TestBadTracesAreRefusedWithTheCause(t *testing.T) {
	good := traceBytes(tinyTrace())
	patched := func(at int, b ...byte) []byte {
		raw := bytes.Clone(good)
		copy(raw[at:], b)
		return raw
	}
	for cause, raw := range map[string][]byte{
		"header":         good[:7],
		"PTRC":           patched(0, 'X'),
		"version 2":      patched(4, 2),
		"empty":          patched(8, 0),
		"over the limit": patched(15, 0xff),
		"a second":       patched(16, 0, 0, 0, 0),
		"NaN":            patched(20, 0xff, 0xff, 0xff, 0xff),
		"frame 1 of 2":   good[:len(good)-1],
		"after the last": append(bytes.Clone(good), 0),
	} {
		_, err := parseTrace(bytes.NewReader(raw))
		assert.ErrorContains(t, err, cause)
	}
	_, err := decodeTrace(bytes.NewReader(good))
	assert.ErrorContains(t, err, "gzipped")
}

func FuzzTrace(f *testing.F) {
	f.Add(traceBytes(tinyTrace()))
	f.Fuzz(func(t *testing.T, raw []byte) {
		if tr, err := parseTrace(bytes.NewReader(raw)); err == nil {
			require.Len(t, traceBytes(tr), len(raw))
		}
	})
}
