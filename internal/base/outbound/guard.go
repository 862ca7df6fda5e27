package outbound

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"syscall"
)

const (
	maxRedirects = 5
	notAnAddress = "must be a web address that starts with https://"
)

// Guard keeps calls away from the server's own network, since people who are not its operator type the addresses.
type Guard struct {
	Peer         Peer
	AllowPrivate bool
}

// Problem says what is wrong with an address, in words that follow its name, or "" if nothing is. It never quotes it.
func (g Guard) Problem(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return notAnAddress
	}
	return g.problem(parsed)
}

func (g Guard) notPublic() string {
	if g.Peer.Flag == "" {
		return "must be a public address"
	}
	return "must be a public address, unless the server runs with " + g.Peer.Flag
}

var (
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	// Ranges that netip calls global unicast, but that are private, reserved or tunnel to IPv4.
	specialRanges = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),
		netip.MustParsePrefix("100.64.0.0/10"),
		netip.MustParsePrefix("192.0.0.0/24"),
		netip.MustParsePrefix("192.0.2.0/24"),
		netip.MustParsePrefix("198.18.0.0/15"),
		netip.MustParsePrefix("198.51.100.0/24"),
		netip.MustParsePrefix("203.0.113.0/24"),
		netip.MustParsePrefix("240.0.0.0/4"),
		netip.MustParsePrefix("2001::/23"),
		netip.MustParsePrefix("2001:db8::/32"),
		netip.MustParsePrefix("2002::/16"),
	}
)

func isPublic(ip netip.Addr) bool {
	ip = ip.Unmap()
	return ip.IsGlobalUnicast() && !ip.IsPrivate() && (ip.Is4() || globalIPv6.Contains(ip)) &&
		!slices.ContainsFunc(specialRanges, func(p netip.Prefix) bool { return p.Contains(ip) })
}

// problem judges a URL as written. Names are judged when they are dialled.
func (g Guard) problem(address *url.URL) string {
	ip, err := netip.ParseAddr(address.Hostname())
	switch {
	case address.Hostname() == "" || address.Scheme != "https" && (address.Scheme != "http" || !g.AllowPrivate):
		return notAnAddress
	case address.User != nil:
		return "must not hold a user name or password"
	case err == nil && !g.AllowPrivate && !isPublic(ip):
		return g.notPublic()
	}
	return ""
}

// refusePrivate sees the resolved address, so a name cannot be repointed between check and use.
func (g Guard) refusePrivate(_, address string, _ syscall.RawConn) error {
	if to, err := netip.ParseAddrPort(address); err != nil || !isPublic(to.Addr()) {
		return g.Peer.Errorf(Refused, "The {peer} address %s.", g.notPublic())
	}
	return nil
}

// checkRedirect keeps credentials, which may be in any header or the body, on the host that they are for.
func (g Guard) checkRedirect(next *http.Request, via []*http.Request, anonymous bool) error {
	if problem := g.problem(next.URL); problem != "" {
		return g.Peer.Errorf(Refused, "The {peer} redirected the call, and the new address %s.", problem)
	}
	if len(via) > maxRedirects {
		return g.Peer.Errorf(Refused, "The {peer} redirected the call more than %d times.", maxRedirects)
	}
	if !anonymous && next.URL.Host != via[0].URL.Host {
		return g.Peer.Errorf(Refused, "The {peer} redirected the call to another host. Enter the new address in the connection's settings.")
	}
	next.Header.Del("Referer")
	return nil
}
