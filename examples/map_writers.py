"""Find the styles in some pen data, and see who writes like whom.

Usage: python map_writers.py [DATA...]    (synthetic writers if no data is named)
"""

import sys

import inkstyle

corpus = inkstyle.read(sys.argv[1:]) if sys.argv[1:] else inkstyle.synthetic_corpus(40)
study = inkstyle.analyze(corpus)
print(study.frame("writers")[["row", "column", "cluster", "nearest"]].head(8))
for prototype in sorted(study.prototypes, key=lambda prototype: -prototype.users)[:5]:
    print(f"{prototype.name}: {len(prototype.strokes)} stroke(s), used by {prototype.users} writers")
study.save("out")
