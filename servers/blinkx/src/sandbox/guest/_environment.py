"""Sets up time zones and randomness, which Python would usually get from its machine."""

import os
import random
import struct
import zoneinfo

ZONES = {"Asia/Kolkata": ("IST", 19800), "Asia/Calcutta": ("IST", 19800), "UTC": ("UTC", 0)}


def install_time_zones():
    """Pyodide has no zone database. Each of these zones has one fixed offset, so a minimal TZif file describes it."""
    os.makedirs("/zoneinfo/Asia")
    for name, (letters, offset) in ZONES.items():
        with open(f"/zoneinfo/{name}", "wb") as file:
            file.write(struct.pack(">4s16x6llBB4s", b"TZif", 0, 0, 0, 0, 1, 4, offset, 0, 0, letters.encode()))
    zoneinfo.reset_tzpath(["/zoneinfo"])


def seed_randomness(repeatable):
    """Reseeds the generator, whose state the snapshot froze. A replay also seeds uuid4 and secrets."""
    if repeatable:
        source = random.Random(0)
        seed = random.Random.seed
        os.urandom = random._urandom = source.randbytes

        def seed_repeatably(self, a=None, version=2):
            seed(self, source.getrandbits(64) if a is None else a, version)

        random.Random.seed = seed_repeatably
        random.seed = random._inst.seed
    random.seed()
