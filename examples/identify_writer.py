"""Enrol some synthetic writers, then name the writer of five other words, and turn a stranger away."""

import inkstyle

corpus = inkstyle.synthetic_corpus(21, samples_per_class=0, words=25)
words = {writer: [sample for sample in corpus if sample.writer == writer] for writer in corpus.writers}
*known, stranger = corpus.writers

identifier = inkstyle.WriterIdentifier(effort=0.2).fit([sample for writer in known for sample in words[writer][:20]])
for writer in (known[0], stranger):
    answer = identifier.identify(words[writer][20:])
    best = answer["candidates"][0]
    print(f"Words by {writer}: match {answer['match']}; best is {best['writer']}, log10 LR {best['log10_lr']:.1f}")
