//go:build e2e && linux

package embed

import (
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/embed/probe"
	"github.com/batonphys/baton/e2e/internal/browser"
	"github.com/batonphys/baton/internal/net/rtc/rtctest"
)

var measure = flag.Duration("measure", 0, "measure each kind of link for this long")

var paths = []struct {
	name string
	rtctest.Conditions
}{
	{"reordering", rtctest.Conditions{Delay: 50 * time.Millisecond, Jitter: 15 * time.Millisecond}},
	{"loss", rtctest.Conditions{Delay: 50 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.05}},
}

// TestMeasureLinks prints how Chromium's data channel and Pion's fare on the
// same path at the same time. Run it with -v and -measure 30s.
func TestMeasureLinks(t *testing.T) {
	if *measure == 0 {
		t.Skip("it is a measurement, which -measure asks for")
	}
	folder := t.TempDir()
	build := exec.Command("go", "build", "-tags", "e2e", "-o", filepath.Join(folder, "probe.wasm"), "./probe/wasm")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	out, err := build.CombinedOutput()
	require.NoError(t, err, "%s", out)
	files := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		http.ServeFile(w, r, filepath.Join(folder, "probe.wasm"))
	}))
	defer files.Close()
	site, b := serve(t), browser.Start(t)

	for _, path := range paths {
		for _, size := range []int{200, 500, 1100} {
			name := fmt.Sprintf("%s-%d", path.name, size)
			t.Run(name, func(t *testing.T) {
				network, err := rtctest.NewLoopback()
				require.NoError(t, err)
				defer network.Close()
				network.Set(path.Conditions)
				pion := func(room string) <-chan string {
					done := make(chan string, 1)
					go func() {
						r, err := probe.Run(network.NewHost().BothWays(t.Context()), roomAt(site, room), size, *measure)
						done <- describe(r, err)
					}()
					return done
				}
				page := b.Open(site)
				defer page.Close()
				page.Eval(nil, `
					await import("/lib/baton/dist/wasm_exec.js");
					const go = Object.assign(new Go(), { argv: %s });
					void go.run((await WebAssembly.instantiateStreaming(fetch(%s), go.importObject)).instance);`,
					[]string{"probe", roomAt(site, name), fmt.Sprint(size), measure.String()}, files.URL)
				fromChromium, fromPion, other := pion(name), pion(name+"-pion"), pion(name+"-pion")
				t.Log("Chromium to Pion:", <-fromChromium)
				var r probe.Result
				page.Await("globalThis.result")
				page.Eval(&r, "result")
				t.Log("Pion to Chromium:", describe(r, nil))
				t.Log("Pion to Pion:    ", <-fromPion)
				<-other
			})
		}
	}
}

func describe(r probe.Result, err error) string {
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%5.1f%% delivered; age %4.0f ms median, %4.0f p99, %4.0f worst", 100*r.Delivered, r.Median, r.P99, r.Worst)
}
