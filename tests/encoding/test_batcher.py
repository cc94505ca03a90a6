import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest
from prometheus_client import REGISTRY

from samestory.encoding.batcher import Batcher
from samestory.encoding.cache import Cache, CachedEmbedder
from samestory.errors import UnavailableError
from samestory.work import Work
from tests.encoders import StandInEncoder, vector_of
from tests.servers import wait_for


def embed_together(encoder, calls):
    """Holds the encoder up until every call is queued, and returns their futures."""
    encoder.gate.clear()
    with closing(Batcher(encoder)) as batcher, ThreadPoolExecutor(len(calls) + 1) as threads:
        threads.submit(batcher.embed, ["first"], 64)
        wait_for(lambda: encoder.batches)
        futures = [threads.submit(batcher.embed, texts, 64) for texts in calls]
        wait_for(lambda: len(batcher._waiting) == len({text for texts in calls for text in texts}))
        encoder.gate.set()
    return futures


def test_concurrent_calls_share_batches_of_like_length():
    encoder, long_a, long_b = StandInEncoder(), "a" * 400, "b" * 400
    calls = [["one", long_a], ["two", long_b, "one"]]
    futures = embed_together(encoder, calls)
    assert {"one", "two"} <= set(encoder.batches[1])
    assert sorted(map(sorted, encoder.batches[1:3])) == [[long_a, long_b], ["one", "two"]]
    for texts, future in zip(calls, futures, strict=True):
        np.testing.assert_array_equal(future.result(), [*map(vector_of, texts)])


def test_batches_keep_to_the_token_budget_and_texts_are_cut():
    encoder = StandInEncoder(batch_tokens=256)
    with closing(Batcher(encoder)) as batcher:
        batcher.embed([f"{n}" + "x" * 100_000 for n in range(30)], 64)
    assert max(map(len, encoder.batches)) == 4
    assert max(len(text) for batch in encoder.batches for text in batch) < 1000


def test_a_failure_stays_with_its_own_call():
    encoder = StandInEncoder(fails=lambda texts: "bad" in texts and RuntimeError("bad"))
    good, bad = embed_together(encoder, [["one", "two"], ["bad"]])
    np.testing.assert_array_equal(good.result(), [vector_of("one"), vector_of("two")])
    assert bad.exception().code == "encoder_failed"


def test_running_out_of_memory_splits_the_batch():
    encoder = StandInEncoder(fails=lambda texts: len(texts) > 2 and MemoryError())
    texts = [f"text {n}" for n in range(9)]
    with closing(Batcher(encoder)) as batcher:
        np.testing.assert_array_equal(batcher.embed(texts, 64), [*map(vector_of, texts)])
    assert len(encoder.batches[0]) == 9


def test_a_half_batch_gets_the_memory_that_the_whole_one_took():
    class Tensors(list):
        pass

    class SmallDevice(StandInEncoder):
        def encode(self, texts, max_tokens):
            tensors = Tensors(texts)
            allocated.append(weakref.ref(tensors))
            if sum(len(each() or ()) for each in allocated) > 2:
                raise MemoryError
            return super().encode(texts, max_tokens)

    allocated, texts = [], [f"text {n}" for n in range(8)]
    with closing(Batcher(SmallDevice())) as batcher:
        np.testing.assert_array_equal(batcher.embed(texts, 64), [*map(vector_of, texts)])


@pytest.mark.parametrize(
    ("fails", "is_broken"),
    [
        (lambda texts: RuntimeError("device-side assert"), True),
        (lambda texts: "bad" in texts and RuntimeError(), False),
        (lambda texts: MemoryError(), False),
    ],
)
def test_only_a_device_that_fails_every_text_is_broken(fails, is_broken):
    encoder = StandInEncoder(fails=fails)
    with closing(Batcher(encoder)) as batcher:
        with pytest.raises(UnavailableError):
            batcher.embed(["bad"], 64)
        assert batcher.is_broken == is_broken
        encoder.fails = lambda texts: None
        batcher.embed(["good"], 64)
        assert not batcher.is_broken


def test_abandoned_work_stops_after_its_wave():
    work = Work()
    encoder = StandInEncoder(fails=lambda texts: work.abandon())
    with closing(Batcher(encoder)) as batcher, pytest.raises(UnavailableError), work.running():
        batcher.embed([f"{n}" + "x" * 400 for n in range(500)], 64)
    assert sum(map(len, encoder.batches)) == 16


def test_the_cache_is_bounded_in_bytes_and_keeps_what_is_used():
    cache, before = Cache(35_000), REGISTRY.get_sample_value("samestory_cache_bytes")
    for key in range(10):
        cache.put(key, "value", 10_000)
        cache.get(0)
    cache.put("huge", "value", 40_000)
    assert [key for key in (*range(10), "huge") if cache.get(key)] == [0, 8, 9]
    assert 30_000 < REGISTRY.get_sample_value("samestory_cache_bytes") - before <= 35_000


def test_cached_texts_are_embedded_once_for_each_window():
    encoder = StandInEncoder()
    with closing(Batcher(encoder)) as batcher:
        embedder = CachedEmbedder(batcher, Cache(1 << 20))
        for texts, max_tokens in ((["a"], 64), (["a", "b", "b"], 64), (["a"], 32)):
            embedder.embed(texts, max_tokens)
    assert encoder.batches == [["a"], ["b"], ["a"]]
