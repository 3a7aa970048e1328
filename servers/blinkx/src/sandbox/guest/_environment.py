"""What an ordinary Python has from its machine: time zones and randomness."""

import os
import random
import struct
import zoneinfo

ZONES = {"Asia/Kolkata": ("IST", 19800), "Asia/Calcutta": ("IST", 19800), "UTC": ("UTC", 0)}


def install_time_zones():
    """Pyodide has no zone database. These zones have one fixed offset, which is the smallest TZif file."""
    os.makedirs("/zoneinfo/Asia")
    for name, (letters, offset) in ZONES.items():
        with open(f"/zoneinfo/{name}", "wb") as file:
            file.write(struct.pack(">4s16x6llBB4s", b"TZif", 0, 0, 0, 0, 1, 4, offset, 0, 0, letters.encode()))
    zoneinfo.reset_tzpath(["/zoneinfo"])


def seed_randomness(repeatable):
    """The snapshot froze the generator. A replay fixes every source of chance, uuid4 and secrets included."""
    if repeatable:
        source, seed = random.Random(0), random.Random.seed
        os.urandom = random._urandom = source.randbytes

        def seed_repeatably(self, a=None, version=2):
            seed(self, source.getrandbits(64) if a is None else a, version)

        random.Random.seed = seed_repeatably
        random.seed = random._inst.seed
    random.seed()
