"""Each architecture with random weights, on a GPU beside the CPU. Nothing is downloaded.

The same code also runs on the CPU, with the fp16 layers that a GPU would get. `-s` shows the timings.
"""

import logging
import time
from copy import deepcopy
from types import SimpleNamespace

import pytest
import torch
from transformers import BertConfig, BertModel, GPT2Config, GPT2Model, WhisperConfig, WhisperModel

from engine.language.tagger import OUTPUTS, scores
from engine.matching.cross import read_together
from engine.matching.gpt2 import Gpt2, pair_head
from engine.models import precision
from engine.models.bert import Bert
from engine.models.packing import summed_states
from engine.models.pieces import Tokens
from engine.models.store import ModelStore
from engine.refusal import Refusal
from engine.suggesting.generating import _continued
from engine.training.loop import optimise
from engine.training.lora import adapter_of, with_lora

NEEDS_GPU = pytest.mark.skipif(not torch.cuda.is_available(), reason="There is no GPU.")
TEXTS = [[1, *range(5, 5 + length), 2] for length in (3, 17, 40, 9)]
SOUND = torch.randn(1, 80, 3000, generator=torch.Generator().manual_seed(0))


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=NEEDS_GPU)])
def device(request, monkeypatch):
    torch.manual_seed(0)
    monkeypatch.setattr(precision, "_Packed", precision.Half)
    return torch.device(request.param)


def depth(device, real):
    """On the CPU, two layers show as much as all."""
    return real if device.type == "cuda" else 2


def stock_bert(layers):
    sizes = {"hidden_size": 384, "num_attention_heads": 12, "intermediate_size": 1536}
    return BertModel(
        BertConfig(vocab_size=99, num_hidden_layers=layers, **sizes), add_pooling_layer=False
    ).eval()


def stock_gpt2(layers):
    return GPT2Model(GPT2Config(vocab_size=99, n_layer=layers, bos_token_id=0, eos_token_id=0)).eval()


def ours(stock):
    return Bert(deepcopy(stock.state_dict()), stock.config.to_dict())


def agree(name, model, device, run):
    """fp32 on the CPU against half precision on the device."""
    halved, results = deepcopy(model).to(device), []
    precision.halve(halved)
    for each, where in ((model, torch.device("cpu")), (halved, device)):
        with torch.inference_mode():
            if device.type == "cuda":
                run(each, where)
            start = time.perf_counter()
            results.append(run(each, where).cpu())
        print(f"{name} on {where}: {1000 * (time.perf_counter() - start):.0f} ms")
    assert (results[0] - results[1]).norm() < 0.02 * results[0].norm()


def test_our_bert_and_a_folded_adapter_give_what_the_libraries_give():
    stock = stock_bert(2)
    lean, adapted = ours(stock), with_lora(stock, 4, 8, ("query", "dense", "word_embeddings")).eval()
    for name, weight in adapted.named_parameters():
        if "lora" in name:
            torch.nn.init.normal_(weight, std=0.05)
    adapter_of(adapted, "", "").fold_into(lean)
    with torch.inference_mode():
        assert torch.allclose(summed_states(lean, TEXTS), summed_states(adapted, TEXTS), atol=1e-3)


def test_the_encoders_the_reader_and_the_cross_encoder(device):
    model, head = ours(stock_bert(depth(device, 12))), torch.randn(OUTPUTS, 385)
    heads, alone = (
        {"sides": torch.randn(2, 384), "verdict": torch.randn(768)},
        {"a": torch.randn(5, 384), "b": torch.randn(9, 384)},
    )

    def pairs(each, where):
        moved = ({name: value.to(where) for name, value in part.items()} for part in (heads, alone))
        return read_together(each.encoder, *moved, [("a", "b"), ("b", "a")])

    agree("encoder", model, device, lambda each, _: summed_states(each, TEXTS))
    batch = [Tokens(ids, []) for ids in TEXTS]
    agree("reader", model, device, lambda each, where: scores(each, head.to(where), batch)["intent"])
    agree("cross-encoder", model, device, pairs)


def test_gpt2_judges_pairs_and_writes(device):
    def wrapped(body):
        return Gpt2(
            body,
            pair_head(768),
            SimpleNamespace(tokenizer=SimpleNamespace(eos_token_id=0)),
            list(range(50)),
            {},
        )

    body = stock_gpt2(depth(device, 12))
    agree("GPT-2", body, device, lambda each, _: wrapped(each).states(list(map(tuple, TEXTS)), (7, 8)))
    plain = _continued(wrapped(body), [(5, 6, 70)], 2, 0)
    precision.halve(body.to(device))
    assert _continued(wrapped(body), [(5, 6, 70)], 2, 0)[0][:3] == plain[0][:3]


def test_whisper(device):
    layers, sizes = depth(device, 6) - (device.type == "cpu"), {"attention_heads": 8, "ffn_dim": 2048}
    both = {
        f"{side}_{name}": size
        for side in ("encoder", "decoder")
        for name, size in (sizes | {"layers": layers}).items()
    }
    model = WhisperModel(WhisperConfig(d_model=512, **both)).eval()

    def run(each, where):
        heard = each.encoder(SOUND.to(where)).last_hidden_state
        return each.decoder(
            torch.tensor([TEXTS[0]], device=where), encoder_hidden_states=heard
        ).last_hidden_state

    agree("Whisper", model, device, run)


@pytest.mark.parametrize(("make", "module"), [(stock_bert, "query"), (stock_gpt2, "c_attn")])
def test_a_training_step(device, make, module):
    def trained(model, where):
        ids, losses = torch.tensor([TEXTS[1]], device=where), []

        def loss_at(_):
            losses.append(model(input_ids=ids).last_hidden_state[..., 0].square().mean())
            return losses[-1]

        optimise(
            [{"params": [w for w in model.to(where).parameters() if w.requires_grad], "lr": 1e-4}], loss_at, 2
        )
        return [each.item() for each in losses]

    model = with_lora(make(2), 4, 8, [module]).eval()
    before, after = trained(deepcopy(model), torch.device("cpu"))
    assert after < before and trained(model, device) == pytest.approx([before, after], rel=0.01)


def test_a_card_without_kernels_gives_way_to_the_cpu_unless_it_was_named(monkeypatch, caplog):
    def no_kernel(*_, **__):
        raise RuntimeError("no kernel image is available")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", no_kernel)
    with caplog.at_level(logging.WARNING):
        assert ModelStore().device.type == "cpu" and "no kernel image" in caplog.text
    with pytest.raises(Refusal, match="cuda"):
        _ = ModelStore(device_name="cuda").device
