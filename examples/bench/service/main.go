// Service loads a generated service on loopback, and compares it with an empty net/http handler that
// only decodes and encodes the same JSON. Each server is a process of its own.
//
//	go run ./service            requests a second
//	go run ./service -memory    the service's memory over a million requests; Linux only
//
// Its tests check the OpenAPI document with libopenapi, and BenchmarkTrace measures a trace.
package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/rulegen/rulegen/examples/postage"
	"github.com/rulegen/rulegen/runtime/service"
)

const (
	parcel      = `{"country": "NL", "grams": 900, "value": 1250.50}`
	application = `{"amount": 12000, "months": 48, "purpose": "car", "born": "1990-05-17", "applied": "2026-01-31", "income": 2400, "debts": [180.25], "score": 710}`

	clients = 16 // each sends its next request when it has the answer to the last
)

// A workload is a request for the rule Quote, and the two handlers that can answer it.
type workload struct {
	name, body string
	service    *service.Handler
	empty      http.HandlerFunc
}

var workloads = []workload{
	{"postage", parcel, postage.Postage, emptyHandler[struct {
		Country string
		Grams   int
		Value   float64
	}](struct{ Carriage, Insurance, Total float64 }{9.9, 9.01, 18.91})},
	{"loan", application, Kinds, emptyHandler[struct {
		Amount, Income         float64
		Months                 int
		Purpose, Born, Applied string
		Debts                  []float64
		Score                  *int
	}](struct {
		Rate, Instalment     float64
		First, Last, Summary string
	}{4.65, 274.46, "2026-02-28", "2030-01-31", "48 instalments of 274.46 at 4.65%"})},
}

// emptyHandler returns a handler that decodes Facts, and always answers with result.
func emptyHandler[Facts, Result any](result Result) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var facts Facts
		if err := json.NewDecoder(r.Body).Decode(&facts); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(struct {
			Result  Result
			Version string
		}{result, "0123456789abcdef"})
	}
}

func main() {
	memory := flag.Bool("memory", false, "measure memory over a million requests")
	rounds := flag.Int("rounds", 9, "how often each server is measured, in turns")
	requests := flag.Int("requests", 10_000, "in each round")
	child := flag.String("serve", "", "be the server for this `workload`; for the command's own use")
	empty := flag.Bool("empty", false, "with -serve, use the empty handler")
	flag.Parse()
	switch {
	case *child != "":
		serve(workloads[slices.IndexFunc(workloads, func(w workload) bool { return w.name == *child })], *empty)
	case *memory:
		measureMemory(workloads[0])
	default:
		for _, w := range workloads {
			compare(w, *rounds, *requests)
		}
	}
}

func serve(w workload, empty bool) {
	if !empty {
		os.Exit(service.Serve(context.Background(), w.service, "service", []string{"-listen", "127.0.0.1:0"}, os.Stdout, os.Stderr))
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	fmt.Printf("listening on http://%s\n", listener.Addr())
	must(http.Serve(listener, w.empty))
}

// start starts this program again as a server, and returns its process and address.
func start(w workload, empty bool) (server *exec.Cmd, address string) {
	self, err := os.Executable()
	must(err)
	server = exec.Command(self, "-serve", w.name, fmt.Sprint("-empty=", empty))
	printed, err := server.StdoutPipe()
	must(err)
	must(server.Start())
	_, err = fmt.Fscanf(printed, "listening on http://%s\n", &address)
	must(err)
	return server, address
}

// stop ends server, and returns the processor time that it used.
func stop(server *exec.Cmd) time.Duration {
	must(server.Process.Kill())
	_ = server.Wait() // reports the kill
	return server.ProcessState.UserTime() + server.ProcessState.SystemTime()
}

func compare(w workload, rounds, requests int) {
	ours, ourAddress := start(w, false)
	empty, emptyAddress := start(w, true)
	var ourRates, emptyRates []float64
	for range rounds {
		ourRates, emptyRates = append(ourRates, load(ourAddress, w.body, requests)), append(emptyRates, load(emptyAddress, w.body, requests))
	}
	median := func(rates []float64) float64 { return slices.Sorted(slices.Values(rates))[len(rates)/2] }
	count := time.Duration(rounds * requests)
	fmt.Printf("%-8s service %.0f/s, empty handler %.0f/s, ratio %.2f; the servers use %v and %v of CPU time a request\n",
		w.name, median(ourRates), median(emptyRates), median(ourRates)/median(emptyRates), stop(ours)/count, stop(empty)/count)
}

func measureMemory(w workload) {
	const step = 100_000
	server, address := start(w, false)
	defer stop(server)
	for sent := step; sent <= 10*step; sent += step {
		load(address, w.body, step)
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", server.Process.Pid))
		must(err)
		fmt.Printf("%7d requests: %s\n", sent, regexp.MustCompile(`VmRSS:.*`).Find(status))
	}
}

// load posts body to /Quote the given number of times, and returns the requests a second. It writes
// to sockets itself, since http.Client would take most of the time, and hide the servers' difference.
func load(address, body string, requests int) float64 {
	request := fmt.Appendf(nil, "POST /Quote HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", address, len(body), body)
	var running sync.WaitGroup
	began := time.Now()
	for range clients {
		running.Go(func() {
			conn, err := net.Dial("tcp", address)
			must(err)
			defer conn.Close()
			in := bufio.NewReader(conn)
			for range requests / clients {
				_, err = conn.Write(request)
				must(err)
				readAnswer(in)
			}
		})
	}
	running.Wait()
	return float64(requests/clients*clients) / time.Since(began).Seconds()
}

// readAnswer reads a response, which must have the status 200 and a body of one line of JSON.
func readAnswer(in *bufio.Reader) {
	line, err := in.ReadSlice('\n')
	if err == nil && !bytes.HasPrefix(line, []byte("HTTP/1.1 200")) {
		err = fmt.Errorf("got %s", line)
	}
	for err == nil && line[0] != '{' {
		line, err = in.ReadSlice('\n')
	}
	must(err)
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
