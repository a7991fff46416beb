// Package service answers HTTP requests for the rules that a `service` declaration lists.
//
//	POST /Name         evaluates the rule Name on the JSON in the body; ?trace=true adds the steps
//	GET /openapi.json  describes the rules
//	GET /healthz       gives the version of the rules
//
// Generated code only describes each rule. Package invoke reads the facts and writes the result, as it does for "rulegen run".
package service

import (
	"bytes"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/rulegen/rulegen/runtime/record"
)

const (
	// maxBody is the largest body of a request, in bytes.
	maxBody = 1 << 20
	// readTimeout is how long a client may take to send a request, and writeTimeout how long the
	// evaluation and the sending of the answer may take.
	readTimeout, writeTimeout = 15 * time.Second, 30 * time.Second
)

// A Handler is the http.Handler of one service. Its fields must not change after the first request.
type Handler struct {
	Version string // a hash of the rules, tables and lists
	OpenAPI string // the document for /openapi.json
	Rules   []Rule

	// Logger gets a line for each panic in Go code that a rule calls. If it is nil, slog's default logger does.
	Logger *slog.Logger

	logRequests bool      // also log each evaluation, without facts
	logFacts    bool      // let log lines hold facts: the request, the answer and the value of a panic
	recorder    *recorder // stores the facts of each request, or is nil

	prepare sync.Once
	byPath  map[string]*endpoint
}

// An answer is the status and the JSON body of a response.
type answer struct {
	status int
	body   []byte // an object that lacks its closing brace, so that more members can follow
}

// failure returns the answer that reports message with the given status.
func failure(status int, message string) answer {
	return answer{status, record.AppendString([]byte(`{"error":`), message)}
}

// ServeHTTP answers one request.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.prepare.Do(func() {
		h.byPath = map[string]*endpoint{}
		for _, rule := range h.Rules {
			h.byPath[rule.Name] = newEndpoint(rule)
		}
	})
	limitTime(w, r)
	// http.StripPrefix leaves no slash if the prefix ends in one, and a client that adds "/Name" to a base URL may send two.
	path := strings.TrimLeft(r.URL.Path, "/")
	rule, isPage := h.byPath[path], path == "healthz" || path == "openapi.json"
	switch {
	case rule != nil && r.Method == http.MethodPost:
		h.serveRule(w, r, rule)
	case rule != nil:
		w.Header().Set("Allow", "POST")
		h.send(w, failure(http.StatusMethodNotAllowed, "send the facts with POST"))
	case !isPage:
		h.send(w, failure(http.StatusNotFound, "this service has no such rule; /openapi.json lists its rules"))
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD")
		h.send(w, failure(http.StatusMethodNotAllowed, "ask with GET"))
	case path == "healthz":
		h.send(w, answer{http.StatusOK, []byte(`{"status":"ok"`)})
	default:
		setHeaders(w)
		_, _ = io.WriteString(w, h.OpenAPI+"\n") // fails only if the client has gone
	}
}

// limitTime keeps a slow client from holding the connection for ever, if the server has no time-outs of its own.
func limitTime(w http.ResponseWriter, r *http.Request) {
	server, _ := r.Context().Value(http.ServerContextKey).(*http.Server)
	// The calls fail for a ResponseWriter that hides its connection, and then nothing can be done.
	if server != nil && server.ReadTimeout == 0 {
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(readTimeout))
	}
	if server != nil && server.WriteTimeout == 0 {
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(writeTimeout))
	}
}

// buffers holds the buffers of earlier requests, for the body and for the answer.
var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// maxPooled is the capacity of the largest buffer that is kept, so that a few large requests do not hold memory for long.
const maxPooled = 64 << 10

