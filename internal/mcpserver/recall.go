package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/wring/wring/cache"
	"github.com/wring/wring/compress"
	"github.com/wring/wring/compress/recall/journal"
	"github.com/wring/wring/compress/recall/search"
	"github.com/wring/wring/internal/home"
)

// openMemory returns the memory of the project that holds root.
func openMemory(root string, retention time.Duration) (*journal.Project, error) {
	dir, err := home.Dir()
	if err != nil {
		return nil, err
	}
	return journal.Open(dir, root, journal.Options{Retention: retention})
}

// remember makes an original searchable. No fact is read from it: a command that a caller only names has not passed.
func (s *service) remember(in compress.Input, ref cache.Ref) {
	if s.memory == nil || ref == "" {
		return
	}
	call := strings.TrimSpace(in.Tool + " " + cmp.Or(in.Command, in.Path))
	if err := s.memory.RecordOriginal("mcp", call, ref); err != nil {
		warn(fmt.Errorf("%s: %w", in.Tool, err))
	}
}

func (s *service) recall(ctx context.Context, args struct {
	Query string
	Limit int
}) (string, error) {
	if s.memory == nil {
		return "", errors.New("there is no project: the server was started without --root, in a folder too wide to be one")
	}
	results, err := search.Find(ctx, s.memory, s.store, args.Query, args.Limit)
	return results.String(), err
}
