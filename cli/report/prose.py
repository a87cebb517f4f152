"""The report's own words, as plain text that each format escapes. No verdict is stated here."""

from typing import NamedTuple


class Finding(NamedTuple):
    """Shown only while all its theorems are proved."""

    title: str
    text: str
    theorems: tuple[str, ...]
    corrects_a_source: bool = False


class Equation(str):
    """LaTeX, set on a line of its own."""


TITLE = "Theorems of three models of word use and learning"
ABOUT_A_FILE = (
    "lexproof runs a model's own code on symbols to prove each statement at every point of its region, and "
    "then on numbers to confirm it."
)
ABOUT = (
    "The theorems are about incremental RSA for adjective order (Schlotterbeck & Wang 2023, and its "
    "formalisation in the Lean library linglib), cross-situational word learning (Kachergis, Yu & Shiffrin "
    f"2012, and the R package XSLmodels), and the reasoning speaker (Andreas & Klein 2016). {ABOUT_A_FILE} "
    "`lexproof report --check` proves them all again and compares the result with this text."
)

FINDINGS = (
    Finding(
        "The first-word reduction fails for the stepwise speaker.",
        "The paper's sequence speaker normalises once, over whole utterances, and so the first word alone "
        'decides between "big blue sticker" and "blue big sticker". The stepwise speaker of linglib '
        "normalises at every word, which adds a factor that is not always 1. They are two models, and in "
        "scene A (below) at s = 0.6 and c = 0.9 they prefer opposite orders.",
        (
            "ordering_ratio_is_first_word_ratio",
            "stepwise_ratio_has_normaliser_factor",
            "first_word_reduction_fails_stepwise",
            "speakers_can_disagree",
        ),
        corrects_a_source=True,
    ),
    Finding(
        "Scene A is not size-first everywhere.",
        'There "big" alone picks out the target, yet a reliable enough color word can go first. With s and '
        "c the reliabilities of size and color words, the sequence speaker puts size first exactly where "
        "c(3 − 2s) < 2s. Both speakers do so wherever s ≥ c or s ≥ 3/4, the stepwise one at β = 1.",
        ("discrimination_alone_is_not_enough", "size_first_boundary_A", "size_first_when_size_discriminates"),
        corrects_a_source=True,
    ),
    Finding(
        "The stepwise speaker's order can flip with the rationality β.",
        "In scene A at s = 0.75 and c = 0.95 it puts size first at β = 1 and color first at β = 2, so a "
        "result at one β need not hold at another. The sequence speaker's order is the same at every β > 0.",
        ("stepwise_order_flips_with_beta", "ordering_ratio_is_first_word_ratio"),
        corrects_a_source=True,
    ),
    Finding(
        "The published example of γ = 1 cannot fail.",
        "XSLmodels illustrates that uncfam_gamma at γ = 1 is uncfam with trials in which all pairs are "
        "equally strong. Those give the same error, 4/81, at every γ. The claim itself is true, and two "
        "pairs of unequal strength tell γ = 1 from every other value.",
        (
            "published_example_hides_gamma",
            "symmetric_trial_hides_gamma",
            "gamma_one_is_uncfam",
            "only_gamma_one_is_uncfam",
        ),
        corrects_a_source=True,
    ),
    Finding(
        "Leaving out the language model can change the preferred order.",
        "linglib remarks that it does not. For its stepwise speaker it does, in scene A. With the paper's "
        "language model put back, that speaker has exactly the sequence speaker's ratio between the two "
        "orders.",
        ("language_model_changes_stepwise_order", "language_model_makes_speakers_agree"),
        corrects_a_source=True,
    ),
    Finding(
        "The listener is blind to word order.",
        "It ends with the same belief after any order of the same words. In the full model that "
        "stays true while color is noisy, and can fail once there is no noise.",
        (
            "listener_order_independent",
            "noisy_color_keeps_listener_order_blind",
            "sharp_color_makes_order_matter",
        ),
    ),
    Finding(
        "Counts and reliabilities decide the order in any scene.",
        "For the sequence speaker, size goes first if it is true of fewer objects than color and is at least "
        "as reliable. If both are true of equally many, but not of all, the more reliable word goes first.",
        ("order_from_counts", "rarer_word_goes_first", "reliable_word_goes_first"),
    ),
    Finding(
        "In word learning, the rich get richer exactly where γ > 1.",
        "Of two equally uncertain pairs, the stronger then increases its lead as a ratio. In a trial of two "
        "pairs, γ < 1 gives the stronger less than uncfam does, and as γ grows it takes all.",
        ("rich_get_richer", "gamma_below_one_dampens", "winner_takes_all"),
    ),
    Finding(
        "The reasoning speaker is an RSA speaker.",
        "For λ > 0 its choice is that of a speaker with rationality (1 − λ)/λ. A larger λ never makes the "
        "chosen description less fluent, and never makes it clearer.",
        ("rerank_is_rsa", "fluency_rises_with_lambda"),
    ),
)

