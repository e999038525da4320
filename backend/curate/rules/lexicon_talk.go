package rules

import "cairn/backend/curate/rules/prose"

// faults report that something is wrong at the moment.
var faults = prose.NewList(`
	bug|401|403|503|fail|broken|crash|crashes|crashed|crashing|fails|failed|failing|throws|throwing|exception|undefined|null|nil|hangs|freezes|segfault|panics|typo
	traceback|wrong|incorrect|stuck|404|500|502|flickers|glitch, merge conflict|conflicts, an|this|same|that|following|the error, error when|on|in|says, is|are|went down
	not work|working|compile|load|loading|show|showing|render|start|build|found|pass|passing, times|timing|timed out, is|are missing|empty|red`)

// passing words tie a statement to the moment.
var passing = prose.NewList(`
	today|tonight|atm|earlier|above|below|attached|temporarily|seems|seem|sounds|yet, looks like|good|fine|great|right|wrong|off|ok|better|weird, right|for|just now, at the moment
	this morning|afternoon|evening|time|once, a sec|moment, in|for|wait|just|me a minute, so far, last night, in 5|10|15|20|30|five|ten minutes|mins|min, in an hour, minutes|hours left, on|at step|line|page`)

// scraps are the pieces of one edit, which nobody asks about a week later.
var scraps = prose.NewList(`
	function|method|variable|line|lines|button|output|result|results|loop|test|page|class|component|field|input|array|list|value|modal|header|footer
	text|code|query|response|request|diff|screenshot|image|column|row|table|form|icon|title|font|layout|spinner|timer|label|string|parameter|argument
	error|issue|problem|fix|change|changes|answer|question|file|snippet|example|paragraph|sentence|draft|warning|import|dropdown|tooltip|navbar|sidebar|popup|logo|div|chart|user|users|csv|dataframe|spreadsheet|pdf`)

// workpieces are what the work at hand is done to.
var workpieces = prose.NewList(`
	function|method|variable|line|lines|button|output|loop|test|tests|page|class|component|field|array|list|value|modal|code|query|diff|script|file|files
	error|errors|issue|problem|fix|change|changes|snippet|branch|commit|pr|endpoint|dataframe|csv|spreadsheet|column|table|folder|directory|string|regex
	config|log|logs|screenshot|warning|dependency|cache|server|container|form|email|message|essay|draft|paragraph|feature|build|import`)

// remarks are about the conversation itself.
var remarks = prose.NewList(`
	question|questions|idea|ideas|point|guess|problem|issue|doubt|feeling|suggestion|suggestions|approach|thought|thoughts|look|mistake|fault|sound
	character|protagonist|villain|narrator|headache|cold|hangover|solution|thing|things|way|how|what|you|your|attempt|understanding|concern|brain|weather|homework, my|what a day, my bad`)

