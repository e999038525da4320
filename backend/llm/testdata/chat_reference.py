"""Writes chat_reference.json: what SmolLM2-135M-Instruct's own files give, without Cairn or llama.cpp.

    pip install numpy "tokenizers>=1"
    python chat_reference.py FOLDER > chat_reference.json

FOLDER holds the publisher's config.json, tokenizer.json and model.safetensors.
"""

import json
import sys
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

TEXTS = [
    "The kiln firing is on 14 March 2031, isn't it?",
    "func getUserName(id int) {\n\treturn users[id]  // v2.4.1\n}",
    "Đà Nẵng → café ★ 🪨",
    "来週は京都で会議があります",
    "Meine Schwester wohnt in Graz. " * 40,
]
SYSTEM = "You are a helpful assistant."
QUESTIONS = [
    "What is the capital of France?",
    "Repeat this sentence: The amber kiln in Ghent is fired on the ninth of March.",
]
REPLY_TOKENS = 16
# A reply stops where the best token leads by less than this, since rounding to 8 bits may tip such a choice.
CLEAR_LEAD = 0.5

folder = Path(sys.argv[1])
config = json.loads((folder / "config.json").read_text())
tokeniser = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()


def read_weights():
    data = (folder / "model.safetensors").read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    table = json.loads(data[8:start])
    table.pop("__metadata__")
    for name, entry in table.items():
        first, last = entry["data_offsets"]
        halves = np.frombuffer(data[start + first : start + last], np.uint16)
        yield name, (halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])


WEIGHTS = dict(read_weights())


def weight(name):
    return WEIGHTS[f"model.{name}.weight"]


def norm(x, name):
    return x / np.sqrt((x * x).mean(-1, keepdims=True) + config["rms_norm_eps"]) * weight(name)


def rotate(x):
    a, b = np.split(x, 2, -1)
    half = a.shape[-1]
    angles = np.outer(np.arange(x.shape[1]), config["rope_theta"] ** (-np.arange(half) / half)).astype(np.float32)
    return np.concatenate([a * np.cos(angles) - b * np.sin(angles), b * np.cos(angles) + a * np.sin(angles)], -1)


def attend(x, name):
    heads, length = config["num_attention_heads"], len(x)
    size = config["hidden_size"] // heads
    q, k, v = ((x @ weight(f"{name}.{part}_proj").T).reshape(length, -1, size).swapaxes(0, 1) for part in "qkv")
    k, v = (np.repeat(part, heads // len(part), 0) for part in (k, v))
    scores = rotate(q) @ rotate(k).swapaxes(1, 2) / size**0.5 + np.triu(np.full((length, length), -np.inf, np.float32), 1)
    shares = np.exp(scores - scores.max(-1, keepdims=True))
    mixed = shares / shares.sum(-1, keepdims=True) @ v
    return mixed.swapaxes(0, 1).reshape(length, -1) @ weight(f"{name}.o_proj").T


def next_token(tokens):
    x = weight("embed_tokens")[tokens]
    for i in range(config["num_hidden_layers"]):
        x = x + attend(norm(x, f"layers.{i}.input_layernorm"), f"layers.{i}.self_attn")
        y = norm(x, f"layers.{i}.post_attention_layernorm")
        gate, up = (y @ weight(f"layers.{i}.mlp.{part}_proj").T for part in ("gate", "up"))
        x = x + (gate / (1 + np.exp(-gate)) * up) @ weight(f"layers.{i}.mlp.down_proj").T
    logits = weight("embed_tokens") @ norm(x[-1], "norm")
    second, best = logits.argsort()[-2:]
    return int(best) if logits[best] - logits[second] >= CLEAR_LEAD else None


def chat(question):
    text = f"<|im_start|>system\n{SYSTEM}<|im_end|>\n<|im_start|>user\n{question}<|im_end|>\n<|im_start|>assistant\n"
    prompt, reply = list(tokeniser.encode(text).ids), []
    while len(reply) < REPLY_TOKENS and (token := next_token(prompt + reply)) not in (None, config["eos_token_id"]):
        reply.append(token)
    return {"system": SYSTEM, "text": question, "tokens": prompt, "reply": tokeniser.decode(reply), "replyTokens": len(reply)}


cases = [{"text": text, "tokens": list(tokeniser.encode(text).ids)} for text in TEXTS] + [chat(q) for q in QUESTIONS]
print("[\n" + ",\n".join(json.dumps(case, ensure_ascii=False) for case in cases) + "\n]")
