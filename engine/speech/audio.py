"""A voice note's bytes as the samples that Whisper takes."""

from io import BytesIO

import av
import numpy as np
from numpy.typing import NDArray

from engine.refusal import Refusal

Samples = NDArray[np.float32]
RATE, MOST_SECONDS = 16_000, 120
_WINDOW, _SEARCHED, _FRAME = 30 * RATE, 5 * RATE, RATE // 10
# Containers that hold their own sound. A playlist would have FFmpeg open whatever it names.
_FORMATS = "ogg,mov,matroska,mp3,wav,aac,flac,amr"


def decode(content: bytes) -> Samples:
    resampler, parts, length = av.AudioResampler("flt", "mono", RATE), [], 0
    try:
        with av.open(BytesIO(content), "r", options={"format_whitelist": _FORMATS}) as container:
            for frame in container.decode(audio=0):
                for part in resampler.resample(frame):
                    parts.append(part.to_ndarray()[0])
                    length += part.samples
                if length > MOST_SECONDS * RATE:
                    raise Refusal("voice.too_long", minutes=MOST_SECONDS // 60)
    except (av.FFmpegError, IndexError, ValueError) as error:
        raise Refusal("voice.unreadable") from error
    return np.concatenate([np.zeros(0), *parts], dtype=np.float32)


def windows(samples: Samples) -> list[Samples]:
    """Stretches of at most 30 seconds, each cut at the quietest moment near its end."""
    found = []
    while len(samples) > _WINDOW:
        loudness = np.abs(samples[_WINDOW - _SEARCHED : _WINDOW]).reshape(-1, _FRAME).mean(axis=1)
        cut = _WINDOW - _SEARCHED + _FRAME * int(loudness.argmin()) + _FRAME // 2
        found.append(samples[:cut])
        samples = samples[cut:]
    return [*found, samples]