var (
	policies        = prose.NewList(`company|our|team|house|the policy|rule|convention is|:, by convention, against _|company|our policy`)
	peeves          = prose.NewList(`i _|really hate|dislike|love|like|prefer it when, i do not like it when, i can not stand it when`)
	optionWords     = prose.NewList(`one|option|version|suggestion|latter|former`)
	features        = prose.NewList(`button|page|screen|modal|dropdown|icon|item|items|card|cards|click, able to`)
	personalEffects = prose.NewList(`
	my first|native|second language, my mother tongue, gives|give me migraines|headaches|hives|heartburn|reflux|cramps|palpitations|nightmares|anxiety|gas|rashes|insomnia
	makes|make me sick|ill|gag|itch|sneeze|drowsy|sleepy|dizzy|nauseous|anxious|jittery|bloated, breaks me out,
	terrify|terrifies|scares|scare me, tastes like soap, triggers my, keeps me awake|up, agree|agrees with me`)
	dependencies = prose.NewList(`depends|relies|owns`)
	spots        = prose.NewList(`in|at a|an|the`)
	lifespans    = prose.NewList(`born|died|founded|lived`)
	houseRules   = prose.NewList(`in|for this|our repo|repository|project|codebase|team|company`)
	addressee    = prose.NewList(`you|your|yours`)
	pointsAway   = prose.NewList(`it|this|that|these|those|them|you|your|what|how|there|here|something|nothing|anything|both|one|which|such|some`)
	looseEnds    = prose.NewList(`it|that|this|them|those|these|him|there`)
	anchored     = prose.NewList(`
	nothing gets|goes|ships|leaves, one car|repo|database|server|bedroom|income
	this|that repo|repository|project|codebase|app|team|company|year|month|week|weekend|summer|winter|spring|autumn|fall|machine|laptop|monorepo|service|table|cluster|client|customer
	it when|if|is|simple|short|brief, that we|i|the|our|all, this monday|tuesday|wednesday|thursday|friday|saturday|sunday|morning|afternoon|evening`)
	pronouns = prose.NewList(`
	person = he|she|who|er|sie|elle|ella
	foreign owner = son|sa|su|sein|seine|ihr|ihre
	owner = his|her
	thing = it|they
	vague = that|these|those|which`)
	possessors  = prose.NewList(`my|our|mein|meine|meinen|meinem|meiner|mon|ma|mi`)
	children    = prose.NewList(`year|month old`)
	contacts    = prose.NewList(`ask|ping|tag|cc|tell|invite|assign, talk|write|reply|it to, check with, loop in`)
	naming      = prose.NewList(`named|called|is|comma|s|name`)
	retractions = prose.NewList(`kidding|joking|jk, scratch|ignore|forget|strike that, not really, never mind, i wish, i lied`)
	hedges      = prose.NewList(`still|also|only|currently|recently|finally|just|now|lately|nowadays, these days`)
	reporting   = prose.NewList(`says|said|thinks|thought|told|asked|claims|suggested|suggests|believes|means|shows|showed|recommends|recommended|wonders|swears|reckons|insists, wants|wanted to know`)
	labels      = prose.NewList(`decision|decided|todo|task|note|update|reminder|done|rule|preference|correction|important|warning|entscheidung`)
	settings    = prose.NewList(`
	in|on|at|for|last|next|this|yesterday|today|tomorrow|every|since|back|as|after|before|from|when|recently|lately|most|two|three|these, a few|couple|year|month|week`)
)

var choices = prose.NewList(`
	settled = decided|chose|chosen, final answer|call :, decision :|is, settled|agreed|standardised|standardized on, agreed to|that, we agreed, opted for, i|we picked
	going|went|go|sticking|stick with
	named = let us use|keep|do|call|name|switch|move|adopt|pick|take|make|host|store|deploy|stay|standardise|standardize, we|i will use|keep|call|name|host|store|deploy|take|stay
	we are going to use, we will do`)

// vagueChoices name nothing that was chosen.
var vagueChoices = prose.NewList(`going|moving|working|trying|on|different|another|other|same|something`)

// fleetingChoices settle only the next step.
var fleetingChoices = prose.NewList(`your|whatever|flow|gut, for this one, that one|approach|option`)

var errands = prose.NewList(`
	listed = remind me to|about, todo|to-do|task :, todo for later|tomorrow :, do not let me forget, i must|should remember to, remember to
	i|we still owe, i promised
	needed = got to, _|i|we _|still|also|really need|have|must to, i|we _|still|also must|should, i|we _|have got to, _|the user needs|has to, needs to`)

var (
	promises    = prose.NewList(`i|we will`)
	laterDays   = prose.NewList(`next week|month|sprint|quarter|release, by|on|before monday|tuesday|wednesday|thursday|friday|saturday|sunday`)
	errandVerbs = prose.NewList(`renew|book|pay|buy|call|phone|cancel|register|submit|order|schedule|apply|rotate, pick up, sign up`)
	deadlines   = prose.NewList(`by|before|until|due|tomorrow|deadline, next week|month|monday|tuesday|wednesday|thursday|friday, this week|month|weekend`)
	recurring   = prose.NewList(`
	always|never|usually|normally|generally|typically|every|each|daily|weekly|monthly|yearly|nightly|annually|ever|regularly|mostly|rarely|often|whenever
	mondays|tuesdays|wednesdays|thursdays|fridays|saturdays|sundays|weekends|weekdays|mornings|evenings|nights|everywhere, a|per day|week|month|year
	standup|stand-up|immer|jeden|toujours|chaque|siempre|cada|每, most days, by default, from now on`)
	standingRules = prose.NewList(`always|never|whenever|immer|toujours|siempre|以后, from now on, going forward, every time, before committing|merging|pushing|deploying`)
	obligations   = prose.NewList(`must|should|need|needs|require|requires, has|have to, not allowed, can not be, can only`)
	howTos        = prose.NewList(`to deploy|release|run|build|reset|restart|install|test|publish, how to, before|after|when`)
	ownRole       = prose.NewList(`is my|our, is the|a lead|head|owner|maintainer|manager|contact|reviewer`)
	projectParts  = prose.NewList(`team|service|module|repo|project|pipeline|billing|payments|infra|backend|frontend|api|releases|database|on-call|staging|production`)
	lastingVerbs  = prose.NewList(`
	uses|use|lives|live|works|work|knows|owns|leads|manages|maintains|handles|depends|depend|relies|requires|listens|hosts|serves|stores|targets|supports
	likes|loves|hates|prefers|enjoys|speaks|teaches|studies|plays|drives|attends|costs|expires|expire|renews|starts|ends|opens|closes|meets|happens
	reports|belongs|runs|run|deploys|ships|goes|go|takes|turns|eats|eat|drinks|reviews|approves|talks|sits|covers|resets|rotates|comes|stands|has|follow|follows|owes|signs
	hosted|deployed|written|stored|built|managed|owned|maintained|called|named|based|located|due|scheduled|kept|pinned|capped|limited|allergic
	generated|signed|reviewed|squashed|encrypted|served|handled|tracked|done|sent|paid|billed|frozen`)
)

