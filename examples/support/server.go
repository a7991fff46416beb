package main

import (
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

const (
	maxMessage = 4096             // bytes
	maxLines   = 200              // of a transcript; older ones are dropped
	retryDelay = 10 * time.Second // after a timeout that could not be acted on
)

var errNoConversation = errors.New("there is no such conversation")

// A server keeps each conversation in a file of dir, which no other process may use. In memory it
// has only their timers.
type server struct {
	dir  string
	name string // the customer's; a real service would know who has signed in
	shop *Shop

	shards [64]shard
}

// A shard lets one step at a time run for the conversations whose ids lead to it.
type shard struct {
	sync.Mutex
	timers map[string]*time.Timer
	closed bool
}

// A conversation is the content of one file, so that the flow and what it said are saved together.
type conversation struct {
	Flow  Support  `json:"flow"`
	Lines []string `json:"lines"`
}

type reply struct {
	Lines     []string         `json:"lines"`
	State     string           `json:"state"`
	Done      bool             `json:"done"`
	Variables SupportVariables `json:"variables"`
}

// openServer acts on the timeouts that fell due while no server ran, and sets timers for the rest.
func openServer(dir, name string, shop *Shop) (*server, error) {
	err := os.MkdirAll(dir, 0o700)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	s := &server{dir: dir, name: name, shop: shop}
	for i := range s.shards {
		s.shards[i].timers = map[string]*time.Timer{}
	}
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), ".json"); ok && isID(id) {
			s.tick(id)
		}
	}
	return s, nil
}

// close stops the timers, and waits for steps that are running.
func (s *server) close() {
	for i := range s.shards {
		shard := &s.shards[i]
		shard.Lock()
		shard.closed = true
		for _, timer := range shard.timers {
			timer.Stop()
		}
		shard.Unlock()
	}
}

func (s *server) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /conversations/{id}", answer(s.transcript))
	mux.HandleFunc("POST /conversations/{id}", answer(s.hear))
	return http.MaxBytesHandler(http.NewCrossOriginProtection().Handler(mux), maxMessage)
}

func answer(act func(id, text string) (reply, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		id := r.PathValue("id")
		text, err := io.ReadAll(r.Body)
		if err != nil || !isID(id) {
			http.Error(w, "an id is up to 64 of a-z, 0-9 and -, and a message up to 4096 bytes", http.StatusBadRequest)
			return
		}
		result, err := act(id, string(text))
		switch {
		case errors.Is(err, errNoConversation):
			http.NotFound(w, r)
		case err != nil:
			log.Printf("conversation %s: %v", id, err)
			http.Error(w, "the conversation is unchanged, because of an error", http.StatusInternalServerError)
		default:
			w.Header().Set("Content-Type", "application/json")
			json.NewEncoder(w).Encode(result) // an error means that the client has gone
		}
	}
}

func (s *server) lock(id string) *shard {
	shard := &s.shards[crc32.ChecksumIEEE([]byte(id))%uint32(len(s.shards))]
	shard.Lock()
	return shard
}

// isID reports whether id is a valid conversation id that is safe in a file name. On Windows that
// excludes the names of devices, such as "nul".
func isID(id string) bool { return conversationID.MatchString(id) && filepath.IsLocal(id+".json") }

func (s *server) file(id string) string { return filepath.Join(s.dir, id+".json") }

func (s *server) load(id string) (*conversation, error) {
	c := &conversation{Flow: *NewSupport(s.name, s.shop)}
	stored, err := os.ReadFile(s.file(id))
	if errors.Is(err, fs.ErrNotExist) {
		return c, errNoConversation
	} else if err != nil {
		return c, err
	}
	return c, json.Unmarshal(stored, c)
}

func (c *conversation) reply(lines []string) reply {
	return reply{Lines: lines, State: c.Flow.State(), Done: c.Flow.Done(), Variables: c.Flow.Variables()}
}

// record adds the lines of a step to the transcript, and passes on its error.
func (c *conversation) record(said []string, err error) error {
	for _, line := range said {
		c.Lines = append(c.Lines, "bot: "+line)
	}
	return err
}

// transcript returns all the stored lines of the conversation id, including those said after a
// timeout.
func (s *server) transcript(id, _ string) (reply, error) {
	defer s.lock(id).Unlock()
	c, err := s.load(id)
	if err != nil {
		return reply{}, err
	}
	return c.reply(c.Lines), nil
}

// hear gives text to the flow of the conversation id, saves the conversation, and returns the lines
// that were added. It first starts a new flow if there is none or the last one has ended.
func (s *server) hear(id, text string) (reply, error) {
	shard := s.lock(id)
	defer shard.Unlock()
	c, err := s.load(id)
	isNew := errors.Is(err, errNoConversation)
	now, earlier := time.Now(), len(c.Lines)
	if err == nil {
		// A timer may be late, and text that comes after the deadline would be dropped.
		err = c.record(c.Flow.Tick(now))
	}
	if isNew || err == nil && c.Flow.Done() {
		c.Flow = *NewSupport(s.name, s.shop)
		err = c.record(c.Flow.Start(now))
	}
	if err == nil && text != "" {
		c.Lines = append(c.Lines, "you: "+text)
		err = c.record(c.Flow.Hear(now, text))
	}
	if err != nil {
		return reply{}, err
	}
	result := c.reply(c.Lines[earlier:])
	return result, s.store(shard, id, c)
}

// tick acts on the deadline of a conversation, if it has come.
func (s *server) tick(id string) {
	shard := s.lock(id)
	defer shard.Unlock()
	if shard.closed {
		return
	}
	c, err := s.load(id)
	if err != nil {
		log.Printf("conversation %s: %v", id, err)
		// A file that could not be read may be readable later. A damaged one stays so.
		s.setTimer(shard, id, time.Now().Add(retryDelay), errors.As(err, new(*fs.PathError)))
		return
	}
	if deadline, timed := c.Flow.Deadline(); !timed || time.Now().Before(deadline) {
		s.setTimer(shard, id, deadline, timed)
		return
	}
	err = c.record(c.Flow.Tick(time.Now()))
	if err == nil {
		err = s.store(shard, id, c)
	}
	if err != nil {
		log.Printf("conversation %s: %v", id, err)
		s.setTimer(shard, id, time.Now().Add(retryDelay), true)
	}
}

func (s *server) store(shard *shard, id string, c *conversation) error {
	c.Lines = c.Lines[max(0, len(c.Lines)-maxLines):]
	err := save(c, s.file(id))
	if err == nil {
		deadline, timed := c.Flow.Deadline()
		s.setTimer(shard, id, deadline, timed)
	}
	return err
}

func (s *server) setTimer(shard *shard, id string, deadline time.Time, timed bool) {
	if timer := shard.timers[id]; timer != nil {
		timer.Stop()
		delete(shard.timers, id)
	}
	if timed && !shard.closed {
		shard.timers[id] = time.AfterFunc(time.Until(deadline), func() { s.tick(id) })
	}
}
