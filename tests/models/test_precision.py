import torch
from transformers.pytorch_utils import Conv1D

from engine.models.precision import halve


def test_halved_layers_give_the_same_answers():
    torch.manual_seed(0)
    model, given = torch.nn.Sequential(torch.nn.Linear(48, 96), Conv1D(24, 96)), torch.randn(2, 5, 48)
    with torch.inference_mode():
        plain = model(given)
        halve(model)
        assert torch.allclose(model(given), plain, atol=1e-3)
