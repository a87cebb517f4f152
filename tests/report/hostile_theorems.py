r"""# Not a heading </p><script>document.title = "hacked"</script>

1. Not a list \input{secret} $x$ 100% ~ ^^M
"""

from lexproof.proofs import Many, Positive, PositiveFunction, given, named, theorem
from lexproof.theory.numbers import sum_over

TEXTS = [
    '</math></svg></script><script>document.title = "hacked"</script>',
    "<img src=x onerror=\"document.title = 'hacked'\"> &amp; &#60;b&#62; <!-- -->",
    r"\input{secret} \end{document} }{ $$ 100% # _ ^^5cinput ~ \\ [3em]",
    "``` **bold** _it_ [link](target) ![image](target) | ~~gone~~ $`x`$",
    '"]) --> n0; click n0 call alert() %%{init: {}}%% << 7 * 7 >> <% raw %>',
    "größer señor łódź ą 大きい голубой μεγάλο كبير बड़ा 🙂 x²",
    "a\n\n# b\x1b[31m\x00 \u202e",
    "- --- 'x''' !` ?`",
]


def größe_大(x):
    return x + 1


def _hostile(k, text):
    def statement(größe: Positive, 大_小: Positive, _: Positive, x__1: PositiveFunction, λίστα: Many):
        value = named(text, größe_大(größe) + 大_小 + sum_over(λίστα, x__1))
        return {text: given(_ > 1).then(value**2 > 0)}

    statement.__name__, statement.__doc__ = f"{k} {text}", text
    return theorem(statement, source=text, scope=text)


globals().update({f"hostile_{k}": _hostile(k, text) for k, text in enumerate(TEXTS)})
