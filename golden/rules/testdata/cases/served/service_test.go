package served

import (
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestRequests(t *testing.T) {
	var log strings.Builder
	Shop.Logger = slog.New(slog.NewTextHandler(&log, nil))
	for _, c := range []struct {
		request, body string
		status        int
		has           string
	}{
		{"POST /Fee", `{"country": "DE", "grams": 1}`, 200, `{"result":4.9,"version":"`},
		{"POST /Fee?trace=false", "\ufeff" + `{"country": "DE", "grams": 1.0}`, 200, `{"result":4.9,"version":"`},
		{"POST /Fee?trace=true", `{"country": "DE", "grams": 1}`, 200, `"rule":"light"`},
		{"POST /Fee?trace=maybe", `{"country": "DE", "grams": 1}`, 400, "true or false"},
		{"POST /Fee", `{"country": "<b>", "grams": 1}`, 422, `no rate for \u003cb\u003e`},
		{"POST /Fee?trace=1", `{"country": "FR", "grams": 1}`, 422, `"outcome":"no"`},
		{"POST /Fee", `{"country": "DE"}`, 400, "p.grams needs a value"},
		{"POST /Fee", `{"country": "DE", "gram": 1}`, 400, `unknown field \"gram\"`},
		{"POST /Fee", `{"country": "DE", "grams": 1} {}`, 400, "after the value"},
		{"POST /Fee", "", 400, "empty"},
		{"POST /Fee", strings.Repeat("[", 100_000), 400, "not JSON"},
		{"POST /Fee", strings.Repeat(" ", 1<<20+1), 413, "1 MiB"},

		// As in rulegen run, a fact may be left out as long as no rule reads it.
		{"POST /screen", `{"b": {"Name": "Ann"}, "usual": "Refuse"}`, 200, `{"result":1,`},
		{"POST /screen", `{"b": {"Name": "Bo", "Debt": 0}}`, 200, `{"result":0,`},
		{"POST /screen", `{"b": {"Name": "Bo"}, "usual": 0}`, 400, "b.Debt is missing"},
		{"POST /screen?trace=true", `{"b": {"Name": "Ann"}}`, 400, `"outcome":"error"`},
		{"POST /screen", `{"usual": 0}`, 422, "b is nil"},
		{"POST /screen", `{"b": {"Name": "Secret", "Debt": 0}, "usual": 0}`, 500, "panic"},
		{"POST /band", `null`, 400, "grams is missing"},
		{"POST /band", `501`, 200, `{"result":6.9,`},
		{"POST /Both", `{"grams": 501}`, 200, `{"result":[6.9,4.9],`},
		{"POST /Both", `{"more": 1}`, 400, "grams is missing"},
		{"POST /Answer", "", 200, `{"result":42,`},
		{"POST /Third", "1.5", 200, `{"result":0.5,"version"`},
		{"POST /Third", "1", 200, `{"result":0.3333333333333333333333333333333333,"exact":"1/3","version"`},

		{"POST /Hidden", "{}", 404, "no such rule"},
		{"GET /Fee", "", 405, "POST"},
		{"POST /healthz", "", 405, "GET"},
		{"GET /healthz", "", 200, `"version":"` + Shop.Version},
		{"GET /openapi.json", "", 200, "Fee is what a parcel costs."},
	} {
		method, path, _ := strings.Cut(c.request, " ")
		answer := httptest.NewRecorder()
		// MultiReader hides the length, so the handler has to count.
		Shop.ServeHTTP(answer, httptest.NewRequest(method, path, io.MultiReader(strings.NewReader(c.body))))
		body := answer.Body.String()
		if answer.Code != c.status || !strings.Contains(body, c.has) || !json.Valid(answer.Body.Bytes()) || answer.Header().Get("Content-Type") != "application/json" {
			t.Errorf("%s %.80s: got %d %.300s, want %d with %s", c.request, c.body, answer.Code, body, c.status, c.has)
		}
		if strings.Contains(body, "Secret") {
			t.Errorf("the answer has the value of a panic: %s", body)
		}
	}
	if text := log.String(); strings.Count(text, "\n") != 1 || !strings.Contains(text, "served.crash") || strings.Contains(text, "Secret") {
		t.Errorf("want one line for the panic, with its place and no facts, got %s", text)
	}
}

func TestUnderAPrefix(t *testing.T) {
	for _, prefix := range []string{"/rules", "/rules/"} {
		for _, path := range []string{"/rules/Answer", "/rules//Answer"} {
			answer := httptest.NewRecorder()
			http.StripPrefix(prefix, Shop).ServeHTTP(answer, httptest.NewRequest("POST", path, nil))
			if answer.Code != 200 {
				t.Errorf("%s under %s: %d %s", path, prefix, answer.Code, answer.Body)
			}
		}
	}
}
