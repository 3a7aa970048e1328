"""Runs one strategy and reports how it ended."""

import ast
import asyncio
import gc
import importlib
import linecache
import sys
import traceback
import types

import _channel
import _environment
import _event_loop
import _strategy_api

FILE = "strategy.py"

# What is imported here is in the snapshot, and so costs a run nothing.
for _name in ("collections", "dataclasses", "datetime", "decimal", "enum", "statistics", "typing", "uuid", "_strptime"):
    importlib.import_module(_name)
gc.freeze()


def describe(error):
    """The error with the strategy's own frames only."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == FILE]
    line = frames[-1].lineno if frames else None
    text = str(error)
    if isinstance(error, SyntaxError) and error.filename == FILE:
        line, text = error.lineno, error.msg
    if isinstance(error, ModuleNotFoundError):
        text = f"No module named {error.name!r}. The sandbox has Python's standard library and no other package"
    return {
        "type": type(error).__name__[:100],
        "message": _channel.clip(text),
        "line": line,
        "traceback": _channel.clip("".join(traceback.format_list(frames[-8:]))),
    }


async def execute(code, names):
    linecache.cache[FILE] = (len(code), None, code.splitlines(True), FILE)
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(module).update(names)
    compiled = compile(code, FILE, "exec", flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    awaitable = eval(compiled, vars(module))
    if awaitable is not None:
        await awaitable


def run(job):
    """Gives the error that ended the strategy, if one did."""
    loop = _event_loop.install()
    tasks, unheard = set(), []

    def make_task(loop, coroutine, **options):
        task = asyncio.Task(coroutine, loop=loop, **options)
        tasks.add(task)
        task.add_done_callback(lambda task: task._log_traceback or tasks.discard(task))
        return task

    def on_unheard(loop, context):
        if "exception" in context and not isinstance(context["exception"], asyncio.CancelledError):
            unheard.append(context["exception"])

    def has_failed(task):
        return task.done() and not task.cancelled() and task.exception() is not None

    def is_working():
        return not all(task.done() for task in tasks)

    loop.set_task_factory(make_task)
    loop.set_exception_handler(on_unheard)
    main = loop.create_task(execute(job["code"], _strategy_api.install(job["session_id"])))
    # Tasks that the script leaves running go on, as they would on BlinkX's long-lived loop.
    loop.run_while(lambda: not main.done() or not has_failed(main) and is_working())
    _event_loop.cancel(tasks)
    loop.run_while(is_working)
    if has_failed(main):
        return main.exception()
    # A task's _log_traceback stays set while nobody has looked at its exception.
    unheard += [task.exception() for task in tasks if task._log_traceback]
    return unheard[0] if unheard else None


def main(tell, ask, wait, use_virtual_clock):
    job = _channel.connect(tell, ask, wait)
    if job["is_replay"]:
        use_virtual_clock()
    _environment.install_time_zones()
    _environment.seed_randomness(repeatable=job["is_replay"])
    try:
        error = run(job)
    except SystemExit as exit:
        error = exit if exit.code else None
    except BaseException as raised:
        error = raised
    if isinstance(error, MemoryError):
        vars(sys.modules["__main__"]).clear()
        traceback.clear_frames(error.__traceback__)
    sys.stdout.flush()
    sys.stderr.flush()
    _channel.notify("end", None if error is None else describe(error))
