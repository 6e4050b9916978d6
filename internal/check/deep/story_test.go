package deep_test

import (
	"testing"

	"github.com/tfdev/tfdev/internal/e2e"
)

func TestStories(t *testing.T) { e2e.Run(t, e2e.Options{}) }
