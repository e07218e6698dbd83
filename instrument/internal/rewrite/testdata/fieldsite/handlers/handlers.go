package p

import (
	"context"

	"example.com/web"
)

type note struct{ Text string }

func (*note) ProtoMessage() {}

type server struct{ last *note }

func (s server) Unary(ctx context.Context, in *note) (out *note, err error) {
	switch {
	case in == nil:
		return
	case s.last == nil:
		return s.helper(ctx, in)
	}
	return s.last, nil
}

func (server) Stream(in *note, stream interface{ Send(*note) error }) error { return nil }

func (server) helper(_ context.Context, in *note) (*note, error) { return in, nil }

func routes() {
	web.Route(func(_ context.Context, names []string) ([]string, error) { return names, nil })
}
