package request

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// Address returns the IP address of the client, which behind a trusted proxy is the one that it forwarded.
func Address(r *http.Request) string {
	if ip, ok := parseAddress(r.RemoteAddr); ok {
		return ip.String()
	}
	return r.RemoteAddr
}

// TrustProxies believes X-Forwarded-For from those networks alone. It reads the list from
// the right and stops at the first stranger, because a client can write anything before that.
func TrustProxies(proxies []netip.Prefix) func(http.Handler) http.Handler {
	trusted := func(ip netip.Addr) bool {
		return slices.ContainsFunc(proxies, func(network netip.Prefix) bool { return network.Contains(ip) })
	}
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if peer, _ := parseAddress(r.RemoteAddr); trusted(peer) {
				for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
					ip, ok := parseAddress(strings.TrimSpace(hop))
					if ok {
						r.RemoteAddr = netip.AddrPortFrom(ip, 0).String()
					}
					if !trusted(ip) {
						break
					}
				}
			}
			next.ServeHTTP(w, r)
		})
	}
}

// parseAddress reads an IP address with or without a port.
func parseAddress(s string) (netip.Addr, bool) {
	if withPort, err := netip.ParseAddrPort(s); err == nil {
		return withPort.Addr().Unmap(), true
	}
	ip, err := netip.ParseAddr(s)
	return ip.Unmap(), err == nil
}
