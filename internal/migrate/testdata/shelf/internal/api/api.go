// Package api keeps boxes as files.
package api

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

type Client struct{ Dir string }

type Box struct {
	Name, Note, Zone, Colour, Key string
	Size                          int64
	Tags                          []string
	Slots                         []Slot
}

type Slot struct {
	Name, Serial string
	Depth        int
}

func (c *Client) Put(box Box) error {
	content, _ := json.Marshal(box)
	if err := os.MkdirAll(c.Dir, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(c.Dir, box.Name), content, 0o644)
}

func (c *Client) Get(name string) (box Box, err error) {
	content, err := os.ReadFile(filepath.Join(c.Dir, name))
	if err != nil {
		return box, err
	}
	return box, json.Unmarshal(content, &box)
}

func (c *Client) Delete(name string) error { return os.RemoveAll(filepath.Join(c.Dir, name)) }

// Audit is a method in another package, so a port cannot take a copy of it.
func (c *Client) Audit(d *schema.ResourceData) {}
