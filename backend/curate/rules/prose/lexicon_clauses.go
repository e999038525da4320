package prose

// fillers open a clause and add nothing to it. An aside is one only before a mark or a subject.
var fillers = NewList(`
	filler = btw|fyi|fwiw|tbh|oh|ooh|ohh|ah|um|uh|hm|hmm|god|omg|nvm|phew|ugh|hey|hi|hello|ok|okay|yeah|yes|yep|so|and|but|also|anyway|anyways|actually|honestly
	basically|plus|lol|haha|wow|oops|then|because|unfortunately|luckily|personally|apparently|alright|ps|p.s|nope|nah|thanks
	by the way, just so you know, so you know, for context|reference, for the record, to be clear|honest|fair, heads up, heads-up
	as you know, as i said|mentioned, like i said, fun fact, good|big|great|bad news, guess what, one more thing|rule, another rule, thank you
	turns out, it turns out _|that, given that, seeing as, in case it matters|helps, if it matters|helps, you should know _|that
	i forgot to say|mention _|that, i should mention|add|say _|that, the thing is, believe it or not, on another note
	ubrigens|und|aber|hallo|danke|ja|bonjour|salut|merci|et|mais|hola|gracias|pero|y, au fait, por cierto, 对了|另外|顺便说一下|其实|你好|但是|而且|所以
	mention that, tell him|her|them that
	aside = that, can not, well|now|right|no|sure|great|cool|nice|perfect|sorry|good|look|since|as|though|although|yet|still|wait|morning|fine|man
	_|quick|small|an|some|little update|context|background|correction|thing|question|news, about me, unrelated, side note, first|second|lastly
	noted = _|please remember|note _|that, _|please keep|bear in mind _|that, don't forget that, for future reference, for the future
	new|house|team|one rule :, important :, reminder :, note to self, remember this, make a note that, merk|merke dir _|dass, denk daran, retiens que, souviens-toi que
	recuerda _|que, 记住|请记住
	kept = remember to|when|how|what, note the|down, so far, also known`)

var greetings = NewList(`hey|hi|hello|thanks|wow|yeah`)

var closers = NewList(`btw|fyi|lol|haha|tbh|though|tho|thanks|please|anyway|actually|too, by the way, thank you, for context|reference, if that|it helps|matters`)

var subjects = NewList(`
	person = i|we|he|she|they|it|ich|wir|je|nous|elle|yo|soy|tengo|vivo|trabajo|我|她|他, that|this|there is|was
	owner = my|our|his|her|the|mein|meine|unser|mon|ma|mes|mi|mis`)

var joints = NewList(`
	stop = ;|—|-
	plain = and|und|et|y
	turn = btw|fyi|but|so|aber|mais|pero|donc|though|:
	reason = because|since|as|weil|porque|car|cause`)

var subordinators = NewList(`if|when|whenever|before|after|once|unless|while|until|wenn|si|quand|cuando|如果, every|each|any time`)

var habitualConditions = NewList(`before|after each|every|any|a, before you commit|push|merge|deploy|release|open
	when i ask|say|paste|share|send, when you write|add|create|commit|change|touch|review|answer|reply|give|suggest|make|edit`)

var leadIns = NewList(`in|for|on|at|last|next|yesterday|today|tomorrow|every|from|going|these|back|as|by|this|two|three`)

var linkingVerbs = NewList(`
	is|are|was|were|has|have|had|will|must|should|does|runs|needs|need|takes|take|uses|lives|live|works|goes|go|happens|happen
	starts|ends|costs|requires|require|depends|gets|owns|loves|likes|hates|moved|turns|stays|handles|leads|manages|expires
	get|come|comes|stay|belong|expire|sit|sits|cost|can|only|always|never
	ist|sind|hat|wohnt|est|habite|es|vive|tiene`)

var objectOpeners = NewList(`the|a|an|this|that|these|those|me|my|our|it|them|all|some|us|what|how|why|if|whether|to|up|out|sure`)

var questionOpeners = NewList(`
	what|why|how|where|which|whats|whose|wdyt, who is|was|are|should|can|do|does, when is|was|do|does|did|should|will|can|are
	can|could|would|should|shall|will|do|does|did|is|are|was|were|am|have|has|may _|not i|we|you|it|there|this|that|he|she|they|anyone
	is|are|does|did|should|can the|my|our, any idea|ideas|thoughts|tips|suggestions|advice|recommendations|chance|good
	wie|warum|wo|welche|welcher|kannst|konntest|pourquoi|quel|quelle|quels|quelles|comment|est-ce|peux-tu|pouvez-vous|puedes|cual|que me|puedo
	was ist|kann|soll|sind, hast du`)

var asksInChinese = NewList(`吗|呢|什么|怎么|为什么|哪|是否|如何|帮我|请|能不能|给我`)

