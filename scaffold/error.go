package scaffold

import "fmt"

// Error is a refusal: the request cannot be met, and nothing was written.
type Error struct {
	What string // the cause
	Fix  string // the next step; may be empty
}

func (e *Error) Error() string {
	if e.Fix == "" {
		return e.What
	}
	return e.What + ": " + e.Fix
}

func refuse(fix, format string, args ...any) error {
	return &Error{What: fmt.Sprintf(format, args...), Fix: fix}
}
