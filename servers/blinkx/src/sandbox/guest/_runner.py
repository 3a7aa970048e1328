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

# What is imported here is in the snapshot, and so costs a run nothing.
for _name in ("collections", "dataclasses", "datetime", "decimal", "enum", "statistics", "typing", "uuid", "_strptime"):
    importlib.import_module(_name)
gc.freeze()


def describe_error(error, file):
    """Describes an error, leaving out every frame that is not the strategy's own."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    line = frames[-1].lineno if frames else None
    text = str(error)
    if isinstance(error, SyntaxError) and error.filename == file:
        line = error.lineno
        text = error.msg
    if isinstance(error, ModuleNotFoundError):
        text = f"No module named {error.name!r}. The sandbox has Python's standard library and no other package"
    return {
        "type": type(error).__name__[:100],
        "message": _channel.truncate(text),
        "line": line,
        "traceback": _channel.truncate("".join(traceback.format_list(frames[-8:]))),
    }


async def execute(code, file, names):
    linecache.cache[file] = (len(code), None, code.splitlines(True), file)
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(module).update(names)
    compiled = compile(code, file, "exec", flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    awaitable = eval(compiled, vars(module))
    if awaitable is not None:
        await awaitable


def run(job):
    """Runs the strategy, and returns the error that ended it, if any."""
    loop = _event_loop.install()
    tasks = set()
    unhandled = []

    def make_task(loop, coroutine, **options):
        task = asyncio.Task(coroutine, loop=loop, **options)
        tasks.add(task)
        task.add_done_callback(lambda task: task._log_traceback or tasks.discard(task))
        return task

    def on_unhandled(loop, context):
        if "exception" in context and not isinstance(context["exception"], asyncio.CancelledError):
            unhandled.append(context["exception"])

    def has_failed(task):
        return task.done() and not task.cancelled() and task.exception() is not None

    def has_pending_tasks():
        return not all(task.done() for task in tasks)

    loop.set_task_factory(make_task)
    loop.set_exception_handler(on_unhandled)
    main = loop.create_task(execute(job["code"], job["file_name"], _strategy_api.install(job["session_id"])))
    # Tasks that the script leaves running go on, as they would on BlinkX's long-lived loop.
    loop.run_while(lambda: not main.done() or not has_failed(main) and has_pending_tasks())
    _event_loop.cancel(tasks)
    loop.run_while(has_pending_tasks)
    if has_failed(main):
        return main.exception()
    # A task's _log_traceback stays set while nobody has looked at its exception.
    unhandled += [task.exception() for task in tasks if task._log_traceback]
    return unhandled[0] if unhandled else None


def main(notify, request, wait, use_virtual_clock, shift_clock):
    job = _channel.connect(notify, request, wait)
    if job["is_replay"]:
        use_virtual_clock()
    else:
        shift_clock(job["clock_offset_ms"])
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
    _channel.notify("end", None if error is None else describe_error(error, job["file_name"]))
