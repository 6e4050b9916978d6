package pulumi

import (
	"context"
	"fmt"
	"strings"

	"github.com/tfdev/tfdev/internal/toolset"
)

// The stack that --up and --destroy use.
const stack = "dev"

func operate(ctx context.Context, tools *toolset.Tools, cli *cli, language Language, up bool) error {
	if _, err := cli.output(ctx, nil, "stack", "select", stack, fmt.Sprint("--create=", up)); err != nil {
		return err
	}
	if !up {
		return cli.stream(ctx, "destroy", "--yes", "--skip-preview", "--stack", stack)
	}
	if err := passSecrets(ctx, tools, cli); err != nil {
		return err
	}
	if language != YAML {
		if _, err := cli.output(ctx, nil, "install", "--no-plugins"); err != nil {
			return err
		}
	}
	return cli.stream(ctx, "up", "--yes", "--skip-preview", "--stack", stack)
}

// passSecrets gives the provider block's secrets to the stack, whose settings git ignores.
func passSecrets(ctx context.Context, tools *toolset.Tools, cli *cli) error {
	config, err := tools.ReadConfig()
	if err != nil {
		return nil //nolint:nilerr // The program is the user's now, and may need no workspace.
	}
	_, secret, _ := providerArguments(tools, config)
	for name, value := range secret {
		key := tools.Project.Name + ":" + camel(name)
		_, err := cli.output(ctx, strings.NewReader(text(value)), "config", "set", "--secret", "--stack", stack, key)
		if err != nil {
			return err
		}
	}
	return nil
}
