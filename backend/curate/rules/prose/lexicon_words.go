package prose

import (
	"strings"
	"sync"
)

// contractions are those that cannot be split at an apostrophe, or are typed without one.
var contractions = sync.OnceValue(func() map[string][2]string {
	pairs := map[string][2]string{
		"can't": {"can", "not"}, "cant": {"can", "not"}, "cannot": {"can", "not"}, "won't": {"will", "not"}, "wont": {"will", "not"},
		"im": {"i", "am"}, "ive": {"i", "have"}, "weve": {"we", "have"}, "let's": {"let", "us"}, "lets": {"let", "us"},
		"gonna": {"going", "to"}, "wanna": {"want", "to"}, "gotta": {"got", "to"}, "thats": {"that", "is"}, "whats": {"what", "is"},
	}
	for verb := range strings.FieldsSeq("do does did is are was were has have had could would should must need") {
		pairs[verb+"n't"], pairs[verb+"nt"] = [2]string{verb, "not"}, [2]string{verb, "not"}
	}
	for subject := range strings.FieldsSeq("it he she that there here what who where how") {
		pairs[subject+"'s"] = [2]string{subject, "is"}
	}
	pairs["shes"], pairs["hes"], pairs["theyre"] = pairs["she's"], pairs["he's"], [2]string{"they", "are"}
	pairs["theres"], pairs["whos"] = pairs["there's"], pairs["who's"]
	return pairs
})

var clitics = sync.OnceValue(func() map[string]string {
	return map[string]string{"m": "am", "re": "are", "ve": "have", "ll": "will", "d": "would", "s": "s"}
})

var elisions = sync.OnceValue(func() map[string]string {
	return map[string]string{"j": "je", "l": "le", "d": "de", "n": "ne", "m": "me", "s": "se", "c": "ce", "qu": "que", "t": "te"}
})

var functionWords = NewList(`
	a|an|the|and|or|but|so|as|at|by|for|from|in|into|of|on|onto|to|with|about|than|then|that|this|these|those|there|here
	i|me|my|mine|myself|we|us|our|ours|you|your|he|him|his|she|her|hers|it|its|they|them|their|s|user|users|who|which|what
	am|is|are|was|were|be|been|being|do|does|did|have|has|had|having|will|would|shall|should|can|could|must|may
	not|no|never|nor|also|too|very|really|just|quite|still|now|currently|actually|any|some|all|such|up|out|when|while|because
	ich|mein|meine|meinen|meinem|meiner|wir|unser|unsere|der|die|das|den|dem|des|ein|eine|einen|einem|einer|und|ist|sind|bin
	habe|hat|haben|bei|mit|von|zu|zum|zur|nach|auf|fur|als|aus|nicht|kein|keine|keinen|jetzt|nutzer|nutzerin|benutzer|benutzerin
	je|mon|ma|mes|nous|notre|nos|le|la|les|un|une|de|du|et|est|suis|sont|ai|au|aux|en|chez|pour|avec|ne|pas|se|que|utilisateur
	yo|mi|mis|nuestro|nuestra|el|los|las|una|y|es|soy|estoy|esta|del|al|con|para|por|ahora|usuario|usuaria
	пользователь|я|в|на|и|utente|gebruiker|utilizador
	我|的|了|是|在|们|和|很|也|都|用|户|不|没|は|が|の|を|に|で|す|ま|私`)

var negations = NewList(`
	denies = not|never|no|none|nothing|neither|nor|without|nobody
	hate|hates|hated|dislike|dislikes|detest|detests|loathe|loathes|despise|despises|avoid|avoids|avoiding|refuse|refuses
	stopped|stop|quit|quits|rejected|rejects|banned|forbidden, gave|given|give up, decided against
	nicht|kein|keine|keinen|keinem|keiner|nie|niemals|hasse|hasst|ne|jamais|aucun|aucune|deteste|nunca|odio|odia|tampoco
	non|nao|niet|geen|inte|ikke|не|нет|никогда|不|没|别|讨厌|ない|ません|嫌い|않다
	idiom = not only|bad, no problem|worries|doubt|matter, never mind, 不错|不过|不仅|特别|别人|别的|级别`)

