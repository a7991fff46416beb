//go:build unix

// Package database_test stores decimals and dates in a real PostgreSQL, through two drivers.
// The test starts its own server in a temporary folder, which listens only on a socket in that folder.
package database_test

import (
	"database/sql"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"
	_ "github.com/lib/pq"

	"github.com/rulegen/rulegen/runtime/calendar"
	"github.com/rulegen/rulegen/runtime/exact"
)

func TestRoundTrip(t *testing.T) {
	socketFolder := startPostgres(t)
	for _, driver := range []string{"pgx", "postgres"} {
		t.Run(driver, func(t *testing.T) {
			// In a zone far from UTC, a date that passed through a time would change its day.
			db, err := sql.Open(driver, "host="+socketFolder+" port=5432 user=test dbname=postgres sslmode=disable timezone=Pacific/Honolulu")
			must(t, err)
			defer db.Close()
			_, err = db.Exec("create table " + driver + " (amount numeric, day date, written text)")
			must(t, err)
			for amount, day := range map[string]string{
				"0": "0001-01-01", "-19.99": "1582-10-10", "0.000000000000000000000000000001": "2028-02-29", "123456789012345678901234567890.123456789": "9999-12-31",
			} {
				roundTrip(t, db, driver, amount, day)
			}
			refusals(t, db)
		})
	}
}

// roundTrip stores a decimal and a date in a new row of table. It checks what the database holds, and what is read back.
func roundTrip(t *testing.T, db *sql.DB, table, amountText, dayText string) {
	amount := exact.MustParse(amountText)
	day, err := calendar.Parse(dayText)
	must(t, err)
	_, err = db.Exec("insert into "+table+" values ($1, $2, $3)", amount, day, &amount)
	must(t, err)

	var gotAmount exact.Decimal
	var gotDay calendar.Date
	var written sql.Null[exact.Decimal]
	var held string
	row := db.QueryRow("select amount, day, written, amount::text || ' ' || day::text from "+table+" where amount = $1 and day = $2", amount, day)
	must(t, row.Scan(&gotAmount, &gotDay, &written, &held))
	if gotAmount != amount || gotDay != day || written.V != amount || held != amountText+" "+dayText {
		t.Errorf("%s %s is held as %s, and read as %v %v %v", amountText, dayText, held, gotAmount, gotDay, written)
	}
}

// refusals checks that what cannot be stored or read exactly is an error, and that NULL can be read into a pointer.
func refusals(t *testing.T, db *sql.DB) {
	if _, err := db.Exec("select $1::numeric", exact.Ratio(1, 3)); err == nil || !strings.Contains(err.Error(), "has no last digit") {
		t.Errorf("storing a third gives %v", err)
	}
	for column, place := range map[string]any{
		"null::numeric": new(exact.Decimal), "'NaN'::numeric": new(exact.Decimal), "1::float8 / 3": new(exact.Decimal),
		"null::date": new(calendar.Date), "'infinity'::date": new(calendar.Date), "'2026-01-31 09:00'::timestamp": new(calendar.Date),
	} {
		if err := db.QueryRow("select " + column).Scan(place); err == nil {
			t.Errorf("%s is read as %v", column, place)
		}
	}
	amount, day := new(exact.Decimal), new(calendar.Date)
	must(t, db.QueryRow("select null::numeric, null::date").Scan(&amount, &day))
	if amount != nil || day != nil {
		t.Errorf("NULL is read as %v and %v", amount, day)
	}
}

// startPostgres starts a server that stops when the test ends, and returns the folder of its socket.
func startPostgres(t *testing.T) string {
	candidates, _ := filepath.Glob("/usr/lib/postgresql/*/bin/pg_ctl") // where Debian puts it
	if onPath, err := exec.LookPath("pg_ctl"); err == nil {
		candidates = append(candidates, onPath)
	}
	if len(candidates) == 0 {
		t.Fatal("this test needs PostgreSQL; install it, and put pg_ctl on the PATH")
	}
	dir, err := os.MkdirTemp("", "postgres") // not t.TempDir, whose parent no other user may enter
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	var attributes syscall.SysProcAttr
	if os.Getuid() == 0 { // PostgreSQL does not run as root
		nobody, err := user.Lookup("nobody")
		must(t, err)
		uid, _ := strconv.Atoi(nobody.Uid)
		gid, _ := strconv.Atoi(nobody.Gid)
		must(t, os.Chown(dir, uid, gid))
		attributes.Credential = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	}
	control := func(args ...string) {
		cmd := exec.Command(candidates[len(candidates)-1], append(args, "-D", filepath.Join(dir, "data"))...)
		cmd.Dir, cmd.SysProcAttr = dir, &attributes
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("pg_ctl %s: %v\n%s", args[0], err, output)
		}
	}
	control("init", "-o", "--username=test --auth=trust --no-sync --no-locale")
	control("start", "--wait", "-l", filepath.Join(dir, "log"), "-o", "-c listen_addresses= -p 5432 -F -k "+dir)
	t.Cleanup(func() { control("stop", "--wait", "-m", "immediate") })
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
