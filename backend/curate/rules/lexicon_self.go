//nolint:misspell // Some of these words are German.
package rules

import "cairn/backend/curate/rules/prose"

// selfVerbs sorts what follows "I" or "we". A "whole" phrase needs no object.
var selfVerbs = prose.NewList(`
	lasting = live|work|like|love|prefer|enjoy|hate|dislike|detest|adore|use|own|speak|teach|study|play|manage|lead|maintain|deploy|host|fly
	can only, get paid|seasick|carsick|migraines|anxious, eat|avoid|wear|commute|volunteer|coach|collect|practise|practice|train|ride|cycle|bake|cook|target|support|follow|earn|weigh|guarantee
	pay|sell|suffer|report|belong|specialise|specialize|favour|favor|write|self-host|ship|bill|charge|attend|sleep|sing|paint|knit|climb|identify|tend|struggle|squash
	store|indent|pin|track|standardised|standardized, can not stand|eat|drink|bear|tolerate|digest|use|do|have|wear|take|afford|lift, would rather|prefer
	get|wake up, keep a|an|my|our|all, go by, come from, grew up, was|were born|raised|diagnosed, used to, run a|an|on|my|our|everything, code|program|develop|write in, look after
	whole = can not swim|drive|cook, drink|drive|swim|smoke|freelance|retired|graduated|meditate|rent, drink anymore, keep kosher|halal|bees|chickens|hens, homeschool|cycle|knit|vape|snore|stutter|surf|ski|climb|co-parent, work remotely, got married|engaged|divorced|promoted, was|got laid off
	be = am|are|been
	have = have|has, have got
	wish = want|need|plan|hope|aim|intend, would like|love, will
	never = think|guess|see|know|understand|mean|meant|felt|agree|disagree|appreciate|apologize|wonder|expect|expected|assume|believe
	suspect|notice|noticed|remember|forget|forgot|said|say|asked|ask|told|tried|thought|realized|realised|care|mind|bet|promise|miss|admire
	can|could|should|would|did|seem|hear|heard|wanted|needed|totally|wish|look, have no idea|clue, hope you|it|that|this|so|they|he|she
	obliged = have to, must, get|keep|try|feel`)

// milestones are past deeds that change how things stand.
var milestones = prose.NewList(`
	moved|relocated|joined|married|divorced|graduated|retired|adopted|bought|sold|hired|quit|resigned|switched|migrated|upgraded|founded|launched
	enrolled|emigrated|inherited|became|promoted|diagnosed|born|died|studied|lived|signed|booked|won|broke|sprained|tore|injured|stopped|started
	replaced|dropped|published|rented|accepted|earned|released|shipped|renamed|ditched|cancelled|canceled|turned|rescheduled|postponed|landed
	passed away|my, gave up|birth, took over|up, grew up, left my, lost my, went vegan|vegetarian|freelance|up|down|live, had her|their|my|our baby, had a|an baby|stroke|heart|operation|miscarriage|fall|accident, got|was laid|made off|redundant, had surgery
	got a|an|my|married|engaged|divorced|promoted|accepted|into|hired|diagnosed, finished my, ran|did my first, failed my, got|was|been pushed|moved|delayed|cancelled, handed in my, paid off, worked at|as|for, picked up`)

// chores are the steps of the work at hand.
var chores = prose.NewList(`
	ran|added|removed|deleted|changed|edited|updated|fixed|installed|reinstalled|restarted|pushed|pulled|committed|merged|rebased|tested|checked
	clicked|opened|closed|copied|pasted|attached|uploaded|wrote|created|made|saw|found|looked|reverted|commented|put|set|called|used|got
	run|add|remove|delete|change|edit|update|fix|install|restart|push|pull|commit|merge|test|check|open|show|explain|write|rerun|retry|revert
	running|adding|removing|fixing|checking|restarting|trying`)

var moods = prose.NewList(`
	sure|sorry|glad|happy|sad|tired|exhausted|bored|hungry|confused|lost|stuck|curious|excited|thrilled|stoked|proud|grateful|thankful|worried
	nervous|scared|stressed|frustrated|annoyed|angry|fine|good|great|ok|okay|done|back|here|ready|busy|late|sleepy|overwhelmed|surprised|unsure
	unable|able|aware|impressed|lucky|blessed|amazing|awesome|wrong|right|idiot|mess|cool|nice|weird|slow|ugly|annoying|beautiful|lovely|fun
	important|incredible|inspiring|hard|tough|easy|better|worse|special|swamped|home|sick|dying|starving|freezing|determined|pumped|keen|green|fixed|gone|passing|inspired|asleep|awake
	getting|trying|looking|seeing|having|wondering|asking|thinking|hoping|guessing|feeling|saying|talking|debugging|missing|struggling|waiting
	about to, in a hurry|rush|meeting, on it, on my way|phone, on the train|bus, at a loss, afraid that|i|it, fraud|failure|loser|wreck|cold`)

