// Package watch turns file events into batches of files whose content has changed.
package watch

import (
	"context"
	"hash/maphash"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/tfdev/tfdev/internal/report"
)

const (
	// gatherTime lets the events of one save arrive: the truncate, the write, the rename.
	gatherTime = 8 * time.Millisecond
	// halfSavedTime is how long a file may be empty or missing in the middle of a save.
	halfSavedTime = 150 * time.Millisecond
)

// A pace says that the poll runs this often at most, and takes at most one part in share of a core.
type pace struct {
	every time.Duration
	share int
}

// The slow poll only backs the events up. The quick one stands in for them.
var slowPoll, quickPoll = pace{time.Second, 100}, pace{250 * time.Millisecond, 10}

// A Watcher follows the files that its rules pick. A slow poll backs the
// events, which some mounts never send and the kernel may drop.
type Watcher struct {
	// Changes delivers sorted paths. Those not yet received add up.
	Changes <-chan []string

	requests chan followRequest
	reporter report.Reporter

	// Only the goroutine of run uses the rest. events is nil where the poll must do alone.
	events *source
	// watched holds what each folder's watch takes of the room.
	watched map[string]int
	room    room
	tree    tree
	poll    *time.Timer
	pace    pace
	// changed holds the paths that are yet to be delivered.
	changed []string
}

type followRequest struct {
	rules     []Rule
	since     time.Time
	fileCount chan int
}

// Start returns a Watcher that runs until ctx ends. It has no rules yet.
func Start(ctx context.Context, r report.Reporter) *Watcher {
	return start(ctx, newSource, systemRoom(), r)
}

func start(ctx context.Context, open func() (*source, error), room room, r report.Reporter) *Watcher {
	changes := make(chan []string)
	w := &Watcher{
		Changes:  changes,
		requests: make(chan followRequest),
		reporter: r,
		watched:  map[string]int{},
		room:     room,
		poll:     time.NewTimer(slowPoll.every),
		pace:     slowPoll,
	}
	w.tree = tree{files: map[string]file{}, seed: maphash.MakeSeed(), watch: w.watchFolder}
	var err error
	if w.events, err = open(); err != nil {
		w.leanOnPoll(err)
	}
	go w.run(ctx, changes)
	return w
}

// Follow replaces the rules, and returns the number of files that they pick.
// A file that is new to them is a change if it was written after since.
func (w *Watcher) Follow(ctx context.Context, rules []Rule, since time.Time) int {
	request := followRequest{rules: rules, since: since, fileCount: make(chan int, 1)}
	select {
	case w.requests <- request:
		return <-request.fileCount
	case <-ctx.Done():
		return 0
	}
}

// A batch is the events that have come, and whose files are yet to be read.
type batch struct {
	touched map[string]bool
	rescan  bool
	// due fires when the files are to be read. It is nil while the batch is empty.
	due <-chan time.Time
	// extended says that due has been put off once, for a file in the middle of a save.
	extended bool
}

func newBatch() batch { return batch{touched: map[string]bool{}} }

func (b batch) hasHalfSavedFile() bool {
	for path := range b.touched {
		if info, err := os.Stat(path); err != nil || info.Size() == 0 {
			return true
		}
	}
	return false
}

func (w *Watcher) run(ctx context.Context, changes chan<- []string) {
	pending := newBatch()
	for {
		// A nil channel is never ready, which turns its case below off.
		var from source
		if w.events != nil {
			from = *w.events
		}
		var deliver chan<- []string
		if len(w.changed) > 0 && pending.due == nil {
			slices.Sort(w.changed)
			w.changed = slices.Compact(w.changed)
			deliver = changes
		}
		select {
		case <-ctx.Done():
			if w.events != nil {
				_ = w.events.close() // Nobody is left to tell.
			}
			return
		case deliver <- w.changed:
			w.changed = nil
		case request := <-w.requests:
			if !reflect.DeepEqual(request.rules, w.tree.rules) {
				w.tree.rules = request.rules
				w.scan(request.since)
			}
			request.fileCount <- len(w.tree.files)
		case event := <-from.events:
			w.note(event, &pending)
		case err := <-from.failures:
			w.recoverFrom(err)
			pending.rescan = true
		case <-w.poll.C:
			pending.rescan = true
		case <-pending.due:
			if !pending.extended && pending.hasHalfSavedFile() {
				pending.due, pending.extended = time.After(halfSavedTime), true
				continue
			}
			w.read(pending)
			pending = newBatch()
		}
		if pending.due == nil && (pending.rescan || len(pending.touched) > 0) {
			pending.due = time.After(gatherTime)
		}
	}
}

func (w *Watcher) recoverFrom(err error) {
	if isOutOfRoom(err) {
		w.closeEvents(err)
		return
	}
	// The queue overflowed, and may have held a folder's removal. So each is watched anew.
	clear(w.watched)
	w.room.used = 0
}

// note adds an event to a batch, if it concerns the rules.
func (w *Watcher) note(event fsnotify.Event, b *batch) {
	switch {
	case w.replacesFolder(event):
		w.unwatch(event.Name)
		b.rescan = true
	case w.addsFolder(event):
		b.rescan = true
	case w.tree.dirs[filepath.Dir(event.Name)].match(filepath.Base(event.Name)):
		b.touched[event.Name] = true
	}
}

// read finds which of a batch's files have really changed.
func (w *Watcher) read(b batch) {
	for path := range b.touched {
		differs := w.tree.update(path, true)
		if differs {
			w.changed = append(w.changed, path)
		}
	}
	if b.rescan {
		w.scan(time.Time{})
	}
}

func (w *Watcher) scan(since time.Time) {
	began := time.Now()
	w.changed = append(w.changed, w.tree.scan(since)...)
	w.unwatchUnread()
	w.poll.Reset(max(w.pace.every, time.Duration(w.pace.share)*time.Since(began)))
}
