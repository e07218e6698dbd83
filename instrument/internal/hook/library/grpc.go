package library

import (
	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/recording"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/std"
)

const (
	grpcPath      = "google.golang.org/grpc"
	grpcTransport = grpcPath + "/internal/transport"
	grpcStatus    = grpcPath + "/internal/status"
)

// grpc reads and writes its connections on goroutines of its own, so the hooks on connections never have the stack
// of a call. They do not see a status either, which goes into a compressed header.
var grpc = spec.Library{
	Module: grpcPath,
	Oldest: "v1.38.0",
	Newest: "v1.86.0",
	Tables: []spec.Table{{
		Files: []spec.File{{Package: grpcPath, Folder: added, Name: "grpc_message.go"}},
		Hooks: []spec.Hook{
			{Package: grpcPath, Func: "encode() (data)", At: spec.FinalReturn, Do: std.Show(agent.Writes, std.View(messageBytes))},
			{Package: grpcPath, Func: "encode() (data)", At: spec.FinalReturn, Do: recording.AddMessage(grpcMessage, std.View(messageBytes))},
			{Package: grpcTransport, Func: "(w *bufWriter) Write()", Do: std.NoteRepeat()},
			{Package: grpcTransport, Func: "(w *bufWriter) Flush()", Do: std.NoteRepeat()},

			{Package: grpcPath, Func: "recvAndDecompress() (data)", At: spec.FinalReturn, Do: std.ShowMessage(rpcStream, messageBytes)},
			{
				Package: grpcPath, Func: "recvAndDecompress() (data)", At: spec.FinalReturn,
				Do: recording.AddCostlyInput(grpcMessage, std.View(messageBytes)),
			},
			{Package: grpcPath, Func: "(s *Server) handleStream()", Do: std.Release(rpcStream)},

			// One call may turn a status into an error several times. With the role Makes, that is one match.
			{Package: grpcStatus, Func: "(s *Status) Err()", At: spec.FinalReturn, Do: std.Show(agent.Makes, statusText)},
			recording.ErrorMethod(grpcStatus, "*Error"),
			{Package: grpcTransport, Func: "encodeGrpcMessage(message)", Do: std.Show(agent.Writes, "message")},
			{Package: grpcTransport, Func: "encodeGrpcMessage(message)", Do: recording.AddMessage("<a gRPC status>", "message")},
		},
	}},
}

const (
	grpcMessage  = "<a gRPC message>"
	messageBytes = "rtsearch_bytes(data)"
	// statusText is the text of the error that the status s becomes.
	statusText = `"rpc error: code = " + s.Code().String() + " desc = " + s.Message()`
)

// rpcStream stands for the call that a server's goroutine is handling.
var rpcStream = spec.Call(agent.GoroutineStream)