var politeRequests = NewList(`
	please|pls|plz|kindly|bitte|veuillez, can|could|would|will you _|please, i want|need you to, i'd like you to, go ahead and, por favor`)

var imperatives = NewList(`
	add|adjust|analyze|analyse|answer|apply|ask|assume|avoid|scaffold|ping|rate|rank|be|build|bump|calculate|call|change|check|clean|clear|close|comment|commit
	compare|compile|complete|configure|continue|convert|copy|correct|count|create|debug|define|delete|deploy|describe|design|disable
	document|double-check|download|draft|draw|drop|edit|enable|ensure|execute|expand|explain|explore|export|extract|fetch|figure|fill
	find|finish|fix|follow|format|generate|get|give|go|grep|handle|help|hide|ignore|implement|import|improve|include|insert|inspect|install
	investigate|keep|leave|list|load|log|look|make|merge|migrate|modify|move|name|open|optimize|optimise|output|parse|paste|pick|plan|port
	prefer|prefix|prepare|print|proceed|proofread|provide|pull|push|put|read|rebase|rebuild|recommend|redo|refactor|release|remove|rename
	reorder|repeat|rephrase|replace|reply|rerun|reset|resolve|respond|restart|restore|retry|return|revert|review|reword|rewrite|run|save
	say|scan|search|see|send|set|shorten|show|simplify|skip|sort|split|squash|start|stick|stop|suggest|summarize|summarise|swap|switch
	tag|take|tell|test|think|tidy|translate|try|turn|tweak|undo|update|upgrade|use|validate|verify|walk|wrap|write|indent|address|treat|sign
	do not, do the|a|it, let me, just do|give|make|use|run|show|tell, now add|make|run|do|fix|write|update|create|remove|try|show|change
	schreib|schreibe|mach|erklare|zeig|gib|hilf|antworte|benutze|verwende|ubersetze|ecris|explique|corrige|donne-moi|reponds|utilise|traduis
	escribe|explica|arregla|dame|responde|usa|haz|traduce|帮我|请|写`)

var standingCues = NewList(`
	always|never|whenever|henceforth, comma ever, from now|here on, going forward, in _|the future, comma always, every|each|any time, by default, as a rule, in general
	do not ever, call me, address me, refer to me, stop using|adding|suggesting|apologizing|apologising|asking|putting|saying|writing
	in|for this|our|my|the repo|repository|project|codebase|monorepo|team, in|for all|every|any, for new, with me
	before|after every|each|any|committing|pushing|merging|deploying|releasing|opening, when writing|reviewing|answering|replying
	your answers|replies|responses, commit messages, rule :, convention :
	immer|nie|niemals|toujours|jamais|desormais|siempre|nunca, ab jetzt|sofort, nenn mich, a partir de, appelle-moi|llamame, 以后|总是|永远|每次|一律`)

var oneOffCues = NewList(`
	for now, this time, just this once, right now, today|tonight|done|finished|above|below|nevermind, never mind|heard|seen|staying|thought|knew|tried|been|had
	this|that file|function|test|one|method|class|bug|error|line|page|script|component|endpoint|button|field|loop|branch|pr|paragraph|text|email
	so that|it, make it, always returns|fails|shows|crashes|throws|gets|good|great|happy|here|nice, never gets|returns|fires|finishes|ends
	find|search|explain|rename|replace|fix|summarize|summarise|implement|why, give up`)

var conditions = NewList(`if|whether|suppose|supposing|assuming|imagine|hypothetically|unless|falls|wenn|si|如果|假如|假设|要是`)

var suppositions = NewList(`
	what if, hypothetically|maybe|perhaps|might|supposedly|someday|theoretically|kidding|joking|jk|dunno, in theory, one day, let's say
	i|we wish|wonder|doubt|suppose|guess|bet|dreamt|dreamed, i'm|we're|was _|still|just wondering|considering|debating|toying|tempted|torn|undecided
	thinking of|about, not _|yet sure|decided, haven't decided, i|we could|may, if i|we were|had, would have|be, as if, yeah right
	would probably|love, for example|instance, vielleicht|angenommen|ware|wurde|peut-etre|quizas|quiza|ojala, tal vez, 也许|可能|或许
	probably|idk|allegedly, asking for a friend`)

// pretences make the rest of a turn fiction.
var pretences = NewList(`
	pretend|imagine|suppose|roleplay|role-play|hypothetically, act as, let's pretend|imagine|play|say|roleplay|suppose|assume, say i|we
	in this|my|the story|scenario|game|novel|roleplay|scene, for the sake of, write|draft a|an _|short story|poem|scene|monologue|dialogue|song
	stell dir vor, imagina|supongamos|imaginons|假设|假装`)

// foreignOpenings start a line that the writer did not write: a system prompt, a mail, a transcript.
var foreignOpenings = NewList(`
	you are a|an|the|chatgpt|claude, system|assistant|from|subject :, dear, forwarded message, begin forwarded, this session is being continued
	hi|hello team|all|everyone|folks|support comma`)

