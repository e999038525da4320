package language

import "testing"

func TestGuesses(t *testing.T) {
	for want, texts := range map[Guess][]string{
		Other: {
			"Meine Schwester wohnt in Graz", "Je suis allergique aux cacahuètes.", "Mi hermana vive en Sevilla.",
			"Il mio capo non lavora il venerdì.", "Minha irmã mora no Porto.", "Mijn fiets staat op het station.",
			"Jag är allergisk mot nötter.", "Nie lubię porannych spotkań.", "Toplantı cuma günü yapılacak.", "Saya tidak suka kopi.",
			"Tôi bị dị ứng với đậu phộng.", "Встреча перенесена на пятницу", "Η συνάντηση είναι αύριο", "الاجتماع يوم الجمعة",
			"बैठक शुक्रवार को है", "来週は京都で会議があります", "我对花生过敏", "다음 주에 서울에서 회의가 있습니다", "ประชุมวันศุกร์",
			"请把 getUserName 改成异步的", "Bitte den Test in src/app mit pytest starten",
		},
		English: {
			"We chose Postgres for billing", "I met José and Zoë at Café Zürich in São Paulo", "The word 京都 means capital city",
			"Her résumé says she lived in Los Angeles and Las Vegas", "Set α and β to 0.9", "That was a de facto rule at MIT, et cetera",
			"SELECT DE, EN FROM locales;",
		},
		Unclear: {"", "ok", "ls -la && du -se", "José García, Málaga", "Lives near Los Angeles", "Likes café lattes", "x := a[i] + λ * μ", "\xff\x00🚀"},
	} {
		for _, text := range texts {
			if got := Of(text); got != want {
				t.Errorf("%q: got %d, want %d", text, got, want)
			}
		}
	}
}
