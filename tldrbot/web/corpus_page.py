"""The corpus: its size by language, and one language's keywords."""

from flask import abort, render_template, request

from tldrbot.settings.sections import CorpusSettings
from tldrbot.web.corpus_cache import CorpusCache
from tldrbot.web.keyword_plot import keyword_plot

_PLOTTED_TERMS = 2000


def corpus_page(corpus: CorpusCache, window: CorpusSettings) -> str:
    sizes = corpus.sizes()
    language = request.args.get("language", "").lower() or next(iter(sizes), "")
    if language and language not in sizes:
        abort(404, "The corpus has no documents in that language.")
    terms, counts = corpus.frequent_terms(language, limit=_PLOTTED_TERMS)
    return render_template(
        "corpus.html",
        window=window,
        sizes=sizes,
        language=language,
        plotted=len(terms),
        # Within a single document, no word can be said to bunch.
        plot=keyword_plot(terms, counts, language) if counts.documents > 1 else None,
    )
