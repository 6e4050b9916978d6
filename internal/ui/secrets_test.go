package ui

import "testing"

func TestMasking(t *testing.T) {
	var s secrets
	s.add([]string{"postgres", "s3cret", "two\nlong lines", "abc"})
	for text, want := range map[string]string{
		"postgresql_role.a: user postgres": "postgresql_role.a: user (sensitive)",
		"blog_db.postgres is postgres.":    "blog_db.postgres is (sensitive).",
		"token=xs3crety":                   "token=x(sensitive)y",
		`said "two\nlong lines"`:           `said "(sensitive)"`,
		"abc":                              "abc",
	} {
		if got := s.text(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
