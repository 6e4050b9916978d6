package service

import (
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/project"
)

// A wish is what the settings ask for, as digests.
type wish struct {
	// service is empty if there is none. setup never is, as a teardown is owed even after no setup.
	service, setup string
}

func wishOf(p *project.Project) wish {
	w := wish{setup: private.Digest(append([]string{}, p.Settings.Hooks.Setup...))}
	if s := p.Settings.Service; s.IsSet() {
		w.service = private.Digest([][]string{s.Run, append([]string{s.Ready, s.Dir}, s.Env...)})
	}
	return w
}

// circumstances are what a joining command sees for itself.
type circumstances struct {
	// running says that the record's process is alive.
	running bool
	// alone says that no other command uses the service, and joined that this one already did.
	alone, joined bool
}

// A plan is the steps from a record to a wish, in their order.
type plan struct {
	// wait leaves all as it is, for the sake of another command.
	wait bool
	// forget drops a record that no longer holds.
	forget                       bool
	teardown, stop, start, setup bool
}

func decide(have record, want wish, c circumstances) plan {
	holds := c.running
	if have.Service == "" {
		// What hooks alone have started cannot be seen. It is trusted for as long as some command uses it.
		holds = c.joined || !c.alone
	}
	if !holds {
		return plan{forget: true, start: want.service != "", setup: true}
	}
	otherService := have.Service != want.service
	otherSetup := have.SetUp && have.Setup != want.setup
	inUse := !c.alone && (c.running || have.SetUp)
	if inUse && (otherService || otherSetup) {
		return plan{wait: true}
	}
	setup := otherService || otherSetup || !have.SetUp
	return plan{
		teardown: setup && have.Setup != "",
		stop:     otherService && c.running,
		start:    otherService && want.service != "",
		setup:    setup,
	}
}
