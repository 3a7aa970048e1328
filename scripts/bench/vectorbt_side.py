"""VectorBT's side of vectorbt.ts. It prints JSON.

    single FILE              Tests one pair and exits, for timing a whole process.
    sweep FILE PAIRS ...     Times 1,000 pairs on each file once compiled, and gives the best rows. It also gives the
                             figures of PAIRS, a JSON list, with a stop and a target and fills at the next open.
"""

import itertools
import json
import resource
import sys
import timeit

import numpy
import pandas
import vectorbt

GRID = list(itertools.product(range(5, 45), range(50, 291, 10)))
COSTS = {"fees": 0.0006, "init_cash": 1e5}
STOPS = {"sl_stop": 0.05, "tp_stop": 0.1, "stop_entry_price": "price", "stop_exit_price": "stopmarket"}


def read(path):
    return pandas.read_csv(path, float_precision="round_trip")


def signals_of(closes, pairs):
    means = {period: vectorbt.generic.nb.rolling_mean_1d_nb(closes, period) for period in set(itertools.chain(*pairs))}

    def crossings(over, under):
        return numpy.append(False, (means[over][1:] > means[under][1:]) & (means[over][:-1] <= means[under][:-1]))

    buys = numpy.array([crossings(fast, slow) for fast, slow in pairs]).T
    sells = numpy.array([crossings(slow, fast) for fast, slow in pairs]).T
    return buys, sells


def rows_of(pairs, figures):
    """`figures` is a portfolio, or the accessor of its returns."""
    total = figures.total_return() if isinstance(figures, vectorbt.Portfolio) else figures.total()
    columns = map(numpy.atleast_1d, (total, figures.sharpe_ratio(), figures.max_drawdown()))
    return [
        {"fast": fast, "slow": slow, "total_return_pct": 100 * gain, "sharpe_ratio": sharpe, "max_drawdown_pct": -100 * fall}
        for (fast, slow), gain, sharpe, fall in zip(pairs, *columns)
    ]


def at_closes(closes, pairs):
    book = vectorbt.Portfolio.from_signals(closes.reshape(-1, 1), *signals_of(closes, pairs), freq="1h", **COSTS)
    return rows_of(pairs, book)


def with_stops(candles, pairs):
    """VectorBT fills at closes, so each bar follows one of a single price, its open, which takes the last signal."""
    prices = {name: candles[["open", name]].to_numpy().reshape(-1, 1) for name in ("open", "high", "low", "close")}
    buys, sells = numpy.zeros((2, 2 * len(candles), len(pairs)), dtype=bool)
    for delayed, signals in zip((buys, sells), signals_of(candles.close.to_numpy(), pairs)):
        delayed[2::2] = signals[:-1]
    book = vectorbt.Portfolio.from_signals(entries=buys, exits=sells, **prices, **COSTS, **STOPS)
    returns = book.value().iloc[1::2].pct_change().fillna(0)
    return rows_of(pairs, returns.vbt.returns(freq="1h"))


def timed_sweep(candles):
    closes = candles.close.to_numpy()
    at_closes(closes, GRID[:2])
    rows = []
    seconds = min(timeit.repeat(lambda: rows.append(at_closes(closes, GRID)), number=1, repeat=2))
    best = sorted(rows[0], key=lambda row: -row["sharpe_ratio"])[:10]
    return {"ms": 1000 * seconds, "best": best}


mode, *words = sys.argv[1:]
if mode == "single":
    print(json.dumps(at_closes(read(words[0]).close.to_numpy(), [(20, 50)])))
else:
    files = []
    for path, stop_pairs in zip(words[::2], words[1::2]):
        candles = read(path)
        files.append({**timed_sweep(candles), "withStops": with_stops(candles, json.loads(stop_pairs))})
    print(json.dumps({"files": files, "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}))
