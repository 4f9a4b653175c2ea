"""Train a recogniser on a few synthetic writers, then let it learn a writer whom it has never seen."""

import inkstyle

corpus = inkstyle.synthetic_corpus(3, samples_per_class=6, words=0)
letters = [sample for sample in corpus if sample.label and sample.label.islower()]
newcomer = corpus.writers[-1]
own = [sample for sample in letters if sample.writer == newcomer]
lessons, test = own[::2], own[1::2]

recognizer = inkstyle.Recognizer().fit([sample for sample in letters if sample.writer != newcomer])
print(f"{newcomer}, before adapting: {recognizer.score(test):.0%} right")
recognizer.partial_fit(lessons)
print(f"{newcomer}, after {len(lessons)} confirmed letters: {recognizer.score(test):.0%} right")
