"""What more propositions cost in a GymWorld, in training and in planning ahead.

PYTHONPATH=build/python .env/bin/python bench/propositions.py
"""

import time

from genz.benchmarks import conveyor, conveyor_formulas

import genz

DECISIONS = 250_000

for count in (4, 8, 16, 32):
    world, start = conveyor(count - 1), time.process_time()
    policy = genz.train(world, settings={"decisions": DECISIONS, "early_stop": False}, threads=1)
    training, start = time.process_time() - start, time.process_time()
    runs = [
        genz.run(formula, world=world, policy=policy, episodes=640, threads=1)
        for formula in conveyor_formulas(count - 1)
    ]
    seconds, success = time.process_time() - start, sum(run.success for run in runs) / 2
    print(
        f"{count} propositions: {training:.0f} s of training; "
        f"{1e3 * seconds / 1280:.2f} ms an episode, with success {success:.2f}",
        flush=True,
    )
