import asyncio
from threading import Thread

from app.api.transport import interpreter
from app.api.transport.turnstile import Turnstile


def test_a_probe_overtakes_a_crowd_that_keeps_its_order():
    started = []

    async def app(scope, receive, send):
        started.append(scope["path"])
        await asyncio.sleep(3600)  # a slow request keeps nobody else out

    async def crowd(paths):
        gate = Turnstile(app)
        tasks = [asyncio.create_task(gate({"type": "http", "path": path}, None, None)) for path in paths]
        async with asyncio.timeout(60):
            while len(started) < len(tasks):
                await asyncio.sleep(0)

    others = [f"/{number}" for number in range(100)]
    asyncio.run(crowd([*others, "/health"]))
    assert started.index("/health") < 10
    assert [path for path in started if path != "/health"] == others


def test_after_a_refusal_work_waits_for_a_pass_of_the_loop(monkeypatch):
    monkeypatch.setattr(interpreter, "_LONGEST_PASS", 60)
    monkeypatch.setattr(interpreter, "_CROWDED_SECONDS", 60)

    async def compute():
        turn = interpreter.Interpreter()
        turn.note_refusal()
        (worker := Thread(target=turn.acquire)).start()
        worker.join(0.1)  # which blocks the loop
        assert worker.is_alive()
        await asyncio.to_thread(worker.join, 30)
        assert not worker.is_alive()

    asyncio.run(compute())
