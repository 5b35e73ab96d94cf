//go:build e2e && linux

// Package site gives a test's pages somewhere to run: a checkout with the WebAssembly built, a network
// that leads nowhere, and a server.
package site

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/internal/lan"
	"github.com/batonphys/baton/internal/app/webhost"
	"github.com/batonphys/baton/signaling"
)

// inside names the checkout, in the copy of this program that runs in the namespace.
const inside = "BATON_E2E_CHECKOUT"

// Checkout is the repository. It is set once Enter has returned.
var Checkout = webhost.Checkout(os.Getenv(inside))

// Enter begins a TestMain. It returns only in a copy of the program that runs on a [lan].
func Enter() {
	if Checkout != "" {
		return
	}
	// What may need downloading comes first.
	built, err := webhost.Build(context.Background(), io.Discard)
	if err = errors.Join(err, exec.Command("go", "list", "-deps", "github.com/batonphys/baton/cmd/baton").Run()); err != nil {
		panic(err)
	}
	again := lan.Again(inside+"="+string(built), os.Args[1:]...)
	again.Stdout, again.Stderr = os.Stdout, os.Stderr
	if err := again.Run(); errors.As(err, new(*exec.ExitError)) {
		os.Exit(1)
	} else if err != nil {
		panic(fmt.Sprintf("entering a network namespace: %v", err))
	}
	os.Exit(0)
}

// Serve returns the URL of an empty page that can import Baton, on a server of rooms.
func Serve(t *testing.T) string {
	rooms, err := signaling.New(signaling.Config{})
	require.NoError(t, err)
	server := httptest.NewServer(Checkout.Site("e2e/embed/page", rooms))
	t.Cleanup(func() {
		_ = rooms.Close()
		server.Close()
	})
	return server.URL
}

// RoomAt returns the URL of a room on the server of a page.
func RoomAt(page, name string) string {
	return "ws" + strings.TrimSuffix(strings.TrimPrefix(page, "http"), "/") + "/rooms/" + name
}
