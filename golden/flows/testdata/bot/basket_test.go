package bot

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

// basketAfter starts a Basket, gives it texts, and returns it as kept. restored is loaded from
// kept's JSON, after edits, which are pairs of old and new text, are applied to the JSON.
func basketAfter(texts []string, edits ...string) (kept, restored *Basket, err error) {
	kept, restored = NewBasket(), NewBasket()
	kept.Start(epoch)
	for _, text := range texts {
		kept.Hear(epoch, text)
	}
	stored, err := json.Marshal(kept)
	if err == nil {
		err = json.Unmarshal([]byte(strings.NewReplacer(edits...).Replace(string(stored))), restored)
	}
	return kept, restored, err
}

func TestOwnTypesComeBackExactly(t *testing.T) {
	kept, restored, err := basketAfter([]string{"add", "large", "add", "large", "add"})
	got, _ := json.Marshal(restored.Variables())
	want, _ := json.Marshal(kept.Variables())
	if v := restored.Variables(); err != nil || string(got) != string(want) || len(v.Items) != 2 || v.Items[1].Price.RatString() != "2/3" {
		t.Errorf("got %s, %v, want %s", got, err, want)
	}
}

func TestAValueThatATypeHasLostIsNamed(t *testing.T) {
	for old, want := range map[string]string{
		`"size":"large","fee"`:   `variable size holds other text: "huge" is not a value of Size`,
		`"size":"large","price"`: `variable items at index 0 in field size holds other text: "huge"`,
	} {
		_, _, err := basketAfter([]string{"add", "large"}, old, strings.Replace(old, "large", "huge", 1))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAPendingCallOutlastsRenamingAVariableInItsGuard(t *testing.T) {
	for _, text := range []string{"owed", "total"} {
		_, restored, err := basketAfter([]string{text}, `"total":`, `"owed":`, "if total", "if owed")
		if err != nil {
			t.Fatal(err)
		}
		if said, err := restored.Hear(epoch, "large"); err != nil || !slices.Equal(said, []string{text}) {
			t.Errorf("after %s it said %q, %v", text, said, err)
		}
	}
}
