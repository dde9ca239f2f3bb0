"""usage: runs.py DIRECTORY COUNT LEAK

Writes seeded runs as Thermometer does, with the columns cpu,rss,io-ops. From
the third second on, memory grows by LEAK a row.
"""

import os
import random
import sys

directory, run_count, leak_per_row = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
os.makedirs(directory)
random.seed("/".join(directory.split("/")[-2:]))
for run in range(run_count):
    with open(f"{directory}/{run}.csv", "w") as file:
        for row in range(60):
            rss = 500 + random.randrange(3) + leak_per_row * max(0, row - 20)
            print(f"{random.gauss(90, 1):.1f};{rss};{row % 4}", file=file)
