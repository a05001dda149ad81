from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tldrbot
from tests.summarizer.passages import LEAD, STORY, TEXT
from tldrbot.summarizer.arguments import MAX_TEXT_CHARACTERS, as_article
from tldrbot.summarizer.keywords import could_be_keyword
from tldrbot.summarizer.summary import choose_summary

pytestmark = pytest.mark.filterwarnings("error")
every_method = pytest.mark.parametrize("method", ["ranked", "tfidf", "ridf"])


@every_method
@pytest.mark.parametrize("count", [1, 3, 1000])
def test_sentences_come_in_the_articles_order(method, count):
    taken = tldrbot.summarize(TEXT, method=method, sentences=count).sentences
    assert taken == [sentence for sentence in STORY if sentence in taken]
    assert len(taken) == min(count, len(STORY))


def test_text_as_people_save_it_gives_the_same_summary():
    wrapped = "\ufeff" + "\r\n\r\n".join(each.replace(" the ", "\r\nthe  ") for each in STORY)
    article = tldrbot.Article(title="", language="en", paragraphs=STORY)
    summaries = [tldrbot.summarize(each) for each in (wrapped, "\n".join(STORY), article)]
    assert summaries == [tldrbot.summarize(TEXT, language=" EN-gb")] * 3


def test_direction_marks_change_nothing():
    marked = " ".join(f"\u200f{sentence}\u200e" for sentence in STORY)
    assert tldrbot.summarize(marked) == tldrbot.summarize(" ".join(STORY))


def test_the_corpus_is_asked_once_and_left_unchanged():
    class Watched(tldrbot.Corpus):
        asked = 0

        def counts(self, language, terms):
            self.asked += 1
            return super().counts(language, terms)

    corpus = Watched()
    tldrbot.summarize(TEXT, corpus=corpus)
    assert corpus.asked == 1
    assert corpus.counts("en", []).documents == 0


def test_the_classic_methods_apply_no_other_rule():
    text = "OSTRAND (Wire) - But granite, granite, granite?\nMasons wait for a ship to come in."
    assert tldrbot.summarize(text, method="tfidf", sentences=1).sentences == [text.split("\n")[0]]


def test_keywords_are_words_that_bunch_in_the_corpus():
    corpus = tldrbot.Corpus()
    for number in range(60):
        corpus.add(f"harbour {number} " + "lighthouses " * 6 * (number < 10), language="en")
    text = "The harbour has lighthouses. Harbour crews love lighthouses, and the harbour pays."
    assert tldrbot.summarize(text).keywords[:2] == ["harbour", "lighthouses"]
    assert tldrbot.summarize(text, corpus=corpus).keywords[:2] == ["lighthouses", "harbour"]


@pytest.mark.parametrize(
    ("text", "keyword"),
    [
        ("Masons sailed to Skarv Holm. Gales closed Skarv Holm for a week.", "Skarv Holm"),
        ("Mr Van Der Holm sailed. Gales kept Mr Van Der Holm ashore.", "Van Der Holm"),
        ("Masons left Skarv-Holm. Gales closed Skarv-Holm for a week.", "Skarv-Holm"),
        ("港湾委員会は灯台の再建を決めた。費用は港湾委員会が負担する。", "港湾委員会"),
    ],
)
def test_keywords_are_whole(text, keyword):
    assert tldrbot.summarize(text).keywords[0] == keyword


def test_a_measure_or_a_numeral_is_no_keyword():
    text = "Tolls on pier III rose 4 percent. Next year, pier III tolls may rise 9 percent."
    assert sorted(tldrbot.summarize(text).keywords[:2]) == ["pier", "tolls"]
    assert not {"percent", "III"} & set(tldrbot.summarize(text).keywords)


@pytest.mark.parametrize(
    ("text", "keywords"),
    [
        (
            "The board voted to add a buoy. It voted last time to add a lamp to the buoy. "
            "This time the board voted quickly, and will add the lamp soon.",
            {"board", "buoy", "lamp"},
        ),
        (
            "Nach dem langen Winter steht der Turm. Der Turm trotzt dem langen Winter nicht mehr.",
            {"Turm", "Winter"},
        ),
    ],
)
def test_keywords_are_nouns(text, keywords):
    assert set(tldrbot.summarize(text, method="tfidf").keywords) == keywords


def test_a_stop_words_stem_is_no_keyword_of_a_corpus():
    terms = [("an", "en"), ("becaus", "en"), ("der", "de"), ("2031", "en"), ("lighthous", "en")]
    assert [term for term, language in terms if could_be_keyword(term, language)] == ["lighthous"]


def test_a_run_of_characters_that_never_repeats_is_no_keyword():
    assert tldrbot.summarize("港口委员会决定重建灯塔。灯塔倒在海里。").keywords == ["灯塔"]


def test_the_language_comes_from_the_text():
    text = (
        "El faro de la isla se cayó durante la tormenta del viernes. ¿Quién pagará la obra? "
        "Ella prefiere el granito para la torre del faro."
    )
    assert tldrbot.summarize(text).sentences == [text.partition(" ¿")[0]]


def test_a_text_without_capitals_still_has_sentences():
    taken = tldrbot.summarize(" ".join(STORY).lower()).sentences
    assert len(taken) == 3
    assert set(taken) <= {sentence.lower() for sentence in STORY}


