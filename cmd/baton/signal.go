package main

import (
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/batonphys/baton/internal/app/signald"
	"github.com/batonphys/baton/signaling"
)

func init() { commands = append(commands, newSignal) }

// signalFlags are the flags that do not map straight onto a Config.
type signalFlags struct {
	signald.Config
	secret                      secretFlags
	proxies, turnAllow, iceURLs []string
	turnIP, turnPorts           string
	ice                         signaling.ICEServer // the credentials for iceURLs
	logLevel, logFormat         string
	hub                         hubFlags
	runHub                      bool
}

func newSignal() *cobra.Command {
	var f signalFlags
	cmd := &cobra.Command{
		Use:   "signal",
		Short: "Run the server that introduces peers, with STUN and TURN",
		Long: `Run the signaling server. Peers join at ws://ADDRESS/rooms/NAME.

Every flag has a twin in the environment: --turn-listen is BATON_TURN_LISTEN.
Pass secrets that way, or in a file, to keep them out of the process list.
SIGTERM drains: peers are sent to reconnect, and their games go on.`,
		Example: `  baton signal
  baton signal --listen :8080 --open
  baton signal --hub
  baton signal --listen :443 --secret-file secret --tls-cert cert.pem --tls-key key.pem \
      --turn-listen :3478 --turn-ip 203.0.113.7 --metrics 127.0.0.1:9090`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := f.resolve(cmd); err != nil {
				return inputError{err}
			}
			daemon, err := signald.Start(f.Config)
			if err != nil {
				return inputError{err}
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Listening on %s/rooms/NAME\n", daemon.URL)
			return daemon.Wait(cmd.Context())
		},
	}
	f.define(cmd.Flags())
	return cmd
}

