// Package serve is the local page of "rulegen serve", and the server behind it.
//
// The page holds all unsaved work, and sends it along with each request. The server keeps only what
// it can make again: checked packages and built programs. The page's source is in the folder page.
package serve

import (
	"context"
	"crypto/rand"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
)

//go:embed page/dist
var built embed.FS

const (
	// DefaultTimeout is how long one case may run. A file of cases or of tests gets batchFactor times that.
	DefaultTimeout = 10 * time.Second
	batchFactor    = 12

	maxUpload  = 32 << 20 // bytes in a file of cases
	maxRequest = 64 << 20 // leaves room for that in base64, and for unsaved files
)

// Config adjusts a server.
type Config struct {
	Port    int // 0 leaves the choice to the server
	Timeout time.Duration
}

// A Server serves the rules of one module.
type Server struct {
	listener   net.Listener
	key        string
	invitation atomic.Pointer[string]
	timeout    time.Duration

	temporaryPort bool // the module's usual port was taken, so the system chose one

	module    *module
	programs  *programs
	assistant assistant
	saving    sync.Mutex
}

// Listen returns a server, on loopback, for the module that holds a folder.
func Listen(dir string, config Config) (*Server, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("there is no folder %s", pipeline.Display(dir))
	}
	found, err := load.ModuleOf(dir)
	if err != nil {
		return nil, err
	}
	port := config.Port
	if port == 0 { // a browser keeps unsaved work by port, so the same one finds it after a restart
		port = 20000 + int(crc32.ChecksumIEEE([]byte(found.Dir))%10000)
	}
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	temporaryPort := err != nil && config.Port == 0
	if temporaryPort {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, err
	}
	m := &module{Module: found, start: dir, parsed: map[string]parsedFile{}}
	return &Server{listener: listener, key: rand.Text(), timeout: config.Timeout, temporaryPort: temporaryPort, module: m, programs: newPrograms()}, nil
}

// Address returns that of the page, with its key.
func (s *Server) Address() string { return fmt.Sprintf("http://%s/%s/", s.listener.Addr(), s.key) }

// Run serves until ctx ends, and then stops and deletes what it has built.
func (s *Server) Run(ctx context.Context) error {
	defer s.programs.close()
	server := &http.Server{
		Handler:           s.locked(s.routes()),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(s.listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), 3*time.Second) // for a save to finish
	defer cancel()
	_ = server.Shutdown(grace)
	return server.Close()
}

func (s *Server) routes() http.Handler {
	page, _ := fs.Sub(built, "page/dist") // the name is valid
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(page))
	for name, handler := range map[string]http.Handler{
		"files": call(s, s.list), "read": call(s, s.read), "save": call(s, s.save), "merge": call(s, s.merge), "download": call(s, s.download),
		"check": call(s, s.check), "colours": call(s, s.colours), "complete": call(s, s.complete), "hover": call(s, s.hover),
		"try": call(s, s.try), "keep": call(s, s.keep), "test": call(s, s.test),
		"compare": call(s, s.compare), "regex": call(s, s.regex), "chat": call(s, s.chat),
	} {
		mux.Handle("POST /api/"+name, handler)
	}
	return mux
}

// A failure is the reply to a request that could not be met.
type failure struct {
	Error    string    `json:"error"`
	Problems []problem `json:"problems"`
}

// call makes a handler of a function from JSON to JSON, which sees the module as the page does.
func call[Args, Reply any](s *Server, answer func(context.Context, *workspace, Args) (Reply, error)) http.Handler {
	return http.HandlerFunc(func(out http.ResponseWriter, in *http.Request) {
		send := func(status int, reply any) {
			out.Header().Set("Content-Type", "application/json")
			out.WriteHeader(status)
			_ = json.NewEncoder(out).Encode(reply) // the page may have gone
		}
		var request struct {
			Folder string
			Drafts map[string]draft
			Args   Args
		}
		err := json.NewDecoder(http.MaxBytesReader(out, in.Body, maxRequest)).Decode(&request)
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			send(http.StatusRequestEntityTooLarge, failure{Error: fmt.Sprintf("this is more than the limit of %d MiB for one request", maxRequest>>20)})
			return
		} else if err != nil {
			send(http.StatusBadRequest, failure{Error: err.Error()})
			return
		}
		var reply Reply
		w, err := s.module.open(request.Folder, request.Drafts)
		if err == nil {
			reply, err = answer(in.Context(), w, request.Args)
		}
		switch problems, inRules := errors.AsType[diag.List](err); {
		case err == nil:
			send(http.StatusOK, reply)
		case errors.Is(err, errNotOurs):
			send(http.StatusForbidden, failure{Error: err.Error()})
		case inRules:
			send(http.StatusUnprocessableEntity, failure{"the rules have errors, which must be mended first", s.module.problems(problems)})
		default:
			send(http.StatusUnprocessableEntity, failure{Error: err.Error()})
		}
	})
}
