package importer

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func read(t *testing.T, content string) (string, error) {
	path := filepath.Join(t.TempDir(), "mes objets é.csv")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	requests, err := readList(path)
	var text strings.Builder
	for _, r := range requests {
		fmt.Fprintf(&text, "%s|%s|%s;", r.Type, r.ID, r.Name)
	}
	return text.String(), err
}

func TestListsAsPeopleSaveThem(t *testing.T) {
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	wide, _ := utf16.String("type\tid\tname\r\nblog_post\t007\tcafé\r\nblog_tag\ta,b=c\t\r\n")
	for _, content := range []string{
		"blog_post,007,café\nblog_tag,\"a,b=c\"",
		"\ufeffType,ID,Name\r\n\"blog_post\", \"007\", café \r\n,,\r\nblog_tag,\"a,b=c\",\r\n",
		"sep=;\nblog_post;007;café\nblog_tag;a,b=c;\n",
		"Our objects\n\nResource name;Owner;Import ID;Resource Type\n" +
			"café;\"me,\nand you\";007;blog_post\n;you;a,b=c;blog_tag\n",
		"# from the old account\n  blog_post   007  café\rblog_tag=a,b=c\r",
		"blog_post 007 café\nblog_tag a,b=c\n",
		wide,
	} {
		if got, err := read(t, content); got != "blog_post|007|café;blog_tag|a,b=c|;" || err != nil {
			t.Errorf("%q: got %s and %v", content, got, err)
		}
	}
	for content, want := range map[string]string{
		"blog_post,1\nblog_post\n": ":2: this line of the list lacks a type or an id",
		"blog_post,a,b,c":          "more than three fields",
		"blog_post,\"1":            "quote that is not closed",
		"blog_post,caf\xe9":        "not text in UTF-8",
		"type,id\n":                "names 0 objects",
	} {
		if _, err := read(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}

func TestLongLists(t *testing.T) {
	for want, content := range map[string]string{
		"more than 100,000 objects": strings.Repeat("a_b=1\n", maxObjects+1),
		"more than 2,000,000 lines": strings.Repeat("type,id\n", maxLines+1),
	} {
		if _, err := read(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// Under a header, a quote joins lines only as part of a quoted cell. No row is ever dropped without a word.
func TestStrayQuotesLoseNoRow(t *testing.T) {
	for rows, lines := range map[string][]int{
		"a_b,1,5\" disk\na_b,2,plain\na_b,3,7\" disk\n": {2, 4},
		"a_b,1,disk 5\"\na_b,2,disk 7\"\n":              {2, 3},
		"a_b,1,\"big\na_b,2,7\" disk\n":                 {2, 3},
		"a_b,1,5\" disk\na_b,2,\"big\n":                 {2, 3},
	} {
		_, err := read(t, "type,id,note\n"+rows)
		for _, line := range lines {
			want := fmt.Sprintf(":%d: this line of the list has a quote that is not closed", line)
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%q: got %v, want %s", rows, err, want)
			}
		}
	}
	for _, rows := range []string{
		"a_b,1,\"5\"\" disk\"\na_b,2,\"7\"\" disk\"\n",
		"a_b,1,\"5\"\" disk,\nand more\"\na_b,2,5\" by 7\"\n",
		"# 5\" disks\na_b,1,\n# sizes,\"in\na_b,2,\n# inches\"\n",
	} {
		if got, err := read(t, "type,id,note\n"+rows); got != "a_b|1|;a_b|2|;" || err != nil {
			t.Errorf("%q: got %s and %v", rows, got, err)
		}
	}
}
