package report

import (
	"context"
	"errors"
	"fmt"
	"testing"
)

func TestOnlyABareCancellationIsInterrupted(t *testing.T) {
	for _, test := range []struct {
		err  error
		want bool
	}{
		{context.Canceled, true},
		{errors.Join(context.Canceled), true},
		{fmt.Errorf("two files were not uploaded: %w", context.Canceled), false},
		{context.DeadlineExceeded, false},
	} {
		if got := ProblemsOf(test.err)[0].Kind == Interrupted; got != test.want {
			t.Errorf("%v: interrupted is %v, want %v", test.err, got, test.want)
		}
	}
}
