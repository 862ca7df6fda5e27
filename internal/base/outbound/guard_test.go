package outbound

import (
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
)

func TestIsPublic(t *testing.T) {
	for want, addresses := range map[bool]string{
		true: "11.0.0.1 100.128.0.1 172.32.0.1 ::ffff:11.0.0.1 2600::1",
		false: `127.0.0.1 0.0.0.0 0.1.2.3 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 198.18.0.1 224.0.0.1 255.255.255.255
			:: ::1 fe80::1 fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1:: 2001::1 2002:a00:1::%eth0`,
	} {
		for _, address := range strings.Fields(addresses) {
			if got := isPublic(netip.MustParseAddr(address)); got != want {
				t.Errorf("isPublic(%s) = %v", address, got)
			}
		}
	}
}

func TestANameIsJudgedWhenItIsDialled(t *testing.T) {
	var connections atomic.Int32
	server := httptest.NewUnstartedServer(answer("{}"))
	server.Config.ConnState = func(net.Conn, http.ConnState) { connections.Add(1) }
	server.StartTLS()
	defer server.Close()
	err := newBench(t, Options{}).get(t.Context(), Request{URL: strings.Replace(server.URL, "127.0.0.1", "localhost", 1)})
	wantFailure(t, err, Refused, "--allow-private-pms")
	if connections.Load() != 0 {
		t.Error("the server was connected to")
	}
}

func TestRedirectsAreGuarded(t *testing.T) {
	via := []*http.Request{httptest.NewRequest(http.MethodGet, "https://pms.example.test/", nil)}
	for address, words := range map[string]string{
		"http://pms.example.test/": "https://", "https://10.0.0.1/": "public", "https://[::1]/": "public", "https://a:b@pms.example.test/": "password",
	} {
		wantFailure(t, Guard{Peer: testPeer}.checkRedirect(httptest.NewRequest(http.MethodGet, address, nil), via, true), Refused, words)
	}
}

func TestCredentialsAreNotRedirectedToAnotherHost(t *testing.T) {
	var arrivals atomic.Int32
	elsewhere := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if arrivals.Add(1); r.Referer() != "" {
			t.Errorf("the first URL was passed on: %s", r.Referer())
		}
		answer("{}")(w, r)
	})
	request := Request{URL: serve(t, http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect).ServeHTTP)}
	b := newBench(t, Options{AllowPrivate: true})
	wantFailure(t, b.get(t.Context(), request), Refused, "another host")
	request.Anonymous = true
	if err := b.get(t.Context(), request); err != nil || arrivals.Load() != 1 {
		t.Errorf("got %v and %d arrivals, want only the anonymous call to arrive", err, arrivals.Load())
	}
	loop := serve(t, http.RedirectHandler("/", http.StatusFound).ServeHTTP)
	wantFailure(t, b.get(t.Context(), Request{URL: loop}), Refused, "more than 5 times")
	wantFailure(t, b.get(t.Context(), Request{URL: loop, NoRedirect: true}), Refused, "status 302")
}
