package mcpserver

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/wring/wring/internal/jsonspan"
)

const (
	sessionHeader = "Mcp-Session-Id"
	maxSessions   = 16
	maxIdle       = 30 * time.Minute
	maxUnsent     = 1024 // the server's own messages that wait for a stream
)

// A bridge serves a front on streamable HTTP. A server on standard input has one client, whose roots and state
// it keeps, so each session gets a process of its own. The SDK's handler cannot do that: it hands sessions to its own server.
type bridge struct {
	life    context.Context
	service *service
	fronted fronting
	running sync.WaitGroup

	mu       sync.Mutex
	sessions map[string]*session
}

type session struct {
	life    context.Context
	end     context.CancelCauseFunc
	input   io.Writer
	waiting sync.Map    // where each reply goes, by the request's id
	unsent  chan string // the server's requests and notifications, for any open stream

	// Under the bridge's lock:
	exchanges int
	used      time.Time
	idle      *time.Timer
}

func (b *bridge) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var message gjson.Result
	switch r.Method {
	case http.MethodGet, http.MethodDelete:
	case http.MethodPost:
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxMessageBytes))
		if message = oneLine(body); err != nil || !message.IsObject() {
			http.Error(w, fmt.Sprintf("the body has to be one JSON-RPC message, of at most %d MiB", maxMessageBytes>>20), http.StatusBadRequest)
			return
		}
	default:
		http.Error(w, "the method has to be GET, POST or DELETE", http.StatusMethodNotAllowed)
		return
	}
	id := r.Header.Get(sessionHeader)
	isNew := id == "" && message.Get("method").Str == "initialize"
	if isNew {
		id = rand.Text()
	}
	s := b.enter(id, isNew)
	switch {
	case s != nil:
		defer b.leave(s)
		w.Header().Set(sessionHeader, id)
		w.Header().Set("Access-Control-Expose-Headers", sessionHeader)
		s.exchange(w, r, message)
	case isNew:
		http.Error(w, fmt.Sprintf("all %d sessions are in use", maxSessions), http.StatusServiceUnavailable)
	case id == "": // a client that tried without sessions then falls back to them
		http.Error(w, "a session starts with initialize, and then needs the header "+sessionHeader, http.StatusBadRequest)
	default:
		http.Error(w, "the session has ended", http.StatusNotFound)
	}
}

// oneLine returns nothing for what is not JSON.
func oneLine(message []byte) gjson.Result {
	if !jsonspan.Valid(string(message)) {
		return gjson.Result{}
	}
	return gjson.GetBytes(message, "@ugly")
}

// enter returns a session, which is in use until leave, or nil if there is none to be had.
func (b *bridge) enter(id string, isNew bool) *session {
	b.mu.Lock()
	defer b.mu.Unlock()
	maps.DeleteFunc(b.sessions, func(_ string, s *session) bool { return s.life.Err() != nil })
	if isNew && b.life.Err() == nil && b.makeRoom() {
		b.sessions[id] = b.start()
	}
	s := b.sessions[id]
	if s != nil {
		s.exchanges++
		s.idle.Stop()
	}
	return s
}

func (b *bridge) leave(s *session) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if s.exchanges--; s.exchanges == 0 {
		s.used = time.Now()
		s.idle.Reset(maxIdle)
	}
}

// makeRoom ends the session that has been idle longest, if it must: many clients leave without saying so.
func (b *bridge) makeRoom() bool {
	if len(b.sessions) < maxSessions {
		return true
	}
	var oldest *session
	for _, s := range b.sessions {
		if s.exchanges == 0 && (oldest == nil || s.used.Before(oldest.used)) {
			oldest = s
		}
	}
	if oldest != nil {
		oldest.end(nil)
	}
	return oldest != nil
}

func (b *bridge) start() *session {
	in, input := io.Pipe()
	s := &session{input: input, unsent: make(chan string, maxUnsent)}
	s.life, s.end = context.WithCancelCause(b.life)
	s.idle = time.AfterFunc(maxIdle, func() { s.end(nil) })
	b.running.Go(func() {
		defer in.Close()
		err := b.service.front(s.life, b.fronted, in, s)
		if err != nil && s.life.Err() == nil {
			warn(err)
		}
		s.end(cmp.Or(err, errors.New("the server has exited")))
	})
	return s
}

// close waits for the servers, once life has ended.
func (b *bridge) close() {
	b.enter("", false) // no session is now being started
	b.running.Wait()
}

// Write takes one line from the front.
func (s *session) Write(line []byte) (int, error) {
	message := oneLine(line)
	switch {
	case !message.IsObject():
		return os.Stderr.Write(line) // a server that logs among its messages
	case !message.Get("method").Exists():
		s.settle(message.Get("id"), message.Raw)
	default:
		select {
		case s.unsent <- message.Raw:
		default:
			warn(fmt.Errorf("dropped %s: the client reads no stream", message.Get("method")))
		}
	}
	return len(line), nil
}

// settle ends the wait for a request's reply; "" ends it with none.
func (s *session) settle(id gjson.Result, reply string) {
	if waiting, ok := s.waiting.LoadAndDelete(idKey(id)); ok {
		waiting.(chan string) <- reply
	}
}

func (s *session) exchange(w http.ResponseWriter, r *http.Request, message gjson.Result) {
	if r.Method == http.MethodDelete {
		s.end(nil)
		w.WriteHeader(http.StatusNoContent)
		return
	}
	id, method, reply := message.Get("id"), message.Get("method").Str, make(chan string, 1)
	isRequest := id.Exists() && method != ""
	if isRequest {
		if _, taken := s.waiting.LoadOrStore(idKey(id), reply); taken {
			http.Error(w, "a request with that id is under way", http.StatusBadRequest)
			return
		}
		defer s.waiting.CompareAndDelete(idKey(id), reply)
	} else if method == "notifications/cancelled" {
		s.settle(message.Get("params.requestId"), "")
	}
	if r.Method == http.MethodPost {
		_, _ = io.WriteString(s.input, message.Raw+"\n") // if the server is gone, the session ends
		if !isRequest {
			w.WriteHeader(http.StatusAccepted)
			return
		}
	}
	s.stream(w, r, message, reply)
}

// stream sends the server's own messages until the request, if there is one, has its reply.
func (s *session) stream(w http.ResponseWriter, r *http.Request, request gjson.Result, reply <-chan string) {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-cache")
	send := func(message string) {
		if message != "" {
			fmt.Fprintf(w, "data: %s\n\n", message)
		}
		_ = http.NewResponseController(w).Flush() // a client that is gone ends the request's context
	}
	send("")
	for {
		select {
		case message := <-s.unsent:
			send(message)
		case message := <-reply:
			for range len(s.unsent) { // progress comes before the result
				select {
				case earlier := <-s.unsent:
					send(earlier)
				default: // another stream took it
				}
			}
			send(message)
			return
		case <-s.life.Done():
			if len(reply) > 0 {
				continue
			}
			if request.Exists() {
				send(strings.TrimSpace(string(errorLine(request, fmt.Errorf("the session has ended: %w", context.Cause(s.life))))))
			}
			return
		case <-r.Context().Done():
			return
		}
	}
}
