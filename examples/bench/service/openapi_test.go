package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/pb33f/libopenapi"
	validator "github.com/pb33f/libopenapi-validator"

	"github.com/rulegen/rulegen/examples/postage"
)

// validatorFor has libopenapi check the document that handler serves, and returns a validator of requests and answers.
func validatorFor(t *testing.T, handler http.Handler) validator.Validator {
	t.Helper()
	answer := httptest.NewRecorder()
	handler.ServeHTTP(answer, httptest.NewRequest("GET", "/openapi.json", nil))
	document, err := libopenapi.NewDocument(answer.Body.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	v, errs := validator.NewValidator(document)
	if errs != nil {
		t.Fatal(errs)
	}
	if valid, problems := v.ValidateDocument(); !valid {
		t.Fatalf("the document is not valid: %v", problems)
	}
	return v
}

const account = `{"Opened": "2026-01-31T09:00:00Z", "id": "7", "Level": "High", "Score": 0.5, "Patience": "1h", "Address": "192.0.2.1",
	"Balance": 123456789012345678901234567890, "Nickname": null, "Limits": {"day": -3}, "Pair": [true, false], "Secret": "AQI=", "Extra": [1], "Parent": `

func TestOpenAPIDescribesRequestsAndAnswers(t *testing.T) {
	validatorFor(t, postage.Postage)
	v := validatorFor(t, Kinds)
	for _, c := range []struct {
		request, body string
		status        int // the document must refuse exactly the requests that get 400
	}{
		{"POST /Same", `{"tier": "gold", "price": 1.5, "planted": "2026-01-31", "children": [{"tier": "plain", "price": "2.50", "more": 1}]}`, 200},
		{"POST /Same", `{"tier": "gold", "price": 1, "planted": null, "children": null}`, 200},
		{"POST /Same", `{"tier": "tin", "price": 1}`, 400},
		{"POST /Same", `{"tier": "gold"}`, 400},
		{"POST /Same", `{"tier": "gold", "price": 1, "children": [{"tier": "gold", "price": true}]}`, 400},
		{"POST /SameAccount", account + account + `null}}`, 200},
		{"POST /SameAccount", strings.NewReplacer(`"AQI="`, "null", `"1h"`, "5", `"High"`, "0", `"Nickname": null`, `"Nickname": "Li"`).Replace(account) + `null}`, 200},
		{"POST /SameAccount", strings.Replace(account, `"High"`, "256", 1) + `null}`, 400},
		{"POST /SameAccount", strings.Replace(account, `-3}`, "40000}", 1) + `null}`, 400},
		{"POST /SameAccount", account + `null, "Unknown": 1}`, 400},
		{"POST /Ratio", `{"over": 1, "under": 4}`, 200},
		{"POST /Ratio?trace=true", `{"over": 1, "under": 0, "scale": 2}`, 422},
		{"POST /Ratio", `{"over": 1}`, 400},
		{"POST /Gr%C3%B6%C3%9Fe", ``, 200},
		{"POST /Quote?trace=true", application, 200},
		{"POST /Quote", strings.Replace(application, `"months"`, `"month"`, 1), 400},
		{"POST /Tiers?trace=true", `{"tier": "gold", "price": 5}`, 200},
		{"POST /Tiers", `{"tier": "gold", "price": -5}`, 200},
		{"POST /Tiers?trace=true", `{"tier": "gold", "price": 0}`, 422},
		{"GET /healthz", ``, 200},
	} {
		newRequest := func() *http.Request {
			method, path, _ := strings.Cut(c.request, " ")
			request := httptest.NewRequest(method, path, strings.NewReader(c.body))
			request.Header.Set("Content-Type", "application/json")
			return request
		}
		answer := httptest.NewRecorder()
		Kinds.ServeHTTP(answer, newRequest())
		body := answer.Body.String()
		if answer.Code != c.status {
			t.Errorf("%s %s: got %d %s", c.request, c.body, answer.Code, body)
		}
		if valid, problems := v.ValidateHttpRequest(newRequest()); valid == (c.status == 400) {
			t.Errorf("%s %s gets %d, but by the document valid is %t: %v", c.request, c.body, c.status, valid, problems)
		}
		if valid, problems := v.ValidateHttpResponse(newRequest(), answer.Result()); !valid {
			t.Errorf("%s: the document refuses the answer %s: %v", c.request, body, problems)
		}
	}
}
