"""Writes reference/NAME.json: what Transformers makes of some varied texts with each embedder, in float32.

    pip install torch transformers
    python reference.py

The steps around the network are sentence-transformers': add the prefix, cut to the limit, take the mean,
scale to length 1.
"""

import json
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

HERE = Path(__file__).resolve().parent
CATALOGUE = json.loads((HERE.parents[2] / "models" / "catalogue.json").read_text(encoding="utf-8"))

# A pair is a text and how often it repeats.
TEXTS = [
    "We chose Postgres for billing",
    "what stores our invoices?",
    "I can't stand early meetings.",
    "ok",
    "",
    "Ines runs the Larkmoor chess club on Thursdays, and has done so since March 2019.",
    "Staging deploys need --no-warm; see v2.4.1 in src/app",
    "Café Zürich, São Paulo, Ångström, İstanbul",
    "Cafe\u0301 with a combining accent, a soft\u00adhyphen and a no-break\u00a0space",
    "Đà Nẵng → café ★",
    "Meine Schwester wohnt in Graz, in der Großen Straße.",
    "Встреча перенесена на пятницу",
    "Η συνάντηση είναι αύριο",
    "الاجتماع يوم الجمعة",
    "बैठक शुक्रवार को है",
    "来週は京都で会議があります",
    "我对花生过敏，MS 复诊 on Friday。",
    "다음 주에 서울에서 회의가 있습니다",
    "Shipped it 🚀🎉 thanks 👩\u200d💻!",
    "func getUserName(id int) (string, error) {\n\treturn db.Users[id].Name, nil\n}",
    "SELECT count(*) FROM invoices WHERE total >= $1 AND paid_at IS NULL;",
    "https://example.com/a/b?c=d#e costs €12.50 — “cheap”, they said…",
    "commit 9fceb02d0ae598e95dc970b74767f19372d61af8 fixed it",
    "the blob " + "QmFzZTY0" * 20 + " is too long to be a word",
    "a NUL\x00byte, a bell\x07 and a \ufffd mark",
    ("The kiln firing is on 14 March. ", 7),
    ("The kiln firing is on 14 March. ", 12),
    ("Each Block keeps its own index, so nothing crosses from work to home. ", 60),
    ("東京と大阪の会議。", 80),
    ("antidisestablishmentarianism ", 200),
]

# These are for the multilingual tokeniser alone: compatibility forms, joiners, unknown letters, and no spaces.
SCRIPTS = [
    "ｆｕｌｌ　ｗｉｄｔｈ ～ ﬁne ½ ① ｶﾒﾗ",
    "می\u200cخواهم\u200f a\u2581b\ufeff\x7f",
    "ဖွင\u103a\u1037ပါ",
    "ประชุมวันศุกร์ที่กรุงเทพมหานคร",
    "𓀀𓀁𓀂 and 𓀃",
]


def write(entry):
    tokeniser = AutoTokenizer.from_pretrained(entry["repo"], revision=entry["revision"])
    network = AutoModel.from_pretrained(entry["repo"], revision=entry["revision"]).eval()

    def embed(text):
        ids = tokeniser([text], truncation=True, max_length=entry["max_tokens"], return_tensors="pt")["input_ids"]
        with torch.no_grad():
            mean = network(input_ids=ids).last_hidden_state[0].mean(dim=0)
        return ids[0].tolist(), [round(x, 4) for x in (mean / mean.norm()).tolist()]

    # The English models share one tokeniser, so one of them takes every text.
    texts = TEXTS + SCRIPTS if entry.get("multilingual") else TEXTS if entry.get("default") else TEXTS[::9]
    lines = []
    for item in texts:
        text, repeat = item if isinstance(item, tuple) else (item, 1)
        tokens, vector = embed(entry.get("passage_prefix", "") + text * repeat)
        case = {"text": text, "repeat": repeat, "tokens": tokens, "vector": vector}
        if "query_prefix" in entry:
            case["as_query"] = embed(entry["query_prefix"] + text * repeat)[1]
        lines.append(json.dumps(case, ensure_ascii=False, separators=(",", ":")))
    (HERE / "reference" / f"{entry['name']}.json").write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")


if __name__ == "__main__":
    for model in CATALOGUE:
        if model["kind"] == "embedder":
            write(model)
