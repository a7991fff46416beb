package main

import (
	"context"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestSavedConversationGoesOn(t *testing.T) {
	file := filepath.Join(t.TempDir(), "chat.json")
	synctest.Test(t, func(t *testing.T) {
		visit := func(line string) string {
			ctx, leave := context.WithCancel(t.Context())
			defer leave()
			time.AfterFunc(5*time.Second, leave)
			in := make(chan string, 1)
			in <- line
			var out strings.Builder
			if err := talk(ctx, "Li", file, in, &out); err != nil {
				t.Fatal(err)
			}
			return out.String()
		}
		visit("再见")
		if got, want := visit("1"), "(resumed in state rate)\nbot: Sorry to hear that. 很抱歉。\n"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if got := visit("my bill"); !strings.HasPrefix(got, "bot: Hello Li") || !strings.Contains(got, "$42.95") {
			t.Errorf("after the end, got %q", got)
		}
	})
}