var degrees = prose.NewList(`so|very|super|pretty|quite|not|too|such|fairly|kinda|more|slightly|severely|mildly, a bit|little, kind|sort of`)

// pursuits are the "-ing" verbs that last for months.
var pursuits = prose.NewList(`
	learning|studying|training|building|developing|living|moving|relocating|teaching|saving|expecting|raising|renovating|using|migrating|switching
	recovering|volunteering|dating|taking|renting|leaving|joining|retiring|launching|pursuing|adopting|marrying, working at|for|as|on|in|from
	getting married|divorced, getting a dog|puppy|cat|kitten|divorce, having _|a|knee|hip|eye|heart surgery|baby|twins|operation, doing a|my, preparing|applying for, writing a|my _|first|crime|fantasy|romance|sci-fi novel|book|thesis|dissertation|memoir, making a|an, going back to, planning a|our|my, running a
	starting a|at|my|as|school|university|college, trying to quit|lose|learn|eat|save|cut, looking for a new job|flat|apartment|house`)

var traits = prose.NewList(`
	allergic|intolerant|vegan|vegetarian|pescatarian|diabetic|celiac|coeliac|asthmatic|dyslexic|autistic|deaf|blind|colorblind|colourblind|colour-blind
	color-blind|left-handed|right-handed|handed|seasick|carsick|pregnant|married|single|divorced|widowed|engaged|retired|unemployed|self-employed|freelance|sober|bilingual
	fluent|based|originally|muslim|jewish|christian|catholic|hindu|buddhist|atheist|gay|lesbian|trans|transgender|nonbinary|remote|gluten-free
	lactose|responsible|teetotal|passionate|introvert|terrified|old|beginner|dairy-free, afraid|scared of, new to, in charge, good|bad|terrible|useless|hopeless|rubbish at, godmother|godfather
	hard of hearing, self taught|employed, short|long|near|far sighted, colour|color blind, tall|nearsighted|neurodivergent|anaemic|anemic|disabled|adopted
	in my first|second|third|fourth|final|last year|semester|trimester, in my twenties|thirties|forties|fifties|sixties|20s|30s|40s|50s|60s, prone|sensitive to
	stuck on|with, low on|in, interested in, social media, obsessed with, crazy|mad about, really into, on call|leave|holiday|vacation|sabbatical, away|off until|till|from|next, out of office|town|work, between jobs, comfortable|familiar with`)

// lifeMatters are the nouns that make a sentence about someone's life.
var lifeMatters = prose.NewList(`
	job|career|house|flat|apartment|home|mortgage|rent|lease|salary|car|bike|bicycle|degree|phd|thesis|school|university|college|exam|course|class
	wedding|birthday|anniversary|divorce|funeral|holiday|vacation|trip|flight|visa|passport|appointment|surgery|interview|conference|concert|marathon|race
	allergy|allergies|asthma|diabetes|adhd|migraine|migraines|arthritis|anxiety|depression|insomnia|epilepsy|dyslexia|disease|disorder|syndrome|injury
	intolerance|medication|therapy|knee|shoulder|ankle|hip|cholesterol|diet|gym|yoga|garden|allotment|guitar|piano|violin|choir|band|club|church|mosque
	business|company|startup|shop|budget|loan|insurance|pension|shift|shifts|office|deadline|lessons|workshop|camping|hiking|tournament|competition
	laptop|phone|experience|background|subscription|membership|licence|license|bins|boiler|wifi|glasses|oven|microwave|dishwasher|pottery|painting|museum|festival|parade
	driving test, blood pressure|type, support group, bad back`)

