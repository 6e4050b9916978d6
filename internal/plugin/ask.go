package plugin

import (
	"context"
	"errors"
	"fmt"
	"time"

	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/types/known/emptypb"
)

// An Unconfigured is a build that is asked questions directly. The engine would configure it first, which takes
// credentials. It starts at the first question, and again after a crash. Close it after use.
type Unconfigured struct {
	Binary string
	Env    []string

	client *goplugin.Client
}

// Close stops the provider.
func (u *Unconfigured) Close() {
	if u.client != nil {
		u.client.Kill()
		u.client = nil
	}
}

// ErrNoAnswer is for a call that the provider crashed in, or that it does not have.
var ErrNoAnswer = errors.New("the provider gave no answer")

// A Refusal is an error in a provider's answer.
type Refusal struct{ Summary, Detail string }

// A Call is one of the protocol's. Its generated Go code is not public, and these few are simple, so they go by the
// numbers of their fields.
type Call struct {
	inProtocol5, inProtocol6 string
	diagnostics              protowire.Number
}

// The calls for Upgrade.
var (
	UpgradeState    = Call{"UpgradeResourceState", "UpgradeResourceState", 2}
	UpgradeIdentity = Call{"UpgradeResourceIdentity", "UpgradeResourceIdentity", 2}
)

// The calls for Validate.
var (
	ValidateResource   = Call{"ValidateResourceTypeConfig", "ValidateResourceConfig", 1}
	ValidateDataSource = Call{"ValidateDataSourceConfig", "ValidateDataResourceConfig", 1}
)

// Upgrade hands the provider JSON that was saved under a schema version.
func (u *Unconfigured) Upgrade(
	ctx context.Context, call Call, typeName string, version uint64, saved []byte,
) ([]Refusal, error) {
	request := withBytes(nil, 1, []byte(typeName))
	request = protowire.AppendVarint(protowire.AppendTag(request, 2, protowire.VarintType), version)
	return u.ask(ctx, call, withBytes(request, 3, withBytes(nil, 1, saved)))
}

// Validate hands the provider a configuration in MessagePack.
func (u *Unconfigured) Validate(ctx context.Context, call Call, typeName string, config []byte) ([]Refusal, error) {
	return u.ask(ctx, call, withBytes(withBytes(nil, 1, []byte(typeName)), 2, withBytes(nil, 1, config)))
}

func (u *Unconfigured) ask(ctx context.Context, call Call, request []byte) (refusals []Refusal, _ error) {
	if u.client == nil {
		u.client = newClient(ctx, u.Binary, u.Env)
	}
	connected, err := u.client.Client()
	if err != nil {
		return nil, fmt.Errorf("start the provider: %w", err)
	}
	method := "/tfplugin6.Provider/" + call.inProtocol6
	if u.client.NegotiatedVersion() == 5 {
		method = "/tfplugin5.Provider/" + call.inProtocol5
	}
	// A message keeps the fields that it does not know, so an empty one can carry any.
	var sent, answer emptypb.Empty
	sent.ProtoReflect().SetUnknown(request)
	limited, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	if err := connected.(*goplugin.GRPCClient).Conn.Invoke(limited, method, &sent, &answer); err != nil {
		u.Close()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, fmt.Errorf("%w: %w", ErrNoAnswer, err)
	}
	const severity, summary, detail, isError = 1, 2, 3, "\x01"
	for _, diagnostic := range fieldsOf([]byte(answer.ProtoReflect().GetUnknown()))[call.diagnostics] {
		fields := fieldsOf([]byte(diagnostic))
		first := func(number protowire.Number) string { return append(fields[number], "")[0] }
		if first(severity) == isError {
			refusals = append(refusals, Refusal{first(summary), first(detail)})
		}
	}
	return refusals, nil
}

func withBytes(message []byte, number protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, number, protowire.BytesType), value)
}

// fieldsOf gives the bytes of each of a message's values, by the number of its field.
func fieldsOf(message []byte) map[protowire.Number][]string {
	fields := map[protowire.Number][]string{}
	for len(message) > 0 {
		number, kind, length := protowire.ConsumeField(message)
		if length < 0 {
			break
		}
		value := message[protowire.SizeTag(number):length]
		if kind == protowire.BytesType {
			value, _ = protowire.ConsumeBytes(value)
		}
		fields[number], message = append(fields[number], string(value)), message[length:]
	}
	return fields
}
