//go:build e2e && linux

package embed

import (
	"os"
	"testing"

	"github.com/batonphys/baton/e2e/internal/site"
)

var checkout = site.Checkout

func TestMain(m *testing.M) {
	site.Enter()
	os.Exit(m.Run())
}
