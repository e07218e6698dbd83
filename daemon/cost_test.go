package daemon_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
)

func TestDAPRefusesCostlyExpressions(t *testing.T) {
	d := listen(t, program("busy", "0"))
	dial(t, d, client.Dialer{}).do(api.MethodFind, find("tick"))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	editor := new(dapActor)
	if err := editor.act(ctx, d, "reconnect", nil); err != nil {
		t.Fatal(err)
	}
	defer editor.ws.Close()
	for command, arguments := range map[string]map[string]any{
		"evaluate":               {"expression": "1<<(n+1000000000)"},
		"setFunctionBreakpoints": {"breakpoints": []any{map[string]any{"name": "main.main", "condition": "1<<1000000000 > 0"}}},
	} {
		if err := editor.ask(ctx, command, arguments); err == nil || !strings.Contains(err.Error(), "the shift count") {
			t.Errorf("%s gives %v", command, err)
		}
	}
	if err := editor.ask(ctx, "evaluate", map[string]any{"expression": "1<<3"}); err != nil {
		t.Error(err)
	}
}
