package toolset

import (
	"slices"
	"testing"

	"github.com/tfdev/tfdev/internal/proc"
)

func TestLeftByEngine(t *testing.T) {
	var orphans, want []proc.Orphan
	for _, c := range []struct {
		program string
		group   int
		ends    bool
	}{
		{"/work/.tfdev/builds/1/terraform-provider-blog", 7, true},
		{"/cache/terraform-provider-local_v2.5.0", 7, true},
		{"/usr/bin/started-by-a-provisioner", 7, false},
		{"/cache/terraform-provider-local_v2.5.0", 8, false},
		{"/other/.tfdev/builds/1/terraform-provider-blog", 9, false},
		{"/work/.tfdev/data/server", 10, false},
		{"/work/.tfdev/builds/1/terraform-provider-blog.exe", 0, true},
		{"/cache/terraform-provider-local.exe", 0, false},
	} {
		orphan := proc.Orphan{Program: c.program, Group: c.group}
		orphans = append(orphans, orphan)
		if c.ends {
			want = append(want, orphan)
		}
	}
	if got := leftByEngine(orphans, "blog", []string{"/work/.tfdev/"}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
