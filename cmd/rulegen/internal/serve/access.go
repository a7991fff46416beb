package serve

import (
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"strings"
)

// contentSecurityPolicy lets the page load only from its own server. Inline styles are allowed
// because the CodeMirror editor adds style elements.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; " +
	"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// OneTimeAddress returns a URL that redirects to the page, and works only once. The browser is
// started with it instead of [Server.Address], because other users of the computer can read a
// running program's command line.
func (s *Server) OneTimeAddress() string {
	code := rand.Text()
	s.oneTimeCode.Store(&code)
	return fmt.Sprintf("http://%s/%s", s.listener.Addr(), code)
}

// checkAccess wraps a handler so that it gets only the requests whose path starts with the secret
// key, and whose Host and Origin are the server's own. It strips the key from the path. The key is
// not in a cookie, because a browser would also send a cookie to every other port of this computer.
func (s *Server) checkAccess(next http.Handler) http.Handler {
	_, port, _ := net.SplitHostPort(s.listener.Addr().String())
	same := func(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
	return http.HandlerFunc(func(out http.ResponseWriter, in *http.Request) {
		header := out.Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		key, _, inside := strings.Cut(strings.TrimPrefix(in.URL.Path, "/"), "/")
		origin, oneTimeCode := in.Header.Get("Origin"), s.oneTimeCode.Load()
		switch {
		case in.Host != "127.0.0.1:"+port && in.Host != "localhost:"+port, origin != "" && origin != "http://"+in.Host:
			http.Error(out, "This page answers only at its own address, on this computer.", http.StatusForbidden)
		case same(key, s.key) && inside:
			http.StripPrefix("/"+s.key, next).ServeHTTP(out, in)
		case same(key, s.key), oneTimeCode != nil && same(key, *oneTimeCode) && s.oneTimeCode.CompareAndSwap(oneTimeCode, nil):
			http.Redirect(out, in, "/"+s.key+"/", http.StatusSeeOther)
		default:
			http.Error(out, `This page needs its key. Open the whole address that "rulegen serve" printed; it is new at each start.`, http.StatusForbidden)
		}
	})
}
