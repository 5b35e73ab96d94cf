//go:build e2e && js

// Command wasm runs the probe on a page. It takes a room, a size and a duration,
// and leaves its result in the global variable result.
package main

import (
	"context"
	"os"
	"strconv"
	"syscall/js"
	"time"

	"github.com/batonphys/baton/e2e/embed/probe"
)

func main() {
	size, _ := strconv.Atoi(os.Args[2])
	duration, _ := time.ParseDuration(os.Args[3])
	r, err := probe.Run(context.Background(), os.Args[1], size, duration)
	if err != nil {
		panic(err)
	}
	js.Global().Set("result", map[string]any{"Delivered": r.Delivered, "Median": r.Median, "P99": r.P99, "Worst": r.Worst})
	select {} // the browser may still call back
}