// Words that place a statement in time.
var (
	pastMarks      = prose.NewList(`yesterday|ago|gestern|ayer|昨天|去年|上周|umgezogen|demenage, last week|month|year|night|weekend|summer|winter|spring|autumn, was|were`)
	forwardPasts   = prose.NewList(`booked|scheduled|rescheduled|postponed|planned|decided|agreed|promised|pushed|signed|registered|accepted`)
	presentCopulas = prose.NewList(`am|is|are`)
	anniversaries  = prose.NewList(`birthday|anniversary|geburtstag|anniversaire|cumpleanos|生日`)
	prospects      = prose.NewList(`will|going|moving|flying|leaving|starting|getting|training|launching|due|deadline|expires|turns|ends|booked|launches|starts|begins|arrives|leaves|ships, goes live, i|we start|leave|move|launch|fly`)
	fixingLeads    = prose.NewList(`next|last|this|until|till|since|from`)
	endings        = prose.NewList(`until|till|through|bis|hasta`)
	dayLeads       = prose.NewList(`on|by|until|till|through|since|from|before|after|for|of|in|to|the|due|am|im|bis|seit|ab|vom|le|en|depuis|el|desde|hasta`)
	occasions      = prose.NewList(`
	appointment|meeting|flight|trip|wedding|interview|exam|surgery|concert|conference|party|dinner|visit|visiting|flying|going|travelling|traveling|race
	marathon|firing|launch|demo|workshop|funeral|termin|rendez-vous|cita|会议`)
	transitions = prose.NewList(`switched|migrated|upgraded|replaced|stopped|quit|started|became|renamed|born|diagnosed|changed|moved|raised, gave up, took over, grew up, used to, went up|down|vegan|vegetarian`)
)

// Words of offers and of the replies to them.
var (
	proposals = prose.NewList(`
	advice = i _|would|strongly suggest|recommend|propose _|that _|we|you, my recommendation|suggestion is _|to, i would go with|for, i would pick|choose
	ich empfehle, ich schlage vor, je conseille|propose, recomiendo|sugiero|建议
	offer = we|you|i could|can|should _|either, how|what about, shall|should i|we, want me to, like me to, do you want|prefer _|to, would you like|prefer _|to
	i would, let us, why not, best|simplest|easiest _|option|way is _|to, options are`)
	adoptions = prose.NewList(`
	use|using|adopt|adopting|switch|switching|store|storing|host|hosting|migrate|migrating|move|moving|keep|keeping|standardise|standardize|pin|pinning
	cache|caching|deploy|deploying|book|booking|schedule|scheduling|stay|staying|name|naming|call|calling|split|splitting, go|going|stick|sticking with`)
	recommendations  = prose.NewList(`recommend|suggest|recommendation, i would go|pick|choose`)
	commitments      = prose.NewList(`let us, go with|for, do that|it, agreed|deal|approved, sounds good|great, works for me, that works, good call|idea|plan, machen wir, love it, it is, for sure`)
	ordinalWords     = prose.NewList(`first|second|third|last`)
	pickNouns        = prose.NewList(`one|option|approach|idea|way|plan|suggestion|choice|version`)
	acknowledgements = prose.NewList(`yes|yeah|yep|ok|okay|sure|great|fine|alright|comma|.`)
	asides           = prose.NewList(`:|—|-|(|.|?|!|;|*|。|which|since|because|comma, so that|you|we|it`)
	alternatives     = prose.NewList(`or|vs|versus|between|oder|ou`)
	questionFrames   = prose.NewList(`
	what|which|how|where|should|shall|can|could|would|do|does|is|are|i|we|you|need|needs|want|a|an|the|some|to|for|me|use|best|good|way|options
	suggest|recommend|give|help|pick|choose|ideas|my|our|us|on|am|looking`)
	decisionLabels = map[string]string{"en": "Decided: ", "de": "Entscheidung: ", "fr": "Décision : ", "es": "Decisión: ", "zh": "决定："}
)

