"""Words that join phrases, and so neither begin nor end one."""

import numpy as np

from models_ml.odds import Flags
from models_ml.storage import Integers
from models_ml.text.clashes import word_set

COORDINATING = word_set("and or plus und oder sowie et ou y")
ENGLISH = word_set(
    "a about after again all almost already also although always am an and another any are "
    "around as at be because been before being both but by can could did do does doing during "
    "each either etc even ever every few for from had has have having he her here hers him his "
    "how however i i'd i'll i'm i've if im in into is it it's its ive just may me might mine "
    "more most much must my myself now of on once one only onto or other our ours own per plus "
    "quite rather really same several shall she should since so some still such than that "
    "that's the their theirs them then there these they this those though through to too until "
    "upon us very via was we were what when where whether which while who whom whose why will "
    "with within would yet you your yours "
)
# A phrase may begin with one of these, as in "no appetite", but not end with it.
OPENING = word_set("can't cannot cant couldn't didn't don't never no non not won't")
COMMONEST = 60
ENGLISH_SHARE = 0.12


def function_words(words: list[str], uses: Integers) -> Flags:
    """Take lower-case words. In a text that is not English, the commonest short ones serve."""
    flags = np.array([word in ENGLISH for word in words])
    if uses[flags].sum() < ENGLISH_SHARE * uses.sum():
        for word in np.argsort(-uses, kind="stable")[:COMMONEST].tolist():
            flags[word] |= len(words[word]) <= 4 and uses[word] > 20
    return flags
