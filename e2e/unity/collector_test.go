//go:build e2e && linux

package unity

import (
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/signaling"
)

// Without cmd/libbaton/collector_linux.c, the first collection ends the process.
func TestBoehmsCollectorStopsAThreadThatPlays(t *testing.T) {
	native, built := library(t), t.TempDir()
	run(t, "gcc", "-o", built+"/host", "testdata/host.c", "-lgc")
	run(t, "gcc", "-shared", "-fPIC", "-o", built+"/game.so", "testdata/game.c", "-I", root+"/e2e/embed/c", "-I", native, "-L", native, "-lbaton", "-lgc")
	for name, preload := range map[string]string{"the collector starts first": "", "the library loads first": "libbaton.so"} {
		t.Run(name, func(t *testing.T) {
			// With one marker, the collector has no threads to be taken for Go's.
			run(t, "env", "GC_MARKERS=1", "LD_LIBRARY_PATH="+native, "LD_PRELOAD="+preload, built+"/host", built+"/game.so")
		})
	}
}

func TestTheCSharpTestsPassOnMono(t *testing.T) {
	program := t.TempDir() + "/Tests.exe"
	run(t, compiler(t, slices.Concat([]string{"-target:exe", "-out:" + program}, glob(t, binding+"/Baton/*.cs"), glob(t, binding+"/Tests/*.cs"))...)...)
	for _, mono := range []string{"mono-boehm", "mono-sgen"} {
		t.Run(mono, func(t *testing.T) {
			rooms, err := signaling.New(signaling.Config{})
			require.NoError(t, err)
			defer rooms.Close()
			server := httptest.NewServer(rooms)
			defer server.Close()
			t.Setenv("BATON_TEST_LOBBY", "ws"+strings.TrimPrefix(server.URL, "http")+"/rooms/mono")
			t.Setenv("LD_LIBRARY_PATH", library(t))
			assert.Contains(t, run(t, mono, program, root+"/cmd/libbaton"), "TheCollectorStopsBusyThreads")
		})
	}
}
