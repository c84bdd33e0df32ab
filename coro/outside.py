"""What wakes a task when no other task does: the clock, and sockets."""

import math

from coro.clock import Clock, Timers
from coro.sockets import Sockets


class Outside:
    def __init__(self, clock: Clock) -> None:
        self.clock, self.timers, self.sockets = clock, Timers(), Sockets()

    def catch_up(self, idle: bool = False) -> None:
        """Wake those whose wait is over. Done after each step, so that none is late."""
        if self.clock.tick and not idle:
            self.clock.wait_until(self.clock.after(0))
        if self.timers.heap:
            self.timers.ring(self.clock.now)
        if self.sockets.waiting and not self.sockets.poll() and idle:
            self.sockets.evict_closed()

    def wait(self) -> bool:
        """Wait for news, using no CPU and waking nobody. False if none can come."""
        deadline = self.timers.heap[0][0] if self.timers.heap else math.inf
        if self.sockets.waiting:
            patience = self.clock.seconds_until(deadline)
            if self.sockets.wait(patience) or patience:
                return True
        elif not self.timers.heap:
            return False
        self.clock.wait_until(deadline)
        return True
