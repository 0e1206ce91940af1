"""Times one simulation for each agent's name that it reads. It runs under this release or under 1.0, for run.py."""

import sys
import time

import mazelib as ml

CLIFF, T_MAZE = ml.CliffTask("cliff", 1000), ml.MazeTask("t", "AAB", 200, "A*200 B*200")
ON_CLIFFS = ("sarsa", "sarsa-lambda", "q-learning", "q-timer", "habit-former", "habit-subgoal")
SLOW = ("window-q", "longest-suffix", "episodic-shortcut", "habit-subgoal")

for line in sys.stdin:
    name = line.strip()
    began = time.perf_counter()
    ml.simulate(CLIFF if name in ON_CLIFFS else T_MAZE, name, 200 if name in SLOW else 1000, workers=1)
    print(time.perf_counter() - began, flush=True)