// What tells how things are set up from how they are going.
var (
	// symptoms are the grammar of a complaint: too much, not as before, or only at times.
	symptoms = prose.NewList(`
	too|again|still|sometimes|randomly|suddenly|twice|extra|keeps|somehow|weird|weirdly|bigger|smaller|slower|forever|locally|complains|nowhere|half|finally|stutters|lags|slowly|exits|climbs|spikes|jumps|disappears|overlaps|dies|nan, comes|come out|back, shows|show up, off by, when i, after my|the|i, instead of
	is|are gone|blank, better|worse, is behind|ahead main|master|of, hurt, will not, does|did not, never stops|ends|loads|finishes, for some reason, on hover|click|scroll|refresh|submit|resize, way more|less
	commits ahead|behind`)
	routes    = prose.NewList(`in|into|through|via|from|under|behind|by|on|to|with|over|at`)
	passives  = prose.NewList(`is|are|get|gets`)
	limits    = prose.NewList(`only|limit|limits|limited|cap|capped|max|maximum|minimum|quota|per|rule|policy|freeze|banned|allowed|mandatory|required|forbidden|all, at most|least, off limits`)
	ownPlaces = prose.NewList(`us|our|my, to|for me, at work|home, gives|give|makes|make me`)
	settledAt = prose.NewList(`fixed at|until|for, done by|with|in|through|via`)
	namings   = prose.NewList(`called|named|codenamed`)
	// ownWork says what the project as a whole is.
	ownWork       = prose.NewList(`repo|monorepo|game|project|app|codebase|library|cli|product|site|tool`)
	prescriptions = prose.NewList(`doctor|doc|gp|physio|dentist|vet told|says|said|wants|put|prescribed`)
	existentials  = prose.NewList(`there is|are`)
)

var (
	authorings = prose.NewList(`wrote|built|designed|founded|left|joined`)
	// repairs show, in an assistant's reply, that it was told of a fault.
	repairs = prose.NewList(`fixed|bug|culprit|patched, the cause|problem|issue|fix`)
	notings = prose.NewList(`noted|understood ., good to know, i will remember, i will keep that in mind`)
	// inventories ask what the user has or does.
	inventories      = prose.NewList(`do you _|usually have|own|use|eat|play|do|live|work|enjoy`)
	adjectiveEndings = []string{"y", "ed", "ing", "ful", "ous", "ive", "ble", "ish", "less", "ic", "er"}
)

var gauges = prose.NewList(`
	cpu|memory|disk|battery|load|coverage|latency|usage|progress, accuracy|loss|score|total|count|pressure|temperature|sum|average|heap`)

// afterthoughts join a remark to a statement that is whole without it.
var afterthoughts = prose.NewList(`comma|so|because|cause|but|und|y|et|also, or else|ci|it|the, and today|now|it|this|i|nobody`)

// homes are the speaker's own even after "the".
var homes = prose.NewList(`car|flat|apartment|house|allotment|garden|balcony|mortgage|lease|rent|budget|commute|stack`)

// wants ask for something without a verb: "gift ideas for a runner".
var wants = prose.NewList(`ideas|tips|advice|suggestions|recommendations|recs|thoughts|story|poem|recipe|present|gift for|on|about`)

var doses = prose.NewList(`mg|mcg|daily, every morning|evening|night|day`)

var balkings = prose.NewList(`will|does not`)

var vagueAmounts = prose.NewList(`about|around|roughly|almost|nearly, a few|couple|little|bit`)

// handles are what someone is known or reached by, whatever their value.
var handles = prose.NewList(`handle|username|nickname|surname|email|address|website|domain|timezone|commute|size|shell|editor|distro|major|title`)

var origins = prose.NewList(`from|a|an`)

var rates = prose.NewList(`a|per day|week|month|year`)

var articles = prose.NewList(`_|just a|an|our|my`)

// objections are to a proposal, and report no fault.
var objections = prose.NewList(`that|this will|would not`)
