package importer

import (
	"testing"

	"github.com/tfdev/tfdev/internal/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }

func TestStories(t *testing.T) { e2e.Run(t, e2e.Options{}) }
