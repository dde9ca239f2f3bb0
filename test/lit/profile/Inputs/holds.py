"""usage: holds.py RUN.csv CONDITION...

Checks Python conditions on a run. Each column is a list, and cpu_ms is the
total CPU time.
"""

import csv
import sys

rows = list(csv.DictReader(open(sys.argv[1])))
variables = {key.replace("-", "_"): [float(row[key]) for row in rows] for key in rows[0]}
intervals = zip(variables["cpu"], [0] + variables["time"], variables["time"], strict=False)
variables["cpu_ms"] = sum(cpu_percent * 10 * (end - start) for cpu_percent, start, end in intervals)
for condition in sys.argv[2:]:
    if not eval(condition, dict(variables)):
        sys.exit(f"false: {condition}\n{variables}")
