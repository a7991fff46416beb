package serve

import (
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"strings"
)

// policy lets the page load only from its server. The editor writes style elements of its own.
const policy = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; " +
	"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// Invitation returns an address that leads to the page once. It is for the command line of a
// browser, which other users of the computer can read for as long as that runs.
func (s *Server) Invitation() string {
	code := rand.Text()
	s.invitation.Store(&code)
	return fmt.Sprintf("http://%s/%s", s.listener.Addr(), code)
}

// locked passes on, without the key, the requests that have it and come from the page. The key is
// in the path because a browser would send a cookie to every other port of this computer too.
func (s *Server) locked(next http.Handler) http.Handler {
	_, port, _ := net.SplitHostPort(s.listener.Addr().String())
	same := func(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
	return http.HandlerFunc(func(out http.ResponseWriter, in *http.Request) {
		header := out.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		key, _, inside := strings.Cut(strings.TrimPrefix(in.URL.Path, "/"), "/")
		origin, invitation := in.Header.Get("Origin"), s.invitation.Load()
		switch {
		case in.Host != "127.0.0.1:"+port && in.Host != "localhost:"+port, origin != "" && origin != "http://"+in.Host:
			http.Error(out, "This page answers only at its own address, on this computer.", http.StatusForbidden)
		case same(key, s.key) && inside:
			http.StripPrefix("/"+s.key, next).ServeHTTP(out, in)
		case same(key, s.key), invitation != nil && same(key, *invitation) && s.invitation.CompareAndSwap(invitation, nil):
			http.Redirect(out, in, "/"+s.key+"/", http.StatusSeeOther)
		default:
			http.Error(out, `This page needs its key. Open the whole address that "rulegen serve" printed; it is new at each start.`, http.StatusForbidden)
		}
	})
}