func (h *Handler) serveRule(w http.ResponseWriter, r *http.Request, rule *endpoint) {
	var start time.Time
	if h.logRequests {
		start = time.Now()
	}
	buffer := buffers.Get().(*bytes.Buffer)
	buffer.Reset()
	wantsTrace, reply := readRequest(w, r, buffer)
	if reply.status == 0 {
		buffer.Grow(bytes.MinRead) // the answer goes into the free end of the buffer, if it fits
		defer func() {
			if reply.status == 0 {
				h.answerGoexit(w, rule)
			}
		}()
		reply = h.evaluate(rule, buffer.Bytes(), wantsTrace, buffer.AvailableBuffer())
	}
	h.send(w, reply)
	if h.logRequests {
		attrs := []slog.Attr{slog.String("rule", rule.Name), slog.Int("status", reply.status), slog.Duration("duration", time.Since(start))}
		if h.logFacts {
			attrs = append(attrs, slog.String("facts", buffer.String()), slog.String("answer", string(reply.body)+"}"))
		}
		h.logger().LogAttrs(r.Context(), slog.LevelInfo, "request", attrs...)
	}
	if buffer.Cap() <= maxPooled {
		buffers.Put(buffer)
	}
}

// answerGoexit answers a request whose goroutine is ending because Go code called runtime.Goexit. It must
// be called by a deferred function. The server is about to close the connection without finishing
// the answer, so the answer states its own length and is sent at once.
func (h *Handler) answerGoexit(w http.ResponseWriter, rule *endpoint) {
	h.logger().Error("Go code called runtime.Goexit", "rule", rule.Name, "version", h.Version, "stack", callStack())
	body := h.complete(failure(http.StatusInternalServerError, "Go code ended the evaluation; see the service's log"))
	setHeaders(w)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.Header().Set("Connection", "close")
	w.WriteHeader(http.StatusInternalServerError)
	_, _ = w.Write(body)                      // fails only if the client has gone
	_ = http.NewResponseController(w).Flush() // fails for a ResponseWriter that hides its connection, and then nothing can be done
}

// readRequest reads the body of r into body, and reports whether r asks for a trace. refusal is zero unless r cannot be evaluated.
func readRequest(w http.ResponseWriter, r *http.Request, body *bytes.Buffer) (wantsTrace bool, refusal answer) {
	var err error
	if r.ContentLength > maxBody {
		err = &http.MaxBytesError{Limit: maxBody}
	} else if r.Body != nil {
		_, err = body.ReadFrom(http.MaxBytesReader(w, r.Body, maxBody))
	}
	if err != nil {
		return false, unreadable(err)
	}
	if r.URL.RawQuery != "" && r.URL.Query().Has("trace") {
		wantsTrace, err = strconv.ParseBool(r.URL.Query().Get("trace"))
		if err != nil {
			return false, failure(http.StatusBadRequest, "trace must be true or false")
		}
	}
	return wantsTrace, answer{}
}

// unreadable returns the answer to a request whose body could not be read because of err.
func unreadable(err error) answer {
	switch tooLarge := new(http.MaxBytesError); {
	case errors.As(err, &tooLarge):
		return failure(http.StatusRequestEntityTooLarge, "the body is larger than the limit of 1 MiB")
	case errors.Is(err, os.ErrDeadlineExceeded):
		return failure(http.StatusRequestTimeout, "the body took too long to arrive")
	default:
		return failure(http.StatusBadRequest, "the body cannot be read: "+err.Error())
	}
}

// send writes reply to w.
func (h *Handler) send(w http.ResponseWriter, reply answer) {
	setHeaders(w)
	w.WriteHeader(reply.status)
	_, _ = w.Write(h.complete(reply)) // fails only if the client has gone
}

// complete returns the body of reply, with the version and the closing brace.
func (h *Handler) complete(reply answer) []byte {
	return append(record.AppendString(append(reply.body, `,"version":`...), h.Version), "}\n"...)
}

// setHeaders tells browsers that the body is JSON and nothing else, since it may echo facts.
func setHeaders(w http.ResponseWriter) {
	header, values := w.Header(), []string{"application/json", "nosniff"}
	header["Content-Type"], header["X-Content-Type-Options"] = values[:1:1], values[1:]
}

func (h *Handler) logger() *slog.Logger {
	if h.Logger != nil {
		return h.Logger
	}
	return slog.Default()
}
