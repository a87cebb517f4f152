"""The literal listener, as first written."""


def listener(lexicon, words):
    scores = []
    for thing in range(len(lexicon[0])):
        score = 1.0
        for word in words:
            score *= lexicon[word][thing]
        scores.append(score)
    return [score / sum(scores) for score in scores]
