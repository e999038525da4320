package rules

import "cairn/backend/curate/rules/prose"

// Words of any passing remark.
var (
	apologies = prose.NewList(`sorry|apologies|pardon|excuse`)
	// leanings point to a place or a thing that the clause does not name.
	leanings = prose.NewList(`dort|dorthin|alli|la-bas, live|lives|work|works|lived|worked there, en a|ai`)
	hitches  = prose.NewList(`
	is|are delayed|late|loading|closed|shut|packed|full|busy, is|are sold out, arrives|comes today|tomorrow, already in use, in this terminal|tab|window|shell, as we speak, at this point, plenty of time, not arrived, supposed to`)
	definites       = prose.NewList(`the|my|our`)
	definiteArticle = prose.NewList(`the`)
	indefinites     = prose.NewList(`a|an`)
)

// Words of passing remarks about things.
var (
	impressions = prose.NewList(`
	feels|feel|look|looks|smells|tastes|appears|sucks|rocks|hurts|hurt|aches|stinks, gives|give|returns|return|shows|show|does|do nothing
	makes|make the|it|me|everything, has|have no rows|data|results|effect, does|do|did the trick|job`)
	verdicts = prose.NewList(`
	useless|terrible|awful|horrible|worst|insane|crazy|ridiculous|stupid|dumb|boring|confusing|interesting|fascinating|hilarious|funny|cute|gross|perfect
	brilliant|fantastic|delicious|disgusting|nightmare|chaos|disaster|pain|joke|scam|overrated|underrated|laggy|blurry|clunky|messy|sore|rough|bad|huge
	excellent|gorgeous|lifesaver|genius|garbage|trash|rubbish|overkill|pointless|silly|strange|odd|unreadable|squished|flaky|wonky|killing|robot
	dead|taken|empty|blank|missing|outdated|stale|cruel|shifted|swapped|reversed|duplicated|truncated|garbled, cut off, out of`)
	settledStates = prose.NewList(`unlimited|unsupported|unemployed|unmarried|unsigned|unversioned|unencrypted|unauthenticated`)
	subclauses    = prose.NewList(`when|if|while`)
	clientele     = prose.NewList(`client|customer`)
	similes       = prose.NewList(`_|such|just a|an`)
	// classifiables are things of which "is a" gives the make or the kind.
	classifiables = prose.NewList(`company|employer|car|bike|laptop|phone|job|school|shop|business|customer|customers|client|users|flat|house|board|server|machine`)
	// pieces are counted off within the work at hand: "case 7", "column B".
	pieces          = prose.NewList(`case|row|line|step|column|slide|page|paragraph|question|test|item|cell|option|point|verse|section|figure|exercise|epoch|attempt|variant|track|sensor|node|worker|shard|run|sample|frame|user|order`)
	errandsOfTheDay = prose.NewList(`train|bus|flight|taxi|uber|order|package|parcel|tea|coffee|food|dinner|lunch|screen|download|turn|meeting|call|christmas|easter`)
	runs            = prose.NewList(`build|builds|query|test|tests|suite|script|request|page|import|export|job|startup|install|compile`)
	misdeeds        = prose.NewList(`
	breaks|break|skips|misses|flashes|ignores|loses|overflows|leaks|hangs|stalls|loops|duplicates|repeats|swallows|mangles|chokes|barfs|whines|warns|wants
	says|prints|pops|jitters|wobbles|shakes|scrolls|blinks|renders, comes|pops|shows up, has|have a|an trailing|extra|stray|weird, returns|shows|gives 200|0|1|2|3|an|the`)
)

// Words of passing remarks about the speaker.
var (
	idioms = prose.NewList(`
	swear, am with my, am broke, used to as|too, sound|look|smell like, stand corrected, owe you, hate mondays|it, am off to, been a|an long|rough|busy, am using the, speak|spoke too, love a good, enjoy our
	like|prefer|love the first|second|third|last|other|new|old, get confused|lost|stuck|mixed, get the same, forget|confuse|mess this|that|it|these, mix|mess up`)
	wishes    = prose.NewList(`_|much|always|never rather|prefer|like|love`)
	lastWords = prose.NewList(`this|these|open|sometimes|late|one`)
	nothings  = prose.NewList(`everything|everyone|everybody|life|myself, my life|brain`)
	unnamed   = prose.NewList(`both|all|either|one|some|each|any of them|those|these, the rest|others, to stop|fix|start|see|check|test|run it`)
	loot      = prose.NewList(`sword|mana|flasks|potions|loot|armor|armour|hp|xp|ammo`)
	waypoints = prose.NewList(`gate|airport|station|store|supermarket|restaurant|cafe|checkout|step|page|line|level|bed|traffic|queue|room`)
	pauses    = prose.NewList(`a|lunch|coffee break, a|the call|meeting|nap|shower|look|walk`)
	// passingMeasures follow a number that is no age or height.
	passingMeasures = prose.NewList(`%|minutes|mins|hours|pages|lines|miles|away`)
	// activitiesAtHand are started and stopped many times a day.
	activitiesAtHand = prose.NewList(`
	crying|laughing|reading|typing|watching|listening|seeing|feeling|thinking|debugging|worrying|panicking|talking|testing|checking|waiting|sitting|printing`)
	groceries = prose.NewList(`
	chicken|rice|eggs|egg|pasta|bread|milk|cheese|onion|onions|tomatoes|potatoes|spinach|beans|flour|butter|carrots|garlic|banana|bananas|tofu|mince|tuna|broccoli|pizza`)
	intangibles = prose.NewList(`options|option|choices|energy|motivation|patience|clue|theory|hunch|favour|favor|request|confession|urge|craving|doubts|plans|minute|sec`)
	// lightDeeds are milestones or nothing, by their object: one breaks a wrist, or a glass.
	lightDeeds   = prose.NewList(`broke|tore|dropped|started|stopped|switched|turned|replaced|lost|left|finished|bought|won|picked|landed|got|moved`)
	lightObjects = prose.NewList(`a|an|my`)
	dailyDeeds   = prose.NewList(`ate|drank|slept|watched|saw|walked|cooked|woke|cleaned|napped|talked|chatted, went for|shopping|out, went to the|bed|work`)
	bodyParts    = prose.NewList(`wrist|arm|leg|foot|toe|neck|elbow|rib|ribs|collarbone|acl|achilles|hamstring|tooth|finger|hand, my back`)
	// belongings are worth knowing that someone has.
	belongings = prose.NewList(`
	van|motorbike|scooter|ebike|e-bike|boat|kayak|caravan|camper|camera|printer|desk|tv|console|tablet|watch|keyboard|drone|telescope|tattoo|treadmill
	offer|promotion|raise|diagnosis|scholarship|place|role|position|contract|grant|certificate|pacemaker|braces|machine|firm|army|navy|notice, hearing aid|aids`)
)