var (
	vitals     = prose.NewList(`allergic|allergy|allergies|diabetic|diabetes|epilepsy|asthma|celiac|coeliac|medication|pregnant|diagnosed|allergisch|allergique|alergico|alergica|过敏`)
	favourites = prose.NewList(`favourite|favorite|fave|preferred|go-to|goal|hobby|hobbies|dream|name|pronouns|lieblingsessen`)
	ambitions  = prose.NewList(`learn|become|retire|emigrate|career|marathon|degree|adopt|fluent, save|saving for|up, buy a house|flat|home, lose weight, quit smoking`)
	feelings   = prose.NewList(`
	prefer|prefers|likes|love|loves|hate|hates|enjoy|enjoys|dislike|dislikes|adore|detest, i|we|not|really|also like, not stand, would rather, fan of
	mag|liebe|hasse|bevorzuge|lieber|aime|prefere|deteste|gusta|gustan|encanta|prefiero|odio|喜欢|讨厌`)
	identities = prose.NewList(`
	name is, call me, live|lives|based in, work|works at|as|for, am a|an, allergic|vegan|vegetarian|diabetic|celiac|coeliac|colorblind|colourblind|speak
	answers|replies|responses|pronouns|intolerant|wohne|heiße|allergisch|habite|allergique|vivo|alergico|alergica|住在|过敏, me llamo, m'appelle`)
	answerStyle = prose.NewList(`
	answer|answers|reply|replies|respond|responses|explanations|concise|brief|bullet|emoji|emojis|tone|jargon|metric|celsius|spelling|examples
	call|address me, antworte|reponds|responde|回答, small talk, preamble|disclaimers|caveats|compliments`)
	tastes      = prose.NewList(`fan|person|into`)
	permissions = prose.NewList(`allowed|required|obliged|forbidden|contracted to, bound|regulated|audited by, subject|tied|locked to|into`)
	// timelessPasts are spelt the same in the past, which is what they mean beside a date.
	timelessPasts = prose.NewList(`i|we _|just|finally quit|set|cut|shut|split|put|hit`)
	singularSelf  = prose.NewList(`i|ich|je|yo|我`)
	roleOpenings  = prose.NewList(`as|being a|an`)
	// clipped sentences have lost their "I have".
	clipped = prose.NewList(`_|never been, not _|really a|into, not much of a, big|huge fan of, more|really into, totally|completely new to, new to`)
	// unspokenI opens a sentence whose "I" was dropped.
	unspokenI = prose.NewList(`
	can not, have not, ran|passed|finished|won my, have a|an|two|three|no, got a|an|two|three, live|work|hate|love|own|speak|been, _|just|finally|recently moved|adopted|bought|started|joined|quit|switched|turned|passed|sold|signed`)
	habitAdverbs = prose.NewList(`mostly|mainly|usually|normally|only|always|never|rarely`)
	affiliations = prose.NewList(`from|into|on|with|under`)
	supplies     = prose.NewList(`some|leftover|leftovers|half|left|minutes|mins|hour|time|meeting|call|to|another|same|enough`)
	// spans are long enough to be a part of a life.
	spans = prose.NewList(`years|decades, a decade`)
	// terseFacts need only two words.
	terseFacts = prose.NewList(`soy|vegan|vegetarian|pescatarian|intolerant|colourblind|colorblind`)
	ailments   = prose.NewList(`in|on my, headaches|cramps|hives|eczema|hayfever|heartburn|reflux|nosebleeds|rashes|insomnia|attacks|flare-ups, hay fever, motion sick|sickness`)
	longAgo    = prose.NewList(`years|months|weeks|year|month ago, last year|month|summer|winter|spring|autumn, for years|good, as a kid|child, since i|we|birth|childhood`)
	// foreignSelves leaves out "on" and "me", which English has too.
	foreignSelves = prose.NewList(`ich|wir|uns|mein|meine|unser|unsere|je|nous|mon|ma|mes|notre|nos|yo|mi|mis|tengo|nuestro|nuestra|nuestros|我`)
	foreignDuties = prose.NewList(`muss|mussen|darf|durfen|liegt|liegen|doit|doivent|debe|deben|必须|不能|统一|都`)
	// foreignObjects stand for something that was named before: "je l'emmène".
	foreignObjects  = prose.NewList(`je le|la|les, lo, ich es|ihn`)
	foreignRoutines = prose.NewList(`alle|tous|toutes|todos|todas|zustandig|verantwortlich|responsable|encarga|负责, s'occupe`)
	firstPerson     = prose.NewList(`i|my|we|our|me`)
)

