package hook

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/wring/wring/compress"
	"github.com/wring/wring/compress/recall"
	"github.com/wring/wring/router"
)

// Past these many characters, Claude Code saves a result and shows the start of it.
const (
	claudeSearchLimit = 20_000
	claudeMCPLimit    = 50_000
	claudePreview     = 2000
)

func claude() Host {
	args := []string{"claude"}
	return Host{Name: "claude", read: readClaude, Events: []Registration{
		{"PostToolUse", "^(Bash|PowerShell|Read|Grep|Glob|Write|Edit|NotebookEdit|TodoWrite|TaskCreate|TaskUpdate|mcp__.*)$", args},
		{"PostToolUseFailure", "^(Bash|PowerShell)$", args},
		{"SessionStart", "", args},
		{"PreCompact", "", args},
		{"UserPromptSubmit", "", args},
		{"Stop", "", args},
	}}
}

// claudeStyle reads the fields that Codex and Gemini CLI have taken over from Claude Code.
func claudeStyle(p gjson.Result) (name string, e event) {
	name = p.Get("hook_event_name").Str
	e = event{scope: compress.Scope{Session: p.Get("session_id").Str, Agent: p.Get("agent_id").Str}, dir: p.Get("cwd").Str, tell: hookContext(name)}
	switch name {
	case "SessionStart":
		e.kind = sessionStart(p.Get("source").Str)
	case "PreCompact":
		e.kind = compacting
	case "PostCompact":
		e.kind, e.tell = compacted, nil
	case "UserPromptSubmit":
		e.say(recall.User, p.Get("prompt").Str)
	case "Stop":
		e.say(recall.Assistant, p.Get("last_assistant_message").Str)
	case "PostToolUse", "PostToolUseFailure", "AfterTool":
		e.kind, e.output.Tool, e.output.CallID = toolRan, p.Get("tool_name").Str, p.Get("tool_use_id").Str
	}
	return name, e
}

func readClaude(name string, p gjson.Result) event {
	if name == prefixEvent {
		return readPrefix(p)
	}
	// Cursor and Copilot CLI run Claude Code's hooks too, and have hooks of their own.
	if p.Get("cursor_version").Exists() || p.Get("timestamp").Exists() && !p.Get("transcript_path").Exists() {
		return event{}
	}
	name, e := claudeStyle(p)
	e.reach, e.project = compress.DefaultFreshTokens, os.Getenv("CLAUDE_PROJECT_DIR") // cwd follows the agent's cd
	input, response, o := p.Get("tool_input"), p.Get("tool_response"), &e.output
	e.arguments = input.Raw
	// update makes the replacement, which is dropped unless it has the shape of the tool's own response.
	update := func(with func(view string) string) {
		e.replace = func(view string) (string, bool) {
			return `{"hookSpecificOutput":{"hookEventName":"PostToolUse","updatedToolOutput":` + with(view) + `}}`, true
		}
	}
	switch tool := o.Tool; {
	case name == "PostToolUseFailure":
		status, text, _ := strings.Cut(p.Get("error").Str, "\n")
		o.Command, o.Text = input.Get("command").Str, text
		o.ExitCode, _ = strconv.Atoi(strings.TrimPrefix(status, "Exit code "))
		if e.followsPrefix = true; o.ExitCode == 0 { // it was stopped, or never ran
			e.arguments = ""
		}
	case tool == "Bash", tool == "PowerShell":
		o.Command = input.Get("command").Str
		o.Text, response = take(response, "stdout")
		if response.Get("interrupted").Bool() || response.Get("backgroundTaskId").Exists() {
			e.arguments = ""
		} else if claudeShell(o, response) {
			update(func(view string) string {
				return set(without(response.Raw, "persistedOutputPath", "persistedOutputSize"), "stdout", strings.TrimSuffix(view, "\n"))
			})
		}
	case tool == "Read" && response.Get("type").Str == "text":
		o.Text, response = take(response, "file.content")
		file := response.Get("file")
		// The host numbers whatever it is given, so only pointers may replace lines.
		o.Path, o.Line, o.Kind = file.Get("filePath").Str, int(file.Get("startLine").Int()), router.Source
		start := o.Line
		e.layOut = func(view string) string {
			if content, first := renumber(view, o.Text, o.Line); len(content) < len(o.Text)*9/10 && content != "" {
				start = first
				return content
			}
			return ""
		}
		update(func(view string) string {
			counted := setRaw(response.Raw, "file.numLines", strconv.Itoa(strings.Count(view, "\n")+1))
			return set(setRaw(counted, "file.startLine", strconv.Itoa(start)), "file.content", view)
		})
	case tool == "Grep" && response.Get("content").Exists():
		o.Text = response.Get("content").Str
		o.preview = claudeCut(o.Text, claudeSearchLimit)
		update(func(view string) string { return set(response.Raw, "content", view) })
	case tool == "Grep", tool == "Glob":
		var names strings.Builder
		for _, file := range response.Get("filenames").Array() {
			names.WriteString(file.Str + "\n")
		}
		o.Text = names.String()
		update(func(view string) string {
			return setRaw(response.Raw, "filenames", set("[]", "0", strings.TrimSuffix(view, "\n")))
		})
	case strings.HasPrefix(tool, "mcp__"):
		if with := claudeMCP(o, response, p.Get("transcript_path").Str); with != nil {
			update(with)
		}
	case tool == "TaskCreate":
		e.result = "#" + response.Get("task.id").String()
	case tool == "Write":
		e.write = write{input.Get("file_path").Str, input.Get("content").Str, response.Get("originalFile").Str, !response.Get("userModified").Bool()}
	case tool == "Edit":
		e.write = write{path: input.Get("file_path").Str, text: input.Get("new_string").Str, old: input.Get("old_string").Str}
	case tool == "NotebookEdit":
		e.write = write{path: input.Get("notebook_path").Str, text: input.Get("new_source").Str}
	}
	return e
}

// claudeShell completes a command's output, and reports whether it may be replaced.
func claudeShell(o *output, response gjson.Result) bool {
	if response.Get("isImage").Bool() || response.Get("structuredContent").Exists() {
		o.Text = ""
		return false
	}
	path := response.Get("persistedOutputPath").Str
	return path == "" || o.useSaved(path, first(o.Text, claudePreview/10), claudeCut(o.Text, claudePreview))
}

func claudeMCP(o *output, response gjson.Result, transcript string) (with func(view string) string) {
	o.Text, with = mcpText(response)
	if response.Type == gjson.String {
		o.Text, with = response.Str, oneTextBlock
		if _, rest, ok := strings.Cut(o.Text, "Output has been saved to "); ok && strings.HasPrefix(o.Text, "Error: result (") {
			path, _, _ := strings.Cut(rest, ".\n")
			// A server could write these words too, and name any file.
			if filepath.Dir(path) != filepath.Join(strings.TrimSuffix(transcript, ".jsonl"), "tool-results") || !o.useSaved(path, "", o.Text) {
				return nil
			}
			return with
		}
	}
	o.preview = claudeCut(o.Text, claudeMCPLimit)
	return with
}

// claudeCut returns what is shown of a text that is over limit.
func claudeCut(text string, limit int) (preview string) {
	if first(text, limit) == text {
		return ""
	}
	preview = first(text, claudePreview)
	if lines, _ := cutAtLast(preview, "\n"); len(lines) > len(preview)/2 {
		return lines
	}
	return preview
}
