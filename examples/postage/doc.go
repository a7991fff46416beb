// Package postage is a service that prices parcels. It has no Go by hand: the rates are in rates.csv,
// and the rules and the service in postage.rules. To try it:
//
//	cd examples/postage
//	go run ../../cmd/rulegen build Postage
//	./postage run Quote requests.jsonl
//	./postage serve
//	curl -d '{"country": "AT", "grams": 1500, "value": 80}' 'http://127.0.0.1:8080/Quote?trace=true'
package postage

//go:generate go run github.com/rulegen/rulegen/cmd/rulegen -runtime github.com/rulegen/rulegen/runtime
