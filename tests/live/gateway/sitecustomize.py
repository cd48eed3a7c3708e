"""Moves Python's clock three days on."""

import time

import time_machine

time_machine.travel(time.time() + 3 * 86_400).start()
