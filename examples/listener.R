# The literal listener in R: a matrix, and words counted from 1.
listener <- function(lexicon, words) {
  meaning <- apply(lexicon[words, , drop = FALSE], 2, prod)
  meaning / sum(meaning)
}