var foreignStatements = prose.NewList(`
	wohne|wohnen|wohnt|lebe|lebt|arbeite|arbeitet|heiße|heisse|heißt|mag|liebe|hasse|bevorzuge|spreche|studiere|studiert|fahre|esse|trinke|spiele|lerne
	nutze|nutzen|benutze|benutzen|verwende|verwenden|umgezogen|gezogen|geboren|verheiratet|allergisch|entschieden|geburtstag|vertrage|gekauft|immer|nie
	ich bin, bin ich, ich habe|hab zwei|drei|einen|eine, wir haben zwei|drei|einen|eine, lauft auf|unter, komme aus, mein|meine name|frau|mann|tochter|sohn
	habe|hab|haben kein|keine|keinen, je n'ai pas de, no tengo, 我没有, diabetisch|diabetique|diabetico|diabetica|vegetarier|vegetarierin|vegetariano|vegetariana
	tous|toutes les, todos|todas los|las, chaque|jeden|jede, habite|habitons|habitent|wohnen|travaille|prefere|deteste|aime|adore|parle|etudie|utilise|utilisons|appelle|demenage|allergique|anniversaire|mange|bois|apprends
	je suis|vis|joue|fais, j'ai deux|trois|un|une, on utilise, avons choisi|decide, tourne sur, toujours|jamais
	vivo|vive|viven|vivimos|trabajo|trabaja|soy|prefiero|odio|gusta|gustan|encanta|hablo|estudio|estudia|usamos|uso|llamo|llama|mude|mudamos|cumpleanos
	alergico|alergica|alergia|decidimos|siempre|nunca|aprendiendo|juego|llevo, tengo dos|tres|un|una, no como|bebo
	住在|工作|上班|喜欢|讨厌|过敏|我叫|我是|搬到|搬家|生日|决定|我们用|用的是|使用|不吃|不喝|吃素|养了|我有|在学|习惯|每天|每周|岁|部署在|毕业|名字|老家
	住んで|働いて|好き|アレルギー`)

var foreignPassing = prose.NewList(`
	schon wieder, bin _|so|sehr mude|sicher|verwirrt|fertig|gespannt|froh, nicht sicher, gerade|frage|fehler|problem, immer noch
	fatigue|fatiguee|desole|desolee|perdu|question|erreur|probleme|aimerais, pas sur, cansado|cansada|pregunta|error|problema|seguro
	glaube|denke|verstehe|weiß|weiss|brauche|suche|mochte|will|probiere|schaue|uberlege|hunger|heute|kaputt|fehl|gleich|ahnung|egal|spater|schau|mal|klingt|danke
	pense|crois|comprends|sais|cherche|veux|voudrais|vais|besoin|faim|aujourd'hui|plante|encore|vois|essaie|reflechir|merci|regarde|ca, ne marche|fonctionne
	creo|entiendo|quiero|necesito|busco|hambre|sueno|hoy|falla|sigue|voy|pensare|gracias|esa|ese|eso|esto, no se|funciona|compila
	问题|错误|报错|累|这个|这段|觉得|想|试|看看|知道|明白|今天|现在有|刚才|先|饿|谢
	en retard, a plus, spat|nervos|furchtbar|agotado|agotada|nervioso|nerviosa|luego|suena, ce matin|soir, esta manana|noche|tarde, 有点
	seit gestern, depuis hier, desde ayer, rufe|hole|melde|teste|versuche|warte, zeile|ligne|linea, zu lang|kurz|langsam|groß|klein, trop|demasiado
	tout de suite, ahora mismo, sofort, 刚, dice|dit que, dans le train|bus|metro`)

var languageMarks = prose.NewList(`
	en = the|i|my|is|we|and|to|of
	de = ich|mein|meine|meinen|wir|unser|unsere|ist|nicht|und|bitte|der|das|wohnt|nehmen|bin|habe|mit|heißt|heisst|die|lauft|fur|auf|zweite|sind|kein|keine|nur|bei|muss|mussen|werden|wird|seit|er|einen|eine|fur|nach|nichts
	fr = je|mon|nous|notre|est|les|une|pour|avec|ma|mes|oui|le|sont|dans|toujours|avant|jamais|sur|chez|demenage|du|depuis|utilise
	es = yo|mi|mis|soy|tengo|vivo|trabajo|estoy|gusta|gustan|encanta|llamo|mude|usamos|prefiero|nuestro|nuestra|el|una|para|siempre|nunca|vivimos|odio|es|tiene|segunda|desde|los|las|esta|tenemos|somos|anos|por|del|con|hace|veces|llevo|llama|mudamos|mejor|muy|todas|todos|desplegamos`)

// romanceGlue shows that a clause with no other mark is not English.
var romanceGlue = prose.NewList(`de|en|la|que`)

var dateWording = map[string]struct{ day, week, longer string }{
	"en": {"on ", "in the week of ", "in "},
	"de": {"am ", "in der Woche vom ", ""},
	"fr": {"le ", "la semaine du ", "en "},
	"es": {"el ", "la semana del ", "en "},
	"zh": {"", "那周", ""},
}

// introductions say who is speaking, without a verb.
var introductions = prose.NewList(`dev|developer|engineer|designer|student|beginner|newbie|teacher|nurse|parent|mum|dad here, first time using|with|writing`)
