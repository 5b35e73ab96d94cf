//go:build e2e && linux

package embed

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/batonphys/baton/internal/webhost"
)

// inside names the checkout, in the copy of this program that runs in the namespace.
const inside = "BATON_E2E_CHECKOUT"

// lan gives the namespace a network that leads nowhere. Chromium needs a default
// route, and then does as it does for a player: it offers no loopback address,
// and hides its own behind mDNS.
const lan = `PATH=$PATH:/usr/sbin:/sbin
ip link set lo up
ip link add name lan0 type veth peer name lan1
ip address add 10.77.0.2/24 dev lan0
ip link set lan0 up
ip link set lan1 up
ip route add default via 10.77.0.1`

var checkout = webhost.Checkout(os.Getenv(inside))

func TestMain(m *testing.M) {
	if checkout != "" {
		if out, err := exec.Command("sh", "-ec", lan).CombinedOutput(); err != nil {
			panic(fmt.Sprintf("making a network, which needs iproute2: %v\n%s", err, out))
		}
		os.Exit(m.Run())
	}
	// What may need downloading comes first.
	built, err := webhost.Build(context.Background(), io.Discard)
	if err != nil {
		panic(err)
	}
	again := exec.Command(os.Args[0], os.Args[1:]...)
	again.Stdout, again.Stderr, again.Env = os.Stdout, os.Stderr, append(os.Environ(), inside+"="+string(built))
	again.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET, Pdeathsig: syscall.SIGKILL}
	if os.Geteuid() != 0 {
		again.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		again.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		again.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	if err := again.Run(); errors.As(err, new(*exec.ExitError)) {
		os.Exit(1)
	} else if err != nil {
		panic(fmt.Sprintf("entering a network namespace: %v", err))
	}
}