READING = (
    'A statement holds for all values of its variables ("for") that meet its hypotheses ("if"). "Proved" '
    "also means that some point meets the hypotheses, and that no such point reaches a division by zero or "
    "takes a logarithm, root or power outside its domain.",
    "The mathematics is printed from the terms that were proved, as the model's code built them, so it is "
    'not simplified. A name with no definition under "where" is a value of the model that is too long to '
    "print.",
    "Variables with commas between them share a range, so 0 < a, b < 1 bounds both on both sides. One such "
    "as m(·) is any function with values in its range. A list has any length, zero included, and between "
    'bars it stands for that length; a "fold" takes one step for each of its items, in order. A theorem '
    "about lists is proved for all lengths at once, not checked up to some size.",
    '"Scope" says what a theorem covers, and "axioms" which facts about exp, log, powers and Φ its proof may '
    'rest on. "Samples" counts the points, edges of the region among them, at which each part was also '
    "evaluated on numbers. Sampling guards against a fault in the prover, and is no part of the proof. "
    '"Method" says how the proof was checked.',
)
METHODS = {
    "identity": "both sides reduce to the same quotient of polynomials.",
    "identity (SymPy)": "both sides reduce to the same quotient of polynomials, and the algebra system "
    "SymPy agrees on each identity that is small enough for it.",
    "exact arithmetic": "the statement is about one point, and is evaluated there exactly or between strict "
    "bounds.",
    "interval arithmetic": "the ranges of the variables alone decide the statement.",
    "Z3": "the solver Z3 shows that no real numbers meet the hypotheses and break the conclusion.",
    "positivity certificate": "a polynomial is written as a sum of terms that visibly have one sign on the "
    "region (its Bernstein form), which exact arithmetic checks.",
    "induction on a list": "the statement holds for the empty list, and one more item keeps it true.",
    "induction on swaps": "swapping two neighbours changes nothing, and every reordering is made of such "
    "swaps.",
}
LEGEND = (
    "Arrows run from what is used to what uses it. Round grey boxes are the model's functions, as the "
    "theorems were seen to call them. Blue boxes are theorems, and dashed lines join them to their axioms, "
    "in yellow. Theorems that rest on the same things share a box."
)

