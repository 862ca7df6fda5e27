package main

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"strconv"

	"golang.org/x/sync/errgroup"

	"hasp/internal/app"
	"hasp/internal/demo"
	"hasp/web"
	"hasp/web/dashboard"
)

// serverFlags are the flags of every command that serves.
type serverFlags struct {
	Listen        string    `default:"127.0.0.1:8080" placeholder:"ADDRESS" help:"Where to listen (default: ${default})."`
	URL           string    `placeholder:"PUBLIC" help:"Where people reach the server, such as https://hasp.example.com."`
	TrustedProxy  []network `placeholder:"CIDR" help:"A proxy's address or network, whose X-Forwarded-For is believed."`
	MetricsListen string    `placeholder:"ADDRESS" help:"Where to serve Prometheus metrics, at /metrics and with no sign-in (default: nowhere)."`
	syncFlags
	gateFlags
	APIRate int `name:"api-rate" placeholder:"N" help:"How many requests each API token may make in a minute (default: 120000)."`

	fakes *demo.Fakes // only the demo has any
}

type serveCommand struct {
	serverFlags
	messageFlags
	backupFlags
}

func (c *serveCommand) Run(in *invocation) error {
	backups, err := c.backups(in.Database != "")
	if err != nil {
		return err
	}
	messages, err := c.configurer()
	if err != nil {
		return err
	}
	a, err := in.open(c.configure, messages, func(config *app.Config) { config.Backups = backups })
	if err != nil {
		return err
	}
	return c.serve(in, a, func(base string) error {
		token, err := a.Locations.SetupToken(in.ctx)
		if token == "" {
			return err
		}
		return in.println("Nobody has an account yet. Set Hasp up with this link, which works once:\n\n  " + base + dashboard.SetupPath(token) + "\n")
	})
}

func (f *serverFlags) configure(config *app.Config) {
	config.PublicURL, config.APIRate = f.URL, f.APIRate
	config.Sync = f.syncConfig()
	config.Gates = f.gateConfig()
	for _, proxy := range f.TrustedProxy {
		config.TrustedProxies = append(config.TrustedProxies, proxy.Prefix)
	}
}

// serve runs the server until the process is told to stop. Once it is ready, it calls greet with its address.
func (f *serverFlags) serve(in *invocation, a *app.App, greet func(base string) error) error {
	listener, err := net.Listen("tcp", f.Listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer listener.Close()
	var metrics net.Listener
	if f.MetricsListen != "" {
		if metrics, err = net.Listen("tcp", f.MetricsListen); err != nil {
			return fmt.Errorf("%w; choose another address with --metrics-listen", err)
		}
		defer metrics.Close()
	}
	a.ListeningAt = localURL(listener.Addr().(*net.TCPAddr))
	if err := a.Start(in.ctx); err != nil {
		return err
	}
	base := cmp.Or(a.Config.PublicURL, a.ListeningAt)
	if err := in.println("Hasp is running at", base); err != nil {
		return err
	}
	if err := greet(base); err != nil {
		return err
	}
	servers, ctx := errgroup.WithContext(in.ctx)
	servers.Go(func() error { return web.Serve(ctx, a.Log, web.Router(a, f.fakes), listener) })
	if metrics != nil {
		a.Log.Info("serving metrics", "url", localURL(metrics.Addr().(*net.TCPAddr))+"/metrics")
		servers.Go(func() error { return web.Serve(ctx, a.Log, a.Metrics.Handler(a.Log), metrics) })
	}
	return servers.Wait()
}

func localURL(address *net.TCPAddr) string {
	if address.IP.IsUnspecified() {
		return "http://localhost:" + strconv.Itoa(address.Port)
	}
	return "http://" + address.String()
}

// network is a CIDR prefix, or a single address.
type network struct{ netip.Prefix }

func (n *network) UnmarshalText(text []byte) error {
	if ip, err := netip.ParseAddr(string(text)); err == nil {
		n.Prefix = netip.PrefixFrom(ip, ip.BitLen())
	} else if n.Prefix, err = netip.ParsePrefix(string(text)); err != nil {
		return fmt.Errorf("%q is not an address or a network such as 10.0.0.0/8", text)
	}
	return nil
}
