package hook

import (
	"context"
	"io"
	"os"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/wring/wring/compress"
	"github.com/wring/wring/internal/bounded"
	"github.com/wring/wring/internal/jsonspan"
)

// OffVariable turns all hooks off when it is 1 in the host's environment. The same assignment
// anywhere in a command, even in a comment, leaves that command's output alone.
const OffVariable = "WRING_OFF"

const (
	inputWait = 2 * time.Second
	workLimit = Timeout / 2 // the engine gives up then, which leaves time to tell the window
	lastWait  = Timeout - inputWait - time.Second
)

// Serve answers one call of "wring hook" with args. It writes a whole reply or nothing, and returns
// within [Timeout]. It may leave a goroutine behind, so the process should end next.
func Serve(args []string, stdin io.Reader, stdout io.Writer, open func(dir string) (State, error)) {
	if len(args) == 0 || len(args) > 2 {
		return
	}
	host, ok := Find(args[0])
	if !ok {
		return
	}
	name := ""
	if len(args) == 2 {
		name = args[1]
	}
	replies, deadline := make(chan string, 1), time.NewTimer(inputWait)
	go func() {
		var reply string
		defer func() {
			_ = recover() // a panic's status 2 would block the tool, or replace its output
			replies <- reply
		}()
		input, err := bounded.ReadString(stdin, compress.MaxBytes-1) // it reads one byte more
		payload := strings.TrimPrefix(input, "\ufeff")
		if err == nil && deadline.Reset(lastWait) && os.Getenv(OffVariable) != "1" && jsonspan.Valid(payload) {
			ctx, cancel := context.WithTimeout(context.Background(), workLimit)
			defer cancel()
			reply = answer(ctx, host.read(name, gjson.Parse(payload)), open)
		}
	}()
	select {
	case reply := <-replies:
		if reply != "" {
			_, _ = io.WriteString(stdout, reply+"\n") // nobody is left to tell
		}
	case <-deadline.C:
	}
}
