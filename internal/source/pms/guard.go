package pms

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
	notPublic    = "must be a public address, unless the server runs with --allow-private-pms"
)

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

// addressProblem says what is wrong with a URL as written. Names are judged when they are dialled.
func addressProblem(address *url.URL, allowPrivate bool) string {
	ip, err := netip.ParseAddr(address.Hostname())
	switch {
	case address.Hostname() == "" || address.Scheme != "https" && (address.Scheme != "http" || !allowPrivate):
		return notAnAddress
	case address.User != nil:
		return "must not hold a user name or password"
	case err == nil && !allowPrivate && !isPublic(ip):
		return notPublic
	}
	return ""
}

// refusePrivate sees the resolved address, so a name cannot be repointed between check and use.
func refusePrivate(_, address string, _ syscall.RawConn) error {
	if to, err := netip.ParseAddrPort(address); err != nil || !isPublic(to.Addr()) {
		return Errorf(Refused, "The PMS address %s.", notPublic)
	}
	return nil
}

// checkRedirect keeps credentials, which may be in any header or the body, on the host that they are for.
func checkRedirect(next *http.Request, via []*http.Request, anonymous, allowPrivate bool) error {
	if problem := addressProblem(next.URL, allowPrivate); problem != "" {
		return Errorf(Refused, "The PMS redirected the call, and the new address %s.", problem)
	}
	if len(via) > maxRedirects {
		return Errorf(Refused, "The PMS redirected the call more than %d times.", maxRedirects)
	}
	if !anonymous && next.URL.Host != via[0].URL.Host {
		return Errorf(Refused, "The PMS redirected the call to another host. Enter the new address in the connection's settings.")
	}
	next.Header.Del("Referer")
	return nil
}
