package corpus

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Countries is an alternation of names, which also turn up in English.
const Countries = "Afghanistan|Albania|Algeria|Andorra|Angola|Argentina|Armenia|Australia|Austria|Azerbaijan|" +
	"Bahamas|Bahrain|Bangladesh|Barbados|Belarus|Belgium|Belize|Benin|Bhutan|Bolivia|Botswana|Brazil|Brunei|" +
	"Bulgaria|Burkina Faso|Burundi|Cambodia|Cameroon|Canada|Chad|Chile|China|Colombia|Comoros|Costa Rica|" +
	"Croatia|Cuba|Cyprus|Czechia|Denmark|Djibouti|Dominica|Ecuador|Egypt|El Salvador|Eritrea|Estonia|Eswatini|" +
	"Ethiopia|Fiji|Finland|France|Gabon|Gambia|Georgia|Germany|Ghana|Greece|Grenada|Guatemala|Guinea|Guyana|" +
	"Haiti|Honduras|Hungary|Iceland|India|Indonesia|Iran|Iraq|Ireland|Israel|Italy|Jamaica|Japan|Jordan|" +
	"Kazakhstan|Kenya|Kiribati|Kuwait|Kyrgyzstan|Laos|Latvia|Lebanon|Lesotho|Liberia|Libya|Liechtenstein|" +
	"Lithuania|Luxembourg|Madagascar|Malawi|Malaysia|Maldives|Mali|Malta|Mauritania|Mauritius|Mexico|Moldova|" +
	"Monaco|Mongolia|Montenegro|Morocco|Mozambique|Myanmar|Namibia|Nauru|Nepal|Netherlands|New Zealand|" +
	"Nicaragua|Niger|Nigeria|Norway|Oman|Pakistan|Palau|Panama|Paraguay|Peru|Philippines|Poland|Portugal|Qatar|" +
	"Romania|Russia|Rwanda|Samoa|San Marino|Saudi Arabia|Senegal|Serbia|Seychelles|Sierra Leone|Singapore|" +
	"Slovakia|Slovenia|Somalia|South Africa|South Korea|Spain|Sri Lanka|Sudan|Suriname|Sweden|Switzerland|Syria|" +
	"Tajikistan|Tanzania|Thailand|Togo|Tonga|Tunisia|Turkmenistan|Tuvalu|Uganda|Ukraine|United Kingdom|" +
	"United States|Uruguay|Uzbekistan|Vanuatu|Venezuela|Vietnam|Yemen|Zambia|Zimbabwe"

// Each vocabulary has its commonest words first.
var (
	english = strings.Fields(`the and of to a I in was that it he you his had with for she at her not on as but is
		they have be from my all we were there so said by this one which would what when been no out up if could
		them an into then me about will more now do down over time some very did only before little know back
		don't came went after than again see well long old made never upon where house door night day man woman
		thought through away good looked nothing hand eyes asked first last other much still room way it's under
		morning evening letter water window road town train station ship harbour master captain brother mother
		quietly slowly suddenly nearly certainly hardly family early answered remember perhaps because between
		against another without something together already enough business question moment minutes journey
		garden kitchen weather winter summer market bridge river village office doctor neighbour stranger
		waiting walking standing reading carrying opened closed turned followed promised expected explained
		believed decided noticed arrived returned travelled yellow heavy narrow empty quick strange different
		important possible difficult comfortable afternoon yesterday tomorrow newspaper telephone government
		luggage ticket platform engine signal lantern blanket pocket shoulder silence surprise voice judge box
		dozen square frozen exactly couldn't wouldn't understand conversation photograph thousand library`)
	names   = strings.Fields(`Ada Bruno Clara Dmitri Elena Farid Greta Hugo Ingrid Jonas Karim Lena Marta Nils Oscar Priya Ruth Simon Tess Walter`)
	russian = strings.Fields(`и в не на я он что с как а она это по но они к у мы из за от так всё было уже когда
		только ещё вот если меня был сказал время теперь очень потом здесь человек день ночь утро вечер дом город
		дорога река поезд письмо окно дверь рука глаза голос работа вопрос жизнь друг брат мать старый новый
		большой долго тихо быстро снова всегда никогда сегодня завтра говорить думать знать видеть ждать приехал
		ответила посмотрел вспомнил железная зима погода улица площадь мост берег корабль капитан билет чемодан
		газета разговор вокзал хорошо почему пожалуйста маяк неожиданно пристань путешествие`)
	chinese = strings.Fields(`的 了 我 是 在 他 不 有 你 这 们 说 就 也 到 去 来 一个 没有 什么 知道 时候 今天 明天 朋友
		工作 问题 城市 火车 车站 天气 已经 因为 所以 可以 觉得 喜欢 回家 早上 晚上 一起 慢慢 旅行 报纸 港口`)
	countries = strings.Split(Countries, "|")
)

// English returns sentences of English words, in paragraphs.
func English(size int) string {
	return text(size, func(r source) string { return r.join(1, 4, " ", r.englishSentence) + "\n" })
}

// RussianAndChinese returns text in which most characters take two or three bytes.
func RussianAndChinese(size int) string {
	return text(size, func(r source) string {
		if r.oneIn(4) {
			clause := func() string { return r.join(1, 7, "", func() string { return r.word(chinese) }) }
			return r.join(1, 4, "，", clause) + "。\n"
		}
		return r.sentence(func() string {
			if r.oneIn(2000) {
				return "железная дорога"
			}
			return r.word(russian)
		}) + "\n"
	})
}

func (r source) englishSentence() string {
	return r.sentence(func() string {
		switch {
		case r.oneIn(40):
			return r.word(names)
		case r.oneIn(400):
			return r.pick(countries...)
		case r.oneIn(1000):
			return r.pick("at the station", "harbour master", "Harbour Master", "letter this morning")
		}
		return r.word(english)
	})
}

func (r source) sentence(word func() string) string {
	s := r.join(1, 3, ", ", func() string { return r.join(2, 9, " ", word) })
	first, size := utf8.DecodeRuneInString(s)
	return string(unicode.ToUpper(first)) + s[size:] + r.pick(".", ".", ".", ".", ".", "?", "!")
}
