package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/load"
)

const goSource = `package shop

import ("fmt"; "os"; "os/exec"; "time")

type Item struct{ Code string; Price int }

type Order struct {
	Age, Unread int
	Items []Item
}

// The child process that wait starts keeps the parent's output pipe open until nobody reads the pipe.
func init() {
	for len(os.Args) > 1 {
		if _, err := fmt.Println(); err != nil {
			os.Exit(0)
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func wait() bool {
	fmt.Print("waiting")
	child := exec.Command(os.Args[0], "child")
	child.Stdout = os.Stdout
	child.Start()
	time.Sleep(time.Hour)
	return true
}
`

const unsaved = `ruleset Fare(o Order) first int {
    "hangs": when o.Age == 99 and wait() then 0
    "child": when o.Age < 18 then sum(i.Price for i in o.Items if i.Code == "007")
    "old":   when o.Age > 120 then o.Age > 200 ? 0 : fail("too old")
    "none":  when o.Age == 50 then 1
    table "fares.xlsx" sheet "Young"
    table "fares.xlsx" sheet "Old"
    otherwise 10
}
`

// TestRunner uses one runner for all cases. It sets maxChecked to 0, so that inputs that lack a fact need the second build.
func TestRunner(t *testing.T) {
	defer func(was int) { maxChecked = was }(maxChecked)
	maxChecked = 0
	dir := t.TempDir()
	fares := excelize.NewFile()
	for name, age := range map[string]int{"Young": 20, "Old": 70} {
		_, err := fares.NewSheet(name)
		must(t, errors.Join(err, fares.SetSheetRow(name, "A1", &[]any{"o.Age", "then"}), fares.SetSheetRow(name, "A2", &[]any{age, 7})))
	}
	must(t, fares.SaveAs(filepath.Join(dir, "fares.xlsx")))
	for name, content := range map[string]string{"go.mod": "module shop\n\ngo 1.24\n", "shop.go": goSource, "shop.rules": "broken"} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
	}
	subject, err := Find(t.Context(), dir, "Fare", pipeline.Options{Overlay: load.Overlay{filepath.Join(dir, "shop.rules"): []byte(unsaved)}})
	must(t, err)
	runner, err := Build(t.Context(), subject, Config{})
	must(t, err)
	defer runner.Close()

	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err = runner.Try(ctx, []byte(`{"Age": 99}`))
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a run that hangs gives %v", err)
	}
	answer, err := runner.Try(t.Context(), []byte(`{"Age": 40}`))
	must(t, err)
	if string(answer.Result) != "10" || runner.checked != nil {
		t.Errorf("an input that lacks only what no rule reads gives %+v, and the second build is %v", answer, runner.checked)
	}

	book := excelize.NewFile()
	for i, row := range [][]any{{"Age", "Items[0].Code", "items.0.price", "Items[1].Code"}, {3, "007", 5}, {nil, "x", 1}, {4, "x", 1, "007"}, {121}, {30}, {70}} {
		must(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	saved, err := book.WriteToBuffer()
	must(t, err)
	var got []string
	coverage := runner.NewCoverage()
	for answer, err := range runner.Run(t.Context(), Facts{Name: "Facts.XLSX", Data: saved}, Want{}) {
		must(t, err)
		coverage.Add(answer)
		cause, _, _ := strings.Cut(answer.Error, " is missing")
		got = append(got, fmt.Sprint(answer.Line, " ", answer.Text, cause, " ", answer.Fired))
	}
	if diff := cmp.Diff([]string{
		`2 5 [shop.rules:3 "child"]`,
		`3 shop.rules:2: rule "hangs": o.Age []`,
		`4 shop.rules:3: rule "child": o.Items[1].Price [shop.rules:3 "child"]`,
		`5 shop.rules:4: rule "old": too old [shop.rules:4 "old"]`,
		`6 10 [shop.rules:8 otherwise]`,
		`7 7 [fares.xlsx:2 of sheet Old]`,
		`[shop.rules:2 "hangs" shop.rules:5 "none" fares.xlsx:2 of sheet Young]`,
	}, append(got, fmt.Sprint(coverage.Never()))); diff != "" {
		t.Error(diff)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
