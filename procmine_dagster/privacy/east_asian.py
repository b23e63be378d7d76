"""Names in Chinese, Japanese, Korean and Thai, which neither capitals nor spaces set apart."""

import re
from collections.abc import Iterator
from functools import cache

from procmine_dagster.privacy.lexicon import compiled, listed, look_up
from procmine_dagster.privacy.name_parts import Belief
from procmine_dagster.privacy.names import Candidate

_HAN = "\u4e00-\u9fff々"
SCRIPTS = re.compile(f"[{_HAN}\uac00-\ud7a3ァ-ヺ\u0e01-\u0e4e]")
_HONORIFIC = "先生|女士|小姐|经理|經理|老师|老師|さん|様|さま|部長|課長"
_KOREAN_TITLE = "님|씨|과장|대리|부장|차장|팀장|사원|대표|선생"
# Each also starts a few ordinary words, such as those for quality and employer.
_THAI_TITLE = "(?<![ก-๎])(?:คุณ(?!ภาพ|สมบัติ|ค่า|ลักษณะ|วุฒิ)|นางสาว|นาง|นาย(?!จ้าง|หน้า|ก))"
_NOT_IN_A_NAME = "的和与與给給及了在是"


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    surname = f"[{''.join(sorted(listed('han_surnames')))}]"
    letter = f"(?![{_NOT_IN_A_NAME}])[{_HAN}]"
    return {
        "chinese": re.compile(
            rf"(?:(?<![{_HAN}])|(?<=[与與和给給由致跟请請]))({surname}(?:{letter}){{1,2}}?)"
            rf"(?=[{_NOT_IN_A_NAME}]|{_HONORIFIC}|发|發|简历|簡歷|[^{_HAN}]|$)"
        ),
        "titled": re.compile(rf"(?:(?<![{_HAN}])[{_HAN}]{{2,4}}|{surname})(?={_HONORIFIC})"),
        "japanese": re.compile(rf"(?<![{_HAN}])([{_HAN}]{{2,5}})(?:[ \u3000]([{_HAN}]{{1,3}}))?(?![{_HAN}])"),
        "korean": re.compile(
            rf"(?<![가-힣])[{''.join(listed('hangul_surnames'))}]([가-힣]{{2}})(?=( ?(?:{_KOREAN_TITLE}))|[^가-힣]|$)"
        ),
        "addressed": re.compile(
            r"(?<![ァ-ー])[ァ-ー]{2,10}(?:[ ・][ァ-ー]{2,10})?(?=さん|様|さま)"
            rf"|(?:{_THAI_TITLE}) ?(?P<name>[ก-๎]{{2,15}}(?: [ก-๎]{{2,20}})?)(?![ก-๎])"
        ),
    }


def _candidate(match: re.Match[str], belief: Belief, end: int | None = None) -> Candidate:
    end = end or match.end()
    name = "".join(match.string[match.start() : end].split())
    return Candidate(match.start(), end, (look_up(name),), belief)


def find_east_asian_names(text: str) -> Iterator[Candidate]:
    """A common surname and one or two more characters, standing alone or beside a word that goes with people."""
    patterns = _patterns()
    for match in patterns["chinese"].finditer(text):
        if match[0][:2] not in listed("han_words"):
            is_usual = all(letter in compiled("han_given") for letter in match[0][1:])
            yield _candidate(match, Belief.LIKELY if is_usual else Belief.DOUBTFUL)
    for match in patterns["titled"].finditer(text):
        if match[0] in compiled("surnames") or match[0][:2] in compiled("surnames") or len(match[0]) == 1:
            yield _candidate(match, Belief.LIKELY)
    for match in patterns["japanese"].finditer(text):
        for size in (2, 3):
            given = match[1][size:] or match[2]
            if given and len(given) <= 2 and match[1][:size] in compiled("surnames"):
                belief = Belief.LIKELY if given in compiled("given") else Belief.DOUBTFUL
                yield _candidate(match, belief, match.end(1) if match[1][size:] else None)
                break
    for match in patterns["addressed"].finditer(text):
        part = "name" if match["name"] else 0
        yield Candidate(*match.span(part), (look_up(match[part].split()[0]),), Belief.LIKELY)
    for match in patterns["korean"].finditer(text):
        if match[2] or match[1] in compiled("given"):
            yield _candidate(match, Belief.LIKELY)
