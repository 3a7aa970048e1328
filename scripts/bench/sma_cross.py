"""VectorBT's side of vectorbt.ts: `single` tests one pair and exits; `sweep` times 1,000 pairs once compiled."""

import itertools
import json
import resource
import sys
import timeit

import numpy
import pandas
import vectorbt

mode, path = sys.argv[1:]
prices = pandas.read_csv(path, usecols=["close"], float_precision="round_trip").close.to_numpy()


def best_of(pairs):
    means = {period: vectorbt.generic.nb.rolling_mean_1d_nb(prices, period) for period in set(itertools.chain(*pairs))}

    def crossings(over, under):
        return numpy.append(False, (means[over][1:] > means[under][1:]) & (means[over][:-1] <= means[under][:-1]))

    buys = numpy.array([crossings(fast, slow) for fast, slow in pairs]).T
    sells = numpy.array([crossings(slow, fast) for fast, slow in pairs]).T
    book = vectorbt.Portfolio.from_signals(prices.reshape(-1, 1), buys, sells, fees=0.0006, init_cash=1e5, freq="1h")
    book.total_return()
    book.max_drawdown()
    return float(numpy.nanmax(book.sharpe_ratio()))


if mode == "single":
    print(json.dumps({"sharpe": best_of([(20, 50)])}))
else:
    best_of([(5, 50), (6, 50)])
    grid = list(itertools.product(range(5, 45), range(50, 291, 10)))
    found = []
    seconds = sorted(timeit.repeat(lambda: found.append(best_of(grid)), number=1, repeat=3))[1]
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(json.dumps({"sharpe": found[0], "ms": 1000 * seconds, "megabytes": megabytes}))