# By the module of a section's first theorem.
MODELS = {
    "adjective_order": (
        "After Schlotterbeck & Wang (2023). A word w has a meaning m(w, r) for each object r: the word's "
        "reliability if it is true of r, and one minus that if it is false. Size words have reliability s "
        "and color words c, and the noun means 1. A prefix means the product of its words, and the literal "
        "listener L0 normalises that over the objects. L0(words) is short for the belief in the target.",
        Equation(
            r"\text{meaning}(w_1 \ldots w_n, r) = \prod_k m(w_k, r) \qquad L_0(r \mid \text{words}) = "
            r"\frac{\text{meaning}(\text{words}, r)}{\sum_o \text{meaning}(\text{words}, o)}"
        ),
        "There are two speakers, each with a rationality β, which is 1 where a theorem does not name it. "
        "The sequence speaker is the paper's: it normalises once, over the candidate utterances. The "
        "stepwise speaker is linglib's: it normalises over the whole vocabulary at every word.",
        Equation(r"P_\text{sequence}(w_1 \ldots w_n) \propto \prod_k L_0(w_1 \ldots w_k)^\beta"),
        Equation(
            r"P_\text{stepwise}(w_1 \ldots w_n) = "
            r"\prod_k \frac{L_0(w_1 \ldots w_k)^\beta}{Z(w_1 \ldots w_{k-1})} "
            r"\qquad Z(\text{said}) = \sum_w L_0(\text{said}\;w)^\beta"
        ),
        "A speaker's ratio compares the two orders. Above 1 is size-first, and below 1 is color-first.",
        Equation(r"\text{ratio} = \frac{P(\text{big blue sticker})}{P(\text{blue big sticker})}"),
        "Scene A holds a big blue sticker (the target), a small blue, a small green and a small red one. "
        "Scene B holds a big blue (the target), a big green, a small blue and a small green one. The "
        "vocabulary of both is big, small, blue, green, red and sticker. In a theorem about any scene, r is "
        "the target, the list `others` holds the other objects, and a and b are the two adjectives. The "
        "lists `both`, `big`, `blue` and `neither` sort the other objects by which of the target's two "
        "words are true of them.",
    ),
    "perceptual_rsa": (
        'The paper\'s full model gives objects numeric sizes. "Big" is true of those in the top k % of the '
        "range of sizes in the comparison class. The listener reads a prefix from the right, and a word's "
        "class is the objects that the words after it leave possible. A color word means 1 − ε where true "
        "and ε where false.",
        "A size x is perceived with normal noise whose standard deviation is w·x, where w is the Weber "
        "fraction; a Stevens exponent a first raises x to that power. Most theorems hold for any perception "
        "at all, which they write as an arbitrary function m of a size and its class. An arbitrary `tag` of "
        "each size, summed over the class, tells one class from another. Φ is the standard normal "
        "distribution function.",
        "A word's utility is exp(β(log L0 − cost)). The language model (LM) allows only grammatical "
        "continuations, and gives both orders one probability. The utterance speaker P raises the sequence "
        "speaker to a power α, and has a prior bias of b to 1 for size-first.",
        Equation(
            r"\frac{P(\text{big blue sticker})}{P(\text{blue big sticker})} = b \cdot \left(\frac"
            r"{P_\text{sequence}(\text{big blue sticker})}"
            r"{P_\text{sequence}(\text{blue big sticker})}\right)^\alpha"
        ),
        "The theorems on the language model return to the previous section's meanings and scene A. A ratio "
        "marked LM is that of the stepwise speaker who normalises only over the words that the grammar "
        "allows.",
    ),
    "cohn_gordon": (
        "In Cohn-Gordon, Goodman & Potts (2019) words are true or false, and a prefix means the share of "
        "its complete continuations that are true. The speaker S1 chooses each allowed next word in "
        "proportion to the literal listener's belief in the referent, and an utterance's probability is the "
        "product of its words'. The pragmatic listener L1 inverts S1 by Bayes' rule.",
        "In Degen, Hawkins, Graf, Kreiss & Goodman (2020) the literal listener L0 hears a whole utterance, "
        "and words have the reliabilities s and c of the first section. The tables of that paper differ "
        "from the values here, since they exponentiate the meaning.",
    ),
    "word_learning": (
        "After Kachergis, Yu & Shiffrin (2012) and XSLmodels. A matrix m holds the strength of each pair of "
        "a word and an object. A trial shows some words and objects, and first seeds their empty cells with "
        "0.01. For a pair i, m(i) is its strength after seeding, and H(i) its uncertainty: the entropy of "
        "its word's row plus that of its object's column, in bits. The trial's pairs share its attention by "
        "their pull.",
        Equation(
            r"\text{pull}(i) = m(i)^\gamma \cdot \exp(B \cdot H(i)) \qquad "
            r"\text{share}(i) = \frac{\text{pull}(i)}{\sum_j \text{pull}(j)}"
        ),
        "The whole matrix then decays by C, and the shown pairs divide a gain of X.",
        Equation(r"\text{update}(i) = C \cdot m(i) + X \cdot \text{share}(i)"),
        "This is uncfam_gamma. In uncfam the pull has m(i) itself, and in `uncertainty-only` no m(i) at "
        "all. The list `others` holds a trial's other pairs. In a trial of two pairs, a and b are their "
        "strengths. T is the matrix's total, and SSE the summed squared error of the model's accuracy "
        "against people's.",
    ),
    "reasoning_speaker": (
        "After Andreas & Klein (2016). The speaker draws candidate descriptions and says the one with the "
        "best score. A candidate's fluency S0 is its probability under the literal speaker, and its clarity "
        "L0 the chance that the literal listener then picks the target. The weight λ trades one against the "
        "other.",
        Equation(r"\text{score}(a, \lambda) = S_{0,a}^\lambda \cdot L_{0,a}^{1 - \lambda}"),
        "A winner scores at least as well as each rival, so what holds of two candidates a and b holds of "
        "the winner and any other. The literal listener is a small network, with a softmax over the "
        "referents r given a description d.",
        Equation(r"L_0(r \mid d) \propto \exp(w \cdot \text{ReLU}(W_1 r + W_2 d))"),
    ),
}
DIAGRAMS = {
    f"scene_{scene}_{speaker}": f"Scene {scene} under the {speaker} speaker at β = 1: the preferred order, "
    "computed on a grid of s and c."
    for scene in "AB"
    for speaker in ("sequence", "stepwise")
}

