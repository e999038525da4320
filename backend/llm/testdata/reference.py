"""Writes reference.json: what the unquantised all-MiniLM-L6-v2 makes of some varied texts.

    pip install huggingface_hub numpy onnxruntime "tokenizers>=1"
    python reference.py

The tokeniser is the publisher's and the network is Xenova's float32 ONNX export. The steps
around them are sentence-transformers': cut to 256 tokens, take the mean, scale to length 1.
"""

import json
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer, Truncation

REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"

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


def main():
    tokeniser = Tokenizer.from_file(
        hf_hub_download("sentence-transformers/all-MiniLM-L6-v2", "tokenizer.json", revision=REVISION)
    )
    tokeniser.padding = None
    tokeniser.truncation = Truncation(max_length=256)
    tokeniser = tokeniser.compile()
    network = onnxruntime.InferenceSession(hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"))

    lines = []
    for entry in TEXTS:
        text, repeat = entry if isinstance(entry, tuple) else (entry, 1)
        ids = np.array([tokeniser.encode(text * repeat).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = network.run(None, inputs)[0][0].mean(axis=0)
        vector = [round(float(x), 4) for x in mean / np.linalg.norm(mean)]
        case = {"text": text, "repeat": repeat, "tokens": ids[0].tolist(), "vector": vector}
        lines.append(json.dumps(case, ensure_ascii=False, separators=(",", ":")))
    Path(__file__).with_name("reference.json").write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")


if __name__ == "__main__":
    main()
