package cycle

import (
	"slices"
	"time"

	"github.com/tfdev/tfdev/internal/report"
)

// phase does some work, and notes its time and any failure under a phase's name.
func (r *run) phase(phase report.Phase, work func() error) error {
	start := time.Now()
	err := work()
	r.note(phase, start, err)
	return err
}

func (r *run) note(phase report.Phase, start time.Time, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err != nil {
		r.result.Failed = phase
	}
	i := slices.IndexFunc(r.result.Phases, func(t report.Timing) bool { return t.Phase == phase })
	if i < 0 {
		i = len(r.result.Phases)
		r.result.Phases = append(r.result.Phases, report.Timing{Phase: phase})
	}
	r.result.Phases[i].Seconds += time.Since(start).Seconds()
}
