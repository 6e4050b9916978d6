package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/release"
	"github.com/tfdev/tfdev/scaffold"
)

func newReleaseCmd(a *app) *cobra.Command {
	var (
		opts     release.Options
		workflow bool
	)
	command := &cobra.Command{
		Use:   "release",
		Short: "Build, sign, prove and publish the tag at HEAD",
		Long: "Check the tag, the docs and the key; build into dist/; sum and sign; " +
			"let the engine install the result from a loopback registry; then publish it on GitHub, as a draft first.\n\n" +
			"The key is GPG_PRIVATE_KEY with PASSPHRASE, and the token GITHUB_TOKEN. " +
			"A second run finishes an interrupted one. A published version is never replaced.",
		Example: `  tfdev release --snapshot --platform linux_amd64   needs no tag, key or token
  tfdev release --dry-run --key-file key.asc
  tfdev release --workflow                          then push a tag`,
		Args: cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			p, err := a.project()
			if err != nil {
				return err
			}
			if workflow {
				return a.edit(p.Root, edited{What: "the release workflow", DryRun: opts.DryRun}, scaffold.ReleaseWorkflow)
			}
			opts.Prebuilt, opts.NotesFile = project.Abs(a.dir, opts.Prebuilt), project.Abs(a.dir, opts.NotesFile)
			opts.NoDraft = a.flags().Changed("draft") && !opts.Draft
			return release.Run(ctx, p, opts, a.ui)
		}),
	}
	flags := command.Flags()
	flags.BoolVar(&opts.DryRun, "dry-run", false, "stop before publishing")
	flags.BoolVar(&opts.Draft, "draft", false,
		"stop before making the release public (default release.draft of .goreleaser.yml)")
	allowECCFlag(command, &opts.AllowECC)
	flags.BoolVar(&opts.Snapshot, "snapshot", false,
		"build and prove the working tree, with a throw-away key; publish nothing")
	flags.BoolVar(&opts.BuildOnly, "build-only", false, "only build the zips, for a later run with --prebuilt")
	flags.BoolVar(&opts.AllowBreaking, "allow-breaking", false,
		"release a breaking change that the version does not announce, or that leaves old state no way up")
	flags.BoolVar(&workflow, "workflow", false, "only write .github/workflows/release.yml")
	flags.StringVar(&opts.Prebuilt, "prebuilt", "", "take the zips from `DIR` instead of building them")
	flags.StringVar(&opts.NotesFile, "notes-file", "", "take the notes from `FILE` (default the changelog's entry)")
	flags.StringSlice("platform", nil,
		"build for `OS_ARCH` (repeatable; default those of .goreleaser.yml, else the usual 13)")
	flags.String("key-file", "", "read the armored private key from `FILE`")
	flags.Bool("pulumi", false, "add the Pulumi plugin, from the module that tfdev pulumi package wrote")
	bind(flags, "pulumi", "release.pulumi")
	bind(flags, "platform", "release.platforms")
	bind(flags, "key-file", "release.key_file")
	command.MarkFlagsMutuallyExclusive("build-only", "prebuilt", "workflow")
	command.MarkFlagsMutuallyExclusive("pulumi", "workflow")
	command.MarkFlagsMutuallyExclusive("draft", "dry-run")
	command.MarkFlagsMutuallyExclusive("draft", "snapshot", "workflow")
	command.MarkFlagsMutuallyExclusive("draft", "build-only")
	command.AddCommand(newVerifyCmd(a), newKeygenCmd(a))
	return command
}

func allowECCFlag(command *cobra.Command, allow *bool) {
	command.Flags().BoolVar(allow, "allow-ecc", false, "accept an ECC key, which only the OpenTofu Registry takes")
}

func newVerifyCmd(a *app) *cobra.Command {
	var (
		key      string
		allowECC bool
	)
	command := &cobra.Command{
		Use:   "verify DIR",
		Short: "Judge a release folder by the registries' rules",
		Long: "Check the names, sums, signature, key, manifest and executables of any release, whoever built it. " +
			"If the signature holds, this machine's executable is started, to compare its protocol with the manifest's.",
		Example: "  tfdev release verify dist --key signing-key.public.asc",
		Args:    cobra.ExactArgs(1),
		RunE: a.run(func(ctx context.Context, args []string) error {
			return release.Verify(ctx, project.Abs(a.dir, args[0]), project.Abs(a.dir, key), allowECC, a.ui)
		}),
	}
	command.Flags().StringVar(&key, "key", "", "the `FILE` with the armored public key that is registered")
	allowECCFlag(command, &allowECC)
	cobra.CheckErr(command.MarkFlagRequired("key"))
	return command
}

func newKeygenCmd(a *app) *cobra.Command {
	var opts release.KeyOptions
	command := &cobra.Command{
		Use:   "keygen",
		Short: "Make a signing key that the registries accept",
		Long: "Write both halves of a 4096-bit RSA key, for their owner only. " +
			"If PASSPHRASE is set, it locks the private half.",
		Example: "  tfdev release keygen --name 'Acme releases' --email releases@example.com",
		Args:    cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			opts.Dir = project.Abs(a.dir, opts.Dir)
			key, err := release.Keygen(ctx, opts, a.ui)
			if err == nil {
				a.ui.Report(key)
			}
			return err
		}),
	}
	command.Flags().StringVar(&opts.Dir, "dir", "",
		"write the key in `DIR` (default tfdev/keys in your configuration folder)")
	command.Flags().StringVar(&opts.Name, "name", "Provider releases", "the `NAME` on the key")
	command.Flags().StringVar(&opts.Email, "email", "", "the `ADDRESS` on the key")
	return command
}
