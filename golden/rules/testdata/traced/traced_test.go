package traced

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"example.com/scratch/internal/rulegen/trace"
)

func outline(steps []*trace.Step, indent string) (text string) {
	for _, step := range steps {
		text += indent + step.String() + "\n" + outline(step.Steps, indent+"  ")
	}
	return text
}

func TestConcurrentEvaluationsKeepTheirOwnSteps(t *testing.T) {
	var group sync.WaitGroup
	for _, c := range []struct {
		age, km int
		want    string
	}{
		{70, 200, `80 [{1 1} {2 -1}]
no     fare.rules:8  "closed"  t.Stops == ["depot"] and not t.Reopen() or t.Km < 0: t.Stops = ["depot"], t.Reopen() = true, t.Km = 200
no     fare.rules:9  "far"  off == 0: 20
  let    fare.rules:7  off = 20
    call   fare.rules:2  Discount(age = 70) = 20
      no     fare.rules:3  "child"  age < 18: 70
      fired  fare.rules:4  "senior"
        call   fare.rules:1  senior(age = 70) = true
`},
		{40, 101, `0 [{2 1}]
no     fare.rules:8  "closed"  t.Stops == ["depot"] and not t.Reopen() or t.Km < 0: t.Stops = ["depot"], t.Reopen() = true, t.Km = 101
error  fare.rules:9  "far"
  let    fare.rules:7  off = 0
    call   fare.rules:2  Discount(age = 40) = 0
      no     fare.rules:3  "child"  age < 18: 40
      no     fare.rules:4  "senior"  senior(age): false
        call   fare.rules:1  senior(age = 40) = false
          no     fare.rules:1  age >= 65: 40
`},
	} {
		for range 20 {
			group.Add(1)
			go func() {
				defer group.Done()
				var recorder trace.Recorder
				fare, err := Traced_Fare(&recorder, &Trip{c.age, c.km, strings.Fields("depot")})
				if got := fmt.Sprintln(fare, recorder.Firings) + outline(recorder.Steps(err != nil), ""); got != c.want {
					t.Errorf("got\n%swant\n%s", got, c.want)
				}
			}()
		}
	}
	group.Wait()
}
