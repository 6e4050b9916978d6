package ui

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/tfdev/tfdev/internal/report"
)

func encode(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return encode(report.Problem{What: err.Error()})
	}
	return bytes.TrimSpace(out.Bytes())
}

func (u *UI) printJSON(event report.Event) {
	switch e := event.(type) {
	case report.Progress:
		if e.Done {
			return
		}
	case report.Cycle:
		for _, problem := range e.Problems {
			u.printJSON(problem)
		}
		// A script can loop over an empty list, but not over null.
		e.Destroyed = append([]string{}, e.Destroyed...)
		e.Changes = append([]report.Change{}, e.Changes...)
		e.Outputs = append([]report.Output{}, e.Outputs...)
		event = e
	}
	// The type goes first, so the event's own object loses its opening brace.
	fields := encode(event)[1:]
	if len(fields) > 1 {
		fields = append([]byte{','}, fields...)
	}
	u.write(u.Out, fmt.Sprintf(`{"type":%q%s`, event.Type(), fields))
}
