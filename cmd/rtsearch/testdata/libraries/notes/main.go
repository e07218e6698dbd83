// Notes is three services, for services_test.go. With "load" it stores a note in PostgreSQL, with
// "serve SOCKET" it serves that note through gRPC, and with "ask SOCKET" it prints what such a server answers.
package main

import (
	"context"
	"fmt"
	"log"
	"net"
	"os"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

var ctx = context.Background()

func main() {
	map[string]func(){"load": load, "serve": serve, "ask": ask}[os.Args[1]]()
}

func load() {
	db := check(pgx.Connect(ctx, os.Getenv("DATABASE_URL")))
	check(db.Exec(ctx, "CREATE TABLE notes (name text, text text)"))
	check(db.Exec(ctx, "INSERT INTO notes VALUES ($1, $2)", "door", fmt.Sprintf("door %d was left open", 5)))
	check(db.Exec(ctx, "INSERT INTO notes VALUES ($1, $2)", "shift", pgtype.Text{String: "the night shift has gone home", Valid: true}))
}

func serve() {
	db := check(pgx.Connect(ctx, os.Getenv("DATABASE_URL")))
	handle := func(_ any, stream grpc.ServerStream) error {
		name := new(wrapperspb.StringValue)
		stream.RecvMsg(name)
		text := "welcome to the depot"
		if name.Value != "" && db.QueryRow(ctx, "SELECT text FROM notes WHERE name = $1", name.Value).Scan(&text) != nil {
			return status.Errorf(codes.NotFound, "nobody has left a note on %s", name.Value)
		}
		return stream.SendMsg(wrapperspb.String(text))
	}
	log.Fatal(grpc.NewServer(grpc.UnknownServiceHandler(handle)).Serve(check(net.Listen("unix", os.Args[2]))))
}

func ask() {
	conn := check(grpc.NewClient("unix:"+os.Args[2], grpc.WithTransportCredentials(insecure.NewCredentials())))
	for _, name := range []string{"", "door", "shift", "figs"} {
		note := new(wrapperspb.StringValue)
		if err := conn.Invoke(ctx, "/Notes/Get", wrapperspb.String(name), note, grpc.WaitForReady(true)); err != nil {
			fmt.Println(err)
			fmt.Printf("Sorry, %s!\n", status.Convert(err).Message())
		}
		fmt.Println(note.Value)
	}
}

func check[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
