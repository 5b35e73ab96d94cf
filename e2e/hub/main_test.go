//go:build e2e && linux

package hub

import (
	"testing"

	"github.com/batonphys/baton/e2e/internal/process"
	"github.com/batonphys/baton/e2e/internal/site"
)

var checkout = site.Checkout

func TestMain(m *testing.M) {
	site.Enter()
	process.Main(m)
}
