"""Writes reranker_reference.json: the logits that Transformers gives for ms-marco-MiniLM-L6-v2, in float32.

    pip install torch transformers
    python reranker_reference.py
"""

import json
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

REPO, REVISION = "cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a"

QUERIES = [
    "which database did we pick for billing?",
    "When is the kiln firing?",
    "Where does my sister live",
]

# Each is a text and how often it repeats.
PASSAGES = [
    ("We chose Postgres for the billing service.", 1),
    ("Billing is due on the first of the month, and the database is backed up nightly.", 1),
    ("Meine Schwester wohnt in Graz. My sister moved to Café Zürich's street in 2021 🚀", 1),
    ("来週は京都で会議があります", 1),
    ("", 1),
    ("The kiln firing is on 14 March. ", 1),
    ("The kiln firing is on 14 March. ", 9),
    ("Each Block keeps its own index, so nothing crosses from work to home. ", 60),
]


def main():
    tokeniser = AutoTokenizer.from_pretrained(REPO, revision=REVISION)
    network = AutoModelForSequenceClassification.from_pretrained(REPO, revision=REVISION).eval()
    lines = []
    for query in QUERIES:
        for passage, repeat in PASSAGES:
            pair = tokeniser([query], [passage * repeat], truncation="only_second", max_length=256, return_tensors="pt")
            with torch.no_grad():
                logit = network(**pair).logits.item()
            case = {
                "query": query,
                "passage": passage,
                "repeat": repeat,
                "logit": round(logit, 3),
                "passage_from": pair["token_type_ids"][0].tolist().index(1),
                "tokens": pair["input_ids"][0].tolist(),
            }
            lines.append(json.dumps(case, ensure_ascii=False, separators=(",", ":")))
    Path(__file__).with_name("reranker_reference.json").write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")


if __name__ == "__main__":
    main()
