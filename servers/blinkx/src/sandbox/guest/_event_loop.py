"""An asyncio loop whose only way to wait is to ask the server, so that it runs alike on real and virtual time."""

import asyncio
import heapq
import time

import _channel

# The server counts in whole milliseconds.
RESOLUTION = 0.0006


class StrategyLoop(asyncio.BaseEventLoop):
    """This loop is re-entrant, because scripts call asyncio.run() although they are already inside a task."""

    def __init__(self):
        super().__init__()
        self._timer_count = 0
        self._busy_iterations = 0

    def _write_to_self(self):
        pass

    def is_running(self):
        return True

    def close(self):
        pass

    def call_at(self, when, callback, *args, context=None):
        # Timers that fall due together fire in the order in which they were set.
        timer = asyncio.TimerHandle(when, callback, args, self, context)
        self._timer_count += 1
        heapq.heappush(self._scheduled, (round(when, 6), self._timer_count, timer))
        return timer

    def run_in_executor(self, executor, func, *args):
        """There are no threads, so the work is done in turn."""

        async def work():
            return func(*args)

        return self.create_task(work())

    def run_forever(self):
        self._stopping = False
        self.run_while(lambda: not self._stopping)

    def run_until_complete(self, future):
        future = asyncio.ensure_future(future, loop=self)
        self.run_while(lambda: not future.done())
        return future.result()

    def run_while(self, condition):
        outer = asyncio.tasks._swap_current_task(self, None)
        try:
            while condition():
                self._run_iteration()
        finally:
            asyncio.tasks._swap_current_task(self, outer)

    def run_as_main(self, main, **_options):
        """Stands in for asyncio.run(), and like it cancels the tasks that `main` leaves behind."""
        earlier = asyncio.all_tasks(self)
        try:
            return self.run_until_complete(main)
        finally:
            left = asyncio.all_tasks(self) - earlier
            cancel(left)
            self.run_while(lambda: not all(task.done() for task in left))

    async def sleep(self, delay, result=None):
        """If nothing else is due meanwhile, the task waits without yielding, which is much faster in a replay."""
        timers = self._scheduled
        is_alone = not self._ready and (not timers or timers[0][0] > self.time() + delay + RESOLUTION)
        if delay > RESOLUTION and is_alone and not asyncio.current_task(self).cancelling():
            _channel.wait(delay)
            self._busy_iterations = 0
            if not _channel.stop_requested:
                return result
            delay = 0
        return await asyncio.tasks.sleep(delay, result)

    def sleep_blocking(self, seconds):
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        _channel.wait(seconds)
        if _channel.stop_requested:
            self._cancel_all(keep=asyncio.current_task(self))
            raise asyncio.CancelledError

    def _cancel_all(self, keep=None):
        _channel.stop_requested = False
        cancel(asyncio.all_tasks(self) - {keep})

    def _run_iteration(self):
        ready = self._ready
        timers = self._scheduled
        while timers and timers[0][2].cancelled():
            heapq.heappop(timers)
        if ready:
            self._count_busy_iteration()
        else:
            self._busy_iterations = 0
            _channel.wait(max(timers[0][0] - self.time(), 0) if timers else None)
        if _channel.stop_requested:
            self._cancel_all()
        due = self.time() + RESOLUTION
        while timers and timers[0][0] <= due:
            ready.append(heapq.heappop(timers)[2])
        for _ in range(len(ready)):
            # A nested run may have emptied the queue.
            if ready and not (handle := ready.popleft()).cancelled():
                handle._run()

    def _count_busy_iteration(self):
        """Code that spins on sleep(0) is waiting for a price, so after a while it is given the next one."""
        self._busy_iterations += 1
        if self._busy_iterations > 1000:
            _channel.request("spin")


def cancel(tasks):
    # Tasks are sorted by name, since the order of a set of tasks depends on their addresses.
    for task in sorted(tasks, key=lambda task: (len(task.get_name()), task.get_name())):
        # Cancelling a finished task would mark its exception as seen.
        if not task.done():
            task.cancel()


def install():
    loop = StrategyLoop()
    asyncio._set_running_loop(loop)
    asyncio.run = loop.run_as_main
    asyncio.new_event_loop = asyncio.events.new_event_loop = lambda: loop
    asyncio.sleep = loop.sleep
    time.sleep = loop.sleep_blocking
    return loop
