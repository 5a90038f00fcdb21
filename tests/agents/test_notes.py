"""`view.log` takes what structlog's loggers take, and a user's own logger is left alone."""

import asyncio
import inspect
import logging
import sys

import pytest
import structlog

from agents.notes import Notes
from houseedge import Bet, Strategy, simulate


@pytest.fixture(autouse=True)
def usual_configuration():
    yield
    structlog.reset_defaults()


def written(call):
    lines = []
    done = call(Notes(lambda *line: lines.append(line)))
    if inspect.iscoroutine(done):
        asyncio.run(done)
    return lines


def test_it_has_every_method_of_structlogs_logger():
    theirs = structlog.make_filtering_bound_logger(0)
    assert [name for name in dir(theirs) if name[0] != "_" and not hasattr(Notes, name)] == []


@pytest.mark.parametrize(
    ("call", "line"),
    [
        (lambda log: log.info("%(a)s up", {"a": 3}), ("info", "3 up", {})),
        (lambda log: log.info("%s", {}), ("info", "{}", {})),
        (lambda log: log.info("100%"), ("info", "100%", {})),
        (lambda log: log.info(event="x", level=2), ("info", "x", {"level": 2})),
        (lambda log: log.info("x", event="y"), ("info", "x", {"event": "y"})),
        (lambda log: log.log(level=30, event="x"), ("warning", "x", {})),
        (lambda log: log.bind(a=1).try_unbind("a", "b").debug("x"), ("debug", "x", {})),
        (lambda log: log.aerror("%d", 2, self=1), ("error", "2", {"self": 1})),
    ],
)
def test_each_way_to_call_it(call, line):
    assert written(call) == [line]


@pytest.mark.parametrize(
    "wrapper",
    [structlog.BoundLogger, structlog.stdlib.BoundLogger, structlog.make_filtering_bound_logger(0)],
)
def test_any_field_reaches_a_users_logger(wrapper):
    class Talks(Strategy):
        def bet(self, view):
            view.log.info("x", name="a", method_name="b", event="c")

    capture = structlog.testing.LogCapture()
    logger = structlog.wrap_logger(None, [capture], wrapper)
    simulate("coin", Talks, sessions=1, rounds=1, logger=logger)
    [note] = [line for line in capture.entries if line["event"] == "note"]
    assert [note[f"{name}_"] for name in ("name", "method_name", "event")] == ["a", "b", "c"]


@pytest.mark.parametrize("engine", ["auto", "agents"])
@pytest.mark.parametrize("cache", [True, False])
def test_only_the_users_own_code_binds_their_logger(engine, cache, caplog):
    def factory():
        frame = sys._getframe(1)
        while frame.f_globals["__name__"].startswith("structlog"):
            frame = frame.f_back
        binders.add(frame.f_globals["__name__"])
        return logging.getLogger(frame.f_globals["__name__"])

    binders, log = set(), structlog.get_logger()
    caplog.set_level(logging.DEBUG, __name__)
    processors = [structlog.stdlib.filter_by_level, structlog.processors.JSONRenderer()]
    structlog.configure(processors, structlog.stdlib.BoundLogger, None, factory, cache)

    class Logs(Strategy):
        on_the_class = structlog.get_logger()

        def __init__(self):
            self.own, self.seen = structlog.get_logger(), [{}]

        def bet(self, view):
            for logger in (log, self.on_the_class, self.own):
                logger.debug("x")
            return Bet("heads", 1)

    simulate("coin", Logs, sessions=20, rounds=5, seed=1, engine=engine).replay(0)
    assert binders == {__name__}
    assert len(caplog.records) == 3 * 21 * 5


def test_a_lazy_logger_that_is_given_to_a_run_keeps_its_name():
    factory = structlog.stdlib.LoggerFactory()
    structlog.configure(
        [structlog.processors.JSONRenderer()], structlog.stdlib.BoundLogger, None, factory, True
    )
    logger = structlog.get_logger()
    simulate("coin", sessions=1, rounds=1, logger=logger)
    assert logger.name == __name__