func (f *signalFlags) define(set *pflag.FlagSet) {
	set.SortFlags = false
	set.StringVar(&f.Listen, "listen", "127.0.0.1:8080", "`address` for WebSockets and /healthz")
	f.secret.define(set)
	set.BoolVar(&f.Open, "open", false, "let anyone in with no token, even beyond loopback")
	set.StringSliceVar(&f.Signaling.Origins, "origin", nil, "web pages that may connect, as `patterns` like https://*.example.org")
	set.StringVar(&f.CertFile, "tls-cert", "", "certificate `file` (PEM), reread every minute")
	set.StringVar(&f.KeyFile, "tls-key", "", "private key `file` (PEM)")
	set.StringSliceVar(&f.proxies, "trusted-proxy", nil, "`networks` whose X-Forwarded-For is believed")

	set.StringVar(&f.Relay.Listen, "turn-listen", "", "`address` for the embedded STUN and TURN, UDP and TCP, like :3478")
	set.StringVar(&f.turnIP, "turn-ip", "", "public `IP` address of the embedded relay")
	set.StringVar(&f.Relay.Host, "turn-host", "", "DNS `name` of the embedded relay, which TLS and players behind NAT64 need")
	set.StringVar(&f.Relay.TLSListen, "turn-tls-listen", "", "`address` for TURN over TLS, like :5349; the strictest firewalls pass only :443")
	set.StringVar(&f.RelayCertFile, "turn-tls-cert", "", "certificate `file` for TURN over TLS, if not that of --tls-cert")
	set.StringVar(&f.RelayKeyFile, "turn-tls-key", "", "private key `file` for --turn-tls-cert")
	set.StringVar(&f.turnPorts, "turn-ports", "", "UDP `range` for relayed links, like 49152-65535")
	set.StringSliceVar(&f.turnAllow, "turn-allow", nil, "private `networks` that may be relayed to")
	quotas := &f.Relay.Quotas
	set.IntVar(&quotas.Allocations, "turn-allocations", 20_000, "most allocations in all")
	set.IntVar(&quotas.AllocationsPerUser, "turn-allocations-per-player", 128, "most allocations of one player")
	set.IntVar(&quotas.AllocationsPerAddress, "turn-allocations-per-address", 1024, "most allocations from one address")
	set.IntVar(&quotas.BytesPerSecond, "turn-rate", 512<<10, "most `bytes` a second through one allocation, each way")
	set.StringSliceVar(&f.iceURLs, "ice-server", nil, "outside STUN or TURN servers, as `URLs` like turn:HOST:3478?transport=tcp")
	set.StringVar(&f.ice.Secret, "ice-secret", "", "`secret` shared with the outside TURN servers")
	set.StringVar(&f.ice.Username, "ice-username", "", "fixed `username` for the outside TURN servers, in place of a secret")
	set.StringVar(&f.ice.Password, "ice-password", "", "`password` for --ice-username")
	set.StringVar(&f.ICEAPI.URL, "ice-api", "", "`URL` at which a hosted TURN service hands out servers and credentials")
	set.StringArrayVar(&f.ICEAPI.Headers, "ice-api-header", nil, "`header` for --ice-api, like 'Authorization: Bearer KEY'; may be repeated")
	set.StringVar(&f.ICEAPI.Body, "ice-api-body", "", "`JSON` or a form to POST to --ice-api, in place of a GET")
	set.DurationVar(&f.Signaling.CredentialLifetime, "credential-lifetime", time.Hour, "life of TURN credentials, which are renewed")
	set.BoolVar(&f.Signaling.RelayOnly, "relay-only", false, "relay every link, hiding players' addresses from each other")

	limits := &f.Signaling.Limits
	set.IntVar(&limits.RoomSize, "room-size", 16, "most players in a room that has no hub")
	set.IntVar(&limits.Connections, "connections", 100_000, "most connections in all")
	set.IntVar(&limits.ConnectionsPerAddress, "connections-per-address", 256, "most connections from one address")
	set.IntVar(&limits.MessageSize, "message-size", 16<<10, "largest message, in `bytes`")
	set.IntVar(&limits.MessageRate, "message-rate", 100, "most messages a second from one client")
	set.IntVar(&limits.Guesses, "guesses", 10, "most wrong room codes a minute from one address or player")
	set.DurationVar(&f.Signaling.BarFor, "bar-for", 10*time.Minute, "how long a kick keeps a token's player out of that room")
	set.DurationVar(&limits.Timeout, "timeout", 5*time.Second, "time for a client's handshake, and to read each message")

	set.BoolVar(&f.runHub, "hub", false, "run hubs here too, for rooms that outgrow a mesh")
	set.BoolVar(&f.Signaling.HubOnly, "hub-only", false, "start every room on a hub, as when hubs elsewhere withhold things")
	f.hub.define(set, "hub-")
	f.defineProcess(set, "longest that rooms are given to move, and relayed links are carried, after SIGTERM")
}

// defineProcess defines the flags that baton hub has too.
func (f *signalFlags) defineProcess(set *pflag.FlagSet, drain string) {
	set.StringVar(&f.NATS.URL, "nats", "", "share rooms with other servers through NATS at this `URL`")
	set.StringVar(&f.NATS.Prefix, "nats-prefix", "baton", "first `token` of NATS subjects")
	set.StringVar(&f.Metrics, "metrics", "", "`address` for Prometheus metrics")
	set.DurationVar(&f.Drain, "drain", 20*time.Second, drain)
	set.StringVar(&f.logLevel, "log-level", "info", "debug, info, warn or error")
	set.StringVar(&f.logFormat, "log-format", "text", "text or json")
}

func (f *signalFlags) resolve(cmd *cobra.Command) (err error) {
	if err := errors.Join(applyEnvironment(cmd.Flags()), checkPositive(cmd.Flags())); err != nil {
		return err
	}
	if f.Listen == "" {
		return errors.New("--listen needs an address, like 127.0.0.1:8080")
	}
	if err := f.resolveLog(cmd); err != nil {
		return err
	}
	if f.Signaling.Secret, err = f.secret.read(cmd.Flags(), func(warning string) { f.Logger.Warn(warning) }); err != nil {
		return err
	}
	if f.Signaling.TrustedProxies, err = parseNetworks("trusted-proxy", f.proxies); err != nil {
		return err
	}
	return errors.Join(f.resolveOutside(), f.resolveRelay(), f.resolveHub(cmd.Flags()))
}

