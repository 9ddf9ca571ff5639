package recall

import (
	"strings"

	"github.com/wring/wring/internal/transcript"
)

// Read returns the graph of a request body in the Anthropic Messages, OpenAI Chat Completions or OpenAI Responses format.
func Read(body string, extractors ...Extractor) (*Graph, error) {
	events, err := Events(body)
	return Of(events, extractors...), err
}

// Of returns the graph of a conversation's events.
func Of(events []Event, extractors ...Extractor) *Graph {
	var g Graph
	for _, event := range events {
		g.Add(event, extractors...)
	}
	return &g
}

// Events returns the events of a request body. They have no time. A call that has no result yet is left out.
func Events(body string) ([]Event, error) {
	request, err := transcript.Parse(body)
	if err != nil {
		return nil, err
	}
	var events []Event
	root := workingFolder(request.System.String())
	var expanding bool // the next prompt is the template of a slash command
	calls := map[string]transcript.Call{}
	for _, message := range request.Messages {
		for _, result := range message.Results {
			call := calls[result.CallID]
			events = append(events, Event{Source: Tool, Root: root, Tool: call.Name, Arguments: call.Arguments.String(), Text: result.Text.String(), Failed: result.Failed})
		}
		for _, call := range message.Calls {
			calls[call.ID] = call
		}
		text := message.Text.String()
		if root == "" && message.Role != transcript.Assistant {
			root = workingFolder(text)
		}
		expanding = expanding && message.Role != transcript.Assistant
		switch {
		case text == "" || message.Role == transcript.System:
		case message.Role == transcript.Assistant:
			events = append(events, Event{Source: Assistant, Root: root, Text: text})
		case expanding:
			expanding = false
		case strings.HasPrefix(text, "<command-message>"):
			typed := "Run " + between(text, "<command-name>", "<") + " " + between(text, "<command-args>", "</command-args>")
			events, expanding = append(events, Event{Source: User, Root: root, Text: typed}), strings.HasSuffix(strings.TrimSpace(text), ">")
		default:
			events = append(events, Event{Source: User, Root: root, Text: text})
		}
	}
	return events, nil
}

// workingFolder finds the project's folder where hosts state it.
func workingFolder(text string) string {
	for _, mark := range [...]string{"<cwd>", "orking directory: "} {
		if _, rest, found := strings.Cut(text, mark); found {
			return strings.TrimSpace(rest[:strings.IndexAny(rest+"\n", "<\n")])
		}
	}
	return ""
}

func between(text, start, end string) string {
	_, text, _ = strings.Cut(text, start)
	text, _, _ = strings.Cut(text, end)
	return text
}
