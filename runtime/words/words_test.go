package words

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestSays(t *testing.T) {
	for _, c := range []struct {
		phrase         string
		heard, unheard []string
	}{
		{"yes", []string{"yes", "oh, YES!", "'yes'", "yes-man", "好yes的", "eyes yes", "\xffyes"}, []string{"", "yesterday", "eyes", "yes2", "yes_", "yesé", "yes\u0301", "y es"}},
		{" Never  mind", []string{"never mind", "NEVER\n\u00a0mind."}, []string{"nevermind", "never. Mind you", "whenever mind", "never minded"}},
		{"can", []string{"I can' t"}, []string{"can't", "can’t", "can‘t", "can´t"}},
		{"don't", []string{"Don’t!", "donʼt", "‘don‘t’"}, []string{"don t"}},
		{"1", []string{"press 1.", "1, 2"}, []string{"10", "1.5", "2,1", "1st"}},
		{"2", []string{"٢", "۲", "२", "๒", "２", "𝟚", "1，2"}, []string{"٣", "٢٢", "๑๒", "٢٫٥", "２．５"}},
		{"١٫٥", []string{"1.5", "۱٫۵"}, []string{"15"}},
		{"ok", []string{"ＯＫ！"}, nil},
		{"c++", []string{"C++11"}, []string{"abc++"}},
		{"да", []string{"ДА"}, []string{"когда"}},
		{"οδός", []string{"ΟΔΌΣ"}, nil},
		{"café", []string{"cafe\u0301", "CAFE\u0301!"}, []string{"cafe", "cafe\u0300", "cafe\u0301s"}},
		{"vie\u0323\u0302t", []string{"Việt", "viê\u0323t"}, []string{"viêt"}},
		{"iyi", []string{"İYİ", "I\u0307YI\u0307"}, nil},
		{"か", []string{"いか"}, []string{"が", "か\u3099"}},
		{"straße", []string{"STRASSE"}, nil},
		{"账单", []string{"我的账单呢", "a账单1"}, []string{"账 单"}},
		{"コーヒー", []string{"アイスコーヒーを", "コーヒーL"}, nil},
		{"ใช่", []string{"ไม่ใช่ครับ"}, nil},
		{"हाँ", []string{"जी हाँ।"}, []string{"यहाँ"}},
		{" ", nil, []string{"", "a b"}},
	} {
		for want, texts := range map[bool][]string{true: c.heard, false: c.unheard} {
			for _, text := range texts {
				if Says(text, c.phrase) != want {
					t.Errorf("%q says %q: want %v", text, c.phrase, want)
				}
			}
		}
	}
}

func TestPiecesGiveTheFormOfTheWhole(t *testing.T) {
	alphabet := []string{"a", "É", "٢", "٫", "1", " ", "'", "’", ".", "账", "𝒜", "\u0301", "\u0323", "\xe8"}
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		var text string
		for range 30 {
			text += alphabet[random.IntN(len(alphabet))]
		}
		var reader Reader
		whole := appendNormalized(nil, text, none)
		for end := 0; end <= len(text); end += random.IntN(4) {
			form, stable := reader.Normalize(text[:end])
			if !bytes.Equal(form, appendNormalized(nil, text[:end], none)) || !bytes.HasPrefix(whole, form[:stable]) {
				t.Fatalf("the first %d bytes of %q give %q, stable to %d", end, text, form, stable)
			}
		}
	}
}
