package main

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzPorts(f *testing.F) {
	f.Add("49152-65535")
	f.Fuzz(func(t *testing.T, text string) {
		if low, high, err := parsePorts("ports", text); err != nil {
			require.ErrorContains(t, err, "--ports")
		} else {
			require.True(t, 0 < low && low <= high)
		}
	})
}
