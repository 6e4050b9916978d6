// Package api is the service behind the provider: a folder of objects.
//
// Files beside the folder steer and record it. DIR.log gets a line per write.
// DIR.fail-OP makes OP fail for the name it holds. DIR.hold-OP makes OP stop
// after its work, write DIR.holding, and wait until the hold file is gone.
package api

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

type Item struct {
	Name   string  `json:"name"`
	Value  *string `json:"value,omitempty"`
	Parent *string `json:"parent,omitempty"`
	Secret *string `json:"secret,omitempty"`
}

type Client struct{ Dir, Build string }

func (c Client) path(id string) string { return filepath.Join(c.Dir, id+".json") }

func (c Client) Get(id string) (item Item, err error) {
	data, err := os.ReadFile(c.path(id))
	if err != nil {
		return item, err
	}
	return item, json.Unmarshal(data, &item)
}

func (c Client) Put(op, id string, item Item) error {
	return c.do(op, item.Name, func() error {
		data, _ := json.Marshal(item)
		if err := os.MkdirAll(c.Dir, 0o755); err != nil {
			return err
		}
		temp := c.Dir + "." + id
		if err := os.WriteFile(temp, data, 0o644); err != nil {
			return err
		}
		return os.Rename(temp, c.path(id))
	})
}

func (c Client) Delete(id, name string) error {
	return c.do("delete", name, func() error { return os.Remove(c.path(id)) })
}

func (c Client) do(op, name string, work func() error) error {
	if failing, _ := os.ReadFile(c.Dir + ".fail-" + op); strings.TrimSpace(string(failing)) == name {
		return fmt.Errorf("the service refused to %s %s", op, name)
	}
	if err := work(); err != nil {
		return err
	}
	if log, err := os.OpenFile(c.Dir+".log", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644); err == nil {
		fmt.Fprintf(log, "%s %s by %s\n", op, name, c.Build)
		log.Close()
	}
	for held := false; ; held = true {
		if _, err := os.Stat(c.Dir + ".hold-" + op); err != nil {
			return nil
		}
		if !held {
			os.WriteFile(c.Dir+".holding", nil, 0o644)
		}
		time.Sleep(5 * time.Millisecond)
	}
}
