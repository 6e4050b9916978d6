package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/self"
)

func newVersionCmd(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print tfdev's version",
		Long:    "Print the released version or, for a build from a clone, one that ends in the commit.",
		Example: "  tfdev version",
		Args:    cobra.NoArgs,
		RunE: a.run(func(context.Context, []string) error {
			a.ui.Report(ownVersion{self.Version()})
			return nil
		}),
	}
}

type ownVersion struct {
	Version string `json:"version"`
}

func (ownVersion) Type() string { return "version" }

func (v ownVersion) Lines() []report.Line {
	return []report.Line{report.Plain.Linef("tfdev version %s", v.Version)}
}
