package textfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestRead(t *testing.T) {
	const limit = 10
	tests := []struct {
		name, saved, want string
		err               error
	}{
		{name: "plain", saved: "é\r\n", want: "é\r\n"},
		{name: "empty"},
		{name: "UTF-8 with a mark", saved: "\ufeffé", want: "é"},
		{name: "UTF-16, little end first", saved: "\xff\xfe\xe9\x00", want: "é"},
		{name: "UTF-16, big end first", saved: "\xfe\xff\x00\xe9", want: "é"},
		{name: "other bytes stay", saved: "caf\xe9", want: "caf\xe9"},
		{name: "at the limit", saved: "0123456789", want: "0123456789"},
		{name: "past the limit", saved: "0123456789a", err: ErrTooLarge},
	}
	for _, test := range tests {
		path := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(path, []byte(test.saved), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := Read(path, limit)
		if string(got) != test.want || !errors.Is(err, test.err) {
			t.Errorf("%s: got %q, %v; want %q, %v", test.name, got, err, test.want, test.err)
		}
	}
}