TRUSTED = (
    "The kernel, in `proofs/kernel`, which alone can accept a proof: its terms, its rules, its interval "
    "arithmetic, which rounds outward, and its normal form for quotients of polynomials with exp and log. "
    "The search for proofs is not trusted, since the kernel checks all that it finds. Nor is SymPy, which "
    "gives a second opinion on identities.",
    "Python, and the libraries FLINT and Arb, for exact polynomials and for enclosures of real numbers.",
    'Z3, when it answers that constraints have no solution ("unsat"). It is given polynomials only, so its '
    "conventions for division and powers cannot enter a proof.",
    "The axioms below. There is none for limits: a limit is proved from its definition, with an explicit "
    "threshold past which the value is within any ε.",
)
TRUSTED_MODELS = (
    "That the code in `theory/` says what the papers say, and that each statement says what its sentence "
    "does. No program can check either. The equations at the head of each section are written to describe "
    "that code, and are not themselves checked."
)
TRUSTED_FILE = (
    "That the file's functions are the model you mean, and that each statement says what its sentence does. "
    "No program can check either."
)
NEVER_COVERED = (
    "Whether a model is true of people. A theorem says only what follows from the model.",
    "Anything outside a theorem's ranges, hypotheses and scope.",
    "Floating-point code. The theorems are about real numbers; `lexproof check` compares a program with a "
    "model.",
)
NOT_COVERED = (
    "The stepwise speaker's preferred order in other scenes, with other vocabularies, or at β ≠ 1, except "
    "where a theorem says so. `lexproof order` decides a given scene.",
    "The value of Weber perception among more than two objects, which is computed numerically and not "
    "proved.",
    "Word-learning trials that show no pair, or an item twice, and the variant `novelty`. Seeding is covered "
    "only in the particular trials that a theorem's scope names. Fitted parameters are computed, not proved.",
    "The training and the accuracy of the neural speakers and listeners. No theorem depends on trained "
    "weights.",
)