var numberWords = NewList(`
	1 = one
	2 = two|zwei|deux|dos|两|二|twice
	3 = three|drei|trois|tres|三
	4 = four|vier|quatre|cuatro|四
	5 = five|funf|cinq|cinco|五
	6 = six|sechs|seis|六
	7 = seven|sieben|siete|七
	8 = eight|acht|huit|ocho|八
	9 = nine|neun|nueve|九
	10 = ten|zehn|dix|diez|十
	11 = eleven
	12 = twelve
	15 = fifteen
	20 = twenty
	30 = thirty
	40 = forty
	50 = fifty`)

var irregulars = NewList(`
	go = went|gone|goes
	have = has|had
	buy = bought
	sell = sold
	pay = paid
	send = sent
	write = wrote|written
	run = ran
	take = took|taken
	give = gave|given
	get = got|gotten
	make = made
	leave = left
	choose = chose|chosen
	drive = drove|driven
	eat = ate|eaten
	drink = drank|drunk
	speak = spoke|spoken
	teach = taught
	meet = met
	build = built
	win = won
	lose = lost
	find = found
	begin = began|begun
	become = became
	break = broke|broken
	grow = grew|grown
	fly = flew|flown
	swim = swam
	ride = rode|ridden
	see = saw|seen
	tell = told
	say = said
	keep = kept
	hold = held
	bring = brought
	spend = spent
	learn = learnt
	fall = fell
	rise = rose
	lead = led
	come = came
	feel = felt
	think = thought
	wear = wore
	sleep = slept
	forget = forgot|forgotten
	catch = caught
	sit = sat
	stand = stood
	wake = woke|woken
	throw = threw|thrown
	know = knew|known
	child = children|kid|kids
	person = people`)

var assents = NewList(`
	yes|yeah|yep|yup|ok|okay|sure|agreed|agree|deal|perfect|exactly|correct|right|fine|approved|great|good|alright
	let's do|go|use|take, go with|for|ahead, do that|it, love it, works for me, that works, makes sense, we'll|i'll go|take|do|use
	first|second|third|fourth|last|latter|former, option 1|2|3|4|a|b|c|d|one|two|three, number 1|2|3|4|one|two|three, #1|#2|#3|#4
	ja|genau|gut|einverstanden|zweite|erste|dritte|oui|d'accord|parfait|deuxieme|si|vale|dale|perfecto|segunda|好|可以|对|行|第|はい|да`)

var refusals = NewList(`
	no|nope|nah|not|never|neither|none|but|maybe|perhaps|instead|rather|later|hmm|if|unless|wait|wrong, think about
	nein|nicht|aber|non|pas|mais|pero|不|但`)

var ordinals = NewList(`
	1 = first|1st|former|#1|erste|ersten|premier|premiere|primero|primera|第一, option|number|plan|approach|with 1|one, option|plan a
	2 = second|2nd|#2|zweite|zweiten|deuxieme|seconde|segundo|segunda|第二, option|number|plan|approach|with 2|two|b
	3 = third|3rd|#3|dritte|dritten|troisieme|tercero|tercera|第三, option|number|plan|approach|with 3|three, option|plan c
	4 = fourth|4th|#4|第四, option|number|plan|approach 4|four|d
	last = last one|option, latter|letzte|derniere|ultima|最后`)

var (
	clauseOpeners = NewList(`and|but|so|because|since|btw|fyi|actually|no|nope|yeah|yes|ok|also|oh|cause`)
	afterModals   = NewList(`
	be|go|take|use|do|have|rather|prefer|like|love|never|think|try|need|stick|keep, add|send|ask|call|write|start|get|make|look|check|finish`)
	// barePicks are a whole reply, but for pickPadding.
	barePicks = NewList(`
	1 = 1|a
	2 = 2|b
	3 = 3|c
	4 = 4|d`)
	pickPadding = NewList(`
	oh|ooh|ok|okay|yes|yeah|yep|sure|fine|alright|hmm|right|please|pls|thanks|then|definitely|obviously|go|going|with|for|do|use|take|pick|the|one|just
	stay|stick in|at|with, switch to, sounds|looks|seems good|great|best|right|better, it is, let us, i|we will, is fine|good|best, i think, works _|best, works for me, all the way, ja|dann|bitte|oui|alors|vale, nehmen wir, wir nehmen`)
)