func (f *signalFlags) resolveHub(set *pflag.FlagSet) (err error) {
	if f.runHub {
		f.Hub, err = f.hub.resolve()
		return err
	}
	if f.Signaling.HubOnly && f.NATS.URL == "" {
		return errors.New("--hub-only needs --hub, or --nats to find hubs by")
	}
	set.Visit(func(flag *pflag.Flag) {
		if strings.HasPrefix(flag.Name, "hub-") && flag.Name != "hub-only" {
			err = fmt.Errorf("--%s goes with --hub", flag.Name)
		}
	})
	return err
}

func (f *signalFlags) resolveOutside() error {
	if f.ICEAPI.URL == "" && (f.ICEAPI.Body != "" || len(f.ICEAPI.Headers) > 0) {
		return errors.New("--ice-api-header and --ice-api-body go with --ice-api")
	}
	relays := false
	for _, url := range f.iceURLs {
		var server signaling.ICEServer
		if strings.HasPrefix(url, "turn") {
			server, relays = f.ice, true
		}
		server.URL = url
		f.Signaling.ICEServers = append(f.Signaling.ICEServers, server)
	}
	switch {
	case relays && f.ice.Secret == "" && (f.ice.Username == "" || f.ice.Password == ""):
		return errors.New("an outside TURN server needs --ice-secret, or --ice-username and --ice-password")
	case !relays && f.ice.Username+f.ice.Password != "":
		return errors.New("--ice-username and --ice-password go with a TURN server in --ice-server")
	}
	return nil
}

func (f *signalFlags) resolveLog(cmd *cobra.Command) error {
	var level slog.Level
	if level.UnmarshalText([]byte(f.logLevel)) != nil {
		return fmt.Errorf("--log-level is debug, info, warn or error, not %q", f.logLevel)
	}
	switch options := (&slog.HandlerOptions{Level: level}); f.logFormat {
	case "text":
		f.Logger = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), options))
	case "json":
		f.Logger = slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), options))
	default:
		return fmt.Errorf("--log-format is text or json, not %q", f.logFormat)
	}
	return nil
}

func (f *signalFlags) resolveRelay() (err error) {
	if f.Relay.Listen == "" && (f.turnIP+f.turnPorts+f.Relay.Host+f.Relay.TLSListen != "" || len(f.turnAllow) > 0) {
		return errors.New("the embedded relay runs only with --turn-listen")
	}
	if f.Relay.TLSListen == "" && f.RelayCertFile+f.RelayKeyFile != "" {
		return errors.New("--turn-tls-cert and --turn-tls-key go with --turn-tls-listen")
	}
	if f.turnIP != "" {
		if f.Relay.PublicIP, err = netip.ParseAddr(f.turnIP); err != nil {
			return fmt.Errorf("--turn-ip: %q is not an IP address", f.turnIP)
		}
	}
	if f.turnPorts != "" {
		if f.Relay.MinPort, f.Relay.MaxPort, err = parsePorts("turn-ports", f.turnPorts); err != nil {
			return err
		}
	}
	f.Relay.Allow, err = parseNetworks("turn-allow", f.turnAllow)
	return err
}

func parsePorts(flag, text string) (uint16, uint16, error) {
	first, last, _ := strings.Cut(text, "-")
	low, lowErr := strconv.ParseUint(first, 10, 16)
	high, highErr := strconv.ParseUint(last, 10, 16)
	if lowErr != nil || highErr != nil || low == 0 || low > high {
		return 0, 0, fmt.Errorf("--%s: %q is not a range like 49152-65535", flag, text)
	}
	return uint16(low), uint16(high), nil
}

// parseNetworks takes networks in CIDR notation, and single addresses.
func parseNetworks(flag string, texts []string) (networks []netip.Prefix, err error) {
	for _, text := range texts {
		text = strings.TrimSpace(text)
		network, err := netip.ParsePrefix(text)
		if addr, notAddr := netip.ParseAddr(text); notAddr == nil {
			network, err = addr.Unmap().Prefix(addr.Unmap().BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("--%s: %q is not an address or a network like 10.0.0.0/8", flag, text)
		}
		networks = append(networks, network)
	}
	return networks, nil
}
