package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/wring/wring/compress"
	"github.com/wring/wring/internal/jsonspan"
	"github.com/wring/wring/router/tools"
)

const (
	searchToolName = "wring_search_tools"
	callToolName   = "wring_call_tool"
	maxListPages   = 1000
)

// globs match the names of tools.
type globs []string

func (g *globs) add(list string) error {
	for glob := range strings.SplitSeq(list, ",") {
		if _, err := path.Match(glob, ""); err != nil {
			return err
		}
		*g = append(*g, strings.TrimSpace(glob))
	}
	return nil
}

func (g globs) match(name string) bool {
	plain := strings.NewReplacer("/", "\x00").Replace // a name is no path: * matches a slash too
	return slices.ContainsFunc(g, func(glob string) bool {
		ok, _ := path.Match(plain(glob), plain(name)) // add has checked it
		return ok
	})
}

// A fronting is the server to front, and which of its tools go behind the search.
// Hosts grant permissions by a tool's name, so only the user can say which may share one.
type fronting struct {
	argv         []string
	search, keep globs
}

func (f fronting) hides(definition gjson.Result) bool {
	name := nameOf(definition)
	return f.search.match(name) && !f.keep.match(name) && name != compress.ExpandToolName &&
		definition.Get("execution.taskSupport").Str != "required" // a host starts a task only for a tool that it knows needs one
}

// catalogue asks the server for all of its tools, on behalf of a client's request with these params.
func (f *front) catalogue(ctx context.Context, params gjson.Result) (hidden, kept []gjson.Result, err error) {
	query := "{}"
	if meta := params.Get("_meta"); meta.IsObject() { // recent versions say there who is asking
		query, _ = sjson.Delete(`{"_meta":`+meta.Raw+"}", "_meta.progressToken")
	}
	for range maxListPages {
		page, err := f.ask(ctx, "tools/list", query)
		if err != nil {
			return nil, nil, err
		}
		for _, definition := range page.Get("tools").Array() {
			if f.hides(definition) {
				hidden = append(hidden, definition)
			} else {
				kept = append(kept, definition)
			}
		}
		cursor := page.Get("nextCursor").String()
		if cursor == "" {
			f.hidden.Store(new(names(hidden)))
			return hidden, kept, nil
		}
		query, _ = sjson.Set(query, "cursor", cursor)
	}
	return nil, nil, fmt.Errorf("the server's list of tools has over %d pages", maxListPages)
}

func nameOf(definition gjson.Result) string { return definition.Get("name").Str }

func names(definitions []gjson.Result) (names []string) {
	for _, definition := range definitions {
		names = append(names, nameOf(definition))
	}
	return names
}

// stableList is the list as it was first asked for: a change would cost the host its prompt cache.
func (f *front) stableList(ctx context.Context, params gjson.Result) ([]byte, error) {
	if list := f.list.Load(); list != nil {
		return *list, nil
	}
	hidden, kept, err := f.catalogue(ctx, params)
	if err != nil {
		return nil, err
	}
	all := names(slices.Concat(hidden, kept))
	for _, glob := range slices.Concat(f.search, f.keep) {
		if !slices.ContainsFunc(all, globs{glob}.match) {
			warn(fmt.Errorf("%q matches no tool of %s", glob, f.argv[0]))
		}
	}
	var definitions []string
	for _, definition := range kept {
		definitions = append(definitions, definition.Raw)
	}
	for _, t := range []tool{f.searchTool(params), callTool()} {
		definition, _ := json.Marshal(t.definition())
		definitions = append(definitions, string(definition))
	}
	list := f.withExpandTool([]byte(`{"tools":[` + strings.Join(definitions, ",") + `],"ttlMs":0,"cacheScope":"private"}`))
	f.list.CompareAndSwap(nil, &list)
	return *f.list.Load(), nil
}

func callTool() tool {
	return tool{name: callToolName, description: "Call a tool that " + searchToolName + " found.", parameters: "name! arguments:object", writes: true}
}

// searchTool reads the server's list afresh, since not every server tells of changes.
func (f *front) searchTool(params gjson.Result) tool {
	return tool{
		name: searchToolName, description: "Find more tools of this server, by task or name. With no query, list their names.", parameters: "query",
		handle: typed(func(ctx context.Context, args struct{ Query string }) (string, error) {
			hidden, _, err := f.catalogue(ctx, params)
			if err != nil {
				return "", err
			}
			var candidates []tools.Tool
			for _, definition := range hidden {
				schema, _ := sjson.Delete(definition.Get("inputSchema|@ugly").Raw, "$schema")
				candidates = append(candidates, tools.Tool{Name: nameOf(definition), Description: definition.Get("description").Str, Schema: json.RawMessage(schema)})
			}
			var found []string
			for _, match := range tools.NewIndex(candidates).Select(args.Query) {
				found = append(found, fmt.Sprintf("%s: %s\narguments: %s\n", match.Name, match.Description, match.Schema))
			}
			if found != nil {
				return strings.Join(found, "\n"), nil
			}
			all := fmt.Sprintf("There are %d tools to find: %s", len(hidden), strings.Join(names(hidden), ", "))
			if args.Query != "" {
				all = "No tool matches. " + all
			}
			return all, nil
		}),
	}
}

// reaches reports whether the server's last list had a tool of this name behind the search.
func (f *front) reaches(name string) bool {
	hidden := f.hidden.Load()
	return hidden != nil && slices.Contains(*hidden, name)
}

// callFound sends the server the call that a call of wring_call_tool stands for. Tools outside the search
// cannot be reached this way, or the host's rules for their names would not hold.
func (f *front) callFound(ctx context.Context, request gjson.Result) {
	params := request.Get("params")
	in, err := callTool().check(json.RawMessage(params.Get("arguments").Raw))
	name, arguments := in.text("name"), in.given["arguments"]
	if arguments.Type == gjson.String && jsonspan.Valid(arguments.Str) { // models also send them as text
		arguments = gjson.Parse(arguments.Str)
	}
	if arguments.Type == gjson.Null {
		arguments = gjson.Parse("{}")
	}
	if err == nil && !arguments.IsObject() {
		err = errors.New(`"arguments" has to be an object`)
	}
	if err != nil {
		f.reply(request, encode(result("", err)), nil)
		return
	}
	call, _ := sjson.Set(request.Raw, "params.name", name)
	call, _ = sjson.SetRaw(call, "params.arguments", arguments.Get("@ugly").Raw)
	id, line := idKey(request.Get("id")), []byte(strings.TrimSpace(call)+"\n")
	f.pending.Store(id, gjson.Parse(call))
	if f.reaches(name) {
		f.forward(line) // at once, to keep its order with a cancellation
		return
	}
	go func() {
		_, _, err := f.catalogue(ctx, params)
		if _, wanted := f.pending.Load(id); wanted && f.reaches(name) {
			f.forward(line)
		} else if wanted {
			f.pending.Delete(id)
			f.reply(request, encode(result("", cmp.Or(err, fmt.Errorf("%.80q is not among the tools that %s finds; a listed tool is called by its own name", name, searchToolName)))), nil)
		}
	}()
}
