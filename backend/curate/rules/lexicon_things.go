package rules

import "cairn/backend/curate/rules/prose"

// kinds sorts things into sets of rivals: two of a kind can do the same job. Names that are everyday words are left out.
var kinds = prose.NewList(`
	tech database = postgres|postgresql|mysql|mariadb|sqlite|mongodb|mongo|dynamodb|cassandra|cockroachdb|clickhouse|duckdb|firestore|supabase|bigquery|snowflake|redshift
	tech cache = redis|memcached|valkey
	tech queue = kafka|rabbitmq|sqs|nats|celery|sidekiq|dramatiq|bullmq|pulsar
	tech search = elasticsearch|opensearch|meilisearch|typesense|solr|algolia
	tech language = python|javascript|typescript|rust|golang|java|kotlin|ruby|php|c++|C#|scala|elixir|haskell|clojure|perl|lua|zig|dart
	tech runtime = node|nodejs|node.js|deno
	tech frontend = react|vue|svelte|angular|solidjs|htmx|next.js|nextjs|nuxt|sveltekit|astro|jquery|flutter
	tech backend = django|flask|fastapi|rails|laravel|fastify|nestjs|symfony|axum
	tech styling = tailwind|bootstrap|sass|scss|styled-components
	tech packages = npm|pnpm|yarn|bun|pip|uv|pipenv|conda|maven|gradle
	tech bundler = webpack|vite|esbuild|rollup|turbopack|bazel|cmake
	tech tests = jest|vitest|mocha|pytest|unittest|rspec|junit|playwright|cypress|selenium
	tech linter = eslint|biome|ruff|flake8|pylint|golangci-lint
	tech orm = prisma|drizzle|sqlalchemy|typeorm|sequelize|gorm|sqlc|hibernate
	tech host = aws|gcp|azure|heroku|vercel|netlify|cloudflare|fly.io|digitalocean|hetzner|linode|firebase|ec2|s3, google cloud
	tech containers = docker|podman|kubernetes|k8s|nomad|ecs
	tech provisioning = terraform|pulumi|ansible|opentofu|cloudformation
	tech ci = jenkins|circleci|travis|buildkite|teamcity, github actions, gitlab ci
	tech forge = github|gitlab|bitbucket|gitea|codeberg
	tech monitoring = datadog|grafana|prometheus|sentry|splunk|honeycomb
	tech proxy = nginx|apache|caddy|traefik|haproxy
	tech protocol = graphql|grpc|trpc
	tech payments = stripe|paypal|adyen|braintree
	tech login = auth0|okta|keycloak|cognito
	tech editor = vim|neovim|nvim|emacs|vscode|intellij|pycharm|helix|zed|goland|webstorm|xcode, vs code, sublime text
	tech shell = bash|zsh|powershell|nushell
	tech system = linux|macos|ubuntu|debian|fedora|nixos|freebsd|wsl|mac|macbook|thinkpad, windows 10|11, arch linux
	tech phone = iphone|android|ios
	tech browser = firefox|chrome|safari
	tech tracker = jira|trello|asana|clickup|youtrack
	tech notes = notion|obsidian|evernote|logseq|confluence|onenote
	tech chat = slack|discord|mattermost|whatsapp|telegram
	indentation = tabs|spaces
	theme = dark|light mode|theme
	diet = vegan|vegetarian|pescatarian|omnivore|keto|paleo
	status = married|divorced|engaged|widowed
	colour = red|orange|yellow|green|blue|purple|pink|brown|black|white|grey|gray|teal|amber|violet|turquoise|navy|silver
	tongue = english|german|french|spanish|italian|portuguese|dutch|swedish|polish|russian|japanese|chinese|mandarin|korean|arabic|hindi|turkish|greek
	job = engineer|developer|programmer|designer|nurse|teacher|scientist|analyst|architect|consultant|researcher|student|professor|writer|journalist|chef
	pharmacist|electrician|plumber|photographer|librarian|paramedic|midwife|translator|freelancer|founder|pilot|carpenter
	place = london|paris|berlin|madrid|lisbon|porto|rome|milan|vienna|zurich|amsterdam|brussels|dublin|oslo|stockholm|copenhagen|helsinki|warsaw|prague
	munich|hamburg|barcelona|edinburgh|manchester|tokyo|kyoto|osaka|seoul|beijing|shanghai|singapore|sydney|melbourne|toronto|vancouver|montreal|chicago
	seattle|boston|denver|austin|mumbai|delhi|bangalore|nairobi|lagos|cairo|istanbul|dubai|germany|france|spain|italy|portugal|japan|canada|india|brazil
	ghent|antwerp|bruges|rotterdam|utrecht|graz|linz|salzburg|wien|munchen|koln|cologne|frankfurt|leipzig|dresden|stuttgart|bremen|basel|bern|geneva|lyon
	marseille|toulouse|bordeaux|nantes|lille|grenoble|seville|sevilla|valencia|bilbao|malaga|turin|naples|florence|bologna|krakow|budapest|athens|tallinn
	riga|bergen|gothenburg|malmo|aarhus|leeds|bristol|glasgow|liverpool|sheffield|birmingham|cardiff|belfast|oxford|cambridge|brighton|galway|portland
	dallas|houston|atlanta|miami|philadelphia|minneapolis|pittsburgh|ottawa|calgary|perth|brisbane|auckland|wellington|taipei|bangkok|jakarta|pune|shenzhen
	mexico|australia|ireland|scotland|sweden|norway|poland|netherlands, new york|zealand, san francisco, los angeles`)

