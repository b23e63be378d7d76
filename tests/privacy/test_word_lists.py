import gzip
import json
from importlib.resources import files

import pytest

from procmine_dagster import knowledge
from procmine_dagster.privacy.word_lists import word_lists


@pytest.mark.parametrize("file_name", ["privacy_lexicon.json.gz", "privacy_vocabulary.json.gz"])
def test_a_list_holds_its_words_and_no_others(file_name):
    for name, text in json.loads(gzip.decompress(files(knowledge).joinpath(file_name).read_bytes())).items():
        words, found = set(text.split()), word_lists(file_name)[name]
        near = {"", "!", *(other for word in text.split()[::50] for other in (word[1:], word[:-1], f"{word}e"))}

        assert all(word in found for word in words), name
        assert {word for word in near if word in found} == near & words, name
