package mcpserver

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/wring/wring/compress"
)

// Once its input has ended, a fronted server has this long to exit before it is told to, and as long again before it is killed.
const exitGrace = 2 * time.Second

// A front relays lines as they are, so that any version of the protocol works, as does a server that logs among its messages.
// It changes two results: a list of tools gains the expand tool, and a tool's text becomes its view.
// With a search, it gives the list itself.
type front struct {
	*service
	fronting
	pending sync.Map  // the client's requests for those results, by id
	asked   sync.Map  // where the replies to our own requests go, by id
	server  io.Writer // a file, so one Write is not mixed with another

	list   atomic.Pointer[[]byte]   // with a search, what the client is shown
	hidden atomic.Pointer[[]string] // and the names of the tools that were last behind it

	mu     sync.Mutex
	client io.Writer
}

// front runs the server until it or the client's input ends.
func (s *service) front(ctx context.Context, what fronting, in io.Reader, out io.Writer) error {
	running, stop := context.WithCancel(ctx)
	defer stop()
	server := exec.CommandContext(running, what.argv[0], what.argv[1:]...)
	toServer, err := server.StdinPipe()
	if err != nil {
		return err
	}
	fromServer, output := io.Pipe()
	server.Stdout, server.Stderr, server.WaitDelay = output, os.Stderr, 2*exitGrace
	server.Cancel = func() error {
		time.AfterFunc(exitGrace, func() { _ = server.Process.Signal(syscall.SIGTERM) }) // it may have exited
		return toServer.Close()
	}
	if err := server.Start(); err != nil {
		return err
	}
	f := &front{service: s, fronting: what, server: toServer, client: out}
	go func() {
		defer stop()
		eachLine(in, func(line []byte) {
			if !f.answers(running, line) {
				f.forward(line)
			}
		})
	}()
	var relaying sync.WaitGroup
	relaying.Go(func() { eachLine(fromServer, func(line []byte) { f.send(f.rewrite(ctx, line)) }) })
	err = server.Wait()
	output.Close()
	relaying.Wait()
	if err != nil && running.Err() == nil {
		return fmt.Errorf("%s: %w", what.argv[0], err)
	}
	return nil
}

func eachLine(r io.Reader, handle func(line []byte)) {
	for lines := bufio.NewReader(r); ; {
		line, err := lines.ReadBytes('\n')
		if handle(line); err != nil {
			return
		}
	}
}

func (f *front) send(line []byte) {
	if len(line) == 0 {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	_, _ = f.client.Write(line) // a client that is gone has closed our input too
}

func (f *front) forward(line []byte) {
	_, _ = f.server.Write(line) // Wait tells why the server is gone
}

// ask returns the result of a request of our own.
func (f *front) ask(ctx context.Context, method, params string) (gjson.Result, error) {
	id, replies := gjson.Parse(`"wring-`+rand.Text()+`"`), make(chan gjson.Result, 1)
	f.asked.Store(idKey(id), replies)
	f.forward(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"method":%q,"params":%s}`+"\n", id.Raw, method, params))
	select {
	case <-ctx.Done():
		return gjson.Result{}, ctx.Err()
	case reply := <-replies:
		if problem := reply.Get("error"); problem.IsObject() {
			return gjson.Result{}, fmt.Errorf("%s: %s", method, problem.Get("message"))
		}
		return reply.Get("result"), nil
	}
}

func encode(res *mcp.CallToolResult) []byte {
	encoded, _ := json.Marshal(res) // it holds only text
	return encoded
}

// reply answers a request in the server's place.
func (f *front) reply(request gjson.Result, result []byte, err error) {
	if err != nil {
		f.send(errorLine(request, err))
		return
	}
	if request.Get(`params._meta.io\.modelcontextprotocol/protocolVersion`).Exists() { // such versions tell kinds of result apart
		result, _ = sjson.SetBytes(result, "resultType", "complete")
	}
	f.send(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"result":%s}`+"\n", request.Get("id").Raw, result))
}

func errorLine(request gjson.Result, err error) []byte {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%s}}`+"\n",
		request.Get("id").Raw, jsonrpc.CodeInternalError, gjson.AppendJSONString(nil, err.Error()))
}

// idKey is the same however a JSON library spells the id.
func idKey(id gjson.Result) string { return id.Type.String() + id.String() }

// answers notes a message from the client, and reports whether it has dealt with it in the server's place.
// What waits for the server runs apart, since the server may first ask the client something.
func (f *front) answers(ctx context.Context, line []byte) bool {
	message := gjson.ParseBytes(line)
	id, method, params := message.Get("id"), message.Get("method").Str, message.Get("params")
	calls := func(name string) bool { return method == "tools/call" && params.Get("name").Str == name }
	answer := func(t tool) { f.reply(message, encode(t.call(ctx, json.RawMessage(params.Get("arguments").Raw))), nil) }
	switch {
	case method == "notifications/cancelled": // it may never be answered
		f.pending.Delete(idKey(params.Get("requestId")))
		return false
	case !id.Exists():
		return false
	case calls(compress.ExpandToolName):
		answer(f.expandTool())
	case f.search != nil && calls(searchToolName):
		go answer(f.searchTool(params))
	case f.search != nil && calls(callToolName):
		f.callFound(ctx, message)
	case f.search != nil && method == "tools/list":
		go func() {
			list, err := f.stableList(ctx, params)
			f.reply(message, list, err)
		}()
	case method == "tools/call", method == "tools/list":
		f.pending.Store(idKey(id), message)
		return false
	default:
		return false
	}
	return true
}

// rewrite returns what the client gets for a line from the server.
func (f *front) rewrite(ctx context.Context, line []byte) []byte {
	message := gjson.ParseBytes(line)
	if method := message.Get("method"); f.search != nil && method.Str == "notifications/tools/list_changed" {
		return nil
	} else if method.Exists() { // the server's requests have ids of their own
		return line
	}
	id := idKey(message.Get("id"))
	if replies, ok := f.asked.LoadAndDelete(id); ok {
		replies.(chan gjson.Result) <- message
		return nil
	}
	pending, ok := f.pending.LoadAndDelete(id)
	result := []byte(message.Get("result").Raw)
	if !ok || len(result) == 0 {
		return line
	}
	if request := pending.(gjson.Result); request.Get("method").Str == "tools/list" {
		result = f.withExpandTool(result)
	} else {
		result = f.withViews(ctx, request.Get("params"), result)
	}
	if changed, err := sjson.SetRawBytes(line, "result", result); err == nil {
		return changed
	}
	return line
}
