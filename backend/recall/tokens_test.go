package recall

import "testing"

func TestATextThatFitsIsNotCutForItsBytes(t *testing.T) {
	for _, text := range []string{
		"Мы решили перенести развёртывание на следующую неделю, потому что тестирование ещё не закончено.",
		"मेरी बहन पुणे में रहती है और हर रविवार को मुझे फ़ोन करती है।",
	} {
		if got := ExcerptFor(text, "", Tokens(text)); got != text {
			t.Errorf("got %q", got)
		}
	}
}