var relations = prose.NewList(`
	depends on = depends|depend|relies|rely on, requires|require|needs|need
	is run by = run|managed|led|maintained|operated|headed by
	is owned by = owned by, belongs to
	runs = runs|leads|manages|maintains|heads|operates
	owns = owns|own
	works at = works|work|working|employed at|for, joined, arbeitet bei, travaille chez, trabaja en|para
	works on = works|work|working on
	works with = works|work|working with
	reports to = reports|report to
	part of = part|member of, a part|member|module|component|division of
	uses = uses|use|using, built|made with|on, written in, powered|backed by, nutzt|utilise|usa
	runs on = runs|run|running|hosted|deployed on|in|to|at
	calls = calls, talks|connects|writes|publishes to, reads from
	lives in = lives|live|living in, moved to, wohnt|lebt in, habite a|en, vive en
	located in = based|located|headquartered in
	married to = married to
	founded = founded|created|started
	replaces = replaces|replaced|supersedes
	studies at = studies|studied at`)

// relationEnds gives the types that a relation implies for its two entities.
var relationEnds = map[string][2]string{
	"works at": {"person", "organisation"}, "works on": {"person", "project"}, "works with": {"person", ""}, "reports to": {"person", "person"},
	"lives in": {"person", "place"}, "located in": {"", "place"}, "married to": {"person", "person"}, "is run by": {"", "person"},
	"runs": {"person", ""}, "studies at": {"person", "organisation"}, "founded": {"person", ""}, "depends on": {"project", ""},
	"runs on": {"project", "technology"}, "uses": {"", "technology"},
}

var (
	relationGlue    = prose.NewList(`is|are|was|has|the|our|now|also|still|currently|mainly|which|who|that|comma`)
	aliasLeads      = prose.NewList(`aka|a.k.a|alias|formerly|nicknamed, a.k.a ., _|also known as, also called, short for`)
	projectNouns    = prose.NewList(`service|team|module|api|app|repo|pipeline|cluster|gateway|worker|library`)
	companySuffixes = prose.NewList(`inc|ltd|llc|gmbh|corp|labs|bank|university|hospital|group|systems|studio|college`)
	titles          = prose.NewList(`dr|mr|mrs|ms|prof`)
	germanArticles  = prose.NewList(`der|die|das|den|dem|ein|eine|einen|einem|mein|meine|meinen|unser|unsere|kein|keine|keinen|zwei|drei|gegen`)
	commonOpenings  = prose.NewList(`
	new|old|main|whole|same|every|each|other|first|second|last|next|always|please|today|tomorrow|yesterday|everything|everyone|nothing|port|ok|am|pm|prod
	decided|decision|todo|note|meeting|meetings|tests|one|small|public|internal|web|mobile|entscheidung|woche`)
)
