// Package serve is the local web page of "rulegen serve", and the HTTP server behind it.
//
// The page holds all unsaved work, as one draft for each edited file, and sends the drafts with
// each request. The server keeps only caches, of checked packages and built programs, so restarting
// it loses nothing but running chats.
//
// The page's TypeScript source is in the folder page.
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
	// DefaultTimeout is how long one case may run. A whole file of cases, or a run of the tests,
	// may take batchFactor times as long.
	DefaultTimeout = 10 * time.Second
	batchFactor    = 12

	maxUpload  = 32 << 20 // bytes in a file of cases
	maxRequest = 64 << 20 // bytes in a request: enough for an upload in base64, and the drafts
)

// Config holds the settings of a server.
type Config struct {
	Port    int // if 0, a port is derived from the module's folder
	Timeout time.Duration
}

// A Server serves the rules of one module.
type Server struct {
	listener    net.Listener
	key         string
	oneTimeCode atomic.Pointer[string]
	timeout     time.Duration

	temporaryPort bool // the module's usual port was taken, so the system chose one

	module    *module
	programs  *programs
	flows     *programs // kept apart, so that work in another view never closes the program of a chat
	assistant assistant
	saving    sync.Mutex
}

// Listen returns a server for the module that contains a folder. It listens on the loopback
// interface only.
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
	// A browser keeps its storage by port, so a module needs the same port at each start to find
	// its drafts again.
	if port == 0 {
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
	return &Server{listener: listener, key: rand.Text(), timeout: config.Timeout, temporaryPort: temporaryPort, module: m, programs: newPrograms(), flows: newPrograms()}, nil
}

// Address returns the URL of the page, which includes the secret key.
func (s *Server) Address() string { return fmt.Sprintf("http://%s/%s/", s.listener.Addr(), s.key) }

// Run serves requests until ctx ends. It then stops the programs that it has built, and deletes
// them.
func (s *Server) Run(ctx context.Context) error {
	defer s.programs.close()
	defer s.flows.close()
	server := &http.Server{
		Handler:           s.checkAccess(s.routes()),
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
	// Give a save that is under way time to finish.
	grace, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	_ = server.Shutdown(grace)
	return server.Close()
}

func (s *Server) routes() http.Handler {
	page, _ := fs.Sub(built, "page/dist") // Sub fails only for an invalid path.
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(page))
	for name, handler := range map[string]http.Handler{
		"files": call(s, s.list), "read": call(s, s.read), "save": call(s, s.save), "merge": call(s, s.merge), "download": call(s, s.download),
		"folders": call(s, s.folders), "create": call(s, s.create), "guide": call(s, s.guide),
		"check": call(s, s.check), "colours": call(s, s.colours), "complete": call(s, s.complete), "hover": call(s, s.hover),
		"try": call(s, s.try), "keep": call(s, s.keep), "test": call(s, s.test),
		"compare": call(s, s.compare), "uncommitted": call(s, s.uncommitted), "lastCommit": call(s, s.lastCommit), "regex": call(s, s.regex),
		"chat": call(s, s.chat), "keepChat": call(s, s.keepChat), "rulesVersion": call(s, s.rulesVersion),
		"goState": call(s, s.goState), "generate": call(s, s.generate),
	} {
		mux.Handle("POST /api/"+name, handler)
	}
	return mux
}

// A failure is the body of an error reply. Problems lists the errors in the rules, if those are the
// cause.
type failure struct {
	Error    string    `json:"error"`
	Problems []problem `json:"problems"`
}

// call makes an HTTP handler of a function. The handler decodes the request's JSON, gives the
// function the arguments and the module with the request's drafts applied, and encodes the reply or
// the error as JSON.
func call[Args, Reply any](s *Server, answer func(context.Context, *workspace, Args) (Reply, error)) http.Handler {
	return http.HandlerFunc(func(out http.ResponseWriter, in *http.Request) {
		send := func(status int, reply any) {
			out.Header().Set("Content-Type", "application/json")
			out.WriteHeader(status)
			_ = json.NewEncoder(out).Encode(reply) // Writing fails only if the browser has disconnected.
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
			send(http.StatusUnprocessableEntity, failure{"the rules have errors, which must be fixed first", s.module.problems(problems)})
		default:
			send(http.StatusUnprocessableEntity, failure{Error: err.Error()})
		}
	})
}
