package plugin

import (
	"context"
	"os/exec"
	"time"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
)

// A provider refuses to serve unless this variable has this value.
const (
	CookieKey   = "TF_PLUGIN_MAGIC_COOKIE"
	CookieValue = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2"
)

// Handshake starts a provider with exactly this environment, returns the protocol it speaks, 5 or 6, and stops it.
func Handshake(ctx context.Context, binary string, env []string) (protocol int, err error) {
	client := newClient(ctx, binary, env)
	defer client.Kill()
	if _, err := client.Start(); err != nil {
		return 0, err
	}
	return client.NegotiatedVersion(), nil
}

func newClient(ctx context.Context, binary string, env []string) *goplugin.Client {
	cmd := exec.CommandContext(ctx, binary)
	cmd.Env = env
	return goplugin.NewClient(&goplugin.ClientConfig{
		HandshakeConfig:  goplugin.HandshakeConfig{MagicCookieKey: CookieKey, MagicCookieValue: CookieValue},
		VersionedPlugins: map[int]goplugin.PluginSet{5: {}, 6: {}},
		AllowedProtocols: []goplugin.Protocol{goplugin.ProtocolGRPC},
		Cmd:              cmd,
		SkipHostEnv:      true,
		StartTimeout:     time.Minute,
		Logger:           hclog.NewNullLogger(),
	})
}