def test_explain_gives_every_sentence_a_verdict():
    text = f"OSTRAND (Wire) - {LEAD}\nWho pays for it? She wants granite towers.\n{LEAD}"
    options = {"sentences": 3, "max_characters": None, "standalone": True}
    found = choose_summary(as_article(text), corpus=None, method="ranked", **options, explain=True)
    assert found.summary == tldrbot.summarize(text)
    assert [(each.paragraph, each.chosen, each.verdict) for each in found.sentences] == [
        (0, True, "taken, shortened: the likeliest of these to state the point"),
        (1, False, "barred: question"),
        (1, False, "left out: says “She” without saying who; it needs sentence 2"),
        (2, False, "left out: repeats sentence 1"),
    ]
    assert set(found.sentences[2].terms) == {"granite", "towers"}


def verdicts_of(paragraphs, sentences=3):
    options = {"corpus": None, "method": "tfidf", "max_characters": None, "explain": True}
    found = choose_summary(as_article("\n".join(paragraphs)), sentences=sentences, **options)
    return [each.verdict for each in found.sentences]


def test_a_verdict_gives_no_number_that_is_a_guess():
    verdicts = verdicts_of([*STORY, "Widows and weavers distrust him."], 1)
    assert verdicts[-1] == "left out: says “him” without saying who"


def test_a_low_sentence_that_is_taken_says_what_became_of_those_above_it():
    verdicts = verdicts_of(["Granite, granite or granite?", "Masons want granite towers."])
    assert verdicts[1] == "taken: came 2nd, and those above it were passed over (1 barred)"


def test_ranked_gives_less_weight_to_a_word_that_the_corpus_finds_everywhere():
    def score(documents):
        corpus = tldrbot.Corpus()
        for number in range(documents):
            corpus.add(f"Pupils collected for the school {number} times.", language="en")
        article = as_article(TEXT, title="Pupils collected and insurers refused")
        options = {"method": "ranked", "sentences": 3, "max_characters": None, "explain": True}
        return choose_summary(article, corpus=corpus, **options).sentences[5].score

    assert score(1) == pytest.approx(score(0), rel=0.2)
    assert score(300) < 0.9 * score(0)


@every_method
def test_a_verdict_says_where_a_sentence_came(method):
    options = {"sentences": 3, "max_characters": None, "standalone": True}
    found = choose_summary(as_article(TEXT), corpus=None, method=method, **options, explain=True)
    worst = min(found.sentences, key=lambda sentence: sentence.score)
    assert worst.verdict == "left out: came 7th, and only 3 fit"


@pytest.mark.parametrize(
    ("title", "answer"),
    [("Why insurers refused to pay", 6), ("What pupils collected for the lantern", 5)],
)
def test_the_posts_title_steers_the_summary_and_its_explanation(title, answer):
    article = as_article(TEXT, title="News from Ostrand")
    options = {"corpus": None, "method": "ranked", "sentences": 3, "max_characters": None}
    plain, steered = (
        choose_summary(article, title=t, standalone=True, **options, explain=True)
        for t in (None, title)
    )
    assert steered.sentences[answer].score > 1.3 * plain.sentences[answer].score
    assert choose_summary(article, title=title, **options).summary == steered.summary


def test_confidence_is_higher_for_a_report_than_for_a_recipe():
    recipe = (
        "I love this soup on a cold night!\nYou will need:\n2 onions\n1 cup of lentils\n"
        "Chop the onions and fry them for 5 minutes.\nAdd the lentils and 3 cups of water.\n"
        "Simmer for 20 minutes, then season to taste.\nServe with bread and enjoy!"
    )
    report = tldrbot.summarize(TEXT, title="Ostrand to get its lighthouse back").confidence
    assert 0 <= tldrbot.summarize(recipe, title="My lentil soup").confidence < report / 2 <= 0.5
    assert tldrbot.summarize(TEXT, method="tfidf").confidence is None


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"method": "best"}, ValueError, "one of ranked, tfidf, ridf"),
        ({"sentences": 0}, ValueError, "sentences must be at least 1"),
        ({"sentences": 2.5}, TypeError, "sentences must be an int"),
        ({"max_characters": -5}, ValueError, "max_characters must be at least 1"),
        ({"language": "English"}, ValueError, "ISO 639-1"),
        ({"title": b"Tower"}, TypeError, "title must be a str"),
        ({"corpus": [TEXT]}, TypeError, "corpus must be a tldrbot.Corpus"),
    ],
)
def test_wrong_arguments_are_named(options, error, message):
    with pytest.raises(error, match=message):
        tldrbot.summarize(TEXT, **options)


def test_bytes_and_oversized_texts_are_refused():
    with pytest.raises(TypeError, match=r"use tldrbot\.extract"):
        tldrbot.summarize(TEXT.encode())
    with pytest.raises(ValueError, match="limit is 5,000,000"):
        tldrbot.summarize("x" * (MAX_TEXT_CHARACTERS + 1))


def test_threads_agree():
    with ThreadPoolExecutor(8) as threads:
        summaries = list(threads.map(tldrbot.summarize, [TEXT] * 40))
    assert summaries == [tldrbot.summarize(TEXT)] * 40


PIECES = [*STORY[:2], "He", "But", "the deal", "said", "灯台", *"     .,:?-\"'“”«»()[]\n7_。"]


@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=40).map("".join),
    st.sampled_from([None, "en", "de", "es", "ja", "th", "xx"]),
    st.sampled_from(["ranked", "ridf"]),
)
def test_any_text_is_explained_or_skipped(text, language, method):
    options = {"sentences": 3, "max_characters": 200, "standalone": True}
    with suppress(tldrbot.Skip):
        found = choose_summary(
            as_article(text, language=language), corpus=None, method=method, **options, explain=True
        )
        assert 1 <= len(found.summary.sentences) <= 3
        assert sum(map(len, found.summary.sentences)) <= 200