// introducers, before a colon, announce someone else's words.
var introducers = NewList(`
	says|said|wrote|writes|reads|sent|replied|texted|posted|pasted|pasting|copied|quote|forwarded|following|below|excerpt|transcript
	summarize|summarise|translate|proofread|rewrite|rephrase|reword|paraphrase|tldr|classify|correct|edit|improve|polish|shorten, sound better|professional|natural
	email|e-mail|mail|article|page|post|readme|docs|letter|message|review|comment|thread|snippet|output|log|logs|error|trace|text|draft
	sentence|paragraph|essay|story|bio|tweet|example|sample|prompt|website|blog|tutorial|guide|ticket|issue|lyrics, found|got|saw|read|at|of this
	ubersetze|schreibt|zusammenfassen|traduis|resume|traduce|翻译|总结|邮件|文章, something like`)

// pointers, on a line of their own, announce that the lines below are someone else's.
var pointers = NewList(`
	this|following|the email|e-mail|article|page|post|letter|excerpt|transcript|readme|thread|blog below, pasted|pasting, i found|copied this
	summarize|summarise|translate|proofread|rewrite|paraphrase this|these|the, this email|e-mail|article|post|letter|excerpt|transcript|thread
	here is the|an|a|their|his|her email|article|page|post|letter|readme|transcript|message|text
	sent|wrote|posted|forwarded _|me|us this, got|received this, found|read|saw|copied this, this from|says`)

var ownNotes = NewList(`remember, about me|us, my notes, commit message, rule|rules|convention|conventions, my email is, i said, note to self`)

var (
	ironies = NewList(`oh great|good|wonderful|joy|perfect|sure|lovely, yeah right, yeah sure, just great`)
	// grievances turn a correction into a rule: "don't comment every line, I hate that".
	grievances = NewList(`
	i _|really hate|dislike that|it|those|them, i do not like that|those|them, i can not stand that|it, it drives me, we never do that
	that is our|the rule|convention|policy|standard, that is how we, house|team rule|style`)
	choices     = NewList(`go|stick with`)
	pointing    = NewList(`this|that|these|those|it|here|there|them|the|a|an|yet`)
	preferences = NewList(`not, rather than`)
	// occasions come once: "when you finish".
	occasions    = NewList(`finish|get|can|said|say|click|run|open|try|ran|see|find|reach|hit`)
	futureCues   = NewList(`from now on, going forward, in future, ask|check _|with me first|before, never to, no matter what, unless i ask|say|tell`)
	banScopes    = NewList(`ever|anywhere|allowed|here`)
	excuses      = NewList(`idea|luck|problem|problems|errors|error|issues|change|changes|clue|need|rush|one`)
	verblessAsks = NewList(`
	ideas|tips|thoughts|advice|suggestions|recs|recommendations|options|help|quel|quelle|welche|welcher, alternatives|recommendation|par|comment, anything for`)
	contrasts = NewList(`not|never|only|everywhere`)
	ruleVerbs = NewList(`use|keep|prefer|avoid|write|answer|reply|respond|stick|give|show|explain, do not`)
	manners   = NewList(`
	answers|replies|responses|explanations|emojis|emoji|tabs|spaces|semicolons|jargon|metric|units|celsius|spelling|dashes|everywhere|apologize
	british|american english, conventional commits, single|double quotes, type hints, named|default exports`)
)

var (
	asideMarks     = NewList(`btw|fyi|fwiw|ubrigens, by the way, so you know, heads up, for context|reference, for the record, au fait, por cierto`)
	runOnQuestions = NewList(`what|how|where|which can|should|do|could|would i|we, can|could you, any ideas|tips|suggestions|advice|recommendations`)
	// particulars tie a ban to the work at hand.
	particulars   = NewList(`this|that|these|those|it|them|anything|else|yet|now|worry|bother|care|know|need|think|see|get|understand|have|want|like|feel|mind|forget|remember|wait|explain|overthink|stop|rely|expect|assume|panic`)
	closingDoubts = NewList(`i think|guess|believe|reckon, or something`)
	// dictations make the rest of a sentence the words of a text that is being written.
	dictations = NewList(`say|write|claim that, line|something|sentence|caption like, make it|him|her say, have it|him|her say`)
	// generalisers make a rule of the request before them.
	generalisers = NewList(`that|this|same goes|applies|holds for|to all|every|any|everything, that is a|the|our rule, not just now|here|this`)
	purposes     = NewList(`for|over, instead of`)
	consequences = NewList(`that|this will|would|does|can|should, every|all|each|any`)
	// remarkOpeners start a remark on the moment, from which a statement that follows is set free.
	remarkOpeners = NewList(`that|it|you|looks|sounds|works|makes|good|thanks|still, this is|works|looks, not now|yet|really|quite`)
)
