package tfconf

import (
	"fmt"
	"testing"
)

func TestParseAddress(t *testing.T) {
	for text, want := range map[string]string{
		`a_b.c`:                      `a_b.c`,
		`a_b.with-dash`:              `a_b.with-dash`,
		`module.m["x.y"].a_b.é[0]`:   `module.m["x.y"].a_b.é[0]`,
		`module.m[each.key].a_b.c`:   `module.m.a_b.c`,
		`a_b.c["with \"quotes\" $"]`: `a_b.c["with \"quotes\" $"]`,
		`a_b.c[007]`:                 `a_b.c[7]`,
		`a_b.c["k-1"]`:               `a_b.c["k-1"]`,
		`a_b.`:                       ``,
		``:                           ``,
	} {
		if got := ParseAddress(text).String(); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestPatterns(t *testing.T) {
	address := ParseAddress(`module.m.blog_post.a["k"]`)
	for pattern, want := range map[string]bool{
		`blog_post`: true, `BLOG_*`: true, `module.m`: true, `*.a`: true, ` module.m.blog_post.a[k] `: true,
		`blog`: false, `module.mm`: false, `module.m.blog_post.a[j]`: false, `blog_post.a`: false,
	} {
		if got := NewPattern(pattern).Match(address); got != want {
			t.Errorf("%s: got %t", pattern, got)
		}
	}
}

func TestMoves(t *testing.T) {
	tests := []struct{ moves, from, want string }{
		{"t.a t.b", "t.a[1]", "[t.a[1] t.b[1]]"},
		{"t.b t.c t.a t.b", "t.a", "[t.a t.b t.c]"},
		{"t.a t.a[0]", "t.a", "[t.a t.a[0]]"},
		{"t.a[0] t.a", "t.a[0]", "[t.a[0] t.a]"},
		{"t.a[0] t.b", "t.a[1]", "[t.a[1]]"},
		{"module.m module.n", "module.m[2].t.a", "[module.m[2].t.a module.n[2].t.a]"},
	}
	for _, test := range tests {
		var addresses [4]string
		count, _ := fmt.Sscan(test.moves, &addresses[0], &addresses[1], &addresses[2], &addresses[3])
		var l Lifecycle
		for i := 0; i < count; i += 2 {
			l.Moves = append(l.Moves, Move{ParseAddress(addresses[i]), ParseAddress(addresses[i+1])})
		}
		from := ParseAddress(test.from)
		if got := fmt.Sprint(l.Names(from)); got != test.want {
			t.Errorf("%s by %s: got %s, want %s", test.from, test.moves, got, test.want)
		}
		if earlier := l.EarlierNames(l.FinalName(from)); len(earlier) > 0 && earlier[len(earlier)-1].String() != test.from {
			t.Errorf("%s by %s: the way back is %s", test.from, test.moves, earlier)
		}
	}
}

func TestLifecycle(t *testing.T) {
	block := func(name, lifecycle string) string {
		return fmt.Sprintf("resource \"t\" %q {\nlifecycle { %s }\n}\n", name, lifecycle)
	}
	l := files{
		"main.tf": block("plain", "") + block("prevented", "prevent_destroy = true") + block("never", "destroy = false") +
			block("variable", "prevent_destroy = var.x") + block("lifted", "prevent_destroy = true") +
			block("destroyed", "destroy = true"),
		"override.tf": block("lifted", "prevent_destroy = false"),
		"more.tf.json": `{
			"import": [{"to": "t.imported", "id": "id-1"}],
			"removed": [{"from": "t.released"}, {"from": "t.gone", "lifecycle": {"destroy": true}}]
		}`,
	}.load(t, Options{}).Lifecycle()
	want := "map[t.destroyed: t.lifted: t.never:destroy = false t.plain: " +
		"t.prevented:prevent_destroy t.variable:prevent_destroy]"
	if got := fmt.Sprint(l.Guards); got != want {
		t.Errorf("the guards are %s", got)
	}
	if got := fmt.Sprint(l.Imports, l.Released); got != "[{t.imported {[] [id-1]}}] [t.released]" {
		t.Errorf("the imports and the released are %s", got)
	}
}
